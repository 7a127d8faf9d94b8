// A cluster that crosses a periodic end is measured in one piece. Its shadow on the axis is an arc,
// so there is at most one gap: the cluster begins after that, and goes on beyond the end.
//
//     shadow   # # . . . . # # #         first = 6, last = 10
#pragma once

#include "slab.hpp"

namespace quadriga::detail::clustering {

/// The shadows of the clusters that reach both ends of an axis, a bit for each channel.
template <int Rank>
struct Shadows {
  DenseClusters<Rank> clusters;
  int axis;
  BitSet owners = {};  ///< Among the outlines.
  Span<std::uint64_t> bits = {};

  QUADRIGA_INLINE Index words_each() const { return (clusters.extent(axis) - 1) / word_pixels + 1; }
  QUADRIGA_INLINE Span<std::uint64_t> of(Index owner) const {
    return bits.subspan(std::int64_t{owner} * words_each(), words_each());
  }

  // For join_slabs. A cluster that is no owner is one in no slab.
  using Record = std::uint64_t;
  QUADRIGA_INLINE void read(Index cluster, Span<Record> record) const {
    const Index copy = clusters.first_copy[cluster];
    for (Index k = 0; k < record.size; ++k)
      record[k] = owners.has(copy) ? of(owners.count_below(copy))[k] : 0;
  }
  QUADRIGA_INLINE void write(Index cluster, Span<Record> record) const {
    const Index copy = clusters.first_copy[cluster];
    for (Index k = 0; owners.has(copy) && k < record.size; ++k)
      of(owners.count_below(copy))[k] = record[k];
  }

  /// Whether an outline is an owner.
  QUADRIGA_INLINE bool operator()(Index copy) const {
    const Outline<Rank>& outline = clusters.outlines[copy];
    return outline.first[axis] == 0 && outline.last[axis] == clusters.extent(axis) - 1U;
  }
};

template <class Space, int Rank>
struct CastShadows {
  Shadows<Rank> shadows;

  QUADRIGA_INLINE void operator()(Index word) const {
    const DenseClusters<Rank>& clusters = shadows.clusters;
    const std::uint32_t channel =
        clusters.sample(clusters.first_pixel(word), 0).channel[shadows.axis];
    clusters.visit_pieces(word, [&](Piece piece) {
      const Index cluster = clusters.labels[piece.run], copy = clusters.first_copy[cluster];
      if (clusters.copies(cluster) == 0 || !shadows.owners.has(copy)) return;
      const std::uint64_t cast =
          shadows.axis == 0 ? piece.bits : std::uint64_t{1} << channel % word_pixels;
      std::uint64_t* const target =
          &shadows.of(shadows.owners.count_below(copy))[channel / word_pixels];
      if ((cast & ~Atomic<Space>::load(target)) != 0) Atomic<Space>::bit_or(target, cast);
    });
  }
};

template <int Rank>
struct FindGaps {
  Shadows<Rank> shadows;

  QUADRIGA_INLINE void operator()(std::int64_t copy, Index owner) const {
    const Span<std::uint64_t> bits = shadows.of(owner);
    const auto next = [&](Index from, std::uint64_t flip) {
      for (std::int64_t word = from / word_pixels; word < bits.size; ++word) {
        const std::uint64_t skipped =
            word == from / word_pixels ? bits_through(from % word_pixels) : 0;
        if (const std::uint64_t found = (bits[word] ^ flip) & ~skipped)
          return word * word_pixels + lowest_bit(found);
      }
      return bits.size * word_pixels;
    };
    const std::int64_t extent = shadows.clusters.extent(shadows.axis),
                       gap = next(0, ~std::uint64_t{0});
    if (gap >= extent) return;
    Outline<Rank>& outline = shadows.clusters.outlines[copy];
    outline.first[shadows.axis] = static_cast<std::uint32_t>(next(static_cast<Index>(gap), 0));
    outline.last[shadows.axis] = static_cast<std::uint32_t>(extent + gap - 1);
  }
};

template <class Space, int Rank>
void unwrap_outlines(const Space& exec, const DenseClusters<Rank>& clusters, int axis,
                     Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  Shadows<Rank> shadows{clusters, axis};
  shadows.owners =
      select("quadriga::clustering::find_wrapped", exec, clusters.outlines.size, shadows, scratch);
  const std::int64_t owners = read_back(exec, shadows.owners.size());
  if (owners == 0 && !clusters.slab.joiner) return;
  shadows.bits = take<std::uint64_t>(scratch, owners * shadows.words_each());
  fill("quadriga::clustering::clear_shadows", exec, shadows.bits, 0);
  for_each("quadriga::clustering::cast_shadows", exec, clusters.words.size,
           CastShadows<Space, Rank>{shadows});
  if constexpr (Rank == 3)
    join_slabs(exec, clusters.slab, shadows, workspace, shadows.words_each());
  for_each_member("quadriga::clustering::find_gaps", exec, shadows.owners, FindGaps<Rank>{shadows});
}

}  // namespace quadriga::detail::clustering
