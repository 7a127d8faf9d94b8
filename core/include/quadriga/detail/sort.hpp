#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail {

template <class Key>
struct KeyValues {
  Span<Key> keys;
  Span<Index> values;
};

template <class Key, class Space>
KeyValues<Key> take_key_values(Scratch<Space>& scratch, std::int64_t count) {
  const auto keys = take<Key>(scratch, count);
  return {keys, take<Index>(scratch, count)};
}

/// Sorts `pairs` stably by bits [first_bit, end_bit) of their 32- or 64-bit unsigned keys. Passes
/// alternate with `spare`, of the same length: on return `pairs` names the sorted arrays and
/// `spare` the others. The values may be empty. Does not block.
template <class Space, class Key>
void sort_pairs(const Space& exec, KeyValues<Key>& pairs, KeyValues<Key>& spare, int first_bit,
                int end_bit, Workspace<Space>& workspace);

/// A key whose unsigned order is the order of the doubles; both zeros get the same key.
QUADRIGA_INLINE std::uint64_t ordered_key(double value) {
  const auto bits = bit_cast<std::uint64_t>(value + 0.0);
  return bits >> 63 ? ~bits : bits | std::uint64_t{1} << 63;
}

QUADRIGA_INLINE double from_ordered_key(std::uint64_t key) {
  return bit_cast<double>(key >> 63 ? key & ~(std::uint64_t{1} << 63) : ~key);
}

/// The first i in [begin, end) for which is_before(i) is false, or `end`.
template <class I, class Predicate>
QUADRIGA_INLINE I partition_point(I begin, I end, const Predicate& is_before) {
  while (begin < end) {
    const I middle = begin + (end - begin) / 2;
    if (is_before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

}  // namespace quadriga::detail
