// Checks at run time what the library's templates check when they are compiled. An array of a type
// that the kernels read is passed on as it is; another is converted, if no value is lost.
#pragma once

#include <initializer_list>

#include "session.hpp"

namespace quadriga::bindings {

struct Ranks {
  Ranks(int only) : least(only), most(only) {}
  Ranks(int least_rank, int most_rank) : least(least_rank), most(most_rank) {}

  int least, most;
};

/// Of any type. Throws unless it has one of the ranks, and the context can read it.
Array checked(Context& context, const char* name, const Array& array, Ranks ranks);

/// Of one of the types, or else converted to the last. A conversion lasts for the turn.
Array typed(Context& context, const char* name, const Array& array, Ranks ranks,
            std::initializer_list<Type> types);

inline Array reals(Context& context, const char* name, const Array& array, Ranks ranks) {
  return typed(context, name, array, ranks, {Type::float32, Type::float64});
}

/// As int32 that count from 0.
Array indices(Context& context, const char* name, const Array& array, Ranks ranks);

/// The array if it is row-major without gaps, or else such a copy.
Array packed(Context& context, const Array& array);

/// `count` times a 32-bit value.
Array constant(Context& context, Type type, std::int64_t count, double value);

/// An uninitialised row-major array, as the member "array".
Handle new_array(Context& context, Type type, const std::vector<std::int64_t>& extents);
void set_to_zero(Context& context, const Array& packed_array);

inline const Array& array_of(const Handle& object, const char* member = "array") {
  return std::get<Array>((*object)[member]);
}

/// Makes these members, of 32-bit indices, count from the context's base.
void rebase(Context& context, const Handle& result, std::initializer_list<const char*> members);

/// Core's descriptor. Missing axes come first; an array that was not given is empty.
template <int Rank>
detail::ArrayRef<Rank> describe(const Array& array) {
  detail::ArrayRef<Rank> described;
  if (!array) return described;
  described.data = array.data;
  described.type =
      visit_type(array.type, [](auto value) { return detail::element_type<decltype(value)>; });
  for (int axis = 0, own = array.rank - Rank; axis < Rank; ++axis, ++own) {
    described.extent[axis] = own < 0 ? 1 : array.extent[own];
    described.stride[axis] = own < 0 ? 0 : array.stride[own];
  }
  return described;
}

template <class T, int Rank>
detail::Strided<T, Rank> strided(const Array& array) {
  return describe<Rank>(array).template as<T>();
}

/// Of an array that is packed.
template <class T>
detail::Span<T> span_of(const Array& array) {
  return {static_cast<T*>(array.data), array.size()};
}

/// The array with a last axis of one more, if it lacks that.
inline Array with_channels(Array array, int rank) {
  if (array.rank < rank) array.extent[array.rank] = array.stride[array.rank] = 1, ++array.rank;
  return array;
}

}  // namespace quadriga::bindings
