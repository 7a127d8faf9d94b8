// The block Gibbs step: draws segments of lines exactly, given all other pixels. Messages run
// forward and each belief is stored; labels are then drawn backward, each given the one after it.
#pragma once

#include "blocks.hpp"
#include "messages.hpp"

namespace quadriga::detail::mrf {

template <class Domain>
struct LineSampler {
  Domain domain;
  Sites sites;
  PairTable costs;
  Blocks blocks;
  Stream stream;
  Index* labels;

  QUADRIGA_INLINE int line_count() const {
    return sites.models * blocks.chains * blocks.selected.count();
  }

  template <class Lanes>
  QUADRIGA_INLINE void operator()(const Lanes& lanes, int first, int segment) const {
    const int begin = blocks.segments.begin(segment);
    const int end = blocks.segments.end(segment);
    if (begin >= end) return;
    const Pass<Lanes> pass(*this, lanes, first);
    pass.filter(begin, end);
    pass.draw(begin, end);
  }

  template <class Lanes>
  class Pass;
};

template <class Domain>
template <class Lanes>
class LineSampler<Domain>::Pass {
  using Floats = typename Lanes::Floats;
  using Bits = BitsOf<Floats>;
  static constexpr int width = Lanes::lines;

 public:
  /// A lane past the last line repeats that line, and writes nothing.
  QUADRIGA_INLINE Pass(const LineSampler& sampler, const Lanes& lanes, int first)
      : sampler_(sampler),
        lines_(sampler.blocks.lines),
        lanes_(lanes),
        labels_(sampler.sites.labels),
        messenger_(sampler.domain, lanes, labels_),
        live_(sampler.line_count() - first) {
    const Blocks& blocks = sampler.blocks;
    for (int k = 0; k < width; ++k) {
      const int index = min(first + k, sampler.line_count() - 1);
      int inner = 0, outer = 0;
      blocks.selected.find(index % blocks.selected.count(), lines_, inner, outer);
      const int start = inner * lines_.inner.step + outer * lines_.outer.step;
      chain_[k] = index / blocks.selected.count();
      line_[k] = (sampler.stream.outer_origin + outer) * lines_.inner.extent + inner;
      site_[k] = chain_[k] / blocks.chains * sampler.sites.count() + start;
      state_[k] = sampler.labels + (chain_[k] * sampler.sites.count() + start);
      unary_[k] = sampler.sites.unary + std::int64_t{site_[k]} * labels_;
      before_[k] = side(k, blocks.apart ? 0 : lines_.outer.to_previous(outer), true);
      after_[k] = side(k, blocks.apart ? 0 : lines_.outer.to_next(outer), false);
      inner_before_[k] = lines_.inner.to_previous(inner);
      inner_after_[k] = lines_.inner.to_next(inner);
    }
  }

  QUADRIGA_INLINE void filter(int begin, int end) const {
    const Domain& domain = sampler_.domain;
    Floats* const belief = messenger_.belief;
    Floats* const message = messenger_.message;
    if (begin == 0) {
      lanes_.each(labels_, [&](int a) { message[a] = splat<Floats>(Domain::one); });
    } else {
      int held[width];
      read_labels(begin - 1, held);
      edge_factors(domain.pair.rows, held, weights_after(begin - 1),
                   [&](int a, Floats factor) { message[a] = factor; });
    }
    Floats scale = splat<Floats>(Domain::one);
    Floats* stored = lanes_.far;
    Neighbours neighbours;
    read_neighbours(begin, neighbours);
    for (int position = begin;; ++position, stored += labels_) {
      const Floats weight = weights_after(position);
      Floats lowest = conditional_costs(position, neighbours, belief);
      if (lines_.inner.extent > 1 && !sampler_.blocks.apart)
        lowest = add_inner_edges(position, belief);
      read_neighbours(min(position + 1, end - 1), neighbours);  // well ahead of their use
      lanes_.each(labels_, [&](int a) {
        stored[a] = belief[a] = domain.belief(belief[a] - lowest, Domain::times(message[a], scale));
      });
      if (position + 1 == end) return;
      scale = Domain::inverse(messenger_.send(domain.pair.rows, weight));
    }
  }

  QUADRIGA_INLINE void draw(int begin, int end) const {
    Floats* const odds = messenger_.message;
    const Floats* stored = lanes_.far + std::int64_t{end - 1 - begin} * labels_;
    int next[width] = {};
    const bool is_held =
        end < lines_.along.extent || (lines_.along.periodic && !sampler_.blocks.apart);
    if (is_held) read_labels(end, next);
    Uniforms<Floats> uniforms{};
    Floats weight = weights_after(end - 1);
    for (int position = end - 1; position >= begin; --position, stored -= labels_) {
      const Floats weight_before = weights_after(max(position - 1, begin));
      if (position + 1 == end && !is_held) {
        lanes_.each(labels_, [&](int a) { odds[a] = stored[a]; });
      } else {
        edge_factors(sampler_.domain.pair.columns, next, weight,
                     [&](int a, Floats factor) { odds[a] = Domain::times(stored[a], factor); });
      }
      weight = weight_before;
      Bits label;
      if constexpr (std::is_same_v<Domain, MinSums>) {
        label = first_minimum(odds);
      } else {
        const int pixel = position + sampler_.stream.position_origin;
        if (position == end - 1 || pixel % 4 == 3)
          uniforms =
              sampler_.stream.template four_uniforms<Floats>(Bits{} + pixel / 4, line_, chain_);
        label = pick(odds, uniforms[pixel % 4]);
      }
      memcpy(next, &label, sizeof(label));
      if (!lanes_.leads()) continue;
      for (int k = 0; k < width; ++k) {
        if (k < live_) state_[k][lines_.along.offset(position)] = next[k];
      }
    }
  }

 private:
  /// A neighbouring line. Where there is none, every label leads to a row of zeros.
  struct Side {
    const float* table;
    const Index* labels;
    std::int64_t stride;
    int weights;
  };

  /// The labels on the two neighbouring lines and the weights of the edges to them.
  struct Neighbours {
    int before[width], after[width];
    float before_weight[width], after_weight[width];
  };

  /// The line that lies `offset` sites from line k.
  QUADRIGA_INLINE Side side(int k, int offset, bool is_before) const {
    const PairTable& pair = sampler_.costs;
    if (offset == 0) return {pair.zeros, state_[k], 0, site_[k]};
    return {is_before ? pair.rows : pair.columns, state_[k] + offset, pair.stride,
            site_[k] + (is_before ? offset : 0)};
  }

  QUADRIGA_INLINE Floats weights_after(int position) const {
    return Domain::weighted ? lines_.template weights_after<Floats>(position, site_)
                            : splat<Floats>(1);
  }

  QUADRIGA_INLINE void read_labels(int position, int* labels) const {
    for (int k = 0; k < width; ++k) labels[k] = state_[k][lines_.along.offset(position)];
  }

  QUADRIGA_INLINE void read_neighbours(int position, Neighbours& found) const {
    const int offset = lines_.along.offset(position);
    QUADRIGA_UNROLL
    for (int k = 0; k < width; ++k) {
      found.before[k] = before_[k].labels[offset];
      found.after[k] = after_[k].labels[offset];
    }
    if constexpr (Domain::weighted) {
      const float* const weights = lines_.outer.weights;
      QUADRIGA_UNROLL
      for (int k = 0; k < width; ++k) {
        found.before_weight[k] = weights ? weights[before_[k].weights + offset] : 1;
        found.after_weight[k] = weights ? weights[after_[k].weights + offset] : 1;
      }
    }
  }

  /// Each label's unary cost plus that of its edges to the neighbouring lines. Returns the lowest.
  QUADRIGA_INLINE Floats conditional_costs(int position, const Neighbours& neighbours,
                                           Floats* costs) const {
    const int last = sampler_.blocks.segments.limit - 1;
    const std::int64_t here = std::int64_t{lines_.along.offset(position)} * labels_;
    const std::int64_t ahead = std::int64_t{lines_.along.offset(min(position + 3, last))} * labels_;
    Floats lowest = splat<Floats>(HUGE_VALF);
    lanes_.gather(
        labels_,
        [&](int k, int a) {
          lanes_.expect(unary_[k] + ahead + a);
          const auto own = load<Floats>(unary_[k] + here + a);
          const auto before =
              load<Floats>(before_[k].table + neighbours.before[k] * before_[k].stride + a);
          const auto after =
              load<Floats>(after_[k].table + neighbours.after[k] * after_[k].stride + a);
          if (!Domain::weighted) return own + before + after;
          return fused(splat<Floats>(neighbours.after_weight[k]), after,
                       fused(splat<Floats>(neighbours.before_weight[k]), before, own));
        },
        [&](int a, Floats cost) {
          costs[a] = cost;
          lowest = lesser(lowest, cost);
        });
    return lanes_.least(lowest);
  }

  /// A volume's lines have two more neighbours. Returns the lowest cost.
  QUADRIGA_INLINE Floats add_inner_edges(int position, Floats* costs) const {
    const int offset = lines_.along.offset(position);
    const float* const weights = lines_.inner.weights;
    const float *before[width], *after[width];
    float before_weight[width], after_weight[width];
    for (int k = 0; k < width; ++k) {
      const Side one = side(k, inner_before_[k], true), other = side(k, inner_after_[k], false);
      before[k] = one.table + one.labels[offset] * one.stride;
      after[k] = other.table + other.labels[offset] * other.stride;
      before_weight[k] = weights ? weights[one.weights + offset] : 1;
      after_weight[k] = weights ? weights[other.weights + offset] : 1;
    }
    Floats lowest = splat<Floats>(HUGE_VALF);
    lanes_.gather(
        labels_,
        [&](int k, int a) {
          return fused(splat<Floats>(after_weight[k]), load<Floats>(after[k] + a),
                       before_weight[k] * load<Floats>(before[k] + a));
        },
        [&](int a, Floats cost) { lowest = lesser(lowest, costs[a] += cost); });
    return lanes_.least(lowest);
  }

  /// Calls use(a, factor) for an edge along the line whose other end has the `known` labels.
  template <class Use>
  QUADRIGA_INLINE void edge_factors(const float* table, const int* known, Floats weight,
                                    const Use& use) const {
    const Domain& domain = sampler_.domain;
    lanes_.gather(
        labels_,
        [&](int k, int a) { return load<Floats>(table + (known[k] * domain.pair.stride + a)); },
        [&](int a, Floats entry) { use(a, domain.factor(weight, entry)); });
  }

  QUADRIGA_INLINE Floats minimum(const Floats* costs) const {
    Floats lowest = splat<Floats>(HUGE_VALF);
    lanes_.each(labels_, [&](int a) { lowest = lesser(lowest, costs[a]); });
    return lanes_.least(lowest);
  }

  QUADRIGA_INLINE Bits first_minimum(const Floats* costs) const {
    const Floats lowest = minimum(costs), last = splat<Floats>(labels_ - 1);
    Floats first = last;
    lanes_.each(labels_, [&](int a) {
      first = lesser(first, costs[a] == lowest ? splat<Floats>(a) : last);
    });
    return bit_cast<Bits>(lanes_.least(first) + 0x1p23F) & 0xffffU;  // as an integer
  }

  /// Inverts the running sum of `odds`. As uniform * total < total, no label of odds 0 is picked.
  QUADRIGA_INLINE Bits pick(Floats* unaligned, Floats uniform) const {
    auto* const odds = static_cast<Floats*>(__builtin_assume_aligned(unaligned, 16));
    if constexpr (Domain::holds_costs) {
      const Floats lowest = minimum(odds);
      lanes_.each(labels_, [&](int a) { odds[a] = sampler_.domain.probability(odds[a] - lowest); });
    }
    lanes_.sync();
    if (lanes_.leads()) {
      Floats sum{};
      int a = 0;
      for (; a < Lanes::max_items && a + 4 <= labels_;
           a += 4) {  // only one addition in four waits for `sum`
        const Floats one = odds[a], two = one + odds[a + 1], three = two + odds[a + 2];
        const Floats four = three + odds[a + 3];
        odds[a] = sum + one;
        odds[a + 1] = sum + two;
        odds[a + 2] = sum + three;
        odds[a + 3] = sum += four;
      }
      for (; a < labels_; ++a) odds[a] = sum += odds[a];
    }
    lanes_.sync();
    const Floats target = uniform * odds[labels_ - 1];
    Bits below{};
    lanes_.each(labels_ - 1, [&](int a) { below = odds[a] <= target ? below + 1 : below; });
    lanes_.sync();
    return lanes_.total(below);
  }

  const LineSampler& sampler_;
  const Lines& lines_;
  const Lanes& lanes_;
  const int labels_;
  const Messenger<Domain, Lanes> messenger_;
  const int live_;
  int chain_[width], line_[width];
  int site_[width];  // here and below, of position 0
  const float* unary_[width];
  Index* state_[width];
  Side before_[width], after_[width];
  int inner_before_[width], inner_after_[width];
};

}  // namespace quadriga::detail::mrf
