// Sort and scan: the vendor's where there is one, else a block of the input for each thread.
#include <quadriga/backends/vendor_primitives.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/detail/sort.hpp>
#include <utility>

namespace quadriga::detail {

constexpr std::int64_t block_grain = 1 << 13;

template <class Space>
void scan_in_blocks(const Space& exec, Span<Index> values, Scratch<Space>& scratch) {
  const EvenSplit blocks = split_among_threads(exec, values.size, 4 * block_grain);
  const auto totals = scratch.template take<Index>(blocks.count);
  for_each(
      "quadriga::scan::sum", exec, blocks.count - 1, KOKKOS_LAMBDA(Index block) {
        Index total = 0;
        for (auto i = blocks.begin(block), end = blocks.end(block); i < end; ++i)
          total += values[i];
        totals[block] = total;
      });
  for_each(
      "quadriga::scan::write", exec, blocks.count, KOKKOS_LAMBDA(Index block) {
        std::int64_t sum = 0;  // wide, because the last value may be an uninitialised spare
        for (Index before = 0; before < block; ++before) sum += totals[before];
        for (auto i = blocks.begin(block), end = blocks.end(block); i < end; ++i) {
          const Index value = values[i];
          values[i] = static_cast<Index>(sum);
          sum += value;
        }
      });
}

template <class Space, class Key>
void sort_by_digit(const Space& exec, KeyValues<Key> from, KeyValues<Key> to, int shift, int bits,
                   EvenSplit blocks, Span<Index> counts) {
  const Index digits = Index{1} << bits;
  const auto mask = static_cast<Key>(digits - 1);
  for_each(
      "quadriga::sort::count", exec, blocks.count, KOKKOS_LAMBDA(Index block) {
        const auto own = counts.subspan(block * digits, digits);
        for (Index digit = 0; digit < digits; ++digit) own[digit] = 0;
        for (auto i = blocks.begin(block), end = blocks.end(block); i < end; ++i)
          ++own[from.keys[i] >> shift & mask];
      });
  for_each(
      "quadriga::sort::offsets", exec, 1, KOKKOS_LAMBDA(Index) {
        Index sum = 0;
        for (Index digit = 0; digit < digits; ++digit) {
          for (Index block = 0; block < blocks.count; ++block) {
            const Index count = counts[block * digits + digit];
            counts[block * digits + digit] = sum;
            sum += count;
          }
        }
      });
  for_each(
      "quadriga::sort::scatter", exec, blocks.count, KOKKOS_LAMBDA(Index block) {
        const auto own = counts.subspan(block * digits, digits);
        for (auto i = blocks.begin(block), end = blocks.end(block); i < end; ++i) {
          const Key key = from.keys[i];
          const Index place = own[key >> shift & mask]++;
          to.keys[place] = key;
          to.values[place] = from.values[i];
        }
      });
}

template <class Space, class Key>
void sort_pairs(const Space& exec, KeyValues<Key>& pairs, KeyValues<Key>& spare, int first_bit,
                int end_bit, Workspace<Space>& workspace) {
  if (pairs.keys.size < 2 || end_bit <= first_bit) return;
  Scratch scratch(exec, workspace);
  if constexpr (VendorPrimitives<Space>::available) {
    const bool in_spare = VendorPrimitives<Space>::sort_pairs(
        exec, pairs.keys.data, spare.keys.data, pairs.values.data, spare.values.data,
        static_cast<int>(pairs.keys.size), first_bit, end_bit,
        [&](std::size_t bytes) { return scratch.template take<char>(bytes).data; });
    if (in_spare) std::swap(pairs, spare);
  } else {
    const int widest_digit = pairs.keys.size < 4096 ? 8 : 11;
    const EvenSplit blocks = split_among_threads(exec, pairs.keys.size, block_grain);
    const EvenSplit digits{end_bit - first_bit, divide_up(end_bit - first_bit, widest_digit)};
    const auto counts = scratch.template take<Index>(blocks.count << widest_digit);
    for (int pass = 0; pass < digits.count; ++pass) {
      sort_by_digit(exec, pairs, spare, first_bit + static_cast<int>(digits.begin(pass)),
                    static_cast<int>(digits.end(pass) - digits.begin(pass)), blocks, counts);
      std::swap(pairs, spare);
    }
  }
}

template <class Space>
void exclusive_scan(const Space& exec, Span<Index> values, Workspace<Space>& workspace) {
  if (values.size == 0) return;
  Scratch scratch(exec, workspace);
  if constexpr (VendorPrimitives<Space>::available) {
    VendorPrimitives<Space>::exclusive_scan(
        exec, values.data, static_cast<int>(values.size),
        [&](std::size_t bytes) { return scratch.template take<char>(bytes).data; });
  } else {
    scan_in_blocks(exec, values, scratch);
  }
}

#define QUADRIGA_INSTANTIATE_SORT(Space, Key)                                        \
  template void sort_pairs(const Space&, KeyValues<Key>&, KeyValues<Key>&, int, int, \
                           Workspace<Space>&);
#define QUADRIGA_INSTANTIATE(Space)               \
  QUADRIGA_INSTANTIATE_SORT(Space, std::uint32_t) \
  QUADRIGA_INSTANTIATE_SORT(Space, std::uint64_t) \
  template void exclusive_scan(const Space&, Span<Index>, Workspace<Space>&);
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail
