// Sorts cells by module, channel1, channel0 and time, with as few key bits as their ranges need.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

constexpr int sort_fields = 4;

/// Fields count from the least significant.
QUADRIGA_INLINE std::uint64_t sort_field(const CellReader& input, Index source, int field) {
  if (field == 1) return input.arrays.channel0(source);
  if (field == 2) return input.arrays.channel1(source);
  if (field == 3) return input.arrays.module(source);
  return input.is_timed ? static_cast<std::uint64_t>(input.time(source)) ^ std::uint64_t{1} << 63
                        : 0;
}

/// Only times are worth shifting down to 0: the other fields start near it.
struct FieldRanges {
  std::uint64_t earliest = ~std::uint64_t{0};
  std::uint64_t high[sort_fields] = {};

  QUADRIGA_INLINE void join(const FieldRanges& other) {
    earliest = min(earliest, other.earliest);
    for (int field = 0; field < sort_fields; ++field)
      high[field] = max(high[field], other.high[field]);
  }
};

/// The fields [first, end), packed into one key.
struct KeyLayout {
  int first = 0, end = 0, bits = 0;
  int shift[sort_fields] = {};
  std::uint64_t low[sort_fields] = {};
};

/// Writes the source of each rank to `order`. The sort is stable. Blocks.
template <class Space>
void sort_cells(const Space& exec, const CellReader& input, Span<Index> order,
                Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto ranges = reduce<FieldRanges>(
      "quadriga::clustering::find_ranges", exec, input.size,
      KOKKOS_LAMBDA(Index source, FieldRanges & found) {
        FieldRanges own{sort_field(input, source, 0)};
        QUADRIGA_UNROLL
        for (int field = 0; field < sort_fields; ++field)
          own.high[field] = sort_field(input, source, field);
        found.join(own);
      });

  KeyValues<Key> pairs{take<Key>(scratch, input.size), order};
  auto spare = take_key_values<Key>(scratch, input.size);
  for (int field = 0; field < sort_fields;) {
    KeyLayout layout;
    for (layout.first = field; field < sort_fields; ++field) {
      layout.low[field] = field == 0 ? ranges.earliest : 0;
      const int bits = bit_width(ranges.high[field] - layout.low[field]);
      if (layout.bits + bits > 64) break;
      layout.shift[field] = layout.bits % 64;

      layout.bits += bits;
    }
    layout.end = field;
    for_each(
        "quadriga::clustering::pack_keys", exec, input.size, KOKKOS_LAMBDA(Index rank) {
          const Index source = layout.first == 0 ? rank : pairs.values[rank];
          Key key = 0;
          QUADRIGA_UNROLL
          for (int part = 0; part < sort_fields; ++part) {
            if (part >= layout.first && part < layout.end)
              key |= (sort_field(input, source, part) - layout.low[part]) << layout.shift[part];
          }
          pairs.keys[rank] = key;
          pairs.values[rank] = source;
        });
    sort_pairs(exec, pairs, spare, 0, layout.bits, workspace);
  }
  if (pairs.values.data != order.data)
    copy("quadriga::clustering::copy_order", exec, order, pairs.values.data);
}

}  // namespace quadriga::detail::clustering
