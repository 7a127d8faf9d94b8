// Checksums, by which ranks find out that their copies of an input differ.
#pragma once

#include <optional>
#include <quadriga/detail/reduce.hpp>

namespace quadriga::detail {

QUADRIGA_INLINE std::uint64_t mix(std::uint64_t digest, std::uint64_t word) {
  word = (digest * 0x9E3779B97F4A7C15 + 1) ^ word;
  word = (word ^ word >> 32) * 0xD6E8FEB86659FD93;
  return word ^ word >> 29;
}

template <class Words>
struct AddToDigest {
  Words words;

  QUADRIGA_INLINE void operator()(std::int64_t i, Total<std::uint64_t>& digest) const {
    digest.sum += mix(i, words[i]);
  }
};

/// Of words[i] for each i below `count`; the same on every backend, and 0 for none. Blocks.
template <class Space, class Words>
std::uint64_t digest_of(const Space& exec, const Words& words, std::int64_t count) {
  return count + reduce<Total<std::uint64_t>>("quadriga::mpi::digest", exec, count,
                                              AddToDigest<Words>{words})
                     .sum;
}

/// The options of a call as one number. Take a struct of options apart with a structured binding: a
/// field that is added to it then stops the build until it is passed here, or named as one that
/// changes no result.
class Settings {
 public:
  /// Takes numbers and enumerators, and optionals and arrays of those.
  template <class... Values>
  explicit Settings(const Values&... values) {
    (add(values), ...);
  }

  std::uint64_t digest() const { return digest_; }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_array_v<T>) {
      for (const auto& element : value) add(element);
    } else if constexpr (std::is_floating_point_v<T>) {
      digest_ = mix(digest_, bit_cast<std::uint64_t>(value + 0.0));  // -0 becomes 0
    } else {
      digest_ = mix(digest_, static_cast<std::uint64_t>(value));
    }
  }

  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  std::uint64_t digest_ = 0;
};

}  // namespace quadriga::detail
