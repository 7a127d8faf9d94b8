#pragma once

#include <array>
#include <cstring>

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

}  // namespace quadriga::bench
