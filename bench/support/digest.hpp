#pragma once

#include <cstdint>

namespace quadriga::bench {

/// Each bit of `word` affects each bit of the result. bench/peers/checks.py has the same.
inline std::uint64_t scrambled(std::uint64_t word) {
  for (int round = 0; round < 2; ++round) word = (word ^ word >> 32) * 0x9e3779b97f4a7c15;
  return word ^ word >> 32;
}

/// Stands for a set of words, in whatever order a contender finds them.
class SetDigest {
 public:
  void add(std::uint64_t word) { sum_ += scrambled(word); }

  /// Few enough bits for a counter, which is a double, to keep them.
  double value() const { return static_cast<double>(sum_ >> 16); }

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace quadriga::bench
