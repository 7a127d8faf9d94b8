// A street of boxes to cast rays at, for the demo and for tests that need true depths.
#pragma once

#include <algorithm>
#include <cmath>
#include <quadriga/camera.hpp>
#include <random>
#include <vector>

namespace quadriga::support {

/// The street runs along x, and z is up.
class Street {
 public:
  Street() {
    std::mt19937 random(3);
    const auto between = [&](double low, double high) {
      return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
    };
    boxes_.push_back({{-40, -40, -1}, {90, 40, 0}});
    boxes_.push_back({{70, -40, 0}, {80, 40, 14}});
    for (const double side : {-1.0, 1.0}) {
      const auto add = [&](double x, double length, double offset, double width, double bottom,
                           double top) {
        const double inner = side * offset, outer = side * (offset + width);
        boxes_.push_back(
            {{x, std::min(inner, outer), bottom}, {x + length, std::max(inner, outer), top}});
      };
      for (int block = 0; block < 5; ++block) {
        const double x = 14 * block + 3 * side, front = between(9, 12), height = between(5, 12);
        add(x, 11, front, 8, 0, height);
        const double car = x + between(3, 8);
        add(car, 4.2, 3, 1.8, 0.2, 0.9);
        add(car + 0.9, 2.3, 3.1, 1.6, 0.9, 1.5);
        add(x + 12, 0.3, 6.5, 0.3, 0, 3);
        add(x + 11.1, 2.1, 5.6, 2.1, 3, 5);
      }
    }
  }

  /// The multiple of `direction` at which a ray first meets a box; infinite if it never does.
  double cast(const Position& from, const Position& direction) const {
    double nearest = HUGE_VAL;
    for (const auto& [low, high] : boxes_) {
      double enter = 0, leave = nearest;
      for (int k = 0; k < 3; ++k) {
        const double a = (low[k] - from[k]) / direction[k], b = (high[k] - from[k]) / direction[k];
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
      }
      if (enter < leave) nearest = enter;
    }
    return nearest;
  }

  /// The forward half of a spinning LiDAR's scan, as (n, 3) points relative to the sensor.
  std::vector<float> scan(const Position& sensor, int beams, int steps) const {
    std::vector<float> points;
    for (int beam = 0; beam < beams; ++beam) {
      for (int step = 0; step < steps; ++step) {
        const double elevation = 0.25 - 0.6 * (beam + 0.5) / beams,
                     azimuth = 3.1416 * ((step + 0.5) / steps - 0.5);
        const Position ray{std::cos(elevation) * std::cos(azimuth),
                           std::cos(elevation) * std::sin(azimuth), std::sin(elevation)};
        const double range = cast(sensor, ray);
        for (int k = 0; k < 3 && std::isfinite(range); ++k)
          points.push_back(static_cast<float>(range * ray[k]));
      }
    }
    return points;
  }

  /// A camera at `eye` that looks along the street.
  static Viewpoint viewpoint(const Position& eye) {
    return {{1240, 480, 720, 720, 619.5, 219.5},
            CameraFromWorld::from_rows({0, -1, 0, eye[1], 0, 0, -1, eye[2], 1, 0, 0, -eye[0]})};
  }

 private:
  struct Box {
    Position low, high;
  };
  std::vector<Box> boxes_;
};

}  // namespace quadriga::support
