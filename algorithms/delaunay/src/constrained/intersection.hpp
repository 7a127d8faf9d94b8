// Where two subsegments cross. The answer depends on their places alone, not on their order.
#pragma once

#include "../measures.hpp"

namespace quadriga::detail::delaunay {

/// From the lesser point to the greater.
struct Chord {
  Point low, high;

  QUADRIGA_INLINE Chord(Point a, Point b) : low(a < b ? a : b), high(a < b ? b : a) {}

  QUADRIGA_INLINE double size() const { return max(magnitude(low), magnitude(high)); }

  /// Whether the other's ends are strictly on both sides of this one's line.
  QUADRIGA_INLINE bool parts(const Chord& other) const {
    return orientation(low, high, other.low) * orientation(low, high, other.high) < 0;
  }

  /// From a point that is nearer to both ends than they are to each other; else infinity.
  QUADRIGA_INLINE double distance_to(Point p) const {
    if (dot(low - p, high - p) >= 0) return HUGE_VAL;
    return fabs(doubled_area(low, high, p)) / length(high - low);
  }
};

QUADRIGA_INLINE exact::DoubleWord normalised(exact::DoubleWord value) {
  return exact::DoubleWord::difference(value.high, -value.low);
}

/// Twice the area of the chord's triangle with p.
QUADRIGA_INLINE exact::DoubleWord lever(const Chord& chord, Point p) {
  using exact::DoubleWord;
  return normalised(
      DoubleWord::difference(chord.low.x, p.x) * DoubleWord::difference(chord.high.y, p.y) -
      DoubleWord::difference(chord.low.y, p.y) * DoubleWord::difference(chord.high.x, p.x));
}

QUADRIGA_INLINE double quotient(exact::DoubleWord dividend, exact::DoubleWord divisor) {
  const double first = dividend.high / divisor.high;
  const exact::DoubleWord rest = dividend - divisor * exact::DoubleWord{first, 0};
  return first + (rest.high + rest.low) / divisor.high;
}

/// The point at which to split two chords that cross. If an end of one is within `roundoffs` of the
/// other, it is that end. The parts are then shorter and there is no new vertex, so splitting ends.
/// Otherwise it is the crossing, rounded once: chords through one point agree on it.
QUADRIGA_COLD Point meeting_point(Chord one, Chord other, double roundoffs) {
  if (other.low < one.low) exchange_values(one, other);
  const Point ends[4] = {one.low, one.high, other.low, other.high};
  double least = roundoffs * unit_roundoff;
  int nearest = -1;
  QUADRIGA_NO_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Chord& bent = i < 2 ? other : one;
    if (const double distance = bent.distance_to(ends[i]) / bent.size(); distance < least)
      least = distance, nearest = i;
  }
  if (nearest >= 0) return ends[nearest];

  const exact::DoubleWord at_low = lever(other, one.low), at_high = lever(other, one.high);
  const exact::DoubleWord whole = normalised(at_low - at_high);
  const auto coordinate = [&](double a, double b, double c, double d) {
    const double value = quotient(
        normalised(at_low * exact::DoubleWord{b, 0} - at_high * exact::DoubleWord{a, 0}), whole);
    return min(min(max(a, b), max(c, d)), max(max(min(a, b), min(c, d)), value));
  };
  return flush_tiny({coordinate(one.low.x, one.high.x, other.low.x, other.high.x),
                     coordinate(one.low.y, one.high.y, other.low.y, other.high.y)});
}

}  // namespace quadriga::detail::delaunay
