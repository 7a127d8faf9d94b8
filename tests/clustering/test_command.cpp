// The command line on volumes, maps and placements.
#include <quadriga/io/cells.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>

#include "catch.hpp"
#include "columns.hpp"

namespace quadriga::test {
namespace {

template <class T>
std::string saved_array(const std::string& name, const io::Array<T>& array) {
  io::write_npy(temporary_file(name), array);
  return temporary_file(name);
}

std::string saved_text(const std::string& name, const std::string& text) {
  io::write_file(temporary_file(name), text);
  return temporary_file(name);
}

double count(const std::string& arguments) {
  const ProgramRun run = run_program("cluster --json " + arguments);
  if (run.status != 0) throw Error(run.err);
  return run.number("clusters");
}

TEST_CASE("an array of three axes is a volume, or with --frames a stack") {
  CHECK(count(case_file("clustering/volume.npy")) == 2);
  CHECK(count(case_file("clustering/voxels.csv")) == 3);
  CHECK(count(case_file("clustering/voxels.csv") + " --columns ignore=z") == 1);
  std::vector<std::uint8_t> voxels(3 * 2 * 5);
  voxels[0] = voxels[16] = voxels[24] = 3;  // at (0, 0, 0), (1, 1, 1) and (2, 0, 4)
  const std::string volume = saved_array<std::uint8_t>("volume.npy", {{3, 2, 5}, voxels});
  const std::string labels = temporary_file("labels.npy"), out = temporary_file("out.csv");
  CHECK(count(volume + " --connectivity 18 --labels " + labels) == 3);
  CHECK(io::read_npy<std::int32_t>(labels).shape == std::vector<std::int64_t>{3, 2, 5});
  CHECK(count(volume + " --periodic xz") == 1);
  CHECK(count(volume + " -o " + out) == 2);
  CHECK(read_columns(out, {{"size"}, {"local0"}, {"local2"}, {"covariance02"}, {"maxchannel2"}}) ==
        std::vector{2.0, 1.0, 1.0, 0.25, 1.0, 1.0, 4.5, 2.5, 0.0, 2.0});
  CHECK(count(volume + " --frames -o " + out) == 3);
  CHECK(read_columns(out, {{"frame"}, {"local0"}}) == std::vector{0.0, 0.5, 1.0, 1.5, 2.0, 4.5});
  CHECK_ERROR(count(volume + " --connectivity 8"), "say --frames");
  CHECK_ERROR(count(volume + " --frames --connectivity 6"), "4 or 8 with two axes");
  CHECK_ERROR(
      count(saved_array<std::uint8_t>("rgb.npy", {{5, 5, 3}, std::vector<std::uint8_t>(75)})),
      "or a colour image");
}

TEST_CASE("--equal-values parts the labels of an array, and the colours of a picture") {
  CHECK(count(case_file("clustering/two_labels.npy") + " --equal-values") == 2);
  CHECK(count(saved_array<std::int64_t>("ids.npy", {{1, 2}, {1LL << 60, (1LL << 60) + 1}}) +
              " --equal-values") == 2);
  io::write_png(temporary_file("colours.png"),
                io::Array<std::uint8_t>{{1, 2, 3}, {255, 0, 0, 0, 255, 0}});
  CHECK(count(temporary_file("colours.png") + " --equal-values") == 2);
}

TEST_CASE("maps, seeds and weighted times reach cells and images") {
  const std::string cells = saved_text(
      "cells.csv", "chip,x,y,t,tot\n1,0,0,10,14\n1,1,0,11,16\n1,2,0,12,19\n1,3,0,13,14\n");
  const std::string image = saved_array<std::uint16_t>("image.npy", {{1, 4}, {14, 16, 19, 14}});
  const std::string bad =
      " --bad-pixels " + saved_array<std::uint8_t>("bad.npy", {{1, 4}, {0, 0, 1, 0}});
  const std::string noise = " --noise " + saved_array<float>("noise.npy", {{1, 4}, {1, 9, 1, 5}});
  for (const std::string& input : {cells, image}) {
    CHECK(count(input + bad) == 2);
    CHECK(count(input + bad + " --seed-value 15") == 1);
    CHECK(count(input + noise + " --min-significance 2") == 2);
    CHECK(count(input + noise + " --min-significance 2 --seed-significance 15") == 1);
    CHECK_ERROR(count(input + noise), "--noise goes with");
  }
  const std::string pedestal = saved_array<float>("pedestal.npy",
                                                  {{2, 1, 4}, {0, 0, 0, 0, 10, 10, 10, 10}}),
                    out = temporary_file("out.csv");
  CHECK(count(cells + bad + " --weighted-time --pedestal " + pedestal + " -o " + out) == 2);
  CHECK(read_columns(out, {{"time"}}) == std::vector{10.6, 13.0});
}

TEST_CASE("a table of placements gives spacepoints, with its own bins or a geometry's") {
  const std::string cells = saved_text("cells.csv", "chip,x,y\n7,3,1\n"),
                    points = temporary_file("points.npy");
  const std::string table = "chip,cx,cy,cz,ux,uy,uz,vx,vy,vz,pitch_u,pitch_v,origin_u,origin_v\n";
  const auto place = [&](const std::string& input, const std::string& rows) {
    count(input + " --spacepoints " + points + " --placements " +
          saved_text("placements.csv", rows));
    return io::read_npy<double>(points).values;
  };
  CHECK(place(cells, table + "7,10,20,30,0,1,0,0,0,-1,0.5,2,-1,0\n") ==
        std::vector{10.0, 20.75, 27.0});
  CHECK_ERROR(place(cells, table + "8,10,20,30,0,1,0,0,0,-1,0.5,2,-1,0\n"),
              "does not place module 7");
  CHECK_ERROR(place(cells, table + "7,10,20,30,0,2,0,0,0,-1,0.5,2,-1,0\n"),
              "line 2: the axes u and v must have length 1");
  CHECK_ERROR(place(cells,
                    "chip,cx [mm],cy,cz,ux,uy,uz,vx,vy,vz,pitch_u "
                    "(um),pitch_v,origin_u,origin_v\n7,10,20,30,0,1,0,0,0,-1,55,2,-1,0\n"),
              "must have one unit");
  const std::string acts =
      "geometry_id,cx,cy,cz,rot_xu,rot_xv,rot_xw,rot_yu,rot_yv,rot_yw,rot_zu,rot_zv,rot_zw\n"
      "72057594037927936,0,0,50,0,-1,0,1,0,0,0,0,1\n";
  const std::string wide = saved_text("wide.csv", "geometry_id,x,y\n72057594037927936,2,0\n");
  CHECK(place(wide + " --geometry " + case_file("clustering/big_pixel.json"), acts) ==
        std::vector{-0.5, 3.0, 50.0});
  CHECK_ERROR(place(wide, acts), "needs the columns pitch_u");
}

}  // namespace
}  // namespace quadriga::test
