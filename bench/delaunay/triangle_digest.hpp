#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "digest.hpp"

namespace quadriga::bench {

/// Stands for a mesh by the coordinates of its triangles, so that neither their order counts, nor
/// that of their corners, nor which of two coincident points is the vertex.
class TriangleDigest {
 public:
  using Point = std::array<double, 2>;

  void add(const Point& a, const Point& b, const Point& c) {
    triangles_.add(word_of(a) + word_of(b) + word_of(c));
  }

  double value() const { return triangles_.value(); }

 private:
  static std::uint64_t word_of(const Point& point) {
    std::uint64_t word = 0;
    for (double coordinate : point) {
      coordinate += 0.0;  // turns -0 into 0
      std::uint64_t bits = 0;
      std::memcpy(&bits, &coordinate, sizeof bits);
      word = scrambled(word + bits + 1);
    }
    return word;
  }

  SetDigest triangles_;
};

/// `corners` has three indices into `xy` for each triangle.
inline double digest_of(const std::vector<double>& xy, const std::vector<std::int32_t>& corners) {
  const auto at = [&](std::size_t k) {
    const std::size_t point = corners[k];
    return TriangleDigest::Point{xy[2 * point], xy[2 * point + 1]};
  };
  TriangleDigest digest;
  for (std::size_t k = 0; k < corners.size(); k += 3) digest.add(at(k), at(k + 1), at(k + 2));
  return digest.value();
}

}  // namespace quadriga::bench
