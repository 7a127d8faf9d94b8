// One level of merges, with each long seam cut into pieces that are zipped at once.
#pragma once

#include "cuts.hpp"
#include "plan.hpp"
#include "walkers.hpp"

namespace quadriga::detail::delaunay {

struct Cut {
  Piece piece;
  Index middle;  ///< Of its merge; `none` if there is no piece.
};

inline Index max_cuts(Plan plan) { return cuts_per_subset * plan.max_subsets() + plan.max_zones(); }

/// A `Level` gives a role to each index i of `cuts`: it leads the merge across gap(i), or guesses a
/// cut, or has none. A leader whose seam is_short(i) merges it whole.
template <class Shape, class Space, class Level>
void merge_in_pieces(const std::string& label, const Space& exec, HalfEdges mesh, Level level,
                     Span<Cut> cuts) {
  const auto count = static_cast<Index>(cuts.size);
  for_each_walker<Shape>((label + "::cut").c_str(), exec, count, KOKKOS_LAMBDA(Index i) {
    cuts[i].middle = none;
    if (!level.leads(i)) {
      const Guess guess = level.guess(mesh, i);
      if (guess.middle != none && try_cut<Space>(mesh, guess, cuts[i].piece))
        cuts[i].middle = guess.middle;
    } else if (const Gap gap = level.gap(i); level.is_short(mesh, i)) {
      merge(mesh, gap);
      level.join_extremes(mesh, i);
    } else {
      cuts[i] = {first_piece(mesh, gap), gap.middle};
    }
  });
  for_each_walker<Shape>((label + "::trace").c_str(), exec, count, KOKKOS_LAMBDA(Index i) {
    if (cuts[i].middle == none) return;
    Cut cut = cuts[i];
    trace(mesh, cut.middle, cut.piece, NoObserver());
    cuts[i] = cut;
  });
  for_each_walker<Shape>((label + "::link").c_str(), exec, count, KOKKOS_LAMBDA(Index i) {
    if (cuts[i].middle == none) return;
    const Cut cut = cuts[i];
    link(mesh, cut.middle, cut.piece);
    if (!level.leads(i)) return;
    build_bridges(mesh, level.gap(i), start_of(cut.piece));
    level.join_extremes(mesh, i);
  });
  for_each_walker<Shape>((label + "::commit").c_str(), exec, count, KOKKOS_LAMBDA(Index i) {
    if (cuts[i].middle == none) return;
    const Cut cut = cuts[i];
    commit(mesh, cut.middle, cut.piece);
  });
}

}  // namespace quadriga::detail::delaunay
