// Block ascent on the dual problem that TRW-S solves, with all rows, then all columns, at once.
//
// The unary costs are split into the rows' share and the columns' share. The minima of all lines
// under any split add up to a lower bound. A line raises it by giving away its slack: the amount by
// which each label's min-marginal exceeds the minimum. Slack given at one pixel is gone for the
// next, so a line gives only a little at each, on one pass in each direction (after the iterative
// minorant of Shekhovtsov, Reinbacher, Graber and Pock, 2016). Momentum then speeds the slow drift
// of the split.
#pragma once

#include "lines.hpp"
#include "messages.hpp"

namespace quadriga::detail::mrf {

struct LineDual {
  // Parts of the slack, and of the last step. Twice these gifts make the ascent oscillate.
  static constexpr float first_gift = 0.04F, second_gift = 0.1F, momentum = 0.75F;

  MinSums domain;
  Sites sites;
  Lines lines;
  bool starts_backward;  ///< Alternates, so that neither end is favoured.
  float max_slack;       ///< Keeps hard costs out of the shares.
  bool has_history;
  const float* share;  ///< Of these lines.
  float* other_share;  ///< What they leave to the crossing lines; may be `share`.
  float* settled;      ///< If not null, the last `other_share` before momentum.
  double* minima;      ///< Of each line.

  QUADRIGA_INLINE int line_count() const { return sites.models * lines.count; }

  template <class Lanes>
  QUADRIGA_INLINE void operator()(const Lanes& lanes, int first, int /*piece*/) const {
    using Floats = typename Lanes::Floats;
    constexpr int width = Lanes::lines;
    const int labels = sites.labels, length = lines.length, live = line_count() - first;
    const std::int64_t step_size = std::int64_t{lines.along} * labels;
    int site[width];
    std::int64_t start[width];
    for (int k = 0; k < width; ++k) {
      const int index = min(first + k, line_count() - 1);
      site[k] = index / lines.count * sites.count() + index % lines.count * lines.across;
      start[k] = std::int64_t{site[k]} * labels;
    }
    const auto offset = [&](int k, int position) { return start[k] + position * step_size; };
    const Messenger<MinSums, Lanes> messenger(domain, lanes, labels);
    Floats* const belief = messenger.belief;
    Floats* const message = messenger.message;

    // At each pixel the scratch holds the line's share, then the message of the previous pass.
    // visit(position, ahead, own, lowest) sets the belief from them and from message - lowest.
    const auto walk = [&](bool backward, const auto& visit, const auto& on_total) {
      lanes.each(labels, [&](int a) { message[a] = Floats{}; });
      Floats lowest{};
      for (int step = 0; step < length; ++step) {
        const auto at = [&](int steps) { return backward ? length - 1 - steps : steps; };
        const int position = at(step);
        const Floats weight = lines.weights_after<Floats>(max(position - backward, 0), site);
        visit(position, at(min(step + 3, length - 1)),
              lanes.far + std::int64_t{2} * position * labels, lowest);
        lowest = messenger.send(backward ? domain.pair.columns : domain.pair.rows, weight);
        on_total(lowest);
      }
    };
    const auto give = [&](float fraction, Floats* own, Floats lowest) {
      Floats* const opposite = own + labels;

      Floats best = splat<Floats>(HUGE_VALF);
      lanes.each(labels, [&](int a) {
        const Floats incoming = message[a] - lowest;
        belief[a] = own[a] + opposite[a] + incoming;
        opposite[a] = message[a] = incoming;
        best = lesser(best, belief[a]);
      });
      best = lanes.least(best);
      lanes.each(labels, [&](int a) {
        own[a] = fused(lesser(belief[a] - best, splat<Floats>(max_slack)), splat<Floats>(-fraction),
                       own[a]);
        belief[a] = own[a] + message[a];
      });
    };

    double minimum[width] = {};
    walk(
        starts_backward,
        [&](int position, int ahead, Floats* own, Floats lowest) {
          lanes.gather(
              labels,
              [&](int k, int a) {
                lanes.expect(share + offset(k, ahead) + a);
                return load<Floats>(share + offset(k, position) + a);
              },
              [&](int a, Floats cost) {
                const Floats incoming = message[a] - lowest;
                own[a] = cost;
                own[labels + a] = incoming;
                belief[a] = cost + incoming;
              });
        },
        [&](Floats lowest) {
          for (int k = 0; k < width; ++k) minimum[k] += lane_of(lowest, k);
        });
    for (int k = 0; k < width; ++k) {
      if (k < live && lanes.leads()) minima[first + k] = minimum[k];
    }
    walk(
        !starts_backward,
        [&](int /*position*/, int /*ahead*/, Floats* own, Floats lowest) {
          give(first_gift, own, lowest);
        },
        [](Floats) {});
    walk(
        starts_backward,
        [&](int position, int ahead, Floats* own, Floats lowest) {
          give(second_gift, own, lowest);
          lanes.scatter(labels, own, [&](int k, int a, Floats kept) {
            lanes.expect(sites.unary + offset(k, ahead) + a);
            lanes.expect((settled ? settled : other_share) + offset(k, ahead) + a);
            if (k < live) hand_over(offset(k, position) + a, kept, labels - a);
          });
        },
        [](Floats) {});
  }

  template <class Floats>
  QUADRIGA_INLINE void hand_over(std::int64_t at, Floats kept, int count) const {
    const auto unary = load<Floats>(sites.unary + at);
    Floats rest = unary < hard_cost ? unary - kept : unary;  // both sides keep a hard cost
    if (settled) {
      const Floats before = has_history ? load<Floats>(settled + at) : rest;
      store(settled + at, rest, count);
      rest = fused(rest - before, splat<Floats>(momentum), rest);
    }
    store(other_share + at, rest, count);
  }
};

}  // namespace quadriga::detail::mrf
