// Where each cloud was taken, and where the rig stands for each image.
#pragma once

#include <quadriga/io/calibration.hpp>
#include <quadriga/trajectory.hpp>

namespace quadriga::cli {

struct Stop {
  io::WorldFromRig pose;
  std::optional<double> time = {};
};

struct Frame {
  Stop stop;
  std::string name = {};
  std::size_t cloud = 0;  ///< The middle of its window.
};

struct Route {
  std::vector<Stop> clouds;  ///< Empty for a map.
  std::vector<Frame> frames;
  std::optional<Trajectory<io::Rig>> trajectory = {};  ///< If a flag asks for times.
  double readout = 0;

  Viewpoint viewpoint(const Frame& frame, const io::Calibration& of) const {
    if (!trajectory || !frame.stop.time || readout == 0)
      return {of.camera, of.camera_from_rig * frame.stop.pose.inverse()};
    return trajectory->viewpoint(of.camera, of.camera_from_rig, *frame.stop.time, readout);
  }
};

}  // namespace quadriga::cli
