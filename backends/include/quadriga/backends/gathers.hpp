// Scattered reads on a CPU, eight at a time.
#pragma once

#include <quadriga/backends/packs.hpp>

namespace quadriga::detail {

inline constexpr int gather_width = 8;

namespace portable {

/// Sets bit k if places[k] is not negative and the bits of values[k] are at most the upper 32 of
/// table[places[k]], or if places[k] is `wanted`. Other threads may be lowering the table's words.
template <class Word>
unsigned test_gathered(const Word* table, const std::int32_t* places, const float* values,
                       std::int32_t wanted) {
  unsigned mask = 0;
  for (int k = 0; k < gather_width; ++k) {
    const Word found = *static_cast<const volatile Word*>(table + max(places[k], 0));
    const bool passes = bit_cast<std::uint32_t>(values[k]) <= found >> (8 * sizeof(Word) - 32);
    mask |= static_cast<unsigned>((passes & (places[k] >= 0)) | (places[k] == wanted)) << k;
  }
  return mask;
}

}  // namespace portable

using native::test_gathered;

}  // namespace quadriga::detail
