// An array whose type of element is known only at run time. One compiled kernel so serves every
// type that a caller may bring.
#pragma once

#include <quadriga/detail/span.hpp>

namespace quadriga::detail {

struct ElementType {
  enum Kind : std::uint8_t { other, unsigned_integer, signed_integer, real };

  Kind kind = other;
  std::uint16_t bytes = 0;
};

template <class T>
inline constexpr ElementType element_type{std::is_floating_point_v<T> ? ElementType::real
                                          : std::is_signed_v<T>       ? ElementType::signed_integer
                                          : std::is_unsigned_v<T> ? ElementType::unsigned_integer
                                                                  : ElementType::other,
                                          sizeof(T)};

/// The library's own arrays are wherever the call runs.
enum class MemoryKind : std::uint8_t { of_the_call, host, device };

template <int Rank>
struct ArrayRef {
  void* data = nullptr;
  ElementType type;
  MemoryKind memory = MemoryKind::of_the_call;
  std::int64_t extent[Rank] = {};
  std::int64_t stride[Rank] = {};  ///< In elements.

  ArrayRef() = default;

  /// An array of a lower rank gets leading axes of extent 1.
  template <int Own>
  ArrayRef(const ArrayRef<Own>& array) : data(array.data), type(array.type), memory(array.memory) {
    take_shape(array.extent, array.stride);
  }

  template <class T, int Own>
  ArrayRef(const Strided<T, Own>& array)
      : data(const_cast<std::remove_const_t<T>*>(array.data)), type(element_type<T>) {
    take_shape(array.extent, array.stride);
  }

  template <class T>
  ArrayRef(Span<T> array) : ArrayRef(Strided<T, 1>{array.data, {array.size}, {1}}) {}

  template <class T>
  QUADRIGA_INLINE bool holds() const {
    constexpr ElementType wanted = element_type<T>;
    return type.kind == wanted.kind && type.bytes == wanted.bytes;
  }

  /// The array, which must hold T.
  template <class T>
  QUADRIGA_INLINE Strided<T, Rank> as() const {
    Strided<T, Rank> array{static_cast<T*>(data)};
    for (int axis = 0; axis < Rank; ++axis)
      array.extent[axis] = extent[axis], array.stride[axis] = stride[axis];
    return array;
  }

  /// Where entry i of the first axis starts.
  QUADRIGA_INLINE const void* address(std::int64_t i) const {
    return static_cast<const char*>(data) + i * stride[0] * type.bytes;
  }

  /// An element of an array of floats or doubles.
  template <class To = double, class... Indices>
  QUADRIGA_INLINE To real(Indices... indices) const {
    return type.bytes == 4 ? static_cast<To>(as<float>()(indices...))
                           : static_cast<To>(as<double>()(indices...));
  }

  template <class... Indices>
  QUADRIGA_INLINE void set_real(double value, Indices... indices) const {
    if (type.bytes == 4) {
      as<float>()(indices...) = static_cast<float>(value);
    } else {
      as<double>()(indices...) = value;
    }
  }

  /// An element of an array of 32- or 64-bit integers. Too large an unsigned one is negative.
  template <class... Indices>
  QUADRIGA_INLINE std::int64_t integer(Indices... indices) const {
    return type.bytes == 4 ? as<std::int32_t>()(indices...) : as<std::int64_t>()(indices...);
  }

  /// Returns visitor(the array as that of the types which it holds, or else as the last).
  QUADRIGA_CALLS_EITHER_SIDE
  template <class T, class... Others, class Visitor>
  QUADRIGA_INLINE auto visit(const Visitor& visitor) const {
    if constexpr (sizeof...(Others) > 0) {
      if (!holds<T>()) return visit<Others...>(visitor);
    }
    return visitor(as<const T>());
  }

 private:
  template <int Own>
  void take_shape(const std::int64_t (&extents)[Own], const std::int64_t (&strides)[Own]) {
    static_assert(Own <= Rank);
    for (int axis = 0, own = Own - Rank; axis < Rank; ++axis, ++own) {
      extent[axis] = own < 0 ? 1 : extents[own];
      stride[axis] = own < 0 ? 0 : strides[own];
    }
  }
};

/// Every array converts to this.
using AnyArray = ArrayRef<4>;

/// Whether two arrays have memory in common. Exact: two columns of one table have none.
bool overlap(const AnyArray& a, const AnyArray& b);

/// Throws an Error that names both arrays if they overlap.
void require_disjoint(const char* output_name, const AnyArray& output, const char* other_name,
                      const AnyArray& other);

}  // namespace quadriga::detail
