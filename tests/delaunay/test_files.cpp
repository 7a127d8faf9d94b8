#include <algorithm>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/table.hpp>
#include <quadriga/version.hpp>

#include "meshes.hpp"

using namespace quadriga;
using namespace quadriga::test;

TEST_CASE("each real point set gives CGAL's counts, exactly, from the library and the program",
          "[data][slow]") {
  const auto sources = data_file("delaunay/SOURCES.tsv");
  if (!sources) return;
  const std::string text = io::read_file(*sources), output = temporary_file("triangles.npy");
  io::detail::TableReader table(text, *sources);
  const auto columns = table.select({{"file"},
                                     {"points"},
                                     {"distinctpoints"},
                                     {"hullverticesinclcollinear"},
                                     {"trianglescgalexact"},
                                     {"cocircularinterioredges"}});
  int files = 0;
  for (; table.next_row(); ++files) {
    const std::string path = *data_file("delaunay/" + std::string(table.text(columns[0])));
    INFO(path);
    const std::vector<double> xy = io::read_planar_points(path).values;
    std::optional<HostMesh> first;
    on_each_space([&](auto exec) {
      const auto points = upload_points(exec, xy);
      const auto mesh = triangulate(exec, points, {true});
      if (!first) first = download_mesh(exec, mesh);
      CHECK((download_mesh(exec, mesh) == *first));
      CHECK(validate(exec, points, mesh).valid);
      const auto found = download(exec, locate(exec, points, mesh, points).triangles);
      CHECK(std::count(found.begin(), found.end(), -1) == 0);
    });
    const Verdict verdict = check_delaunay(xy, *first);
    CHECK(verdict.fault.empty());
    CHECK(verdict.cocircular_edges == table.get<int>(columns[5]));

    for (const std::string& backend : build_info().backends) {
      const ProgramRun run = run_program(std::string("delaunay --json --backend ")
                                             .append(backend)
                                             .append(" -o ")
                                             .append(output)
                                             .append(" ")
                                             .append(path));
      REQUIRE(run.status == 0);
      int column = 1;
      for (const char* key : {"points", "distinct_points", "hull_vertices", "triangles"})
        CHECK(run.number(key) == table.get<int>(columns[column++]));
      CHECK(same_bits(io::read_npy<std::int32_t>(output).values, first->triangles));
    }
  }
  CHECK(files == 11);
}

TEST_CASE("a mesh is written in each format") {
  const io::Array<double> points{{3, 2}, {0, 0, 1.5, 0, 0, 1e9}};
  const auto written = [&](const std::string& extension) {
    const std::string path = temporary_file("mesh." + extension);
    io::write_mesh(path, points, {{1, 3}, {0, 1, 2}});
    return io::read_file(path);
  };
  const std::string vertices = "0 0 0\n1.5 0 0\n0 1e+09 0\n";
  CHECK(written("csv") == "a,b,c\n0,1,2\n");
  CHECK(written("obj") == "v 0 0 0\nv 1.5 0 0\nv 0 1e+09 0\nf 1 2 3\n");
  CHECK(written("ply").find("end_header\n" + vertices + "3 0 1 2\n") != std::string::npos);
  CHECK(written("vtk").find("POINTS 3 double\n" + vertices + "POLYGONS 1 4\n3 0 1 2\n") !=
        std::string::npos);
  written("png");
  CHECK(io::read_image(temporary_file("mesh.png")).shape[0] == 1200);
  CHECK_ERROR(written("txt"), "the extension must be");
  CHECK_ERROR(io::write_mesh(temporary_file("mesh.csv"), points, {{1, 3}, {0, 1, 3}}),
              "no point 3");
}

TEST_CASE("bad input ends the program with one line, and an older result stays") {
  const std::string input = temporary_file("points.csv"), output = temporary_file("old.csv");
  io::write_file(output, "old");
  const auto complaint = [&](const std::string& text, const std::string& flags = "") {
    io::write_file(input, text);
    const ProgramRun run = run_program("delaunay " + input + " -o " + output + flags);
    CHECK(run.status == 2);
    CHECK(std::count(run.err.begin(), run.err.end(), '\n') == 1);
    throw Error(run.err);
  };
  CHECK_ERROR(complaint("x,y\n0,0\n1,nan\n"), "points.csv: line 3: 'nan' is not finite");
  CHECK_ERROR(complaint("0,0\n1,1e99\n"), "points.csv: points: point 1 is (1, 1e+99)");
  CHECK_ERROR(complaint("0,0\n", " --backend hip"), "--backend");
  CHECK(io::read_file(output) == "old");
}

TEST_CASE("a mesh keeps the heights of its points") {
  const std::string input = temporary_file("heights.csv"), output = temporary_file("heights.obj");
  const auto vertices = [&](const std::string& path, const std::string& flags = "") {
    const ProgramRun run = run_program("delaunay " + path + " -o " + output + flags);
    if (run.status != 0) throw Error(run.err);
    const std::string text = io::read_file(output);
    return text.substr(0, text.find('f'));
  };
  const auto saved = [&](const char* text) { return io::write_file(input, text), input; };
  const std::string raised = "v 0 0 10\nv 1 0 11\nv 0 1 12\n", flat = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  CHECK(vertices(case_file("delaunay/heights.csv")) == raised);
  CHECK(vertices(saved("0 0 10\n1 0 11\n0 1 12\n")) == raised);
  CHECK(vertices(saved("Elevation (m),lat,lon\n10,0,0\n11,0,1\n12,1,0\n")) == raised);
  io::write_npy<float>(temporary_file("xyz.npy"), {{3, 3}, {0, 0, 10, 1, 0, 11, 0, 1, 12}});
  CHECK(vertices(temporary_file("xyz.npy")) == raised);
  CHECK(vertices(saved("x,y,Elevation_m,code\n0,0,10,a\n1,0,11,b\n0,1,12,c\n")) == raised);
  CHECK_ERROR(vertices(saved("0,0,NA\n1,0,11\n0,1,12\n")), "line 1: the height 'NA'");
  CHECK(vertices(saved("0 0 a\n1 0 b\n0 1 c\n")) == flat);
  CHECK_ERROR(vertices(saved("x,y,top\n0,0,10\n1,0,11\n0,1,12\n")), "'top' may hold heights");
  CHECK(vertices(input, " --columns z=top") == raised);
  CHECK(vertices(input, " --columns z=none") == flat);
  CHECK_ERROR(vertices(saved("x,y,z\n0,0,10\n1,0,\n0,1,12\n")), "line 3: the height ''");
  CHECK(vertices(case_file("delaunay/savetxt_header.csv")).substr(0, 14) == "v 10.5 20.5 0\n");
}

TEST_CASE("unusual headers and numbers are read, and other kinds of file are refused") {
  for (const std::string name : {"sodium.csv", "years.csv", "fortran.dat"})
    CHECK(io::read_planar_points(case_file("delaunay/" + name)).values ==
          std::vector<double>{1, 2, 3, 1, 2, 5});
  CHECK_ERROR(io::read_planar_points(case_file("delaunay/no_rows.txt")), "no row of numbers");
  CHECK_ERROR(io::read_planar_points(case_file("delaunay/longdouble.npy")), "dtype 'f16'");
  for (const std::string header :
       {"POINT_Y,POINT_X", "ycoord,xcoord", "GPS Latitude,GPS Longitude"})
    CHECK_ERROR(io::parse_planar_points(header + "\n1,2\n", "a.csv"), "in another order");
  CHECK(io::parse_planar_points("POINT_X,POINT_Y\n1,2\n", "a.csv").values ==
        std::vector<double>{1, 2});
  CHECK_ERROR(io::parse_planar_points("LASF", "tile.las"), "not read from las files");
  CHECK_ERROR(io::parse_planar_points("3 2 0 1\n1 0 0 1\n", "a.node"), "not read from node files");
  io::write_npy<double>(temporary_file("none.npy"), {{0, 2}, {}});
  CHECK_ERROR(io::read_planar_points(temporary_file("none.npy")), "has no row");
}
