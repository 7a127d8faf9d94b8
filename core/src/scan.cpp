#include <quadriga/backends/vendor_primitives.hpp>
#include <quadriga/detail/bit_set.hpp>

namespace quadriga::detail {

template <class Space>
void exclusive_scan(const Space& exec, Span<Index> values,
                    [[maybe_unused]] Workspace<Space>& workspace) {
  const auto count = static_cast<Index>(values.size);
  if (count == 0) return;
  // The sum is unsigned so that a spare entry cannot make it overflow.
  [[maybe_unused]] const auto step = KOKKOS_LAMBDA(Index i, std::uint32_t & sum, bool is_final) {
    const auto value = static_cast<std::uint32_t>(values[i]);
    if (is_final) values[i] = static_cast<Index>(sum);
    sum += value;
  };
  if constexpr (VendorPrimitives<Space>::available) {
    Scratch scratch(exec, workspace);
    VendorPrimitives<Space>::exclusive_scan(exec, values.data, count, scratch);
  } else {
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
    Kokkos::parallel_scan("quadriga::scan", lightweight(Policy(exec, 0, count)), step);
  }
}

template <class Space>
void number(const Space& exec, BitSet set, Workspace<Space>& workspace) {
  for_each(
      "quadriga::count_bits", exec, set.words.size,
      KOKKOS_LAMBDA(Index word) { set.before_word[word] = popcount(set.words[word]); });
  exclusive_scan(exec, set.before_word, workspace);
}

QUADRIGA_COMPILE_FUNCTION(exclusive_scan)
QUADRIGA_COMPILE_FUNCTION(number)

}  // namespace quadriga::detail
