// Predicates in GMP integers, which share no code with the library.
#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace quadriga::test {

using Pair = std::pair<double, double>;

/// The points as integers, in units of the lowest bit that any of them has.
class ExactPoints {
 public:
  explicit ExactPoints(const std::vector<double>& xy) : values_(xy.size()) {
    int lowest = 0;
    for (const double value : xy)
      lowest = value == 0 ? lowest : std::min(lowest, std::ilogb(value));
    for (std::size_t i = 0; i < xy.size(); ++i) values_[i] = std::ldexp(xy[i], 52 - lowest);
  }

  int orientation(int a, int b, int c) const { return sgn(cross(a, b, c)); }

  int in_circle(int a, int b, int c, int d) const {
    return sgn(squared_distance(a, d) * cross(b, c, d) + squared_distance(b, d) * cross(c, a, d) +
               squared_distance(c, d) * cross(a, b, d));
  }

 private:
  const mpz_class& x(int i) const { return values_[2 * i]; }
  const mpz_class& y(int i) const { return values_[2 * i + 1]; }
  mpz_class cross(int a, int b, int c) const {
    return (x(a) - x(c)) * (y(b) - y(c)) - (y(a) - y(c)) * (x(b) - x(c));
  }
  mpz_class squared_distance(int a, int b) const {
    return (x(a) - x(b)) * (x(a) - x(b)) + (y(a) - y(b)) * (y(a) - y(b));
  }

  std::vector<mpz_class> values_;
};

}  // namespace quadriga::test
