// `quadriga depth` on small inputs: it draws the right pixels, or refuses and names the remedy.
#include <sys/resource.h>

#include <filesystem>
#include <map>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <sstream>

#include "catch.hpp"

namespace quadriga::test {
namespace {

std::string written(const std::string& name, const std::string& text) {
  io::write_file(temporary_file(name), text);
  return temporary_file(name);
}

/// Words that name a file in tests/cases/depth stand for it.
ProgramRun run_depth(const std::string& arguments) {
  std::string command = "depth -o " + temporary_file("depth.npy");
  std::istringstream words(arguments);
  for (std::string word; words >> word;) {
    const std::string path = case_file("depth/" + word);
    command += " " + (std::filesystem::is_regular_file(path) ? path : word);
  }
  return run_program(command);
}

/// The size and each filled pixel, as "640x480 320,240=5"; or the error.
std::string drawn(const std::string& arguments) {
  const ProgramRun run = run_depth(arguments);
  if (run.status != 0 || !run.err.empty()) return run.err;
  const auto image = io::read_npy<float>(temporary_file("depth.npy"));
  const auto width = static_cast<std::size_t>(image.shape[1]);
  std::ostringstream text;
  text << width << "x" << image.shape[0];
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    if (image.values[i] != 0)
      text << " " << i % width << "," << i / width << "=" << image.values[i];
  }
  return text.str();
}

void check_refused(const std::string& arguments, const std::string& cause) {
  const ProgramRun run = run_depth(arguments);
  INFO(arguments << "\n" << run.err);
  CHECK(run.status == 2);
  CHECK(run.err.find(cause) != std::string::npos);
  CHECK(run.err.find('\n') == run.err.size() - 1);
}

/// With cam.yaml's size and matrix.
std::string calibration_with(const std::string& entries) {
  return " --calib " +
         written("camera.yaml",
                 "width: 640\nheight: 480\nK: [500,0,320,0,500,240,0,0,1]\n" + entries);
}

TEST_CASE("ROS' binning, roi and right camera") {
  CHECK(drawn("off_axis.xyz --calib binned.yaml") == "320x240 260,170=5");
  for (const std::string lens : {" --lens distorted", " --lens rectified"}) {
    CHECK(drawn("ahead.xyz --calib right.yaml" + lens) == "640x480 320,240=5");
    CHECK(drawn("ahead.xyz --calib roi.yaml" + lens) == "40x32 16,16=5");
    const std::string message = "r: [1,0,0,0,1,0,0,0,1]\np: [500,0,320,-50,0,500,240,0,0,0,1,0]\n";
    CHECK(drawn("off_axis.xyz" + lens +
                calibration_with(message + "binning_x: 2\nbinning_y: 4\nroi: {x_offset: 400, "
                                           "y_offset: 100, width: 201, height: 300}")) ==
          "100x75 60,60=5");
    CHECK(drawn("off_axis.xyz" + lens +
                calibration_with(
                    message +
                    "binning_x: 0\nroi: {x_offset: 0, y_offset: 0, width: 0, height: 0}")) ==
          "640x480 520,340=5");
  }
  check_refused("ahead.xyz" + calibration_with("roi: {x_offset: 9, width: 640, height: 4}"),
                "no part of");
  check_refused("ahead.xyz" + calibration_with("roi: [1, 2, 3, 4]"), "x_offset");
  check_refused("ahead.xyz" + calibration_with("binning: 2"), "rename or remove");
  check_refused("ahead.xyz" + calibration_with("binning_x: 1.5"), "whole number");
}

TEST_CASE("a distortion is applied or refused, never passed over") {
  CHECK(drawn("corner.xyz --calib rational_pole.yaml") == "250x250 236,236=5");
  CHECK(drawn("off_axis.xyz" + calibration_with("D: [-0.3, 0.1]")) == "640x480 509,334=5");
  check_refused("off_axis.xyz --calib dist_coeff.yaml", "'dist_coeff'");
  for (const char* entry :
       {"dist: [-0.3, 0.1, 0, 0]", "Distortion: {data: [-0.3]}", "k1: -0.3", "kc: [1]",
        "D_left: [1]", "lens: {k1: -0.3}", "warp: [[-0.3, 0, 0, 0, 0]]", "D: [0.1]\nk4: 0.2",
        "D: [0.1]\ncamera_model: fisheye", "D: [0.1]\nis_fisheye: true"})
    check_refused("off_axis.xyz" + calibration_with(entry), "seems to describe the lens");
  check_refused("off_axis.xyz" + calibration_with("distortion_model: equidistant"),
                "distortion_coefficients");
  CHECK(drawn("off_axis.xyz" +
              calibration_with("dist: [0, 0]\nfocus_distance: 3\ncamera_model: pinhole")) ==
        "640x480 520,340=5");
}

TEST_CASE("the image's size is known, and agrees with the calibration") {
  const std::string photograph = written("half.pbm", "P4 320 240\n" + std::string(40 * 240, '\0'));
  for (const std::string& half : {std::string(" --size 320x240"), " --image " + photograph}) {
    check_refused("off_axis.xyz --calib cam.yaml" + half, "640x480 pixels, but");
    CHECK(drawn("off_axis.xyz --calib cam.yaml --scale" + half) == "320x240 260,170=5");
  }
  CHECK(drawn("off_axis.xyz --calib cam.yaml --size 1600x480 --scale") == "1600x480 1301,340=5");
  CHECK(drawn("off_axis.xyz --calib cam.yaml --size 600x400 --crop") == "600x400 520,340=5");
  CHECK(drawn("ahead.xyz --calib mmdet_info.json") == "1600x900 800,450=5");
  check_refused("off_axis.xyz --calib lyft_like.json", "--size");
  CHECK(drawn("off_axis.xyz --calib lyft_like.json --size 1920x1080") == "1920x1080 1400,760=5");
  check_refused("ahead.xyz --calib lyft_like.json --size 1000x600", "--crop");
  CHECK(drawn("ahead.xyz --calib lyft_like.json --size 1000x600 --crop") == "1000x600 960,540=5");
  check_refused("ahead.xyz --calib lyft_like.json --size 960x540 --scale", "no image size");
  check_refused("ahead.xyz --calib " + written("two.json", R"({"data_list": [{}, {}]})"),
                "one frame");
}

TEST_CASE("the LiDAR's pose is applied, and missed when nothing is in view") {
  CHECK(drawn("scan0.xyz --panorama=-10:10 --size 361x21 --extrinsics yaw90.txt") ==
        "361x21 90,10=10");
  check_refused("scan0.xyz --calib cam.yaml", "--extrinsics");
  CHECK(drawn("ahead.xyz --calib cam.yaml --extrinsics lidar_to_cam.txt") == "640x480");
  CHECK(drawn("ahead.xyz --calib cam.yaml --far 1") == "640x480");
}

TEST_CASE("a pose's columns go by their names") {
  const std::string map = "off_axis.xyz --calib cam.yaml --map --poses ";
  CHECK(drawn(map + "w_first.csv") == "640x480 520,340=5");
  for (const std::string header :
       {"# t x y z qw qx qy qz", "stamp p_x p_y p_z q.w q.x q.y q.z", "time px py pz w x y z",
        "%time field.pose.position.x field.pose.position.y field.pose.position.z "
        "field.pose.orientation.w field.pose.orientation.x field.pose.orientation.y "
        "field.pose.orientation.z"}) {
    const std::string poses = written("poses.txt", header + "\n0 2 0 0 1 0 0 0\n");
    CHECK(drawn(map + poses) == "640x480 320,340=5");
  }
  const std::string unnamed = written("poses.txt", "t x y z q0 q1 q2 q3\n0 2 0 0 1 0 0 0\n");
  check_refused(map + unnamed, "--columns");
  CHECK(drawn(map + unnamed + " --columns qw=q0,qx=q1,qy=q2,qz=q3") == "640x480 320,340=5");
  check_refused(map + written("poses.txt", "a b c d e f g h\n0 2 0 0 1 0 0 0\n"), "--columns");
}

TEST_CASE("poses say which frame they follow") {
  const std::string scans = "scan0.xyz scan1.xyz --calib cam.yaml --poses lidar_poses.tum";
  const std::string rig = scans + " --extrinsics lidar_to_cam.txt";
  check_refused(rig, "--pose-frame");
  CHECK(drawn(rig + " --pose-frame lidar") == "640x480 320,240=10");
  CHECK(drawn(rig + " --pose-frame camera") == "640x480 320,240=10 445,240=8");
  const std::string panorama = "scan0.xyz --panorama=-10:10 --size 361x21 --map --poses " +
                               written("matrix.txt", "1 0 0 2 0 1 0 0 0 0 1 0");
  check_refused(panorama, "--pose-frame lidar");
  CHECK(drawn(panorama + " --pose-frame lidar") == "361x21 180,10=8");
  check_refused(scans + " --pose-frame lidar", "--extrinsics");
  CHECK(drawn("scan0.xyz --calib cam.yaml --poses lidar_poses.tum --extrinsics lidar_to_cam.txt "
              "--map --view-pose 1 --pose-frame lidar") == "640x480 320,240=8");
}

TEST_CASE("clouds get their rows by time, or by order only beyond doubt") {
  const std::string timed =
      "scan_at_0.0.xyz scan_at_0.1.xyz --calib cam.yaml --poses poses_20hz.tum";
  check_refused(timed, "--times");
  CHECK(drawn(timed + " --times " + written("times.txt", "0\n0.1\n")) == "640x480 320,240=10");
  CHECK(drawn(timed + " --pose-rows 0,2") == "640x480 320,240=10");
  CHECK(drawn(timed + " --times " + written("times.txt", "0\n0.075\n")) == "640x480 320,240=9.5");
  check_refused(timed + " --times " + written("times.txt", "0\n0.2\n"), "no pose at the time 0.2");
  check_refused(timed + " --times " + written("times.txt", "0\n"), "each of the 2 clouds");
  check_refused(timed + " --times " + written("times.txt", "0 0\n1 0.1\n"), "--columns");
  check_refused(timed + " --pose-rows 0", "1 rows for 2");
  check_refused(timed + " --pose-rows 0,", "not a list");
  check_refused(timed + " --pose-rows 0,3", "pose 3");

  // The camera advances 1 a frame towards a point at 20.
  std::string rows;
  std::map<int, std::string> scan;
  for (int k = 0; k < 12; ++k) {
    rows += "1 0 0 0 0 1 0 0 0 0 1 " + std::to_string(k) + "\n";
    scan[k] = " " + written("0" + std::to_string(k) + ".xyz", "0 0 " + std::to_string(20 - k));
  }
  const std::string drive = "--calib cam.yaml --poses " + written("drive.txt", rows);
  CHECK(drawn(drive + scan[0] + scan[1] + " --view-pose 010") == "640x480 320,240=10");
  check_refused(drive + scan[0] + scan[2], "skip numbers");
  CHECK(drawn(drive + scan[0] + scan[2] + " --pose-rows 0,2") == "640x480 320,240=20");
  check_refused(drive + scan[1] + scan[0], "are not");
  check_refused(drive + scan[5] + scan[6], "--first-pose");
  check_refused(drive + scan[5] + " --view-pose 6", "--first-pose");
  CHECK(drawn(drive + scan[5] + scan[6] + " --first-pose 5") == "640x480 320,240=15");
  check_refused(drive + scan[0] + " --times " + written("times.txt", "0"), "has no times");
}

TEST_CASE("other spellings of sizes, lenses, poses and names") {
  const std::string matrix = "cameraMatrix: [500,0,320,0,500,240,0,0,1]\n";
  check_refused(
      "off_axis.xyz --size 1280x960 --calib " + written("cv.yml", matrix + "imageSize: [640, 480]"),
      "is for 640x480 pixels");
  CHECK(drawn("off_axis.xyz" +
              calibration_with("undistorted: 1\nD: [0,0,0,0]\ndistortion_std: [1,1]\n"
                               "distortion_model: radial-tangential")) == "640x480 520,340=5");

  const std::string kitti = " --calib " + written("kitti.txt",
                                                  "P2: 250 0 160 0 0 250 120 0 0 0 1 0\n"
                                                  "Tr: 1 0 0 0 0 1 0 0 0 0 1 0\n");
  check_refused("off_axis.xyz --size 280x210" + kitti, "--scale, with the full image as --image");
  CHECK(drawn("ahead.xyz --size 80x60 --scale" + kitti + " --image " +
              written("full.pbm", "P4 320 240\n" + std::string(9600, 0))) == "80x60 40,30=5");

  const std::string w_first = written("w.txt", "# time xyz quaternion(wxyz)\n1 0 0 0 1 0 0 0\n");
  const std::string mapped = "off_axis.xyz --calib cam.yaml --map --poses " + w_first;
  check_refused(mapped, "says wxyz");
  CHECK(drawn(mapped + " --columns qw=5,qx=6,qy=7,qz=8") == "640x480 520,340=5");

  const std::string clouds =
      written("1317384506_903.xyz", "0 0 10\n") + " " + written("1317384507_003.xyz", "0 0 8\n") +
      " --calib cam.yaml --poses " + written("two.tum", "0 0 0 0 0 0 0 1\n0.1 0 0 2 0 0 0 1\n");
  CHECK(drawn(clouds) == "640x480 320,240=10");
  CHECK(drawn(clouds + " --columns cloudtime=2 --times " + written("times.txt", "7 0\n8 0.1\n")) ==
        "640x480 320,240=10");
  CHECK(drawn(written("years.csv", "x,y,z,2020\n0,0,5,1\n") + " --calib cam.yaml") ==
        "640x480 320,240=5");

  const std::vector<float> padded{0, 0, 5, 1, 9, 0, 0, 0, 2, 1, 5, 1, 9, 0, 0, 0};
  const std::string scan =
      written("pcl.bin", {reinterpret_cast<const char*>(padded.data()), 4 * padded.size()});
  check_refused(scan + " --calib cam.yaml", "every second point is padding");
  CHECK(drawn(scan + " --calib cam.yaml --floats-per-point 8") == "640x480 320,240=5 520,340=5");
}

TEST_CASE("clouds of each format are drawn right, or refused") {
  const std::string camera = " --calib cam.yaml";
  CHECK(drawn("withheld.las" + camera) == "640x480 320,240=50");
  CHECK(drawn("withheld_12.las" + camera) == "640x480 320,240=10");
  CHECK(drawn("cloudcompare_count.txt" + camera) == "640x480 320,240=5 520,340=5");
  CHECK(drawn("gzip_magic.bin" + camera) == "640x480 320,240=10 420,240=50");
  for (const char* file : {"list_vertex.ply", "bool_field.pcd", "count_zero.pcd", "columns.pcd"})
    CHECK(drawn(file + camera) == "640x480 320,240=10");
  CHECK(drawn("six_floats.bin --floats-per-point 6" + camera) == "640x480 320,240=5 520,340=5");
  check_refused("six_floats.bin" + camera, "--floats-per-point");
  check_refused("xyz3.bin" + camera, "--floats-per-point");
  check_refused("transposed.npy" + camera, "(3, 300)");
  check_refused("images/alpha.png" + camera, "binary");
  check_refused(written("header.csv", "x,y,z\n") + camera, "header.csv");
  const double filled = run_depth("cam.npy --json --calib ros.yaml").number("filled_pixels");
  CHECK(filled > 200);
  for (const std::string cloud : {"xyz3.bin --floats-per-point 3", "savetxt_cloud.csv"})
    CHECK(run_depth(cloud + " --json --calib ros.yaml").number("filled_pixels") == filled);
}

TEST_CASE("indices and attributes count through clouds of any sizes") {
  // Point i is alone in pixel i, and has the intensity i.
  const std::string camera =
      " --calib " + written("row.yaml", "width: 5000\nheight: 1\nK: [1,0,0,0,1,0,0,0,1]");
  std::string clouds;
  std::vector<float> expected;
  for (const int size : {1, 4000, 256, 743}) {
    std::string rows;
    for (int k = 0; k < size; ++k) {
      rows += std::to_string(expected.size()) + " 0 1 " + std::to_string(expected.size()) + "\n";
      expected.push_back(static_cast<float>(expected.size()));
    }
    clouds += " " + written(std::to_string(size) + ".xyz", rows);
  }
  const std::string index = temporary_file("index.npy"), intensity = temporary_file("values.npy");
  REQUIRE(run_depth(clouds + camera + " --index " + index + " --intensity " + intensity).status ==
          0);
  CHECK((io::read_npy<float>(index).values == expected));
  CHECK((io::read_npy<float>(intensity).values == expected));
}

TEST_CASE("memory follows the number of points", "[slow]") {
  const std::string host = run_program("info --backend serial").status == 0   ? "serial"
                           : run_program("info --backend openmp").status == 0 ? "openmp"
                                                                              : "threads";
  const auto peak_bytes = [&](const std::string& clouds) {
    REQUIRE(drawn(clouds + " --calib cam.yaml --backend " + host) == "640x480 320,240=5");
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss * 1024;
  };
  constexpr long size = 16 * 4'000'000L;
  const std::string large = written("large.bin", std::string(size, '\0'));
  const std::string small = " " + written("s.xyz", "0 0 5");
  std::string many;
  for (int k = 0; k < 600; ++k) many += small;
  const long program = peak_bytes(small);
  CHECK(peak_bytes(large + many) - program < 2 * size);
}

/// The camera advances 10 a second from 1.6e9.
std::string steady_drive() {
  return " --calib cam.yaml --poses " +
         written("steady.tum", "1600000000 0 0 0 0 0 0 1\n1600000002 0 0 20 0 0 0 1\n");
}

TEST_CASE("a scan is deskewed by its points' times, in whatever unit") {
  const std::string drive = steady_drive() + " --times " + written("times.txt", "1600000001\n");
  const auto scan = [](const std::string& first, const std::string& last) {
    return written("timed.pcd",
                   "FIELDS x y z t\nSIZE 4 4 4 8\nTYPE F F F F\nPOINTS 3\nDATA ascii\n2 0 10 " +
                       first + "\nnan nan nan 0\n0 0 10 " + last + "\n");
  };
  for (const auto& [first, last] : {std::pair("0", "0.1"),
                                    {"0", "100"},
                                    {"0", "100000000"},
                                    {"1600000001", "1600000001.1"},
                                    {"1600000001e9", "1600000001.1e9"}})
    CHECK(drawn(scan(first, last) + drive) == "640x480 320,240=11 420,240=10");
  CHECK(drawn(scan("0", "0.1") + drive + " --no-deskew") == "640x480 320,240=10 420,240=10");
  check_refused(scan("0", "1") + drive, "--point-time-unit");
  CHECK(drawn(scan("0", "1") + drive + " --point-time-unit 0.1") ==
        "640x480 320,240=11 420,240=10");
  check_refused(scan("77", "77.1") + drive, "near neither");
  check_refused(scan("1.6e9", "1.6e9") + drive, "saved as floats");
}

TEST_CASE("slips that would shift or spoil a sequence are refused") {
  const std::string drive = steady_drive(), map = "ahead.xyz --map" + drive;
  for (const char* typo : {"time\n16000O0000\n1600000001\n", "1600000000x\n1600000001\n"})
    check_refused(map + " --view-times " + written("views.txt", typo), "no row of plain numbers");
  check_refused(written("s10.xyz", "0 0 5\n") + " " + written("s9.xyz", "0 0 5\n") + drive +
                    " --times " + written("times.txt", "1600000000\n1600000001\n"),
                "by their numbers");
  check_refused(map + " --readout 30", "--readout");
  check_refused(map + " --boxes " + written("boxes.txt", "10 0 0 4 5 6 0 0 0.9\n"), "9 columns");
  check_refused(map + " --index " + temporary_file("{Frame}.npy"), "just so");
  CHECK(drawn("ahead.xyz --calib cam.yaml --boxes " +
              written("boxes.csv", "x,y,z,l,w,h,yaw (deg)\n1,0,5,4,1,1,5\n") + " " +
              written("near.xyz", "0 0 7\n")) == "640x480 320,240=7");
}

TEST_CASE("each frame of a sequence is what one command renders of its window") {
  std::vector<std::string> scans;
  std::string all, poses, folder = temporary_file("frames");
  std::filesystem::create_directory(folder);
  for (int k = 0; k < 7; ++k) {
    std::ostringstream points;
    for (int i = 0; i < (k == 4 ? 900 : 20 + k); ++i)
      points << i % 31 - 15 << " " << (i + k) % 7 - 3 << " " << 40 + 0.01 * i + 0.001 * k << "\n";
    scans.push_back(written("s" + std::to_string(k) + ".xyz", points.str()));
    all += scans.back() + " ";
    poses += "1 0 0 0 0 1 0 0 0 0 1 " + std::to_string(k) + "\n";
  }
  const std::string common = " --poses " + written("rows.txt", poses) +
                             " --pose-frame lidar --calib " + case_file("depth/cam.yaml");
  const std::string mounts[] = {
      " --extrinsics " + written("left.txt", "1 0 0 1\n0 1 0 0\n0 0 1 0\n"),
      " --extrinsics " + written("right.txt", "1 0 0 -1\n0 1 0 0\n0 0 1 2\n")};
  const std::string sequence = "depth " + all + common + mounts[0] + mounts[1] + " -o " + folder +
                               "/{frame}_{camera}.npy --index " + folder +
                               "/{frame}_{camera}_index.npy --window ";
  for (const int window : {1, 4, 9}) {
    REQUIRE(run_program(sequence + std::to_string(window)).status == 0);
    for (const int frame : {0, 3, 6}) {
      const int first = std::max(frame - window / 2, 0), camera = frame % 2;
      std::ostringstream one, name;
      for (int k = first; k < std::min(frame + (window + 1) / 2, 7); ++k) one << scans[k] << " ";
      one << common << mounts[camera] << " --first-pose " << first << " --view-pose " << frame
          << " --index " << temporary_file("index.npy");
      REQUIRE(run_depth(one.str()).status == 0);
      name << folder << "/s" << frame << "_" << camera;
      CHECK((io::read_file(name.str() + ".npy") == io::read_file(temporary_file("depth.npy"))));
      CHECK(
          (io::read_file(name.str() + "_index.npy") == io::read_file(temporary_file("index.npy"))));
    }
  }
  check_refused(all + common + mounts[0] + mounts[1], "needs {camera}");
  check_refused(all + common + mounts[0] + " --window 3", "{frame}");
}

TEST_CASE("views at their own times, boxes, and a PNG's scale") {
  const std::string map = written("far.xyz", "0 0 300\n60 0 300\n") + " --map" + steady_drive();
  const std::string then = map + " --view-times " + written("views.txt", "1600000001\n");
  CHECK(drawn(then + " --boxes " +
              written("boxes.csv", "x,y,z,length,width,height,yaw\n60,1.5,300,4,2,2,1.57\n")) ==
        "640x480 320,240=290");
  // The point is a quarter of the rows below the middle.
  CHECK(drawn(written("low.xyz", "0 2.4 20\n") + " --map" + steady_drive() +
              " --readout 0.004 --view-times " + temporary_file("views.txt"))
            .rfind("640x480 320,360=9.989", 0) == 0);
  const std::string png = "depth " + temporary_file("far.xyz") + " --calib " +
                          case_file("depth/cam.yaml") + " -o " + temporary_file("far.png");
  CHECK(run_program(png).status == 2);
  CHECK(run_program(png + " --png-scale 0.001").status == 2);
  REQUIRE(run_program(png + " --png-scale 100").status == 0);
  CHECK(io::read_image(temporary_file("far.png")).values[240 * 640 + 320] == 30'000);
}

TEST_CASE("skew, a thin prism and Kalibr's omni model are read") {
  CHECK(drawn("off_axis.xyz --calib " +
              written("skew.yaml", "width: 640\nheight: 480\nK: [500,10,320,0,500,240,0,0,1]\n")) ==
        "640x480 522,340=5");
  CHECK(drawn("off_axis.xyz" + calibration_with("D: [0,0,0,0,0,0,0,0,0.1,0,0,0]")) ==
        "640x480 530,340=5");
  CHECK(drawn("off_axis.xyz --calib " +
              written("omni.yaml",
                      "cam0:\n  camera_model: omni\n  intrinsics: [1, 500, 500, 320, 240]\n  "
                      "distortion_model: radtan\n  distortion_coeffs: [0, 0, 0, 0]\n  resolution: "
                      "[640, 480]\n")) == "640x480 415,288=5");
}

TEST_CASE("a flag that would do nothing is refused") {
  const std::map<std::string, std::vector<std::string>> idle{
      {"--calib cam.yaml",
       {"--camera 2", "--scale", "--crop", "--scale --size 640x480", "--map", "--first-pose 0",
        "--view-pose 0", "--pose-frame camera", "--pose-rows 0", "--times scan0.xyz",
        "--floats-per-point 4", "--splat-size 0", "--splat-size 1 --splat 0"}},
      {"--panorama=-9:9 --size 8x2",
       {"--camera 7", "--lens distorted", "--range", "--scale", "--crop"}},
      {"--calib cam.yaml --map --poses lidar_poses.tum",
       {"--times scan0.xyz", "--pose-rows 0", "--first-pose 0 --view-pose 1",
        "--extrinsics yaw90.txt --pose-frame camera"}},
      {"--calib cam.yaml --poses lidar_poses.tum",
       {"--first-pose 0 --pose-rows 0", "--pose-rows 0 --times scan0.xyz"}}};
  for (const auto& [others, flags] : idle) {
    const std::string command = "ahead.xyz " + others + " ";
    for (const std::string& flag : flags)
      check_refused(command + flag, flag.substr(0, flag.find(' ')) + " ");
  }
  check_refused("columns.pcd --calib cam.yaml --columns x=1", "--columns");
}

}  // namespace
}  // namespace quadriga::test
