// Keeping some of a mesh's triangles.
#pragma once

#include <quadriga/delaunay/trim.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/call.hpp>

#include "measures.hpp"
#include "rows.hpp"

namespace quadriga::detail::delaunay {

QUADRIGA_INLINE bool is_small_enough(const Face& face, double max_edge, double alpha) {
  const double a = length(face.c - face.b), b = length(face.a - face.c),
               c = length(face.b - face.a);
  return max(max(a, b), c) <= max_edge && !(a * b * c > 2 * alpha * max(face.doubled_area(), 0.0));
}

template <class Space, class T>
void copy_rows(const Space& exec, BitSet kept, Span<T> to, Span<T> from, int width) {
  if (to.size == 0) return;
  for_each_member(
      "quadriga::delaunay::trim::copy", exec, kept,
      KOKKOS_LAMBDA(std::int64_t t, std::int64_t row) {
        for (int i = 0; i < width; ++i) to[width * row + i] = from[width * t + i];
      });
}

template <class Space>
void trim(const Space& exec, PointSource points, const Mesh<Space>& mesh,
          const Trimming<Space>& trimming, Mesh<Space>& trimmed, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::trim");
  const MeshSource source = as_source(mesh, points);
  const Index count = source.triangle_count();
  const double max_edge = trimming.max_edge, alpha = trimming.alpha;
  const ArrayRef<1> mask = trimming.keep.array();
  if (&trimmed == &mesh) fail(Cause{ErrorCode::overlap}, "trimmed: it must not be the mesh itself");
  require_apart(trimmed.storage, source);
  if (!(max_edge > 0)) fail(bad_argument, "max_edge: ", max_edge, " is not positive");
  if (!(alpha > 0)) fail(bad_argument, "alpha: ", alpha, " is not positive");
  const bool has_mask = mask.type.bytes > 0;
  if (has_mask && mask.extent[0] != count)
    fail(bad_shape, "keep: it has ", mask.extent[0], " entries for ", count, " triangles");

  Scratch scratch(exec, workspace);
  const BitSet kept = select(
      "quadriga::delaunay::trim::choose", exec, count,
      KOKKOS_LAMBDA(Index t) {
        source.expect_corners(t);
        return (!has_mask || mask.as<const std::uint8_t>()(t) != 0) &&
               (min(max_edge, alpha) == HUGE_VAL ||
                is_small_enough(Face(source, t), max_edge, alpha));
      },
      scratch);
  const Span<const Index> old_poor = as_span(mesh.poor_triangles);
  const BitSet poor = select(
      "quadriga::delaunay::trim::poor", exec, old_poor.size,
      KOKKOS_LAMBDA(Index i) { return kept.has(old_poor[i]); }, scratch);
  const Index rows = read_back(exec, kept.size());
  const auto size = [](const auto& view) { return static_cast<std::int64_t>(view.extent(0)); };
  resize(exec, trimmed,
         {source.point_count(), rows, size(mesh.vertices), size(mesh.regions) > 0 ? rows : 0,
          size(mesh.sources), read_back(exec, poor.size()), source.is_periodic() ? rows : 0});
  trimmed.kind = MeshKind::trimmed;
  trimmed.distinct_points = mesh.distinct_points, trimmed.periodicity = mesh.periodicity;

  const char* const label = "quadriga::delaunay::trim::copy";
  copy(label, exec, as_span(trimmed.first_occurrence), mesh.first_occurrence.data());
  copy(label, exec, as_span(trimmed.vertices), mesh.vertices.data());
  copy(label, exec, as_span(trimmed.sources), mesh.sources.data());
  copy_rows(exec, kept, as_span(trimmed.triangles), as_span(mesh.triangles), 3);
  copy_rows(exec, kept, as_span(trimmed.segments), as_span(mesh.segments), 3);
  copy_rows(exec, kept, as_span(trimmed.regions), as_span(mesh.regions), 1);
  copy_rows(exec, kept, as_span(trimmed.offsets), as_span(mesh.offsets), 6);
  const Span<Index> neighbours = as_span(trimmed.neighbours),
                    new_poor = as_span(trimmed.poor_triangles);
  for_each_member(
      label, exec, poor, KOKKOS_LAMBDA(std::int64_t i, Index place) {
        new_poor[place] = kept.count_below(old_poor[i]);
      });
  trimmed.boundary_edges = reduce<Total<Index>>(
                               "quadriga::delaunay::trim::neighbours", exec, count,
                               KOKKOS_LAMBDA(Index t, Total<Index> & open) {
                                 for (int k = 0; k < 3 && kept.has(t); ++k) {
                                   const Index other = source.across(t, k);
                                   const bool stays = other >= 0 && kept.has(other);
                                   neighbours[3 * kept.count_below(t) + k] =
                                       stays ? kept.count_below(other) : -1;
                                   open.sum += !stays;
                                 }
                               })
                               .sum;
}

}  // namespace quadriga::detail::delaunay
