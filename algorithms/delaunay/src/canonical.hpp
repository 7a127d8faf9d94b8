// Canonical order: each triangle starts at its smallest index, and the rows are sorted.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/sort.hpp>

namespace quadriga::detail::delaunay {

template <class Space>
void order_canonically(const Space& exec, Index points, Span<Index> triangles,
                       Span<Index> neighbours, Workspace<Space>& workspace) {
  const auto count = static_cast<Index>(triangles.size / 3);
  const int bits = bit_width(points);
  Scratch scratch(exec, workspace);
  auto order = take_key_values<std::uint64_t>(scratch, count);
  auto spare = take_key_values<std::uint64_t>(scratch, count);
  const auto old = take<Index>(scratch, triangles.size);

  for_each(
      "quadriga::delaunay::canonical::rotate", exec, count, KOKKOS_LAMBDA(Index t) {
        const Index a = triangles[3 * t], b = triangles[3 * t + 1], c = triangles[3 * t + 2];
        const int first = a < min(b, c) ? 0 : b < c ? 1 : 2;
        const auto rotated = [&](Span<Index> rows, int k) { return rows[3 * t + (first + k) % 3]; };
        for (int k = 0; k < 3; ++k) old[3 * t + k] = rotated(neighbours, k);
        // A directed edge belongs to one triangle, so two vertices settle the order.
        order.keys[t] = static_cast<std::uint64_t>(rotated(triangles, 0)) << bits |
                        static_cast<std::uint64_t>(rotated(triangles, 1));
        order.values[t] = t;
        neighbours[3 * t] = rotated(triangles, 2);  // the row is free to hold the third vertex
      });
  sort_pairs(exec, order, spare, 0, 2 * bits, workspace);
  const Span<Index> new_row = spare.values;
  for_each(
      "quadriga::delaunay::canonical::triangles", exec, count, KOKKOS_LAMBDA(Index t) {
        triangles[3 * t] = static_cast<Index>(order.keys[t] >> bits);
        triangles[3 * t + 1] = static_cast<Index>(order.keys[t] & ((std::uint64_t{1} << bits) - 1));
        triangles[3 * t + 2] = neighbours[3 * order.values[t]];
        new_row[order.values[t]] = t;
      });
  for_each(
      "quadriga::delaunay::canonical::neighbours", exec, count, KOKKOS_LAMBDA(Index t) {
        for (int k = 0; k < 3; ++k) {
          const Index across = old[3 * order.values[t] + k];
          neighbours[3 * t + k] = across < 0 ? across : new_row[across];
        }
      });
}

}  // namespace quadriga::detail::delaunay
