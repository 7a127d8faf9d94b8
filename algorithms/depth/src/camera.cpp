// Poses and cameras on the host. They are compiled here so that a user's flags cannot change them.
#include <quadriga/detail/default_arithmetic.hpp>
#include <quadriga/error.hpp>

#include "lens.hpp"

namespace quadriga {
namespace detail {

Affine compose(const Affine& second, const Affine& first) {
  const DefaultArithmetic arithmetic;
  return depth::composed(second, first);
}

Affine invert(const Affine& transform) {
  const DefaultArithmetic arithmetic;
  depth::check_pose("inverse", "the transform", transform);
  return depth::inverted(transform);
}

Position apply(const Affine& transform, const Position& point) {
  const DefaultArithmetic arithmetic;
  const depth::Vector moved = depth::transformed(transform, {point[0], point[1], point[2]});
  return {moved.x, moved.y, moved.z};
}

Affine from_quaternion(const std::array<double, 4>& xyzw, const Position& translation) {
  const DefaultArithmetic arithmetic;
  const auto [x, y, z, w] = xyzw;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  if (!(s > 0 && depth::is_finite(s)))
    fail(bad_argument, "from_quaternion: (", x, ", ", y, ", ", z, ", ", w,
         ") cannot be normalised");
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]}}};
}

namespace depth {

void check_camera(const char* caller, const Camera& camera) {
  constexpr int longest_side = 32768;
  if (min(camera.width, camera.height) < 1 || max(camera.width, camera.height) > longest_side) {
    fail(bad_argument, caller, ": the camera is ", camera.width, " x ", camera.height,
         " pixels, but each side must be from 1 to ", longest_side);
  }
  if (!(camera.fx > 0 && camera.fy > 0 &&
        is_finite(camera.fx + camera.fy + camera.cx + camera.cy))) {
    fail(bad_argument, caller, ": the camera's fx, fy, cx, cy are ", camera.fx, ", ", camera.fy,
         ", ", camera.cx, ", ", camera.cy, ", but must be finite, and fx and fy positive");
  }
  const int used = coefficient_count(camera.model);
  for (int k = 0; k < 8; ++k) {
    if (k < used ? !is_finite(camera.distortion[k]) : camera.distortion[k] != 0) {
      fail(bad_argument, caller, ": the camera's distortion[", k, "] is ", camera.distortion[k],
           ", but its model takes ", used, " finite coefficients");
    }
  }
}

void check_pose(const char* caller, const char* name, const Affine& pose) {
  for (int i = 0; i < 3; ++i) {
    if (!is_finite(pose.rows[i][3]))
      fail(bad_argument, caller, ": the translation of ", name, " has ", pose.rows[i][3]);
    for (int j = 0; j <= i; ++j) {
      if (const double product = row_of(pose, i).dot(row_of(pose, j));
          !(fabs(product - (i == j)) < 0.05))
        fail(bad_argument, caller, ": ", name, " is not a rotation: its rows ", j, " and ", i,
             " have the product ", product);
    }
  }
}

namespace {

struct Break {
  double radius;
  bool is_pole;  ///< Else a fold.
};

/// The first fold or pole beyond `start`. Steps of half a degree or less find it; bisection pins
/// it.
template <class Model>
Break next_break(const double* k, double start) {
  constexpr bool is_angle = Model::field != Field::front;
  const double end = is_angle ? pi : 1e6, side = Model::denominator(k, start * start);
  const auto is_past_pole = [&](double r) { return !(side * Model::denominator(k, r * r) > 0); };
  const auto holds = [&](double r) { return !is_past_pole(r) && Model::rises_at(k, r); };
  double low = start, high = start;
  while (holds(high)) {
    if (high == end) return {is_angle ? pi : infinity, false};
    low = high;
    high = min(end, low + (is_angle ? 1 : 1 + low * low) / 128);
  }
  for (int step = 0; step < 64; ++step) {
    const double middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return {low, is_past_pole(high)};
}

// A fit of the rational model often puts a zero right beside a pole. Around the pair the curve
// swings through every radius, and then goes on as before. The gap is the narrowest ring without
// which it still rises throughout, so that no two rays share a pixel. A break that takes more than
// an eighth of its radius to bridge is the end of the lens.
template <class Model>
Lens bounded_lens(const Camera& camera) {
  const double* k = camera.distortion;
  const Break first = next_break<Model>(k, 0);
  const Lens lens{camera, first.radius};
  if (!is_finite(first.radius) || Model::denominator(k, first.radius * first.radius) == 1)
    return lens;
  const auto distorted = [&](double r) { return r * Model::radial_factor(k, r * r); };
  for (double reach = 0x1p-20; reach < 0.125; reach *= 1.03125) {
    const double begin = first.radius * (first.is_pole ? 1 - reach : 1);
    const double end = first.radius * (1 + reach);
    if (Model::rises_at(k, end) && distorted(end) >= distorted(begin))
      return {camera, next_break<Model>(k, end).radius, begin, end};
  }
  return lens;
}

}  // namespace

Lens make_lens(const Camera& camera) {
  return visit_model(camera.model, [&](auto model) {
    if constexpr (decltype(model)::coefficients > 0)
      return bounded_lens<decltype(model)>(camera);
    else
      return Lens{camera, infinity};
  });
}

}  // namespace depth
}  // namespace detail

int coefficient_count(CameraModel model) {
  return detail::depth::visit_model(model, [](auto each) { return decltype(each)::coefficients; });
}

Camera equirectangular_camera(std::int32_t width, std::int32_t height, double lowest_elevation,
                              double highest_elevation) {
  const detail::DefaultArithmetic arithmetic;
  const double fy = height / (highest_elevation - lowest_elevation);
  const Camera camera{width,
                      height,
                      width / (2 * detail::depth::pi),
                      fy,
                      width / 2.0 - 0.5,
                      fy * highest_elevation - 0.5,
                      CameraModel::equirectangular};
  detail::depth::check_camera("equirectangular_camera", camera);
  return camera;
}

double valid_radius(const Camera& camera) {
  const detail::DefaultArithmetic arithmetic;
  return detail::depth::make_lens(camera).radius;
}

}  // namespace quadriga
