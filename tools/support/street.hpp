// A street to cast rays at, for the demo and for tests that need true depths.
#pragma once

#include <algorithm>
#include <cmath>
#include <quadriga/camera.hpp>
#include <random>
#include <vector>

namespace quadriga::support {

/// A spinning LiDAR. Angles are in radians.
struct Lidar {
  int beams;
  double lowest, highest;
  int steps;  ///< In half a turn.
};

/// The street runs along x, and z is up. It has houses, parked cars, trees, poles and people.
class Street {
 public:
  explicit Street(unsigned seed = 3) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
    };
    add({25, 0, -0.5}, {65, 40, 0.5});
    add({75, 0, 7}, {5, 40, 7});
    for (const double side : {-1.0, 1.0}) {
      for (int block = 0; block < 5; ++block) {
        const double x = 14 * block + 3 * side, front = between(9, 12), height = between(5, 12);
        add({x + 5.5, side * (front + 4), height / 2}, {5.5, 4, height / 2});
        const double car = x + between(5, 10), lane = side * between(3.2, 4.2),
                     turn = between(-0.2, 0.2);
        add({car, lane, 0.55}, {2.1, 0.9, 0.35}, turn);
        add({car, lane, 1.2}, {1.15, 0.8, 0.3}, turn);
        const double tree = x + between(10, 13), crown = between(0.9, 1.6);
        add({tree, side * 6.6, 1.5}, {0.15, 0.15, 1.5});
        add({tree, side * 6.6, 2.8 + crown}, {crown, crown, crown}, 0, true);
        const double pole = x + between(2, 6), person = x + between(2, 12),
                     pavement = between(5.3, 8.5);
        add({pole, side * 5.2, 2}, {0.06, 0.06, 2});
        add({person, side * pavement, 0.9}, {0.2, 0.3, 0.9}, 0, true);
      }
    }
  }

  /// The multiple of `direction` at which a ray first meets a solid; infinite if it never does.
  double cast(const Position& from, const Position& direction) const {
    double nearest = HUGE_VAL;
    for (const Solid& solid : solids_) nearest = std::min(nearest, solid.cast(from, direction));
    return nearest;
  }

  /// The forward half of a scan, as (n, 3) points relative to the sensor.
  std::vector<float> scan(const Position& sensor, const Lidar& lidar) const {
    std::vector<float> points;
    for (int beam = 0; beam < lidar.beams; ++beam) {
      const double elevation =
          lidar.highest - (lidar.highest - lidar.lowest) * (beam + 0.5) / lidar.beams;
      for (int step = 0; step < lidar.steps; ++step) {
        const double azimuth = 3.1416 * ((step + 0.5) / lidar.steps - 0.5);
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
  static Viewpoint viewpoint(const Position& eye,
                             const Camera& camera = {1240, 480, 720, 720, 619.5, 219.5}) {
    return {camera,
            CameraFromWorld::from_rows({0, -1, 0, eye[1], 0, 0, -1, eye[2], 1, 0, 0, -eye[0]})};
  }

 private:
  /// A box, or the ellipsoid in it, turned about z.
  struct Solid {
    Position centre, half_size;
    double cosine, sine;
    bool is_round;

    Position scaled(const Position& v) const {
      return {(cosine * v[0] + sine * v[1]) / half_size[0],
              (cosine * v[1] - sine * v[0]) / half_size[1], v[2] / half_size[2]};
    }

    double cast(const Position& from, const Position& direction) const {
      const Position p = scaled({from[0] - centre[0], from[1] - centre[1], from[2] - centre[2]}),
                     d = scaled(direction);
      double enter = 0, leave = HUGE_VAL;
      for (int k = 0; k < 3; ++k) {
        const double a = (-1 - p[k]) / d[k], b = (1 - p[k]) / d[k];
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
      }
      if (!(enter < leave)) return HUGE_VAL;
      if (!is_round) return enter;
      const auto dot = [](const Position& a, const Position& b) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
      };
      const double square = dot(p, d) * dot(p, d) - dot(d, d) * (dot(p, p) - 1);
      return square > 0 ? std::max(-(dot(p, d) + std::sqrt(square)) / dot(d, d), 0.0) : HUGE_VAL;
    }
  };

  void add(const Position& centre, const Position& half_size, double turn = 0,
           bool is_round = false) {
    solids_.push_back({centre, half_size, std::cos(turn), std::sin(turn), is_round});
  }

  std::vector<Solid> solids_;
};

}  // namespace quadriga::support
