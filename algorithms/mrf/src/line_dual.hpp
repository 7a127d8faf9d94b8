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
    const Ascent<Lanes> ascent(*this, lanes, first);
    ascent.find_minimum();
    ascent.give_on_the_way_back();
    ascent.give_and_hand_over();
  }

  template <class Lanes>
  class Ascent;
};

/// Three passes over a line, in alternate directions.
template <class Lanes>
class LineDual::Ascent {
  using Floats = typename Lanes::Floats;
  static constexpr int width = Lanes::lines;

  /// Where a pass is, and what the far scratch keeps of that pixel for each label.
  struct Pixel {
    int position, ahead;  ///< `ahead` is a position to prefetch.
    Floats* kept;         ///< The share that the line still has.
    Floats* opposite;     ///< The message that arrived in the previous pass.
    Floats lowest;        ///< Still to be taken off the message that arrives now.
  };

 public:
  /// A lane past the last line repeats that line, and writes nothing.
  QUADRIGA_INLINE Ascent(const LineDual& dual, const Lanes& lanes, int first)
      : dual_(dual),
        lanes_(lanes),
        labels_(dual.sites.labels),
        first_(first),
        live_(dual.line_count() - first),
        messenger_(dual.domain, lanes, labels_) {
    const Lines& lines = dual.lines;
    for (int k = 0; k < width; ++k) {
      const int index = min(first + k, dual.line_count() - 1);
      site_[k] = index / lines.count * dual.sites.count() + index % lines.count * lines.across;
      start_[k] = std::int64_t{site_[k]} * labels_;
    }
  }

  /// Loads the share. What is taken off the messages adds up to the line's minimum.
  QUADRIGA_INLINE void find_minimum() const {
    double minimum[width] = {};
    pass(dual_.starts_backward, minimum, [&](const Pixel& pixel) {
      const auto read = [&](int k, int a) {
        lanes_.expect(dual_.share + offset(k, pixel.ahead) + a);
        return load<Floats>(dual_.share + offset(k, pixel.position) + a);
      };
      lanes_.gather(labels_, read, [&](int a, Floats cost) {
        const Floats incoming = messenger_.message[a] - pixel.lowest;
        pixel.kept[a] = cost;
        pixel.opposite[a] = incoming;
        messenger_.belief[a] = cost + incoming;
      });
    });
    for (int k = 0; k < width; ++k) {
      if (k < live_ && lanes_.leads()) dual_.minima[first_ + k] = minimum[k];
    }
  }

  QUADRIGA_INLINE void give_on_the_way_back() const {
    pass(!dual_.starts_backward, nullptr, [&](const Pixel& pixel) { give(first_gift, pixel); });
  }

  QUADRIGA_INLINE void give_and_hand_over() const {
    pass(dual_.starts_backward, nullptr, [&](const Pixel& pixel) {
      give(second_gift, pixel);
      lanes_.scatter(labels_, pixel.kept, [&](int k, int a, Floats kept) {
        lanes_.expect(dual_.sites.unary + offset(k, pixel.ahead) + a);
        lanes_.expect((dual_.settled ? dual_.settled : dual_.other_share) + offset(k, pixel.ahead) +
                      a);
        if (k < live_) hand_over(offset(k, pixel.position) + a, kept, labels_ - a);
      });
    });
  }

 private:
  QUADRIGA_INLINE std::int64_t offset(int k, int position) const {
    return start_[k] + position * (std::int64_t{dual_.lines.along} * labels_);
  }

  /// At each pixel, `set_belief` makes the belief, which is then sent on.
  template <class SetBelief>
  QUADRIGA_INLINE void pass(bool backward, double* minimum, const SetBelief& set_belief) const {
    const int length = dual_.lines.length;
    const auto at = [&](int step) { return backward ? length - 1 - step : step; };
    lanes_.each(labels_, [&](int a) { messenger_.message[a] = Floats{}; });
    Floats lowest{};
    for (int step = 0; step < length; ++step) {
      const int position = at(step);
      const Floats weight =
          dual_.lines.template weights_after<Floats>(max(position - backward, 0), site_);
      Floats* const kept = lanes_.far + std::int64_t{2} * position * labels_;
      set_belief(Pixel{position, at(min(step + 3, length - 1)), kept, kept + labels_, lowest});
      lowest =
          messenger_.send(backward ? dual_.domain.pair.columns : dual_.domain.pair.rows, weight);
      for (int k = 0; minimum && k < width; ++k) minimum[k] += lane_of(lowest, k);
    }
  }

  /// Takes a `fraction` of each label's slack off the share that is kept.
  QUADRIGA_INLINE void give(float fraction, const Pixel& pixel) const {
    Floats *const belief = messenger_.belief, *const message = messenger_.message;
    Floats best = splat<Floats>(HUGE_VALF);
    lanes_.each(labels_, [&](int a) {  // the belief is first the min-marginal
      const Floats incoming = message[a] - pixel.lowest;
      belief[a] = pixel.kept[a] + pixel.opposite[a] + incoming;
      pixel.opposite[a] = message[a] = incoming;
      best = lesser(best, belief[a]);
    });
    best = lanes_.least(best);
    lanes_.each(labels_, [&](int a) {
      const Floats slack = lesser(belief[a] - best, splat<Floats>(dual_.max_slack));
      pixel.kept[a] = fused(slack, splat<Floats>(-fraction), pixel.kept[a]);
      belief[a] = pixel.kept[a] + message[a];
    });
  }

  /// The crossing lines get the rest of the unary costs.
  QUADRIGA_INLINE void hand_over(std::int64_t at, Floats kept, int count) const {
    const auto unary = load<Floats>(dual_.sites.unary + at);
    Floats rest = unary < hard_cost ? unary - kept : unary;  // both sides keep a hard cost
    if (dual_.settled) {
      const Floats before = dual_.has_history ? load<Floats>(dual_.settled + at) : rest;
      store(dual_.settled + at, rest, count);
      rest = fused(rest - before, splat<Floats>(momentum), rest);
    }
    store(dual_.other_share + at, rest, count);
  }

  const LineDual& dual_;
  const Lanes& lanes_;
  const int labels_, first_, live_;
  const Messenger<MinSums, Lanes> messenger_;
  int site_[width];  // here and below, of position 0
  std::int64_t start_[width];
};

}  // namespace quadriga::detail::mrf
