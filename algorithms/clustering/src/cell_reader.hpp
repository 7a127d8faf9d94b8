// The caller's cells, seen in sorted order.
#pragma once

#include <quadriga/detail/clustering_inputs.hpp>
#include <quadriga/detail/sort.hpp>

namespace quadriga::detail::clustering {

constexpr std::uint32_t max_channel = std::uint32_t{1} << 31;
constexpr float largest_float = 0x1.fffffep127F;
constexpr std::int64_t max_cells = 700'000'000;  // three marks for each are counted in 31 bits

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

/// A pixel of the detector.
struct Address {
  std::uint64_t line;  ///< The module, then channel1.
  std::uint32_t column;

  QUADRIGA_INLINE std::uint32_t module() const { return static_cast<std::uint32_t>(line >> 32); }
  QUADRIGA_INLINE std::uint32_t row() const { return static_cast<std::uint32_t>(line); }
  QUADRIGA_INLINE bool operator==(Address other) const {
    return line == other.line && column == other.column;
  }
  QUADRIGA_INLINE bool operator<(Address other) const {
    return (line < other.line) | ((line == other.line) & (column < other.column));
  }
};

/// patch.hpp says what a source and a rank are.
struct CellReader {
  CellArrays arrays;
  const Index* order;  ///< The source of each rank; null if they are equal.
  Index size;
  std::uint64_t module_limit;
  bool is_timed;  ///< Whether time is part of a cell's identity.

  QUADRIGA_INLINE Index source(Index rank) const { return order ? order[rank] : rank; }

  QUADRIGA_INLINE Address address(Index source) const {
    return {std::uint64_t{arrays.module(source)} << 32 | arrays.channel1(source),
            arrays.channel0(source)};
  }
  QUADRIGA_INLINE float value(Index source) const { return arrays.value.real<float>(source); }
  QUADRIGA_INLINE std::int64_t time(Index source) const { return arrays.time(source); }

  QUADRIGA_INLINE Index end_of_module(Index rank) const {
    const std::uint32_t module = arrays.module(source(rank));
    return gallop_up(rank, size, [&](Index i) { return arrays.module(source(i)) == module; });
  }

  QUADRIGA_INLINE bool is_valid(Address address, float value) const {
    return address.module() < module_limit && max(address.row(), address.column) <= max_channel &&
           fabs(value) <= largest_float;
  }

  QUADRIGA_INLINE bool are_duplicates(Index source_a, Index source_b) const {
    return address(source_a) == address(source_b) &&
           (!is_timed || time(source_a) == time(source_b));
  }
  QUADRIGA_INLINE bool are_in_order(Index source_a, Index source_b) const {
    const Address a = address(source_a), b = address(source_b);
    return a < b || (a == b && (!is_timed || time(source_a) <= time(source_b)));
  }
};

}  // namespace quadriga::detail::clustering
