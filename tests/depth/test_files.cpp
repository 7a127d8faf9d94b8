// The file formats, and the command line on real data.
#include <cstring>
#include <numeric>
#include <quadriga/io/calibration.hpp>
#include <quadriga/io/cloud.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/version.hpp>

#include "catch.hpp"
#include "reference.hpp"

namespace quadriga::test {
namespace {

template <class... Values>
std::string bytes_of(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string pcd_header(const std::string& format, const std::string& points = "2") {
  return "# .PCD\nFIELDS z _ x y rgb\nSIZE 4 1 8 2 4\nTYPE F U F I F\nCOUNT 1 2 1 1 1\nPOINTS " +
         points + "\nDATA " + format + "\n";
}

TEST_CASE("one cloud reads the same from every format") {
  constexpr std::int16_t pad = 0, y0 = -2, y1 = 5;
  const std::string columns =
      bytes_of(3.0F, 6.0F, pad, pad, 1.0, 4.0, y0, y1, 0x010203U, 0xff0000U);
  const std::string ply =
      " 1.0\nelement face 1\nproperty list uchar char v\nelement vertex 2\nproperty char "
      "x\nproperty short y\nproperty uchar z\nend_header\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.pcd", pcd_header("ascii") + "3 0 0 1 -2 66051\r\n\r\n6 0 0 4 5 2.3418052e-38\r\n"},
      {"b.pcd", pcd_header("binary") +
                    bytes_of(3.0F, pad, 1.0, y0, 0x010203U, 6.0F, pad, 4.0, y1, 0xff0000U)},
      {"c.pcd", pcd_header("binary_compressed") + bytes_of(42U, 40U, '\x13') +
                    columns.substr(0, 20) + '\x13' + columns.substr(20)},
      {"d.ply", "ply\nformat ascii" + ply + "2 0 1\n1 -2 3\n4 5 6\n"},
      {"e.ply",
       "ply\nformat binary_big_endian" + ply + std::string("\2\0\1\1\xff\xfe\3\4\0\5\6", 11)},
      {"f.bin", bytes_of(1.0F, -2.0F, 3.0F, 0.0F, 4.0F, 5.0F, 6.0F, 0.0F)},
      {"g.pcd.bin", bytes_of(1.0F, -2.0F, 3.0F, 0.0F, 7.0F, 4.0F, 5.0F, 6.0F, 0.0F, 8.0F)},
      {"h.xyz", "1 -2 3\n4 5 6"},
      {"i.csv", "Z;R;G;B;X;Y\n3,0;1;2;3;1;-2\n6;255;0;0;4;5\n"}};
  for (const auto& file : files) {
    const std::string &name = file.first, &bytes = file.second;
    INFO(name);
    const io::PointCloud cloud = io::parse_cloud(bytes, name);
    CHECK(cloud.points == std::vector<float>{1, -2, 3, 4, 5, 6});
    if (io::extension(name) == "pcd" || name == "i.csv")
      CHECK(cloud.colour == std::vector<std::uint8_t>{1, 2, 3, 255, 0, 0});
    if (name[0] < 'h' && name != "a.pcd")
      CHECK_ERROR(io::parse_cloud(bytes.substr(0, bytes.size() - 2), name), name);
  }
  const io::PointCloud far = io::parse_cloud("5403125.001 0 1\n5403125.004 0 1\n", "utm.xyz");
  CHECK_NEAR(far.origin[0] + far.points[3], 5403125.004, 1e-8);
}

TEST_CASE("lists among a PLY's vertices are skipped") {
  const std::string header =
      " 1.0\nelement vertex 2\nproperty char x\nproperty list uchar char a\nproperty char y\n"
      "property char z\nproperty list uchar char b\nend_header\n";
  const std::string text = "ply\nformat ascii" + header + "1 2 9 9 2 3 0\n";
  const std::vector<float> points{1, 2, 3, 4, 5, 6};
  CHECK(io::parse_cloud(text + "4 0 5 6 1 9\n", "f").points == points);
  CHECK(io::parse_cloud("ply\nformat binary_little_endian" + header +
                            std::string("\1\2\7\7\2\3\0\4\0\5\6\1\7", 13),
                        "f")
            .points == points);
  CHECK_ERROR(io::parse_cloud(text + "4 0 5 6 2 9\n", "f"), "line 11: a list");
  CHECK_ERROR(io::parse_cloud(text + "4 0 5 6 0\n4 0 5 6 0\n", "f"), "more rows");
}

TEST_CASE("a PCD's colour that is spelled as a float is that float's bits") {
  CHECK(io::read_cloud(case_file("depth/whole_rgb.pcd")).colour ==
        std::vector<std::uint8_t>{131, 57, 192});
}

TEST_CASE("a withheld LAS point keeps its row, in every point format") {
  constexpr std::uint16_t sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  for (std::uint8_t format = 0; format <= 10; ++format) {
    std::string file = "LASF" + std::string(375 - 4 + 2 * sizes[format], '\0');
    const auto put = [&](std::size_t at, const std::string& bytes) {
      file.replace(at, bytes.size(), bytes);
    };
    put(24, "\1\4");
    put(96, bytes_of(375U, 0U, format, sizes[format], 2U));
    put(131, bytes_of(0.5, 0.5, 0.5));
    const char withheld = format < 6 ? '\x80' : '\x04';
    file[375 + 15] = withheld;
    put(375 + sizes[format], bytes_of(2, 4, 6));
    file[375 + sizes[format] + 15] = static_cast<char>(~withheld);
    const auto points = io::parse_cloud(file, "f.las").points;
    CHECK(std::isnan(points.at(0)));
    CHECK(std::vector(points.begin() + 3, points.end()) == std::vector<float>{1, 2, 3});
  }
}

TEST_CASE("a raw scan's fourth value must pass for an intensity") {
  const auto scan = [](float x, float fourth, const io::CloudOptions& options = {}) {
    return io::parse_cloud(bytes_of(x, 2.0F, 3.0F, fourth), "a.pcd.bin/f.bin", options).intensity;
  };
  CHECK(scan(-1, 37.5F) == std::vector{37.5F});
  CHECK(scan(1, 37) == std::vector{37.0F});
  CHECK(scan(NAN, -1) == std::vector{-1.0F});
  CHECK_ERROR(scan(1, 37.5F), "may be a coordinate");
  for (const float fourth : {-0.5F, 1e6F, NAN}) CHECK_ERROR(scan(-1, fourth), "--floats-per-point");
  CHECK(scan(1, -7, {4}) == std::vector{-7.0F});
  CHECK_ERROR(scan(1, 0, {3}), "not a whole number");
  CHECK_ERROR(io::parse_cloud("1.0 2.0 3.0 0.5\n1.0 2.0 3.0 0.5\n", "f.bin"), "starts with text");
}

TEST_CASE("an array reads the same in either order, and any type") {
  const auto npy = [](const std::string& type, const std::string& order, const std::string& data) {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': (2, 4)}";
    return "\x93NUMPY\1" + bytes_of('\0', static_cast<std::uint16_t>(header.size())) + header +
           data;
  };
  for (const std::string& file :
       {npy("|u1", "False", "\1\2\3\4\5\6\7\10"),
        npy("<i4", "True", bytes_of(1, 5, 2, 6, 3, 7, 4, 8)),
        npy(">i2", "False", std::string("\0\1\0\2\0\3\0\4\0\5\0\6\0\7\0\10", 16))}) {
    CHECK(io::parse_cloud(file, "f.npy").points == std::vector<float>{1, 2, 3, 5, 6, 7});
    CHECK(io::parse_cloud(file, "f.npy").intensity == std::vector<float>{4, 8});
  }
}

TEST_CASE("headers that promise too much are refused") {
  for (const char* format : {"ascii", "binary", "binary_compressed"})
    CHECK_ERROR(io::parse_cloud(pcd_header(format, "4000000000") + "1", "f.pcd"), "truncated");
  CHECK_ERROR(
      io::parse_cloud(
          pcd_header("binary_compressed", "200000000") + bytes_of(1U, 4000000000U, '\0'), "f.pcd"),
      "claims to hold");
  CHECK_ERROR(io::parse_cloud(pcd_header("ascii", "1") + "1 2 3 4 5 6\n1 2 3 4 5 6\n", "f.pcd"),
              "more rows");
  CHECK_ERROR(io::parse_cloud(pcd_header("ascii", "1") + "1 2 3 x 5 6\n", "f.pcd"), "line 8");
  CHECK_ERROR(io::parse_cloud(pcd_header("binary", "0"), "f.pcd"), "has no points");
  CHECK_ERROR(io::parse_cloud("LASF", "f.las"), "truncated");
  CHECK_ERROR(io::parse_cloud("", "f.xyz"), "is empty");
  CHECK_ERROR(io::parse_cloud("ply\nformat ascii 1.0\nelement vertex 0\nend_header\n", "f"),
              "no field 'x'");
}

TEST_CASE("poses and calibrations say what is wrong with them") {
  const auto tum = io::parse_poses(
      "# timestamp tx ty tz qx qy qz qw\n0.5 1 2 3 0 0 0.70710678 0.70710678\n", "f");
  const auto kitti = io::parse_poses("0 -1 0 1 1 0 0 2 0 0 1 3\n", "f");
  for (const auto& table : {tum, kitti})
    CHECK_NEAR((table.poses.at(0) * Position{1, 0, 0})[1], 3, 1e-12);
  CHECK_ERROR(io::parse_poses("1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 7 0 0 0 0 1 0\n", "f"),
              "line 2: the pose is not a rotation");
  CHECK_ERROR(io::parse_poses("0 0 0 0 0 0 0 0\n", "f"), "quaternion");
  CHECK_ERROR(io::parse_poses("1 2 3\n", "f"), "has 3");
  CHECK_ERROR(io::parse_calibration("P2: 1 0 0 0 0 1 0 0 0 0 1 0\n", "f"), "Tr_velo_to_cam");
  CHECK_ERROR(io::parse_calibration("\nP2: 1 0 0 0 0 1\n", "f"), "line 2: P2 has 6 numbers");
  CHECK_ERROR(io::parse_calibration("camera_matrix: [1, 0, 0, 2, 1, 0, 0, 0, 1]", "f"),
              "is not [fx skew cx");
  CHECK_ERROR(io::parse_calibration("K: [1,0,0,0,1,0,0,0,1]\nD: [1]\ndistortion_model: fov", "f"),
              "line 3");
  CHECK_ERROR(io::parse_calibration("camera_matrix: &a [*a]", "f"), "small matrix");
  CHECK_ERROR(io::parse_calibration("camera_matrix: [1, 2", "f"), "line 1");
}

TEST_CASE("the depth command writes each format, and refuses what a PNG cannot hold") {
  const std::string cloud = temporary_file("cloud.csv"),
                    calibration = temporary_file("camera.yaml");
  io::write_file(cloud, "x,y,z,intensity,r,g,b\n0,0,1.5,7,10,20,30\n300,300,300,8,0,0,0\n");
  io::write_file(calibration,
                 "image_width: 2\rimage_height: 2\r\ncamera_matrix: [1,0,0,0,1,0,0,0,1]\n");
  const auto file = [](const char* name) { return temporary_file(name); };
  const std::string command = "depth " + cloud + " --json --calib " + calibration;
  const ProgramRun run =
      run_program(command + " --index " + file("i.npy") + " --intensity " + file("v.npy") +
                  " --colour " + file("c.png") + " --overlay " + file("o.png"));
  CHECK(run.number("filled_pixels") == 2);
  const ProgramRun too_far = run_program(command + " -o " + file("d.png"));
  CHECK(too_far.status == 2);
  CHECK(too_far.err.find("--far 255.99, lower --png-scale") != std::string::npos);
  REQUIRE(run_program(command + " --far 255.99 -o " + file("d.png")).status == 0);
  CHECK(io::read_image(file("d.png")).values == std::vector<std::uint16_t>{384, 0, 0, 0});
  CHECK(io::read_npy<std::int32_t>(file("i.npy")).values == std::vector{0, -1, -1, 1});
  CHECK(io::read_npy<float>(file("v.npy")).values == std::vector<float>{7, 0, 0, 8});
  CHECK(io::read_image(file("c.png")).values.at(2) == 30);
  CHECK(io::read_image(file("o.png")).values.at(0) == 255);
  REQUIRE(run_program(command + " -o " + file("d.pfm")).status == 0);
  CHECK(io::read_file(file("d.pfm")) == "Pf\n2 2\n-1.0\n" + bytes_of(0.0F, 300.0F, 1.5F, 0.0F));
  CHECK(run_program("depth " + cloud + " --json --panorama=-10:40 --size 8x4")
            .number("filled_pixels") == 1);
  CHECK(run_program(command + " --size 2by2").status == 2);
}

std::vector<std::vector<std::string>> read_rows(const std::string& path) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream text(io::read_file(path));
  for (std::string line; std::getline(text, line);) {
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, '\t');) rows.back().push_back(field);
  }
  return rows;
}

TEST_CASE("every real cloud and calibration loads", "[data]") {
  const auto folder = data_file("depth/");
  if (!folder) return;
  for (const auto& row : read_rows(*folder + "SOURCES.tsv")) {
    INFO(row[0]);
    if (std::isdigit(row[4][0]))
      CHECK(io::read_cloud(*folder + row[0]).size() == std::stoul(row[4]));
    if (row[0].find("calib/") == 0)
      CHECK(io::read_calibration(*folder + row[0]).camera.model != CameraModel::pinhole);
  }
  // A LAS header states the bounds of its points.
  for (const char* file : {"las/simple.las", "las/vegetation_1_3.las", "las/test1_4.las"}) {
    const io::PointCloud cloud = io::read_cloud(*folder + file);
    double stated = 0, highest = -HUGE_VAL;
    std::memcpy(&stated, &io::read_file(*folder + file)[195], sizeof stated);
    for (std::size_t i = 1; i < cloud.points.size(); i += 3)
      highest = std::max(highest, cloud.origin[1] + cloud.points[i]);
    CHECK_NEAR(highest, stated, 1e-3);
  }
  const std::string five_floats = io::read_file(*folder + "nuscenes/lidar_top.pcd.bin");
  CHECK_ERROR(io::parse_cloud(five_floats, "renamed.bin"), "--floats-per-point");
  CHECK(io::parse_cloud(five_floats, "renamed.bin", {5}).size() == 34'688);
  CHECK(io::read_calibration(*folder + "nuscenes/calib.json").camera.width == 1600);

  const std::string kalibr = *folder + "calib/kalibr_tumvi_equidistant.yaml";
  const io::Calibration fisheye =
      io::read_calibration(kalibr, {"1", {}, io::read_file(kalibr), "f"});
  CHECK(fisheye.camera.model == CameraModel::fisheye);
  CHECK(fisheye.camera.cy == 254.91723064636983);
  CHECK(fisheye.camera_from_sensor().matrix.rows[0][3] == -0.053697434688869734);
  CHECK(io::read_calibration(*folder + "calib/opencv_left_intrinsics.yml").camera.distortion[4] ==
        0.23839153080878486);
  CHECK(io::read_calibration(*folder + "calib/ros_ost.yaml", {"", true, {}, {}}).camera.fx ==
        426.423584);
  const std::string opencalib = *folder + "opencalib/";
  CHECK(run_program("depth " + opencalib + "scan_compressed.pcd --json --calib " + opencalib +
                    "intrinsic.json --extrinsics " + opencalib + "extrinsic.json")
            .number("filled_pixels") > 5000);
}

struct RealCase {
  std::vector<std::string> clouds;
  std::string calibration, camera, poses;
};

RealCase real_case(const std::string& name, const std::string& folder) {
  const std::string part = name.substr(name.find('/') + 1), frame = part.substr(0, 6);
  if (name.find("nuscenes") == 0)
    return {{folder + "nuscenes/lidar_top.pcd.bin"}, folder + "nuscenes/calib.json", part, ""};
  if (name.find("object") == 0) {
    return {{folder + "kitti_object/velodyne/" + frame + ".bin"},
            folder + (part == frame ? "kitti_object/calib/" + frame + ".txt"
                                    : "kitti_raw_calib/calib_cam_to_cam.txt"),
            "2",
            ""};
  }
  const std::string drive = folder + "kitti_odometry00/", scans = drive + "velodyne/";
  if (part == frame) return {{scans + frame + ".bin"}, drive + "calib.txt", "2", ""};
  return {{scans + "000000.bin", scans + "000001.bin", scans + "000002.bin"},
          drive + "calib.txt",
          "2",
          drive + "poses.txt"};
}

/// The points of a case in the camera's frame, in double.
std::vector<double> points_in_camera(const RealCase& real, const io::Calibration& calibration) {
  const auto poses = real.poses.empty() ? std::vector<io::WorldFromRig>(1)
                                        : io::parse_poses(io::read_file(real.poses), "poses").poses;
  std::vector<double> all;
  for (std::size_t k = 0; k < real.clouds.size(); ++k) {
    const auto pose =
        calibration.camera_from_rig * poses[0].inverse() * poses[k] * calibration.rig_from_sensor;
    const auto points = io::read_cloud(real.clouds[k]).points;
    for (std::size_t i = 0; i < points.size(); i += 3) {
      for (const double value : pose* Position{points[i], points[i + 1], points[i + 2]})
        all.push_back(value);
    }
  }
  return all;
}

TEST_CASE("real scans give their expected images, with no pixel moved", "[data][slow]") {
  const auto folder = data_file("depth/");
  if (!folder) return;
  const auto rows = read_rows(*folder + "EXPECTED.tsv");
  CHECK(rows.size() == 2 + 13);
  for (std::size_t r = 2; r < rows.size(); ++r) {
    const auto& row = rows[r];
    INFO(row[0]);
    const RealCase real = real_case(row[0], *folder);
    io::Calibration calibration = io::read_calibration(real.calibration, {real.camera, {}, {}, {}});
    Camera& camera = calibration.camera;
    camera.width = std::stoi(row[1]);
    camera.height = std::stoi(row[2]);
    const auto points = points_in_camera(real, calibration);
    const Images expected = render_reference(points, {camera, {}});
    int in_view = 0;
    for (std::size_t i = 0; i < points.size(); i += 3) {
      const auto [u, v] = pixel_of(camera, HUGE_VAL, {points[i], points[i + 1], points[i + 2]});
      in_view += u >= -0.5 && u < camera.width - 0.5 && v >= -0.5 && v < camera.height - 0.5;
    }
    CHECK(in_view == std::stoi(row[4]));

    std::ostringstream command;
    command << "depth --json --calib " << real.calibration << " --camera " << real.camera
            << " --size " << row[1] << "x" << row[2] << (real.poses.empty() ? "" : " --poses ")
            << real.poses << " -o " << temporary_file("depth.npy");
    for (const std::string& cloud : real.clouds) command << " " << cloud;
    std::vector<float> first;
    for (const std::string& backend : build_info().backends) {
      const ProgramRun run = run_program(command.str() + " --backend " + backend);
      REQUIRE(run.err.empty());
      CHECK(run.number("points") == std::stod(row[3]));
      CHECK(run.number("filled_pixels") == std::stod(row[5]));
      const auto depths = io::read_npy<float>(temporary_file("depth.npy")).values;
      CHECK_NEAR(std::accumulate(depths.begin(), depths.end(), 0.0) / std::stod(row[6]), 1, 2e-7);
      CHECK(count_differences({depths, {}}, expected) == 0);
      if (first.empty()) first = depths;
      CHECK((depths == first));
    }
  }
}

}  // namespace
}  // namespace quadriga::test
