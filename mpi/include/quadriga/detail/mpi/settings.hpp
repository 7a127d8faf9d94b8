// The options of a call as one number, for the ranks to compare.
//
// Take a struct of options apart with a structured binding. A field that is added to it then stops
// the build until it has been passed here, or named as one that changes no result.
#pragma once

#include <optional>
#include <quadriga/detail/mpi/digest.hpp>

namespace quadriga::detail {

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
