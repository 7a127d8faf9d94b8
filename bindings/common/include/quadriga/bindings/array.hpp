// An array as another language describes it: its type and its rank are known only at run time.
#pragma once

#include <cstdint>
#include <quadriga/error.hpp>

namespace quadriga::bindings {

enum class Type {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64
};

/// Calls visit(T{}) with the C++ type.
template <class Visitor>
auto visit_type(Type type, const Visitor& visit) {
  switch (type) {
    case Type::boolean:
      return visit(bool{});
    case Type::int8:
      return visit(std::int8_t{});
    case Type::int16:
      return visit(std::int16_t{});
    case Type::int32:
      return visit(std::int32_t{});
    case Type::int64:
      return visit(std::int64_t{});
    case Type::uint8:
      return visit(std::uint8_t{});
    case Type::uint16:
      return visit(std::uint16_t{});
    case Type::uint32:
      return visit(std::uint32_t{});
    case Type::uint64:
      return visit(std::uint64_t{});
    case Type::float32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

inline int size_of(Type type) {
  return visit_type(type, [](auto value) { return int{sizeof value}; });
}

/// `unknown` is for a bare pointer, which is then looked up.
enum class Memory { host, device, unknown };

struct Array {
  static constexpr int max_rank = 4;

  void* data = nullptr;
  Type type = Type::float64;
  Memory memory = Memory::unknown;
  int rank = 0;  ///< 0 for an array that was not given.
  std::int64_t extent[max_rank] = {};
  std::int64_t stride[max_rank] = {};  ///< In elements, of either sign.

  explicit operator bool() const { return rank > 0; }

  std::int64_t size() const {
    std::int64_t size = rank > 0;
    for (int axis = 0; axis < rank; ++axis) size *= extent[axis];
    return size;
  }

  /// Sets the strides of a row-major array without gaps.
  Array& pack() {
    std::int64_t step = 1;
    for (int axis = rank; axis-- > 0; step *= extent[axis]) stride[axis] = step;
    return *this;
  }

  bool is_packed() const {
    const Array packed = Array(*this).pack();
    for (int axis = 0; axis < rank; ++axis) {
      if (extent[axis] > 1 && stride[axis] != packed.stride[axis]) return size() == 0;
    }
    return true;
  }
};

/// What a static_assert would have refused in C++.
struct TypeError : Error {
  explicit TypeError(const std::string& message) : Error(message, ErrorCode::argument) {}
};

}  // namespace quadriga::bindings
