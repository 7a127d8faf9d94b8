// The caller's cells, seen in sorted order.
#pragma once

#include <quadriga/detail/sort.hpp>

#include "../rules.hpp"

namespace quadriga::detail::clustering {

constexpr std::uint32_t max_channel = std::uint32_t{1} << 31;

constexpr std::int64_t max_cells = 700'000'000;  // a search may go three times as far in 31 bits

/// As partition_point, in time logarithmic in the distance of the answer from `begin`.
template <class Predicate>
QUADRIGA_INLINE Index gallop_up(Index begin, Index end, const Predicate& is_before) {
  std::int64_t step = 1;
  for (; step <= end - begin && is_before(static_cast<Index>(begin + step - 1)); step *= 2)
    begin += static_cast<Index>(step);
  return partition_point(begin, static_cast<Index>(min<std::int64_t>(end, begin + step - 1)),
                         is_before);
}

/// As partition_point, in time logarithmic in the distance of the answer from `end`.
template <class Predicate>
QUADRIGA_INLINE Index gallop_down(Index begin, Index end, const Predicate& is_before) {
  std::int64_t step = 1;
  for (; step <= end - begin && !is_before(static_cast<Index>(end - step)); step *= 2)
    end -= static_cast<Index>(step);
  return partition_point(static_cast<Index>(max<std::int64_t>(begin, end - step + 1)), end,
                         is_before);
}

/// A row above a column, so that a neighbour is a fixed difference away.
using Key = std::uint64_t;
constexpr Key one_row = Key{1} << 32;

QUADRIGA_INLINE std::uint32_t column_of(Key key) { return static_cast<std::uint32_t>(key); }
QUADRIGA_INLINE std::uint32_t row_of(Key key) { return static_cast<std::uint32_t>(key >> 32); }

/// A pixel of the detector.
struct Address {
  std::uint64_t sheet;  ///< The module, above channel2.
  Key key;

  QUADRIGA_INLINE std::uint32_t module() const { return static_cast<std::uint32_t>(sheet >> 32); }
  QUADRIGA_INLINE std::uint32_t plane() const { return static_cast<std::uint32_t>(sheet); }
  QUADRIGA_INLINE bool operator==(Address other) const {
    return (sheet == other.sheet) & (key == other.key);
  }
  QUADRIGA_INLINE bool operator<(Address other) const {
    return (sheet < other.sheet) | ((sheet == other.sheet) & (key < other.key));
  }
};

/// The parts of an address, from the least significant.
enum Field { column_field, row_field, plane_field, module_field, address_fields };

/// What a sort leaves: for each rank its source and, if there is room above that, its address.
struct SortedCells {
  const std::uint64_t* packed = nullptr;  ///< Null if the cells came in order.
  std::uint32_t source_mask = 0;
  bool has_addresses = false;
  std::uint8_t shift[address_fields] = {};
  std::uint32_t mask[address_fields] = {};

  QUADRIGA_INLINE Index source(Index rank) const {
    return packed ? static_cast<Index>(packed[rank] & source_mask) : rank;
  }
  QUADRIGA_INLINE std::uint32_t field(Index rank, Field which) const {
    return static_cast<std::uint32_t>(packed[rank] >> shift[which]) & mask[which];
  }
};

/// patch.hpp says what a source and a rank are.
struct CellReader {
  CellArrays arrays;
  SortedCells sorted;
  Index size;
  std::uint64_t module_limit;
  bool is_timed;  ///< Whether time is part of a cell's identity.

  /// Whether the cells are as most come: in order, in two axes, in contiguous arrays, with floats
  /// as values.
  bool is_packed() const {
    return !sorted.packed && !arrays.has_channel2 && arrays.value.holds<float>() &&
           arrays.module.stride[0] == 1 && arrays.channel0.stride[0] == 1 &&
           arrays.channel1.stride[0] == 1 && arrays.value.stride[0] == 1 &&
           (!arrays.has_times || arrays.time.stride[0] == 1) && !arrays.has_bins();
  }

  /// Says so to the compiler, which then drops all other cases from a kernel.
  QUADRIGA_INLINE void assume_packed() {
    sorted = {};
    arrays.has_channel2 = false;
    arrays.value.type.bytes = sizeof(float);
    arrays.module.stride[0] = arrays.channel0.stride[0] = arrays.channel1.stride[0] = 1;
    arrays.value.stride[0] = arrays.time.stride[0] = 1;
    arrays.bins.extent[0] = 0;
  }

  QUADRIGA_INLINE Index source(Index rank) const { return sorted.source(rank); }

  QUADRIGA_INLINE std::uint32_t module(Index rank) const {
    return sorted.has_addresses ? sorted.field(rank, module_field) : arrays.module(source(rank));
  }
  QUADRIGA_INLINE std::uint32_t plane(Index rank) const {
    if (!arrays.has_channel2) return 0;
    return sorted.has_addresses ? sorted.field(rank, plane_field) : arrays.channel2(source(rank));
  }
  QUADRIGA_INLINE std::uint64_t sheet(Index rank) const {
    return std::uint64_t{module(rank)} << 32 | plane(rank);
  }
  QUADRIGA_INLINE Key key(Index rank) const {
    if (sorted.has_addresses)
      return sorted.field(rank, row_field) * one_row + sorted.field(rank, column_field);
    return arrays.channel1(source(rank)) * one_row + arrays.channel0(source(rank));
  }
  QUADRIGA_INLINE Address address(Index rank) const { return {sheet(rank), key(rank)}; }
  QUADRIGA_INLINE float value(Index rank) const { return arrays.value.real<float>(source(rank)); }
  QUADRIGA_INLINE std::int64_t time(Index rank) const { return arrays.time(source(rank)); }

  QUADRIGA_INLINE Index end_of_module(Index rank) const {
    const std::uint32_t own = module(rank);
    return gallop_up(rank, size, [&](Index i) { return module(i) == own; });
  }

  /// For ranks in order of time: the first from `rank` on that does not share it with the one
  /// before.
  QUADRIGA_INLINE Index end_of_tick(Index rank) const {
    return rank == 0 ? 0
                     : gallop_up(rank, size, [&](Index i) { return time(i) == time(rank - 1); });
  }

  QUADRIGA_INLINE bool is_valid(Address address, float value) const {
    const bool has_module = address.module() < module_limit,
               is_finite = fabs(value) <= largest_float;
    const bool has_channels =
        max(address.plane(), max(row_of(address.key), column_of(address.key))) <= max_channel;
    return has_module & is_finite & has_channels;
  }

  QUADRIGA_INLINE bool are_duplicates(Index a, Index b) const {
    return address(a) == address(b) && (!is_timed || time(a) == time(b));
  }
  QUADRIGA_INLINE bool are_in_order(Index a, Index b) const {
    const Address first = address(a), second = address(b);
    return first < second || (first == second && (!is_timed || time(a) <= time(b)));
  }
};

/// Whether a time is at most `window` before a later one.
QUADRIGA_INLINE bool is_within(std::int64_t earlier, std::int64_t later, std::uint64_t window) {
  return static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier) <= window;
}

}  // namespace quadriga::detail::clustering
