#include "camera_flags.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>

#include "flag_rules.hpp"

namespace quadriga::cli {
namespace {

using detail::fail;

std::string value_for(const std::vector<std::string>& values, std::size_t camera,
                      std::size_t cameras, const char* flag) {
  if (values.size() > 1 && values.size() != cameras)
    fail(flag, ": is given ", values.size(), " times for ", cameras,
         " cameras; give it once, or once for each");
  return values.empty() ? "" : values[values.size() == 1 ? 0 : camera];
}

/// Cameras of different files know of each other only through the LiDAR.
void mount_on_first_rig(std::vector<CameraSetup>& rig) {
  const io::Calibration& first = rig[0].calibration;
  for (std::size_t k = 1; k < rig.size(); ++k) {
    io::Calibration& other = rig[k].calibration;
    if (first.is_kitti && other.is_kitti) continue;
    if (!first.has_sensor_pose || !other.has_sensor_pose)
      fail(
          "depth: each of several cameras needs the LiDAR's pose in its frame; add --extrinsics "
          "for each");
    other.camera_from_rig = other.camera_from_sensor() * first.rig_from_sensor.inverse();
  }
}

/// KITTI's cameras have their centres within 4% of the middle.
bool is_near_middle(double centre, std::int32_t side, bool is_kitti) {
  return std::fabs(centre - side / 2.0) <= side / (is_kitti ? 16.0 : 4.0);
}

}  // namespace

void CameraFlags::declare(Arguments& arguments) {
  arguments
      .add_input("--calib", &calibration_paths_,
                 "KITTI, ROS, OpenCV, Kalibr or nuScenes calibration")
      .repeatable();
  arguments.add_input("--extrinsics", &extrinsics_paths_, "The LiDAR's pose in the camera's frame")
      .repeatable();
  arguments
      .add("--camera", &cameras_, "Which camera of the calibration (KITTI: 2); again for a rig")
      .repeatable();
  arguments.add("--lens", &lens_, "Render the rectified or the distorted image")
      .one_of({"rectified", "distorted"});
  arguments
      .add("--panorama", &panorama_,
           "Instead of --calib: a range image around z, between two elevations in degrees")
      .value_name("LOW:HIGH");
  arguments.add("--size", &size_, "The image's size, if no other file gives it").value_name("WxH");
  arguments
      .add_input("--image", &photograph_paths_,
                 "The camera's image, for its size and for --overlay")
      .repeatable();
  arguments.add_flag("--scale", &scales_, "That size is the calibrated image, resized");
  arguments.add_flag("--crop", &crops_, "That size is the calibrated image's top left part");
}

std::vector<CameraSetup> CameraFlags::read(const Settings& settings) {
  const std::size_t count = std::max(
      {calibration_paths_.size(), extrinsics_paths_.size(), cameras_.size(), std::size_t{1}});
  std::vector<CameraSetup> rig;
  for (std::size_t k = 0; k < count; ++k) {
    calibration_path_ = value_for(calibration_paths_, k, count, "--calib");
    extrinsics_path_ = value_for(extrinsics_paths_, k, count, "--extrinsics");
    photograph_path_ = value_for(photograph_paths_, k, count, "--image");
    camera_ = value_for(cameras_, k, count, "--camera");
    CameraSetup& setup = rig.emplace_back(read_camera(settings));
    setup.name = cameras_.size() == count
                     ? camera_
                     : std::filesystem::path(calibration_path_).stem().string();
    if (k > 0 && extrinsics_paths_.size() == 1 &&
        is_same_pose(setup.calibration.camera_from_sensor().matrix,
                     rig[0].calibration.camera_from_sensor().matrix))
      fail(extrinsics_path_, ": puts several cameras in one place; give --extrinsics for each");
  }
  std::set<std::string> names{""};
  if (!std::all_of(rig.begin(), rig.end(),
                   [&](const CameraSetup& setup) { return names.insert(setup.name).second; })) {
    for (std::size_t k = 0; k < count; ++k) rig[k].name = std::to_string(k);
  }
  mount_on_first_rig(rig);
  return rig;
}

CameraSetup CameraFlags::read_camera(const Settings& settings) const {
  if (calibration_path_.empty() == panorama_.empty())
    fail("depth: give either --calib or --panorama");
  if (scales_ && crops_) fail("depth: give either --scale or --crop");
  CameraSetup setup;
  if (!photograph_path_.empty()) setup.photograph = io::read_image(photograph_path_);
  const std::optional<Size> size = wanted_size(setup);
  if (panorama_.empty()) {
    setup.calibration = read_calibration();
    Camera& camera = setup.calibration.camera;
    if (setup.photograph && size && size->source == "--size" && scales_ && camera.width == 0) {
      camera.height = static_cast<std::int32_t>(setup.photograph->shape[0]);
      camera.width = static_cast<std::int32_t>(setup.photograph->shape[1]);
      setup.photograph.reset();  // it gave the size to start from, and no longer fits
    } else {
      require_same_size(setup, size);
    }
    resize(settings, setup.calibration, size);
  } else {
    require_same_size(setup, size);
    setup.calibration = read_panorama(settings, size);
  }
  return setup;
}

std::optional<CameraFlags::Size> CameraFlags::wanted_size(const CameraSetup& setup) const {
  std::optional<Size> pictured;
  if (setup.photograph) {
    const auto& shape = setup.photograph->shape;
    pictured = {static_cast<std::int32_t>(shape[1]), static_cast<std::int32_t>(shape[0]),
                "--image"};
  }
  if (size_.empty()) return pictured;
  Size size{0, 0, "--size"};
  char rest = 0;
  if (std::sscanf(size_.c_str(), "%9d%*1[xX]%9d%c", &size.width, &size.height, &rest) != 2 ||
      size.width < 1 || size.height < 1)
    fail("--size: '", size_, "' is not a width and a height, such as 1242x375");
  return size;
}

void CameraFlags::require_same_size(const CameraSetup& setup,
                                    const std::optional<Size>& size) const {
  if (!setup.photograph || !size) return;
  const auto& shape = setup.photograph->shape;
  if (shape[1] != size->width || shape[0] != size->height)
    fail(photograph_path_, ": is ", shape[1], "x", shape[0], ", but --size is ", size_);
}

io::Calibration CameraFlags::read_panorama(const Settings& settings,
                                           const std::optional<Size>& size) const {
  refuse_idle(settings, {"--lens", "--range", "--scale", "--crop"}, "with --panorama");
  if (extrinsics_path_.empty()) refuse_idle(settings, {"--camera"}, "with --panorama");
  if (!size) fail("--panorama: gives no image size; add --size WxH or --image");
  double low = 0, high = 0;
  char rest = 0;
  if (std::sscanf(panorama_.c_str(), "%lf:%lf%c", &low, &high, &rest) != 2 || !(low < high))
    fail("--panorama: '", panorama_, "' is not two rising elevations, such as -25:3");
  constexpr double degree = 3.141592653589793 / 180;
  io::Calibration calibration;
  calibration.camera =
      equirectangular_camera(size->width, size->height, low * degree, high * degree);
  // The rig has x forward and z up, as a LiDAR has.
  calibration.camera_from_rig =
      decltype(calibration.camera_from_rig)::from_rows({0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0});
  calibration.has_sensor_pose = !extrinsics_path_.empty();
  if (calibration.has_sensor_pose)
    calibration.rig_from_sensor =
        io::parse_extrinsics(io::read_file(extrinsics_path_), extrinsics_path_, camera_);
  return calibration;
}

io::Calibration CameraFlags::read_calibration() const {
  io::CalibrationChoice choice{camera_, {}, {}, extrinsics_path_};
  if (!lens_.empty()) choice.is_rectified = lens_ == "rectified";
  if (!extrinsics_path_.empty()) choice.extrinsics = io::read_file(extrinsics_path_);
  return io::read_calibration(calibration_path_, choice);
}

void CameraFlags::resize(const Settings& settings, io::Calibration& calibration,
                         const std::optional<Size>& size) const {
  Camera& camera = calibration.camera;
  if (!size) {
    if (camera.width == 0)
      fail(calibration_path_, ": gives no image size; add --size WxH or --image");
    return refuse_idle(settings, {"--scale", "--crop"}, "without --size or --image");
  }
  if (camera.width == 0) {
    if (scales_)
      fail(calibration_path_,
           ": gives no image size for --scale to start from; give the full image as --image, and "
           "the new --size");
    if (is_near_middle(camera.cx, size->width, calibration.is_kitti) &&
        is_near_middle(camera.cy, size->height, calibration.is_kitti)) {
      refuse_idle(settings, {"--crop"}, "where the calibration has no size to contradict");
    } else if (!crops_) {
      fail(calibration_path_, ": has its centre at ", camera.cx, ", ", camera.cy,
           ", far from that of the ", size->width, "x", size->height, " of ", size->source,
           "; give the calibrated size; or add --crop; or --scale, with the full image as --image");
    }
  } else if (camera.width == size->width && camera.height == size->height) {
    refuse_idle(settings, {"--scale", "--crop"},
                "where " + size->source + " has the calibration's size");
  } else if (scales_) {
    camera = scaled(camera, size->width, size->height);
  } else if (!crops_) {
    fail(calibration_path_, ": is for ", camera.width, "x", camera.height, " pixels, but ",
         size->source, " is ", size->width, "x", size->height,
         "; add --scale if the image was resized, or --crop if it was cut");
  }
  camera.width = size->width;
  camera.height = size->height;
}

}  // namespace quadriga::cli
