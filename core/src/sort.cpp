// A radix sort, least significant digit first, with a block of the input for each thread.
#include <quadriga/backends/vendor_primitives.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/detail/tuning.hpp>
#include <utility>

namespace quadriga::detail {

// The loops take their arguments by value, which no store to a counter can change.
template <class Key>
QUADRIGA_INLINE void count_digits(Span<Key> keys, int shift, Span<Index> counts) {
  const auto mask = static_cast<Key>(counts.size - 1);
  for (std::int64_t i = 0; i < keys.size; ++i) ++counts[keys[i] >> shift & mask];
}

/// Moves the items [begin, end) to the places that their digits have reached.
template <class Key>
QUADRIGA_INLINE void scatter_by_digit(KeyValues<Key> from, KeyValues<Key> to, std::int64_t begin,
                                      std::int64_t end, int shift, Span<Index> places) {
  const auto mask = static_cast<Key>(places.size - 1);
  for (auto i = begin; i < end; ++i) {
    const Key key = from.keys[i];
    const Index place = places[key >> shift & mask]++;
    // A store that misses the cache holds up all after it, so each digit asks for its next line
    // early.
    prefetch(to.keys.data + min<std::int64_t>(place + 64 / sizeof(Key), to.keys.size));
    to.keys[place] = key;
    if (from.values.size > 0) to.values[place] = from.values[i];
  }
}

template <class Space, class Key>
void sort_by_digit(const Space& exec, KeyValues<Key> from, KeyValues<Key> to, int shift, int bits,
                   EvenSplit blocks, Workspace<Space>& workspace) {
  const Index digits = Index{1} << bits;
  Scratch scratch(exec, workspace);
  const auto counters = take<Index>(scratch, blocks.count * digits);  // by block, then digit
  const auto starts = take<Index>(scratch, counters.size);            // by digit, then block
  for_each(
      "quadriga::sort::count", exec, blocks.count, KOKKOS_LAMBDA(Index block) {
        const auto own = counters.subspan(block * digits, digits);
        for (Index digit = 0; digit < digits; ++digit) own[digit] = 0;
        count_digits(
            from.keys.subspan(blocks.begin(block), blocks.end(block) - blocks.begin(block)), shift,
            own);
        for (Index digit = 0; digit < digits; ++digit)
          starts[digit * blocks.count + block] = own[digit];
      });
  exclusive_scan(exec, starts, workspace);
  for_each(
      "quadriga::sort::scatter", exec, blocks.count, KOKKOS_LAMBDA(Index block) {
        const auto own = counters.subspan(block * digits, digits);
        for (Index digit = 0; digit < digits; ++digit)
          own[digit] = starts[digit * blocks.count + block];
        scatter_by_digit(from, to, blocks.begin(block), blocks.end(block), shift, own);
      });
}

template <class Space, class Key>
void sort_pairs(const Space& exec, KeyValues<Key>& pairs, KeyValues<Key>& spare, int first_bit,
                int end_bit, Workspace<Space>& workspace) {
  if (pairs.keys.size < 2 || end_bit <= first_bit) return;
  if constexpr (VendorPrimitives<Space>::available) {
    Scratch scratch(exec, workspace);
    const bool in_spare = VendorPrimitives<Space>::sort_pairs(
        exec, pairs.keys.data, spare.keys.data, pairs.values.size > 0 ? pairs.values.data : nullptr,
        spare.values.data, static_cast<int>(pairs.keys.size), first_bit, end_bit, scratch);
    if (in_spare) std::swap(pairs, spare);
  } else {
    using Tuning = CoreTuning<processor_of<Space>>;
    // No more counters than keys.
    const int widest_digit = clamp(bit_width(pairs.keys.size) - 3, 4, Tuning::digit_bits);
    const EvenSplit blocks = split_among_threads(exec, pairs.keys.size, Tuning::sort_grain);
    const EvenSplit digits{end_bit - first_bit, divide_up(end_bit - first_bit, widest_digit)};

    for (int pass = 0; pass < digits.count; ++pass) {
      sort_by_digit(exec, pairs, spare, first_bit + static_cast<int>(digits.begin(pass)),
                    static_cast<int>(digits.end(pass) - digits.begin(pass)), blocks, workspace);
      std::swap(pairs, spare);
    }
  }
}

#define QUADRIGA_SORT(Space, Key) template decltype(sort_pairs<Space, Key>) sort_pairs<Space, Key>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_SORT, std::uint32_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_SORT, std::uint64_t)

}  // namespace quadriga::detail
