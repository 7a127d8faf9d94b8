#include "arguments.hpp"

#include <limits>
#include <quadriga/backends/embedding.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/launch.hpp>

namespace quadriga::bindings {

using detail::AnyArray;
using detail::ElementType;
using detail::fail;

/// Where the element with this row-major index is, in elements.
QUADRIGA_INLINE std::int64_t offset_of(const AnyArray& array, std::int64_t index) {
  std::int64_t offset = 0;
  for (int axis = Array::max_rank; axis-- > 0 && index > 0; index /= array.extent[axis])
    offset += index % array.extent[axis] * array.stride[axis];
  return offset;
}

/// Copies an element into a packed array of another type. Returns whether its value is lost.
struct Convert {
  AnyArray from, to;
  std::int64_t base;         ///< Is subtracted from integers.
  std::int64_t least, most;  ///< Of the integers that survive.

  QUADRIGA_INLINE bool operator()(std::int64_t i) const {
    const std::int64_t at = offset_of(from, i);
    if (from.type.kind == ElementType::real) {
      store(i, from.type.bytes == 4 ? load<float>(at) : load<double>(at));
      return false;
    }
    const bool is_signed = from.type.kind == ElementType::signed_integer;
    const std::int64_t value =
        from.type.bytes == 1   ? (is_signed ? load<std::int8_t>(at) : load<std::uint8_t>(at))
        : from.type.bytes == 2 ? (is_signed ? load<std::int16_t>(at) : load<std::uint16_t>(at))
        : from.type.bytes == 4
            ? (is_signed ? std::int64_t{load<std::int32_t>(at)} : load<std::uint32_t>(at))
            : load<std::int64_t>(at);
    if (value < (is_signed ? least + base : 0) || value > most) return true;
    store(i, value - base);
    return false;
  }

  template <class T>
  QUADRIGA_INLINE T load(std::int64_t at) const {
    return static_cast<const T*>(from.data)[at];
  }

  template <class T>
  QUADRIGA_INLINE void store(std::int64_t i, T value) const {
    if (to.holds<float>()) return put<float>(i, value);
    if (to.holds<double>()) return put<double>(i, value);
    if (to.type.bytes == 1) return put<std::uint8_t>(i, value);
    if (to.type.bytes == 2) return put<std::uint16_t>(i, value);
    return to.type.bytes == 4 ? put<std::uint32_t>(i, value) : put<std::int64_t>(i, value);
  }

  template <class To, class T>
  QUADRIGA_INLINE void put(std::int64_t i, T value) const {
    static_cast<To*>(to.data)[i] = static_cast<To>(value);
  }
};

struct Pack {
  AnyArray from;
  char* to;

  QUADRIGA_INLINE void operator()(std::int64_t i) const {
    const int bytes = from.type.bytes;
    const char* const element = static_cast<const char*>(from.data) + offset_of(from, i) * bytes;
    for (int k = 0; k < bytes; ++k) to[i * bytes + k] = element[k];
  }
};

struct Shift {
  AnyArray array;
  bool is_packed;
  std::int32_t by;

  QUADRIGA_INLINE void operator()(std::int64_t i) const {
    static_cast<std::int32_t*>(array.data)[is_packed ? i : offset_of(array, i)] += by;
  }
};

template <class Memory>
struct Buffer {
  ResultView<std::uint8_t*, Memory> bytes;
  detail::ResultStorage storage;
};

namespace {

const char* name_of(Type type) {
  constexpr const char* names[] = {"bool",   "int8",   "int16",  "int32",   "int64",  "uint8",
                                   "uint16", "uint32", "uint64", "float32", "float64"};
  return names[static_cast<int>(type)];
}

bool is_real(Type type) { return type == Type::float32 || type == Type::float64; }

/// Gives `shape` the memory of `buffer`, which is made if it is null.
Array place_in(Context& context, Handle& buffer, Array shape) {
  on_space(context, [&](const auto& exec, auto&) {
    using Own = Buffer<MemoryOf<decltype(exec)>>;
    if (!buffer) buffer = refillable<Own>(context);
    Own& own = unwrap<Own>(context, "a buffer", buffer);
    own.storage.fit(exec, own.bytes, "quadriga::bindings::array",
                    shape.size() * size_of(shape.type));
    shape.data = own.bytes.data();
  });
  shape.memory = context.memory();
  return shape.pack();
}

Array temporary(Context& context, Array shape, Type type) {
  Context::State& state = context.state();
  if (state.temporaries_in_use == state.temporaries.size()) state.temporaries.emplace_back();
  shape.type = type;
  return place_in(context, state.temporaries[state.temporaries_in_use++], shape);
}

template <class Kernel>
void launch(Context& context, const char* label, std::int64_t count, const Kernel& kernel) {
  on_space(context, [&](const auto& exec, auto&) {
    detail::for_each<std::int64_t>(label, exec, count, kernel);
  });
}

void pack_into(Context& context, const Array& from, const Array& to) {
  launch(context, "quadriga::bindings::pack", from.size(),
         Pack{describe<Array::max_rank>(from), static_cast<char*>(to.data)});
}

Array converted(Context& context, const char* name, const Array& array, Type type, int base) {
  if (array.size() > 0 && !is_real(type) && (is_real(array.type) || array.type == Type::boolean))
    throw TypeError(std::string(name) + ": expected integers, found " + name_of(array.type));
  const Array result = temporary(context, array, type);
  Convert convert{describe<Array::max_rank>(array), describe<Array::max_rank>(result), base, 0, 0};
  visit_type(type, [&](auto value) {
    using Limits = std::numeric_limits<decltype(value)>;
    convert.most = INT64_MAX >> (63 - std::min(Limits::digits, 63));
    convert.least = Limits::is_signed ? -convert.most - 1 : 0;
  });
  detail::FirstFault fault;
  on_space(context, [&](const auto& exec, auto&) {
    fault = detail::find_fault("quadriga::bindings::convert", exec, array.size(), convert);
  });
  if (fault) {
    fail(detail::bad_value(fault.index), name, ": element ", fault.index, " is outside ",
         convert.least, " to ", convert.most, ", and so does not fit ", name_of(type));
  }
  return result;
}

}  // namespace

Array checked(Context& context, const char* name, const Array& array, Ranks ranks) {
  if (!array) throw TypeError(std::string(name) + ": the array is missing");
  if (array.rank == 1 && array.extent[0] == 0 && ranks.least == 2)  // an empty list of pairs
    return {array.data, array.type, array.memory, 2, {0, 2}, {2, 1}};
  if (array.rank < ranks.least || array.rank > ranks.most) {
    fail(detail::bad_shape, name, ": expected ", ranks.least,
         ranks.most == ranks.least ? "" : " to " + std::to_string(ranks.most),
         ranks.most == 1 ? " axis" : " axes", ", found ", array.rank);
  }
  if (*std::min_element(array.extent, array.extent + array.rank) < 0)
    fail(detail::bad_shape, name, ": an extent is negative");
  if (array.size() == 0) return array;
  if (!array.data) fail(detail::bad_argument, name, ": its pointer is null");
  if (reinterpret_cast<std::uintptr_t>(array.data) % size_of(array.type) != 0)
    fail(detail::bad_argument, name, ": its elements are not aligned; copy it");
  const bool on_device = context.memory() == Memory::device;
  if (array.memory == Memory::unknown ? !detail::can_read(on_device, array.data)
                                      : array.memory != context.memory()) {
    fail(detail::bad_argument, name,
         on_device ? ": it is on the host, but the call runs on the GPU"
                   : ": it is on a GPU, but the call runs on the host");
  }
  return array;
}

Array typed(Context& context, const char* name, const Array& array, Ranks ranks,
            std::initializer_list<Type> types) {
  const Array given = checked(context, name, array, ranks);
  if (std::find(types.begin(), types.end(), given.type) != types.end()) return given;
  return converted(context, name, given, *std::rbegin(types), 0);
}

Array indices(Context& context, const char* name, const Array& array, Ranks ranks) {
  const Array given = checked(context, name, array, ranks);
  if (given.type == Type::int32 && context.index_base() == 0) return given;
  return converted(context, name, given, Type::int32, context.index_base());
}

Array packed(Context& context, const Array& array) {
  if (array.is_packed()) return array;
  const Array result = temporary(context, array, array.type);
  pack_into(context, array, result);
  return result;
}

Array constant(Context& context, Type type, std::int64_t count, double value) {
  const Array result = temporary(context, {nullptr, type, context.memory(), 1, {count}}, type);
  const auto bits = is_real(type) ? detail::bit_cast<std::uint32_t>(static_cast<float>(value))
                                  : static_cast<std::uint32_t>(value);
  launch(context, "quadriga::bindings::fill", count,
         detail::Fill<std::uint32_t>{span_of<std::uint32_t>(result), bits});
  return result;
}

Handle new_array(Context& context, Type type, const std::vector<std::int64_t>& extents) {
  Array shape{nullptr, type, context.memory(), static_cast<int>(extents.size())};
  std::copy(extents.begin(), extents.end(), shape.extent);
  double bytes = size_of(type);
  for (const std::int64_t extent : extents) bytes *= static_cast<double>(extent);
  if (bytes > 0x1p60) fail(detail::past_limit, "the result would take ", bytes, " bytes");
  Handle buffer;
  const Array array = place_in(context, buffer, shape);
  Members(*buffer).value("array", array);
  return buffer;
}

void set_to_zero(Context& context, const Array& packed_array) {
  const detail::Span<char> bytes{static_cast<char*>(packed_array.data),
                                 packed_array.size() * size_of(packed_array.type)};
  launch(context, "quadriga::bindings::fill", bytes.size, detail::Fill<char>{bytes, 0});
}

Handle copy_of(Context& context, const Array& array) {
  checked(context, "the array", array, {1, Array::max_rank});
  Handle copy = new_array(context, array.type, {array.extent, array.extent + array.rank});
  pack_into(context, array, array_of(copy));
  return copy;
}

void rebase(Context& context, const Handle& result, std::initializer_list<const char*> members) {
  if (context.index_base() == 0) return;
  for (const char* member : members) {
    const Array& array = array_of(result, member);
    launch(context, "quadriga::bindings::rebase", array.size(),
           Shift{describe<Array::max_rank>(array), array.is_packed(), context.index_base()});
  }
}

}  // namespace quadriga::bindings
