// Triangle's files, clouds and rasters, and the command line's flags for them.
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/planar.hpp>
#include <quadriga/io/triangle_files.hpp>

#include "catch.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

std::string file_with(const std::string& name, const std::string& text) {
  io::write_file(temporary_file(name), text);
  return temporary_file(name);
}

ProgramRun run_delaunay(const std::string& arguments) {
  ProgramRun run = run_program("delaunay --json " + arguments);
  INFO(run.err);
  REQUIRE(run.status == 0);
  return run;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("a .poly is read whole, and written back") {
  const std::string text = io::read_file(case_file("delaunay/plate.poly"));
  const io::PlanarDomain plate = io::parse_poly(text, "plate.poly");
  CHECK(plate.first_index == 1);
  CHECK(plate.attributes.values == std::vector<double>{0, 4, 12, 8, 3, 4, 6, 5});
  CHECK(plate.segments.values[15] == 4);
  CHECK(plate.segment_markers == std::vector<std::int32_t>{7, 0, 0, 0, 9, 9, 9, 9});
  CHECK(plate.holes.values == std::vector<double>{1.5, 1.5});
  CHECK(plate.region_max_area == std::vector<double>{0.1});
  io::write_poly(temporary_file("again.poly"), plate);
  const io::PlanarDomain again = io::read_triangle_file(temporary_file("again.poly"));
  CHECK((again.points.values == plate.points.values &&
         again.segments.values == plate.segments.values &&
         again.region_attributes == plate.region_attributes));

  const auto refuses = [&](const char* from, const char* to, const char* cause) {
    CHECK_ERROR(io::parse_poly(replaced(text, from, to), "p.poly"), cause);
  };
  refuses("8 2 1 0", "7 2 1 0", "is the count before it too small");
  refuses("8 2 1 0", "8 3 1 0", "the dimension is 3");
  refuses("8 2 1 0", "80000000 2 1 0", "no room");
  refuses("3 4 4 12", "4 4 4 12", "expected vertex 3");
  refuses("3 4 4 12", "3 4,5 4 12", "line 5: expected a finite number");
  refuses("8 8 5 9", "8 8 0 9", "there is no vertex 0");
  CHECK_ERROR(io::parse_poly(text.substr(0, text.find("3 3 4")), "p.poly"),
              "ends after 2 of its 8 segments");
}

TEST_CASE("a refined .poly keeps its heights, markers and regions, and its .ele reads back") {
  const std::string ele = temporary_file("plate.ele");
  const ProgramRun run =
      run_delaunay(case_file("delaunay/plate.poly") + " --min-angle 30 --region-areas -o " + ele +
                   " --subsegments " + temporary_file("plate.poly"));
  CHECK(run.number("triangles") > 150);
  CHECK(run.number("poor_triangles") == 0);
  const io::PlanarDomain mesh = io::read_triangle_file(ele);
  REQUIRE(mesh.points.shape[0] == 8 + run.number("new_vertices"));
  for (std::int64_t v = 8; v < mesh.points.shape[0]; ++v) {
    const double x = mesh.points.values[2 * v], y = mesh.points.values[2 * v + 1];
    CHECK_NEAR(mesh.attributes.values[v], x + 2 * y, 1e-12);
    const bool is_on_hole = x >= 1 && x <= 2 && y >= 1 && y <= 2;
    CHECK(mesh.markers[v] == (y == 0 ? 7 : is_on_hole ? 9 : x == 0 || x == 4 || y == 4));
  }
  CHECK(mesh.region_attributes == std::vector<double>{5});
  CHECK(run_delaunay(ele).number("triangles") == run.number("triangles"));
  CHECK(run_delaunay(case_file("delaunay/plate.poly") + " -o " + temporary_file("plate.vtk"))
            .number("triangles") == 8);
  CHECK(io::read_file(temporary_file("plate.vtk")).find("CELL_DATA 8\nSCALARS region") !=
        std::string::npos);
  run_delaunay(ele + " --subsegments " + temporary_file("outline.poly"));
  CHECK(run_delaunay(temporary_file("outline.poly")).number("triangles") ==
        run.number("triangles"));
}

TEST_CASE("segments, periodic sides and trimming have flags") {
  const std::string points = file_with("kite.csv", "x,y\n0,0\n4,0\n2,1\n2,-1\n"),
                    vertices = temporary_file("v.npy");
  const std::string cross = file_with("cross.csv", "from,to\n0,1\n2,3\n");
  CHECK(run_delaunay(points + " --segments " + cross + " --vertices " + vertices)
            .number("triangles") == 4);
  CHECK(io::read_npy<double>(vertices).values ==
        std::vector<double>{0, 0, 4, 0, 2, 1, 2, -1, 2, 0});
  CHECK(run_delaunay(points + " --periodic xy --box -1,-2,5,2 --offsets " + vertices + " -o " +
                     temporary_file("torus.obj"))
            .number("triangles") == 8);
  CHECK(io::read_npy<std::int32_t>(vertices).shape == std::vector<std::int64_t>{8, 3, 2});
  CHECK(run_delaunay(points + " --max-edge 2.1").number("triangles") == 0);
  run_delaunay(points + " --alpha 2 --boundary " + temporary_file("loops.csv"));
  CHECK(io::read_file(temporary_file("loops.csv")) ==
        "loop,vertex,x,y\n0,0,0,0\n0,3,2,-1\n0,1,4,0\n0,2,2,1\n");

  const std::string command = "delaunay " + points;
  CHECK_REFUSAL(command + " --refuse-crossings --segments " + cross, "0 and 1 cross");
  CHECK_REFUSAL(command + " --cover enclosed --segments " + cross, "enclose nothing");
  CHECK_REFUSAL(command + " --segments " + file_with("far.csv", "1,4\n"), "ends at point 4");
  CHECK_REFUSAL(command + " --segments " + file_with("wide.csv", "0,1,2\n"),
                "more than two columns");
  CHECK_REFUSAL(command + " --periodic x", "needs --box");
  CHECK_REFUSAL(command + " --periodic x --box 0,0,9,9 -o " + temporary_file("torus.ele"),
                "no periods");
  CHECK_REFUSAL(command + " --periodic x --box 0,0,1", "X0,Y0,X1,Y1");
  CHECK_REFUSAL(command + " --max-area 1e-12", "max_new_vertices");
  CHECK_REFUSAL(command + " --pixel-size 1 -o " + temporary_file("flat.asc"), "no heights");
}

TEST_CASE("a raster's pixels are on multiples of their size, north first") {
  const std::string points = file_with(
      "slope.csv", "x,y,z\n500001,4000,0\n500005,4000,4\n500001,4004,40\n500005,4004,44\n");
  run_delaunay(points + " --pixel-size 4 -o " + temporary_file("slope.asc"));
  CHECK(io::read_file(temporary_file("slope.asc")) ==
        "ncols 2\nnrows 1\nxllcorner 5e+05\nyllcorner 4000\ncellsize 4\nNODATA_value -9999\n21 "
        "-9999\n");
  run_delaunay(points + " --pixel-size 2 --interpolation nearest -o " +
               temporary_file("slope.asc"));
  CHECK(io::read_file(temporary_file("slope.asc")).find("-9999\n40 40 44\n0 0 4\n") !=
        std::string::npos);
}

TEST_CASE("a LAS file gives a TIN of the classes that are asked for") {
  const std::string tile = case_file("delaunay/classes.las");
  const io::TerrainPoints ground =
      io::read_terrain(tile, {{}, false, false, nullptr, false, false, {2}});
  CHECK(ground.left_out == 20);
  REQUIRE(ground.points.shape[0] == 30);
  CHECK(ground.points.values[0] == 12345 * 0.001 + 500000);
  CHECK(run_delaunay(tile).number("points") == 50);
  CHECK(run_delaunay(tile + " --classes 2,6 -o " + temporary_file("tin.ply")).number("points") ==
        40);
  CHECK(io::read_terrain(temporary_file("tin.ply")).points.values[0] == ground.points.values[0]);
  CHECK_REFUSAL("delaunay " + tile + " --classes 9", "none of its 50 points is of those classes");
  CHECK_REFUSAL("delaunay " + tile + " --classes 2 -o " + temporary_file("tin.npy"), "--vertices");
}
