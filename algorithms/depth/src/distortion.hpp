// From a lens's ideal plane to pixels, for any of the numbers of numbers.hpp.
#pragma once

#include "numbers.hpp"

namespace quadriga::detail::depth {

template <class T>
struct Point2 {
  T x, y;

  QUADRIGA_INLINE T square() const { return mul_add(x, x, y * y); }
};
using Planar = Point2<double>;

/// A camera's numbers, in the type `K`.
template <class K>
struct Coefficients {
  K radial[4];  ///< Of r^2, r^4, r^6 and, for a fisheye, r^8.
  K p1, p2;
  K fx, fy, cx, cy, skew, xi, one;
  K denominator[3];
  K prism[2][2];  ///< For x and y: of r^2 and r^4.
  K tilt[6];      ///< The lower triangle of a homography, by rows.
};

/// Which terms a lens has. The fewer, the faster.
enum class Terms {
  none,
  angular,  ///< A fisheye's four.
  usual,    ///< k1, k2, k3, p1 and p2.
  all,
};

/// 1 + k[0] s + k[1] s^2 + ...
template <int Count, class T, class K>
QUADRIGA_INLINE T series(const T& s, const K* k, const K& one) {
  T sum = mul_add(s, k[Count - 1], k[Count - 2]);
  QUADRIGA_UNROLL
  for (int i = Count - 3; i >= 0; --i) sum = mul_add(s, sum, k[i]);
  return mul_add(s, sum, one);
}

/// The distorted radius over the true one, of which `s` is the square.
template <Terms Used, class T, class K>
QUADRIGA_INLINE T radial_factor(const Coefficients<K>& k, const T& s) {
  if constexpr (Used == Terms::all) {
    return ratio(series<3>(s, k.radial, k.one), series<3>(s, k.denominator, k.one));
  } else {
    return series<(Used == Terms::angular ? 4 : 3)>(s, k.radial, k.one);
  }
}

/// `s` is the square of `p`. Leaves out the tilt.
template <Terms Used, class T, class K>
QUADRIGA_INLINE Point2<T> distorted(const Coefficients<K>& k, const Point2<T>& p, const T& s) {
  if constexpr (Used == Terms::none) {
    return p;
  } else if constexpr (Used == Terms::angular) {
    const T factor = radial_factor<Used>(k, s);
    return {p.x * factor, p.y * factor};
  } else {
    const T lean = mul_add(p.y, k.p1, p.x * k.p2),
            factor = radial_factor<Used>(k, s) + (lean + lean);
    if constexpr (Used == Terms::usual)
      return {mul_add(p.x, factor, s * k.p2), mul_add(p.y, factor, s * k.p1)};
    const auto prism = [&](int axis, const K& tangential) {
      return s * mul_add(s, k.prism[axis][1], k.prism[axis][0] + tangential);
    };
    return {mul_add(p.x, factor, prism(0, k.p2)), mul_add(p.y, factor, prism(1, k.p1))};
  }
}

template <Terms Used, class T, class K>
QUADRIGA_INLINE Point2<T> to_pixels(const Coefficients<K>& k, Point2<T> p) {
  if constexpr (Used == Terms::all) {
    const T scale = ratio(T(k.one), mul_add(p.x, k.tilt[3], mul_add(p.y, k.tilt[4], k.tilt[5])));
    p = {p.x * k.tilt[0] * scale, mul_add(p.x, k.tilt[1], p.y * k.tilt[2]) * scale};
  }
  return {mul_add(p.x, k.fx, mul_add(p.y, k.skew, k.cx)), mul_add(p.y, k.fy, k.cy)};
}

/// The reverse. What lies beyond the horizon of a tilted sensor becomes NaN.
QUADRIGA_INLINE Planar from_pixels(const Coefficients<double>& k, Planar image) {
  const double down = (image.y - k.cy) / k.fy;
  const double x = (image.x - k.cx - k.skew * down) / k.fx / k.tilt[0],
               y = (down - k.tilt[1] * x) / k.tilt[2];
  const double scale = k.tilt[5] / (1 - k.tilt[3] * x - k.tilt[4] * y);
  return scale > 0 ? Planar{x * scale, y * scale} : Planar{NAN, NAN};
}

template <class K>
Coefficients<K> converted(const Coefficients<double>& from) {
  constexpr int count = sizeof from / sizeof(double);
  double values[count];
  memcpy(values, &from, sizeof from);
  K numbers[count];
  for (int i = 0; i < count; ++i) numbers[i] = static_cast<K>(values[i]);
  Coefficients<K> result;
  memcpy(static_cast<void*>(&result), numbers, sizeof result);
  return result;
}

}  // namespace quadriga::detail::depth
