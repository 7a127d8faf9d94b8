// The edges as the rows of a matrix. Each triangle sends its edges to their rows, in any order, and
// the rows are then sorted.
#pragma once

#include <quadriga/detail/call.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/detail/union_find.hpp>

#include "slivers.hpp"

namespace quadriga::detail::delaunay {

/// Calls visit(row, column, k) for the entries of triangle t's edges, that opposite corner k being
/// theirs. Without triangles, t is a link of the chain.
template <class Visit>
QUADRIGA_INLINE void each_entry(const MeshSource& mesh, Index t, Visit&& visit) {
  if (mesh.triangles.size == 0) {
    visit(mesh.hull[t], mesh.hull[t + 1], 0);
    return visit(mesh.hull[t + 1], mesh.hull[t], 0);
  }
  QUADRIGA_UNROLL
  for (int k = 0; k < 3; ++k) {
    visit(mesh.vertex(t, k + 1), mesh.vertex(t, k + 2), k);
    if (mesh.across(t, k) < 0) visit(mesh.vertex(t, k + 2), mesh.vertex(t, k + 1), k);
  }
}

/// Half the cotangent at each corner; 0 in the slivers along the hull.
template <class Space>
Span<const double> weigh_corners(const Space& exec, MeshSource mesh, Scratch<Space>& scratch) {
  const auto halves = take<double>(scratch, mesh.triangles.size);
  Scratch meanwhile(exec, scratch.workspace());
  const MeshBounds bounds = measure_bounds(exec, mesh, meanwhile);
  // The outside is 0 and triangle t is t + 1. A flat one joins what is behind its long edge and
  // nothing else, so the set of the outside has those that can be peeled off.
  const UnionFind<Space> sets{take<Index>(meanwhile, mesh.triangle_count() + 1)};
  for_each(
      "quadriga::delaunay::matrix::clear", exec, sets.parent.size,
      KOKKOS_LAMBDA(Index i) { sets.parent[i] = i; });
  for_each(
      "quadriga::delaunay::matrix::weigh", exec, mesh.triangle_count(), KOKKOS_LAMBDA(Index t) {
        mesh.expect_corners(t);
        Face face(mesh, t);
        if (const int k = flat_corner(face, bounds); k >= 0)
          sets.unite(t + 1, mesh.across(t, k) + 1);
        const double area = face.doubled_area();
        for (int k = 0; k < 3; ++k, face = face.turned())
          halves[3 * t + k] = face.cotangent(area) / 2;
      });
  for_each(
      "quadriga::delaunay::matrix::peel", exec, mesh.triangle_count(), KOKKOS_LAMBDA(Index t) {
        if (sets.flatten(t + 1) == 0) halves[3 * t] = halves[3 * t + 1] = halves[3 * t + 2] = 0;
      });
  return halves;
}

struct SparseRows {
  static constexpr Index longest_short_row = 48;

  Span<Index> begin, columns;
  Span<double> values;

  /// Nearly all rows are ranked in registers, without a branch. The others are sorted by insertion,
  /// in linear time if they are in order already; repeated columns by their values.
  QUADRIGA_INLINE void sort(Index row, bool may_repeat) const {
    constexpr Index few = 12;
    const Index first = begin[row], end = begin[row + 1];
    if (end - first <= few && first < end && !may_repeat) {
      Index own_columns[few];
      double own_values[few];
      QUADRIGA_UNROLL
      for (Index i = 0; i < few; ++i) {
        const Index entry = min(first + i, end - 1);
        own_columns[i] = columns[entry] | (entry == first + i ? 0 : INT32_MAX),
        own_values[i] = values[entry];
      }
      QUADRIGA_UNROLL
      for (Index i = 0; i < few; ++i) {
        if (first + i == end) break;
        Index place = first;
        for (const Index column : own_columns) place += column < own_columns[i];
        columns[place] = own_columns[i], values[place] = own_values[i];
      }
      return;
    }
    for (Index i = first + 1; i < end; ++i) {
      const Index column = columns[i];
      const double value = values[i];
      Index place = i;
      for (; place > first && (columns[place - 1] == column ? values[place - 1] > value
                                                            : columns[place - 1] > column);
           --place)
        columns[place] = columns[place - 1], values[place] = values[place - 1];
      columns[place] = column, values[place] = value;
    }
  }
};

/// Sorts the rows of the fans' hubs, all at once. Blocks.
template <class Space>
void sort_long_rows(const Space& exec, SparseRows rows, Workspace<Space>& workspace) {
  const auto n = static_cast<Index>(rows.begin.size - 1);
  Scratch scratch(exec, workspace);
  const auto long_begin = take<Index>(scratch, n + 1);
  for_each(
      "quadriga::delaunay::matrix::long_rows", exec, n, KOKKOS_LAMBDA(Index row) {
        const Index size = rows.begin[row + 1] - rows.begin[row];
        long_begin[row] = size > SparseRows::longest_short_row ? size : 0;
      });
  exclusive_scan(exec, long_begin, workspace);
  const Index count = read_back(exec, long_begin.data + n);
  const int bits = bit_width(n);
  auto order = take_key_values<std::uint64_t>(scratch, count),
       spare = take_key_values<std::uint64_t>(scratch, count);
  const auto values = take<double>(scratch, count);
  for_each(
      "quadriga::delaunay::matrix::long_keys", exec, count, KOKKOS_LAMBDA(Index i) {
        const Index row = partition_point(0, n, [&](Index r) { return long_begin[r + 1] <= i; });
        const Index entry = rows.begin[row] + (i - long_begin[row]);
        order.keys[i] = static_cast<std::uint64_t>(row) << bits | rows.columns[entry];
        order.values[i] = i, values[i] = rows.values[entry];
      });
  sort_pairs(exec, order, spare, 0, 2 * bits, workspace);
  for_each(
      "quadriga::delaunay::matrix::long_entries", exec, count, KOKKOS_LAMBDA(Index i) {
        const auto row = static_cast<Index>(order.keys[i] >> bits);
        const Index entry = rows.begin[row] + (i - long_begin[row]);
        rows.columns[entry] = static_cast<Index>(order.keys[i] & ((1U << bits) - 1));
        rows.values[entry] = values[order.values[i]];
      });
}

/// Among few periodic points, several edges can join the same two, and an edge can join one to
/// itself. Entries of one column are added up. Returns the number that are left. Blocks.
template <class Space>
Index merge_repeats(const Space& exec, SparseRows rows, bool laplacian,
                    Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto n = static_cast<Index>(rows.begin.size - 1);
  const auto new_begin = take<Index>(scratch, n + 1);
  for_each(
      "quadriga::delaunay::matrix::merge", exec, n, KOKKOS_LAMBDA(Index row) {
        Index end = rows.begin[row];
        for (Index i = end; i < rows.begin[row + 1]; ++i) {
          if (end == rows.begin[row] || rows.columns[end - 1] != rows.columns[i]) {
            rows.columns[end] = rows.columns[i], rows.values[end++] = rows.values[i];
          } else if (laplacian) {
            rows.values[end - 1] += rows.values[i];
          }
        }
        new_begin[row] = end - rows.begin[row];
      });
  exclusive_scan(exec, new_begin, workspace);
  const Index count = read_back(exec, new_begin.data + n);
  if (count == rows.columns.size) return count;
  const SparseRows merged{new_begin, take<Index>(scratch, count), take<double>(scratch, count)};
  for_each(
      "quadriga::delaunay::matrix::compact", exec, n, KOKKOS_LAMBDA(Index row) {
        for (Index to = new_begin[row], from = rows.begin[row]; to < new_begin[row + 1];
             ++to, ++from)
          merged.columns[to] = rows.columns[from], merged.values[to] = rows.values[from];
      });
  copy("quadriga::delaunay::matrix::compact", exec, rows.begin, merged.begin.data);
  copy("quadriga::delaunay::matrix::compact", exec, rows.columns.subspan(0, count),
       merged.columns.data);
  copy("quadriga::delaunay::matrix::compact", exec, rows.values.subspan(0, count),
       merged.values.data);
  return count;
}

template <class Space>
Index fill_matrix(const Space& exec, MeshSource mesh, MatrixKind kind, Span<Index> row_begin,
                  Span<Index> columns, Span<double> values, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::matrix");
  const Index n = mesh.point_count();
  const bool laplacian = kind == MatrixKind::laplacian;
  const auto senders =
      static_cast<Index>(mesh.triangles.size > 0 ? mesh.triangle_count() : edge_count(mesh));
  const SparseRows rows{row_begin, columns, values};
  Scratch scratch(exec, workspace);
  const Span<const double> halves =
      laplacian ? weigh_corners(exec, mesh, scratch) : Span<const double>();
  fill("quadriga::delaunay::matrix::clear", exec, row_begin, Index{laplacian});
  for_each(
      "quadriga::delaunay::matrix::count", exec, senders, KOKKOS_LAMBDA(Index t) {
        each_entry(mesh, t, [&](Index row, Index, int) { Atomic<Space>::add(&row_begin[row], 1); });
      });
  exclusive_scan(exec, row_begin, workspace);
  const auto cursors = take<Index>(scratch, n);
  for_each(
      "quadriga::delaunay::matrix::diagonal", exec, n, KOKKOS_LAMBDA(Index row) {
        cursors[row] = row_begin[row] + laplacian;
        if (laplacian) columns[row_begin[row]] = row, values[row_begin[row]] = 0;
      });
  for_each(
      "quadriga::delaunay::matrix::send", exec, senders, KOKKOS_LAMBDA(Index t) {
        for (int k = 0; k < 3 && t + 24 < mesh.triangle_count(); ++k) {
          prefetch(&cursors[mesh.vertex(t + 24, k)]);
          const Index soon = row_begin[mesh.vertex(t + 12, k)];
          prefetch(columns.data + soon + 3), prefetch(values.data + soon + 1),
              prefetch(values.data + soon + 6);
        }
        each_entry(mesh, t, [&](Index row, Index column, int k) {
          double weight = laplacian ? 0 : -1;
          if (halves.size > 0 && row != column) {
            const Index other = mesh.across(t, k);
            weight = halves[3 * t + k];
            if (other >= 0) weight += halves[3 * other + mesh.opposite(t, k)];
          }
          const Index entry = Atomic<Space>::add(&cursors[row], 1);
          columns[entry] = column, values[entry] = -weight;
        });
      });
  sort_long_rows(exec, rows, workspace);
  for_each(
      "quadriga::delaunay::matrix::finish", exec, n, KOKKOS_LAMBDA(Index row) {
        rows.sort(row, mesh.is_periodic());
        if (!laplacian) return;
        double sum = 0;
        Index diagonal = row_begin[row];
        for (Index i = row_begin[row]; i < row_begin[row + 1]; ++i)
          sum -= values[i], diagonal += columns[i] < row;
        values[diagonal] = sum;
      });
  return mesh.is_periodic() ? merge_repeats(exec, rows, laplacian, workspace)
                            : static_cast<Index>(columns.size);
}

}  // namespace quadriga::detail::delaunay
