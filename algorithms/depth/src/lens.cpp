// Where a lens holds: up to the first fold or pole of its distortion.
#include "lens.hpp"

#include <algorithm>

namespace quadriga::detail::depth {

namespace {

double denominator(const Lens& lens, double radius) {
  return series<3>(radius * radius, lens.k.denominator, 1.0);
}

/// How far the terms that are not radial can move a point: so much times r^2, and times r^4.
Planar sideways_terms(const Lens& lens) {
  const auto& k = lens.k;
  const auto length = [](double x, double y) { return sqrt(x * x + y * y); };
  return {3 * length(k.p1, k.p2) + length(k.prism[0][0], k.prism[1][0]),
          length(k.prism[0][1], k.prism[1][1])};
}

/// Whether the distorted radius rises with the true one, in the worst direction.
bool rises_at(const Lens& lens, double radius) {
  const double *const n = lens.k.radial, *const d = lens.k.denominator, s = radius * radius;
  const double above = series<4>(s, n, 1.0), below = denominator(lens, radius);
  const double slopes_above[] = {3 * n[0], 5 * n[1], 7 * n[2], 9 * n[3]},
               slopes_below[] = {2 * d[0], 4 * d[1], 6 * d[2]};
  const Planar sideways = sideways_terms(lens);
  return series<4>(s, slopes_above, 1.0) * below - above * series<3>(s, slopes_below, 0.0) >
         (2 * sideways.x + 4 * sideways.y * s) * radius * below * below;
}

double radial_part(const Lens& lens, double radius) {
  return radius * series<4>(radius * radius, lens.k.radial, 1.0) / denominator(lens, radius);
}

struct Break {
  double radius;
  bool is_pole;  ///< Else a fold.
};

/// The first fold or pole beyond `start`. Steps of half a degree or less find it; bisection pins
/// it.
Break next_break(const Lens& lens, double start) {
  const bool is_angle = lens.form == Form::fisheye;
  const double end = is_angle ? pi : 1e6, side = denominator(lens, start);
  const auto is_past_pole = [&](double r) { return !(side * denominator(lens, r) > 0); };
  const auto holds = [&](double r) { return !is_past_pole(r) && rises_at(lens, r); };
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
void bound_lens(Lens& lens) {
  const Break first = next_break(lens, 0);
  lens.radius = first.radius;
  if (!is_finite(first.radius) || denominator(lens, first.radius) == 1) return;
  for (double reach = 0x1p-20; reach < 0.125; reach *= 1.03125) {
    const double begin = first.radius * (first.is_pole ? 1 - reach : 1);
    const double end = first.radius * (1 + reach);
    if (rises_at(lens, end) && radial_part(lens, end) >= radial_part(lens, begin)) {
      lens.radius = next_break(lens, end).radius;
      lens.gap_begin = begin;
      lens.gap_end = end;
      return;
    }
  }
}

}  // namespace

Lens make_lens(const Camera& camera) {
  const double* const d = camera.distortion;
  const SineCosine x = sine_cosine(d[12]), y = sine_cosine(d[13]);
  Lens lens{
      {{d[0], d[1], d[4], 0},
       d[2],
       d[3],
       camera.fx,
       camera.fy,
       camera.cx,
       camera.cy,
       camera.skew,
       camera.xi,
       1,
       {d[5], d[6], d[7]},
       {{d[8], d[9]}, {d[10], d[11]}},
       {x.cosine, -x.sine * y.sine, y.cosine, y.sine, -y.cosine * x.sine, y.cosine * x.cosine}},
      Form::pinhole};
  const auto has_terms_from = [&](int first) {
    return std::any_of(d + first, d + 14, [](double k) { return k != 0; });
  };
  if (camera.model == CameraModel::equirectangular) {
    lens.form = Form::panorama;
  } else if (camera.model == CameraModel::fisheye) {
    lens.form = Form::fisheye;
    std::copy_n(d, 4, lens.k.radial);
    lens.k.p1 = lens.k.p2 = 0;
    bound_lens(lens);
  } else if (camera.model == CameraModel::unified) {
    lens.form = Form::unified;
    bound_lens(lens);
    if (camera.xi > 1) lens.radius = min(lens.radius, 1 / sqrt(camera.xi * camera.xi - 1));
  } else if (has_terms_from(0)) {
    lens.form = has_terms_from(5) ? Form::extended : Form::usual;
    bound_lens(lens);
  }
  return lens;
}

Interval Lens::distorted_radius(double ideal) const {
  if (is_in_gap(ideal * ideal))
    return {distorted_radius(gap_begin).low, distorted_radius(gap_end).high};
  const Planar sideways = sideways_terms(*this);
  const double middle = radial_part(*this, ideal),
               reach = (sideways.x + sideways.y * ideal * ideal) * ideal * ideal;
  return {middle - reach, middle + reach};
}

double Lens::radius_beyond(double distorted) const {
  const auto is_short = [&](double r) {
    return r < radius && !(distorted_radius(r).low >= distorted);
  };
  double low = 0, high = 0x1p-4;
  for (; is_short(high); low = high, high *= 2) {
    if (high > 1e6) return radius;
  }
  for (int step = 0; step < 10; ++step) {
    const double middle = (low + high) / 2;
    (is_short(middle) ? low : high) = middle;
  }
  return min(high, radius);
}

}  // namespace quadriga::detail::depth
