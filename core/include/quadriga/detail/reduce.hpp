// Kokkos' reductions, for a value that starts as its default and has join(other). They add in no
// fixed order, so join must not depend on one; ordered_sums.hpp is for sums of doubles.
#pragma once

#include <quadriga/detail/launch.hpp>

namespace quadriga::detail {

template <class Value, class Body>
struct Reduction {
  using value_type = Value;

  Body body;

  QUADRIGA_INLINE void init(Value& value) const { value = Value(); }
  QUADRIGA_INLINE void join(Joined<Value>& value, const Joined<Value>& other) const {
    const_cast<Value&>(value).join(const_cast<const Value&>(other));
  }
  QUADRIGA_INLINE void operator()(std::int64_t i, Value& value) const { body(i, value); }
};

/// Calls body(i, part) for each i in [0, count), and joins the parts in `result`: a Value on the
/// host, for which it waits, or a View of one.
template <class Value, class Space, class Body, class Result>
void reduce_into(const char* label, const Space& exec, std::int64_t count, const Body& body,
                 Result&& result) {
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_reduce(label, lightweight(Policy(exec, 0, count)), Reduction<Value, Body>{body},
                          result);
}

/// Blocks.
template <class Value, class Space, class Body>
Value reduce(const char* label, const Space& exec, std::int64_t count, const Body& body) {
  Value result;
  reduce_into<Value>(label, exec, count, body, result);
  return result;
}

/// A result for reduce_into that stays in the space's memory.
template <class Space, class Value>
auto left_at(const Space&, Value* place) {
  return Kokkos::View<Value, typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      place);
}

template <class Integer>
struct Total {
  Integer sum = 0;

  QUADRIGA_INLINE void join(const Total& other) { sum += other.sum; }
};

}  // namespace quadriga::detail
