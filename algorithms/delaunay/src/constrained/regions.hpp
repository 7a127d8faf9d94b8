// The regions that constrained edges part the plane into, and which of them the mesh covers.
#pragma once

#include <quadriga/delaunay/constrained.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/detail/union_find.hpp>

#include "../stages.hpp"
#include "seeds.hpp"

namespace quadriga::detail::delaunay {

/// The connected sets of triangles. The ghosts are all in component 0, the outside.
struct Components {
  Span<const Index> root;  ///< Of triangle t, at t + 1.
  BitSet roots;
  Index count;

  QUADRIGA_INLINE Index of(Index t) const { return roots.count_below(root[t + 1]); }
};

/// Blocks.
template <class Space>
Components find_components(const Space& exec, ConstrainedMesh mesh, Scratch<Space>& scratch) {
  const UnionFind<Space> sets{take<Index>(scratch, mesh.triangles.size + 1)};
  const auto open_neighbour = KOKKOS_LAMBDA(Index t, int k) {
    return mesh.is_constrained(half_edge(t, k)) ? t : triangle_of(mesh.twin(half_edge(t, k)));
  };
  // Each triangle first hangs from its least neighbour, which takes no search.
  for_each(
      "quadriga::delaunay::regions::hang", exec, mesh.triangles.size, KOKKOS_LAMBDA(Index t) {
        if (t == 0) sets.parent[0] = 0;
        const Index least =
            min(min(t, open_neighbour(t, 0)), min(open_neighbour(t, 1), open_neighbour(t, 2)));
        sets.parent[t + 1] = mesh.is_ghost(t) ? 0 : least + 1;
      });
  for_each(
      "quadriga::delaunay::regions::join", exec, mesh.triangles.size, KOKKOS_LAMBDA(Index t) {
        const Index root = sets.flatten(t + 1);
        QUADRIGA_UNROLL
        for (int k = 0; k < 3; ++k) {
          const Index other = min(open_neighbour(t, k), t) + 1;
          if (cached_load<Space>(&sets.parent[other]) != root) sets.unite(root, other);
        }
      });
  const BitSet roots = select(
      "quadriga::delaunay::regions::roots", exec, sets.parent.size,
      KOKKOS_LAMBDA(Index i) { return sets.flatten(i) == i; }, scratch);
  return {sets.parent, roots, read_back(exec, roots.size())};
}

/// What is known of each component.
template <class Space>
struct RegionTable {
  static constexpr Index unseeded = INT32_MAX, left_out = -1;

  TraceableMesh mesh;
  Components components;
  Span<Index> numbers;

  /// Gives each seed's component the least seed in it, or leaves it out. Blocks.
  void plant(const Space& exec, Layout layout, PointSource seeds, bool are_holes) const {
    const RegionTable self = *this;
    const SeedFinder finder{mesh, layout};
    const FirstFault on_border = find_fault(
        "quadriga::delaunay::regions::plant", exec, seeds.size(), KOKKOS_LAMBDA(std::int64_t i) {
          const Point p = flush_tiny(seeds[i]);
          const Index t = finder.triangle_at(p), own = self.components.of(t);
          Atomic<Space>::lower(&self.numbers[own], are_holes ? left_out : static_cast<Index>(i));
          bool is_between = false;
          if (!self.mesh.is_ghost(t))
            finder.each_other_holder(
                t, p, [&](Index other) { is_between |= self.components.of(other) != own; });
          return is_between;
        });
    if (on_border)
      fail(bad_value(on_border.index), are_holes ? "holes" : "regions", ": point ", on_border.index,
           " is on the border of a region; move it inside");
  }

  /// Joins side 2c + p of each component c, for parity p, to the side across each of its edges.
  /// Returns whether that is free of contradiction, and leaves something to mesh. Blocks.
  bool alternate(const Space& exec, UnionFind<Space> sides, bool counts_repeats) const {
    const RegionTable self = *this;
    for_each(
        "quadriga::delaunay::regions::clear", exec, sides.parent.size,
        KOKKOS_LAMBDA(Index i) { sides.parent[i] = i; });
    for_each(
        "quadriga::delaunay::regions::alternate", exec, 3 * mesh.triangles.size,
        KOKKOS_LAMBDA(Index i) {
          const Index edge = half_edge(i / 3, i % 3);
          if (!self.mesh.is_constrained(edge)) return;
          const Index own = self.components.of(i / 3),
                      other = self.components.of(triangle_of(self.mesh.twin(edge)));
          const bool changes = !counts_repeats || self.mesh.is_odd(edge);
          if (own != other)
            sides.unite(2 * own, 2 * other + changes),
                sides.unite(2 * own + 1, 2 * other + !changes);
        });
    const FirstFault first_odd = find_fault(
        "quadriga::delaunay::regions::odd", exec, components.count,
        KOKKOS_LAMBDA(std::int64_t c) { return sides.find(2 * static_cast<Index>(c) + 1) == 0; });
    return first_odd && first_odd.index > 0;
  }

  /// Each repeat counts, as where polygons share a border. If that makes no sense, they are slips.
  void leave_out_even(const Space& exec, Workspace<Space>& workspace) const {
    Scratch scratch(exec, workspace);
    const UnionFind<Space> sides{take<Index>(scratch, 2 * components.count)};
    if (components.count == 1) return;
    if (!alternate(exec, sides, true) && !alternate(exec, sides, false))
      fail(bad_argument,
           "cover: even_odd needs closed rings, but some region is both inside and outside of "
           "them; use Cover::enclosed, with a point in each hole");
    const Span<Index> own = numbers;
    for_each(
        "quadriga::delaunay::regions::even", exec, components.count, KOKKOS_LAMBDA(Index c) {
          if (sides.find(2 * c) == 0) own[c] = left_out;
        });
  }

  /// Leaves the unseeded components out, or numbers them from `first` on, by the least constrained
  /// edge of each. That does not depend on where the triangles are in memory.
  void number_rest(const Space& exec, Span<const Index> input_index, Index first,
                   Workspace<Space>& workspace) const {
    const RegionTable self = *this;
    Scratch scratch(exec, workspace);
    auto order = take_key_values<std::uint64_t>(scratch, components.count),
         spare = take_key_values<std::uint64_t>(scratch, components.count);
    const int bits = bit_width(input_index.size);
    for_each(
        "quadriga::delaunay::regions::clear", exec, components.count,
        KOKKOS_LAMBDA(Index c) { order.keys[c] = UINT64_MAX, order.values[c] = c; });
    for_each(
        "quadriga::delaunay::regions::keys", exec, components.count > 2 ? mesh.triangles.size : 0,
        KOKKOS_LAMBDA(Index t) {
          if ((self.mesh.flags(t) & Flags::any_constrained) == 0) return;
          const Index c = self.components.of(t);
          for (Index edge = half_edge(t, 0); edge < half_edge(t, 3); ++edge) {
            if (self.numbers[c] == unseeded && self.mesh.is_constrained(edge))
              Atomic<Space>::lower(&order.keys[c],
                                   std::uint64_t(input_index[self.mesh.origin(edge)]) << bits |
                                       input_index[self.mesh.destination(edge)]);
          }
        });
    sort_pairs(exec, order, spare, 0, 2 * bits, workspace);
    for_each(
        "quadriga::delaunay::regions::number", exec, components.count, KOKKOS_LAMBDA(Index i) {
          Index& number = self.numbers[order.values[i]];
          if (number == unseeded)
            number = first < 0 ? left_out : first + (self.components.count > 2 ? i : 0);
        });
  }
};

/// Turns each triangle's Flags into a Label, and clears its claim. Blocks.
template <class Space>
void label_regions(const Space& exec, TraceableMesh mesh, const Triangulation& whole,
                   const ConstraintSource& constraints, Workspace<Space>& workspace) {
  using Table = RegionTable<Space>;
  const Region region("quadriga::delaunay::regions");
  Scratch scratch(exec, workspace);
  const Components components = find_components(exec, mesh, scratch);
  const std::int64_t seeds = constraints.regions.size();
  if (seeds + components.count > Label::max_regions)
    fail(past_limit, "regions: there are more than the limit of ", Label::max_regions);
  const Table table{mesh, components, take<Index>(scratch, components.count)};
  fill("quadriga::delaunay::regions::clear", exec, table.numbers, Table::unseeded);
  fill("quadriga::delaunay::regions::clear", exec, table.numbers.subspan(0, 1), Table::left_out);
  if (constraints.cover == Cover::even_odd) table.leave_out_even(exec, workspace);
  if (constraints.holes.size() > 0) table.plant(exec, whole.layout, constraints.holes, true);
  if (seeds > 0) table.plant(exec, whole.layout, constraints.regions, false);
  table.number_rest(
      exec, whole.sorted.input_index,
      constraints.cover == Cover::seeded ? Table::left_out : static_cast<Index>(seeds), workspace);
  for_each(
      "quadriga::delaunay::regions::label", exec, mesh.triangles.size, KOKKOS_LAMBDA(Index t) {
        const Index number = table.numbers[components.of(t)];
        mesh.note(t) = {0, (mesh.flags(t) & Flags::any_constrained) |
                               (number < 0 ? Label::removed : number << Label::region_shift)};
      });
}

}  // namespace quadriga::detail::delaunay
