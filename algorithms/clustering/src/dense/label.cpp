// Stage 2: unite the runs that touch, and number the sets by their first runs.
#include <quadriga/detail/union_find.hpp>

#include "../tuning.hpp"
#include "contacts.hpp"

namespace quadriga::detail::clustering {
namespace {

/// A thread links a band of lines. Contacts within it need no atomics, and go first.
template <class Owner>
struct LinkBand {
  Contacts contacts;
  Span<Index> parents;
  EvenSplit bands;
  bool is_within;

  QUADRIGA_INLINE void operator()(Index band) const {
    const Contacts own_contacts = contacts;  // which no store to a parent can change
    const Runs& runs = own_contacts.runs;
    const UnionFind<Owner> sets{parents};
    const auto begin = static_cast<Index>(bands.begin(band)),
               end = static_cast<Index>(bands.end(band));
    for (Index line = begin; line < end; ++line) {
      const Index word = line * runs.words_per_line;
      if (is_within) {
        const Index end_run = runs.before_word[word + runs.words_per_line];
        if (end_run == runs.before_word[word]) continue;
        for (Index run = runs.before_word[word]; run < end_run; ++run) sets.parent[run] = run;
      }
      const Pixel start = runs.first_pixel(word);
      for (int step = 0; step < own_contacts.steps; ++step) {
        Pixel own = start, other = start;
        if (!own_contacts.take_step(step, other)) continue;
        const Index other_line = other.plane * runs.height + other.row;
        if (is_within != (other_line >= begin && other_line < line)) continue;
        for (Index k = 0; k < runs.words_per_line; ++k) {
          own.column = other.column = k * word_pixels;
          own_contacts.visit(step, own, other, [&](Index a, Index b) { link(sets, a, b); });
        }
      }
    }
  }

  QUADRIGA_INLINE static void link(UnionFind<Owner> sets, Index own, Index other) {
    if constexpr (!is_concurrent<Owner>) {
      const Index a = sets.parent[own], b = sets.parent[other];
      if (a == b) return;
      if (a == own && other < own) {
        sets.parent[own] = sets.parent[b];
        return;
      }
      sets.unite(a, b);
      sets.parent[own] = sets.parent[other] = sets.find(b);
    } else {
      sets.unite(own, other);
    }
  }
};

/// With a thread for each word, each run first adopts one that it touches, without atomics.
struct AdoptRuns {
  Contacts contacts;
  Span<Index> parents;

  QUADRIGA_INLINE void operator()(Index word) const {
    const Runs& runs = contacts.runs;
    const Index first = runs.before_word[word], end = runs.before_word[word + 1];
    if (first == end) return;
    const Pixel own = runs.first_pixel(word);
    std::uint64_t orphans = bits_through(end - first - 1);
    for (int step = contacts.steps - 1; step >= 0 && orphans != 0; --step) {
      Pixel other = own;
      if (!contacts.take_step(step, other)) continue;
      contacts.visit(step, own, other, [&](Index a, Index b) {
        if (a < first || b >= a || (orphans >> (a - first) & 1) == 0) return;
        orphans ^= std::uint64_t{1} << (a - first);
        parents[a] = b;
      });
    }
    for (; orphans != 0; orphans &= orphans - 1)
      parents[first + lowest_bit(orphans)] = first + lowest_bit(orphans);
  }
};

/// Once the adopted trees are flat, most contacts are within one, or repeat the contact before.
template <class Space>
struct UniteTrees {
  Contacts contacts;
  Span<Index> parents;

  QUADRIGA_INLINE void operator()(Index word) const {
    const Pixel own = contacts.runs.first_pixel(word);
    Index last_a = 0, last_b = 0;
    for (int step = 0; step < contacts.steps; ++step) {
      Pixel other = own;
      if (!contacts.take_step(step, other)) continue;
      contacts.visit(step, own, other, [&](Index own_run, Index other_run) {
        const Index x = cached_load<Space>(&parents[own_run]),
                    y = cached_load<Space>(&parents[other_run]);
        const Index a = min(x, y), b = max(x, y);
        if (a == b || (a == last_a && b == last_b)) return;
        UnionFind<Space>{parents}.unite(last_a = a, last_b = b);
      });
    }
  }
};

template <class Space>
struct UniteEnds {
  Contacts contacts;
  UnionFind<Space> sets;

  QUADRIGA_INLINE void operator()(Index line) const {
    contacts.visit_ends(contacts.runs.first_pixel(line * contacts.runs.words_per_line),
                        [&](Index a, Index b) { sets.unite(a, b); });
  }
};

template <class Space>
struct Flatten {
  UnionFind<Space> sets;

  /// Returns whether the run is a root.
  QUADRIGA_INLINE bool operator()(Index run) const { return sets.flatten(run) == run; }
};

struct NumberRuns {
  BitSet roots;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(Index run) const { labels[run] = roots.count_below(labels[run]); }
};

}  // namespace

template <class Space>
BitSet label_runs(const Space& exec, const Runs& runs, const DenseRules& rules, Span<Index> labels,
                  Scratch<Space>& scratch) {
  const Contacts contacts(runs, rules);
  const UnionFind<Space> sets{labels};
  if constexpr (constexpr int grain = ShapeOf<Space>::band_grain; grain > 0) {
    const EvenSplit bands =
        split_among_threads(exec, runs.lines(), divide_up(grain, max(runs.words_per_line, 1)));
    for_each("quadriga::clustering::link_bands", exec, bands.count,
             LinkBand<OneThread>{contacts, labels, bands, true});
    if (bands.count > 1 || rules.periodic[1] || rules.periodic[2])
      for_each("quadriga::clustering::link_borders", exec, bands.count,
               LinkBand<Space>{contacts, labels, bands, false});
  } else {
    for_each("quadriga::clustering::adopt", exec, runs.words.size, AdoptRuns{contacts, labels});
    for_each("quadriga::clustering::flatten", exec, labels.size, Flatten<Space>{sets});
    for_each("quadriga::clustering::unite", exec, runs.words.size,
             UniteTrees<Space>{contacts, labels});
  }
  if (rules.periodic[0])
    for_each("quadriga::clustering::unite_ends", exec, runs.lines(),
             UniteEnds<Space>{contacts, sets});
  const BitSet roots =
      select("quadriga::clustering::find_roots", exec, labels.size, Flatten<Space>{sets}, scratch);
  for_each("quadriga::clustering::number", exec, labels.size, NumberRuns{roots, labels});
  return roots;
}

QUADRIGA_COMPILE_FUNCTION(label_runs)

}  // namespace quadriga::detail::clustering
