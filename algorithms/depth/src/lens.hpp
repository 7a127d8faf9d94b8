// The camera models, in double. Each is a struct that takes a direction in the camera's frame to
// image coordinates for unit focal lengths, and back. A new one also needs its line in visit_model.
#pragma once

#include <quadriga/camera.hpp>

#include "geometry.hpp"

namespace quadriga::detail::depth {

/// Throws an Error, which starts with `caller`, unless the argument can be used.
void check_camera(const char* caller, const Camera& camera);
void check_pose(const char* caller, const char* name, const Affine& pose);

struct Planar {
  double x, y;

  QUADRIGA_INLINE double square() const { return fma(x, x, y * y); }
};

/// A camera, and where its model holds.
struct Lens {
  Camera camera;
  double radius;  ///< valid_radius(camera).
  /// The ring around a pole that nearly cancels, where the model does not hold either; or empty.
  double gap_begin = 0, gap_end = 0;

  QUADRIGA_INLINE bool is_in_gap(double square) const {
    return square < gap_end * gap_end && square > gap_begin * gap_begin;
  }

  QUADRIGA_INLINE Planar to_pixels(Planar unit) const {
    return {fma(camera.fx, unit.x, camera.cx), fma(camera.fy, unit.y, camera.cy)};
  }
};

Lens make_lens(const Camera& camera);

/// 1 + a s + b s^2 + c s^3 + d s^4.
QUADRIGA_INLINE double series(double s, double a, double b, double c, double d = 0) {
  return fma(s, fma(s, fma(s, fma(s, d, c), b), a), 1.0);
}

/// Inverts a model's radial part, which rises all the way to the lens's radius, by bisection.
template <class Model>
QUADRIGA_INLINE double true_radius(const Lens& lens, double distorted) {
  double low = 0, high = min(lens.radius, 1024.0);
  for (int step = 0; step < 52; ++step) {
    const double middle = (low + high) / 2;
    const double probe = lens.is_in_gap(middle * middle) ? lens.gap_begin : middle;
    (probe * Model::radial_factor(lens.camera.distortion, probe * probe) < distorted ? low : high) =
        middle;
  }
  return low;
}

/// What a camera sees at most. A panorama's depth is always range, and its columns may wrap.
enum class Field { front, all_round, panorama };

struct Pinhole {
  static constexpr int coefficients = 0;
  static constexpr Field field = Field::front;

  QUADRIGA_INLINE static Planar on_unit_plane(Vector p) {
    const double inverse = 1 / p.z;
    return {p.x * inverse, p.y * inverse};
  }

  /// Returns false where the model does not hold.
  QUADRIGA_INLINE static bool project(const Lens&, Vector p, Planar& unit) {
    unit = on_unit_plane(p);
    return p.z > 0;
  }

  QUADRIGA_INLINE static Vector ray(const Lens&, Planar unit) { return {unit.x, unit.y, 1}; }
};

struct RadialTangential {
  static constexpr int coefficients = 8;
  static constexpr Field field = Field::front;

  /// A model with coefficients has these three, by which make_lens finds its folds and poles. The
  /// factor is the distorted radius over the true one, of which `s` is the square.
  QUADRIGA_INLINE static double radial_factor(const double* k, double s) {
    return series(s, k[0], k[1], k[4]) / denominator(k, s);
  }
  QUADRIGA_INLINE static double denominator(const double* k, double s) {
    return series(s, k[5], k[6], k[7]);
  }
  /// Whether the distorted radius rises with the true one, in the worst direction.
  static bool rises_at(const double* k, double radius) {
    const double s = radius * radius, above = series(s, k[0], k[1], k[4]),
                 below = denominator(k, s);
    const double slope_above = series(s, 3 * k[0], 5 * k[1], 7 * k[4]);
    const double slope_below = series(s, 2 * k[5], 4 * k[6], 6 * k[7]) - 1;
    const double tangential = 6 * sqrt(k[2] * k[2] + k[3] * k[3]) * radius;
    return slope_above * below - above * slope_below > tangential * below * below;
  }

  QUADRIGA_INLINE static bool project(const Lens& lens, Vector p, Planar& unit) {
    if (!Pinhole::project(lens, p, unit)) return false;
    if (!(unit.square() < lens.radius * lens.radius) || lens.is_in_gap(unit.square())) return false;
    unit = distort(lens.camera.distortion, unit);
    return true;
  }

  QUADRIGA_INLINE static Vector ray(const Lens& lens, Planar unit) {
    const double distorted = sqrt(unit.square()),
                 scale = true_radius<RadialTangential>(lens, distorted) / distorted;
    return Pinhole::ray(lens,
                        undistort(lens.camera.distortion, {unit.x * scale, unit.y * scale}, unit));
  }

 private:
  QUADRIGA_INLINE static Planar distort(const double* k, Planar p) {
    const double p1 = k[2], p2 = k[3], square = p.square();
    const double factor = radial_factor(k, square) + 2 * fma(p1, p.y, p2 * p.x);
    return {fma(p.x, factor, p2 * square), fma(p.y, factor, p1 * square)};
  }

  /// Newton's method from `guess`, with the Jacobian by differences.
  QUADRIGA_INLINE static Planar undistort(const double* k, Planar guess, Planar target) {
    constexpr double h = 0x1p-24;
    for (int step = 0; step < 8; ++step) {
      const Planar at = distort(k, guess), right = distort(k, {guess.x + h, guess.y}),
                   down = distort(k, {guess.x, guess.y + h});
      const Planar dx{right.x - at.x, right.y - at.y}, dy{down.x - at.x, down.y - at.y};
      const Planar miss{target.x - at.x, target.y - at.y};
      const double scale = h / (dx.x * dy.y - dx.y * dy.x);
      guess = {guess.x + scale * (miss.x * dy.y - miss.y * dy.x),
               guess.y + scale * (dx.x * miss.y - dx.y * miss.x)};
    }
    return guess;
  }
};

/// Its radius is the angle from the axis.
struct Fisheye {
  static constexpr int coefficients = 4;
  static constexpr Field field = Field::all_round;

  QUADRIGA_INLINE static double radial_factor(const double* k, double s) {
    return series(s, k[0], k[1], k[2], k[3]);
  }
  static double denominator(const double*, double) { return 1; }
  static bool rises_at(const double* k, double angle) {
    return series(angle * angle, 3 * k[0], 5 * k[1], 7 * k[2], 9 * k[3]) > 0;
  }

  QUADRIGA_INLINE static bool project(const Lens& lens, Vector p, Planar& unit) {
    const double off_axis = sqrt(Planar{p.x, p.y}.square()), angle = angle_of(off_axis, p.z);
    const double scale =
        off_axis > 0 ? angle * radial_factor(lens.camera.distortion, angle * angle) / off_axis : 0;
    unit = {p.x * scale, p.y * scale};
    return angle < lens.radius;
  }

  QUADRIGA_INLINE static Vector ray(const Lens& lens, Planar unit) {
    const double distorted = sqrt(unit.square());
    const SineCosine angle = sine_cosine(true_radius<Fisheye>(lens, distorted));
    return {unit.x / distorted * angle.sine, unit.y / distorted * angle.sine, angle.cosine};
  }
};

struct Equirectangular {
  static constexpr int coefficients = 0;
  static constexpr Field field = Field::panorama;

  QUADRIGA_INLINE static bool project(const Lens&, Vector p, Planar& unit) {
    unit = {angle_of(p.x, p.z), angle_of(p.y, sqrt(Planar{p.x, p.z}.square()))};
    return true;
  }

  QUADRIGA_INLINE static Vector ray(const Lens&, Planar unit) {
    const SineCosine azimuth = sine_cosine(unit.x), depression = sine_cosine(unit.y);
    return {depression.cosine * azimuth.sine, depression.sine, depression.cosine * azimuth.cosine};
  }
};

#pragma GCC diagnostic error "-Wswitch"
QUADRIGA_CALLS_EITHER_SIDE
template <class Visitor>
QUADRIGA_INLINE auto visit_model(CameraModel model, const Visitor& visitor) {
  switch (model) {
    case CameraModel::radial_tangential:
      return visitor(RadialTangential());
    case CameraModel::fisheye:
      return visitor(Fisheye());
    case CameraModel::equirectangular:
      return visitor(Equirectangular());
    case CameraModel::pinhole:
      break;
  }
  return visitor(Pinhole());
}

QUADRIGA_INLINE Field field_of(const Camera& camera) {
  return visit_model(camera.model, [](auto model) { return decltype(model)::field; });
}

/// To pixels. Returns false where the model does not hold.
QUADRIGA_INLINE bool project(const Lens& lens, Vector p, Planar& image) {
  const bool holds =
      visit_model(lens.camera.model, [&](auto model) { return model.project(lens, p, image); });
  image = lens.to_pixels(image);
  return holds;
}

/// A direction that projects to `image`. Returns false if there is none.
QUADRIGA_INLINE bool unproject(const Lens& lens, Planar image, Vector& direction) {
  const Camera& camera = lens.camera;
  const Planar unit{(image.x - camera.cx) / camera.fx, (image.y - camera.cy) / camera.fy};
  direction = Pinhole::ray(lens, unit);
  if (camera.model == CameraModel::pinhole || unit.square() == 0) return true;
  direction = visit_model(camera.model, [&](auto model) { return model.ray(lens, unit); });
  Planar back{};
  return project(lens, direction, back) && fabs(back.x - image.x) + fabs(back.y - image.y) < 1e-4;
}

}  // namespace quadriga::detail::depth
