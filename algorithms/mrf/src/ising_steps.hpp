// Swendsen and Wang's steps on an Ising model in a field: satisfied edges bind at random, and each
// cluster then flips as one spin.
//
// Both halves are overrelaxed, which takes 40% off the energy's autocorrelation at the critical
// point. After the first step, a bond changes as often as detailed balance allows, instead of being
// drawn afresh. And a cluster proposes the opposite of what the one above its root does, so that
// most edges between clusters change too. That depends on the bonds alone, so it biases nothing.
#pragma once

#include <quadriga/backends/lanes.hpp>

#include "exponentials.hpp"
#include "regions.hpp"
#include "streams.hpp"

namespace quadriga::detail::mrf {

/// One Philox counter serves them all.
inline constexpr int ising_steps = 4;

/// Costs are in bits. All spins start at 0.
template <class Space>
struct IsingModel {
  static constexpr double units_per_bit = 0x1p20;
  /// A site whose field is stronger holds its cluster as it is, so that no sum overflows.
  static constexpr double strongest_bits = 0x1p11;
  /// Clusters with a root in every so many rows toss a coin instead of looking above.
  static constexpr int anchor_period = 8;
  static constexpr int is_anchor = 1 << ising_steps;

  struct alignas(8) Ends {
    Index low, high;
  };

  Span<Ends> ends;
  Span<float> couplings;       ///< What unequal spins cost more.
  Span<std::uint64_t> fields;  ///< What spin 1 gains, in two's complement.
  Span<std::uint8_t> pinned;
  Span<std::uint8_t> guides;  ///< Of an anchor: `is_anchor`, and its coin for each step.
  Span<std::uint8_t> spins;
  Index width;

  static IsingModel blank(const Space& exec, Scratch<Space>& scratch, std::int64_t sites,
                          std::int64_t edges, Index width) {
    const IsingModel model{take<Ends>(scratch, edges),
                           take<float>(scratch, edges + lane_overreach),
                           take<std::uint64_t>(scratch, sites),
                           take<std::uint8_t>(scratch, sites),
                           take<std::uint8_t>(scratch, sites),
                           take<std::uint8_t>(scratch, sites),
                           width};
    for_each_run(
        "quadriga::mrf::ising::blank", exec, max(sites, model.couplings.size),
        KOKKOS_LAMBDA(std::int64_t begin, std::int64_t end) {
          const IsingModel own = model;  // no store can then change it
          for (std::int64_t e = begin; e < min(end, edges); ++e) own.ends[e] = {};
          for (std::int64_t e = begin; e < min(end, own.couplings.size); ++e) own.couplings[e] = 0;
          for (std::int64_t i = begin; i < min(end, sites); ++i)
            own.fields[i] = own.pinned[i] = own.spins[i] = 0;
        });
    return model;
  }

  QUADRIGA_INLINE void couple(std::int64_t edge, Index i, Index j, float bits) const {
    ends[edge] = {min(i, j), max(i, j)};
    couplings[edge] = bits;
  }

  QUADRIGA_INLINE void add_field(Index i, double bits) const {
    if (!(fabs(bits) <= strongest_bits)) return Atomic<Space>::store(&pinned[i], std::uint8_t{1});
    Atomic<Space>::add(
        &fields[i], static_cast<std::uint64_t>(static_cast<std::int64_t>(-bits * units_per_bit)));
  }

  QUADRIGA_INLINE void choose_guide(Index i, const Place& place, const Sweep& sweep) const {
    const bool anchors = place.at[1] % anchor_period == 0;
    guides[i] =
        anchors ? is_anchor | draw_for(Purpose::anchor, sweep, i, 0).word[0] % is_anchor : 0;
  }
};

template <class Space>
struct IsingStep {
  static constexpr int run = ShapeOf<Space>::flat_run;

  // An edge's plan has its bond in bit 0, and in bit 1 whether unequal spins satisfy it. Bits 2s
  // and 2s + 1 say whether it binds in step s, if satisfied: without a bond so far, and with one.

  IsingModel<Space> model;
  Sweep sweep;
  Span<std::uint8_t> plans;
  Regions<Space> clusters;
  Span<std::uint8_t> held, flips;  ///< At each root.
  int step;

  QUADRIGA_INLINE void plan(std::int64_t begin, int count) const {
    using Floats = std::conditional_t<run == 1, float, FloatPack>;
    using Bits = BitsOf<Floats>;
    constexpr int pack = width_of<Floats>;
    std::uint32_t planned[run];
    auto edges = pack_of<Bits>([&](int lane) { return static_cast<std::uint32_t>(begin + lane); });
    for (int k = 0; k < count; k += pack, edges += pack) {
      const auto random = draw_lanes_for(Purpose::bond, sweep, edges, begin >> 32);
      const auto coupling = load<Floats>(&model.couplings[begin + k]);
      const Floats loose = power_of_two(lesser(coupling, -coupling)), bound = 1.0F - loose;
      Bits bits = coupling < 0.0F ? Bits{} + 2 : Bits{};
      bits = unit_float<Floats>(random.word[0]) >= loose ? bits + 1 : bits;
      QUADRIGA_UNROLL
      for (int s = 1; s < ising_steps; ++s) {
        const auto uniform = unit_float<Floats>(random.word[s]);
        bits = uniform * loose < bound ? bits + (1U << 2 * s) : bits;
        bits = uniform * bound < bound - loose ? bits + (2U << 2 * s) : bits;
      }
      memcpy(planned + k, &bits, sizeof(bits));
    }
    for (int k = 0; k < count; ++k) plans[begin + k] = static_cast<std::uint8_t>(planned[k]);
  }

  /// Hangs the higher end of each bond under the lower. Threads overwrite each other, but any such
  /// parent is in the right cluster, and few bonds are left for merge().
  QUADRIGA_INLINE void bind(std::int64_t begin, int count) const {
    typename IsingModel<Space>::Ends bonds[run];
    int found = 0;
    const unsigned remembers = step > 0 ? 1 : 0;
    for (std::int64_t e = begin; e < begin + count; ++e) {
      const auto ends = bonds[found] = model.ends[e];
      const unsigned plan = plans[e],
                     frustrated = model.spins[ends.low] ^ model.spins[ends.high] ^ plan >> 1;
      const unsigned bond = plan >> (2 * step + (plan & remembers)) & ~frustrated & 1;
      plans[e] = static_cast<std::uint8_t>((plan & ~1U) | bond);
      found += static_cast<int>(bond);
    }
    for (int k = 0; k < found; ++k)
      Atomic<Space>::store(&clusters.sets.parent[bonds[k].high],
                           min(parent(bonds[k].low), parent(bonds[k].high)));
  }

  QUADRIGA_INLINE void merge(std::int64_t begin, int count) const {
    typename IsingModel<Space>::Ends apart[run];
    int found = 0;
    for (std::int64_t e = begin; e < begin + count; ++e) {
      const Index low = parent(model.ends[e].low), high = parent(model.ends[e].high);
      apart[found] = {low, high};
      found += plans[e] & (low != high ? 1 : 0);
    }
    for (int k = 0; k < found; ++k) clusters.sets.unite(apart[k].low, apart[k].high);
  }

  QUADRIGA_INLINE void weigh(std::int64_t begin, int count) const {
    for (auto i = static_cast<Index>(begin); i < begin + count; ++i) {
      const Index root = clusters.sets.flatten(i);
      if (const std::uint64_t field = model.fields[i]; field != 0)
        Atomic<Space>::add(&clusters.gains[root], model.spins[i] == 0 ? field : -field);
      if (model.pinned[i] != 0) Atomic<Space>::store(&held[root], std::uint8_t{1});
    }
  }

  QUADRIGA_INLINE void decide(std::int64_t begin, int count) const {
    Index roots[run];
    int found = 0;
    for (auto i = static_cast<Index>(begin); i < begin + count; ++i) {
      roots[found] = i;
      found += clusters.sets.parent[i] == i ? 1 : 0;
    }
    for (int k = 0; k < found; ++k) {
      const Index root = roots[k];
      unsigned proposes = 0;
      Index guide = root;
      for (; model.guides[guide] == 0; proposes ^= 1)
        guide = clusters.sets.parent[guide - model.width];
      proposes = (proposes ^ model.guides[guide] >> step) & 1;
      flips[root] = static_cast<std::uint8_t>(accepts(root) ? proposes : 0);
    }
  }

  /// Leaves each site a cluster of its own again.
  QUADRIGA_INLINE void flip(std::int64_t begin, int count) const {
    for (auto i = static_cast<Index>(begin); i < begin + count; ++i)
      model.spins[i] ^= flips[clusters.sets.parent[i]];
    reset(begin, count);
  }

  QUADRIGA_INLINE void reset(std::int64_t begin, int count) const {
    for (int k = 0; k < count; ++k) clusters.sets.parent[begin + k] = static_cast<Index>(begin) + k;
    for (int k = 0; k < count; ++k) clusters.gains[begin + k] = 0;
    for (int k = 0; k < count; ++k) held[begin + k] = 0;
  }

 private:
  QUADRIGA_INLINE Index parent(Index i) const {
    return cached_load<Space>(&clusters.sets.parent[i]);
  }

  /// Metropolis' rule.
  QUADRIGA_INLINE bool accepts(Index root) const {
    if (held[root] != 0) return false;
    if (clusters.gain_at(root) >= 0) return true;
    const auto bits =
        static_cast<float>(static_cast<double>(clusters.gain_at(root)) / model.units_per_bit);
    return unit_float(draw_for(Purpose::flip, sweep, root, step).word[0]) < power_of_two(bits);
  }
};

enum class Stage { plan, reset, bind, merge, weigh, decide, flip };

template <class Space, Stage Which>
struct IsingStage {
  IsingStep<Space> step;

  QUADRIGA_INLINE void operator()(std::int64_t begin, std::int64_t end) const {
    const IsingStep<Space> own = step;  // no store can then change it
    const auto count = static_cast<int>(end - begin);
    if constexpr (Which == Stage::plan) own.plan(begin, count);
    if constexpr (Which == Stage::reset) own.reset(begin, count);
    if constexpr (Which == Stage::bind) own.bind(begin, count);
    if constexpr (Which == Stage::merge) own.merge(begin, count);
    if constexpr (Which == Stage::weigh) own.weigh(begin, count);
    if constexpr (Which == Stage::decide) own.decide(begin, count);
    if constexpr (Which == Stage::flip) own.flip(begin, count);
  }
};

template <class Space>
void run_ising_steps(const Space& exec, Scratch<Space>& scratch, const IsingModel<Space>& model,
                     const Sweep& sweep) {
  const std::int64_t sites = model.spins.size, edges = model.ends.size;
  IsingStep<Space> step{model,
                        sweep,
                        take<std::uint8_t>(scratch, edges),
                        {{take<Index>(scratch, sites)}, take<std::uint64_t>(scratch, sites)},
                        take<std::uint8_t>(scratch, sites),
                        take<std::uint8_t>(scratch, sites),
                        0};
  for_each_run("quadriga::mrf::ising::plan", exec, edges, IsingStage<Space, Stage::plan>{step});
  for_each_run("quadriga::mrf::ising::reset", exec, sites, IsingStage<Space, Stage::reset>{step});
  for (; step.step < ising_steps; ++step.step) {
    for_each_run("quadriga::mrf::ising::bind", exec, edges, IsingStage<Space, Stage::bind>{step});
    for_each_run("quadriga::mrf::ising::merge", exec, edges, IsingStage<Space, Stage::merge>{step});
    for_each_run("quadriga::mrf::ising::weigh", exec, sites, IsingStage<Space, Stage::weigh>{step});
    for_each_run("quadriga::mrf::ising::decide", exec, sites,
                 IsingStage<Space, Stage::decide>{step});
    for_each_run("quadriga::mrf::ising::flip", exec, sites, IsingStage<Space, Stage::flip>{step});
  }
}

}  // namespace quadriga::detail::mrf
