// One step along a line: from the belief at a pixel to the message for the next.
#pragma once

#include <quadriga/backends/lanes.hpp>

#include "domains.hpp"

namespace quadriga::detail::mrf {

/// Sums in one order, whatever the number of threads on a line: each thread adds all values.
template <class Lanes, class Floats>
QUADRIGA_INLINE Floats ordered_sum(const Floats* unaligned, int count) {
  const auto* values = static_cast<const Floats*>(__builtin_assume_aligned(unaligned, 16));
  Floats sum{};
  int i = 0;
  for (; i < Lanes::max_items && i + 4 <= count; i += 4)
    sum += (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
  for (; i < count; ++i) sum += values[i];
  return sum;
}

/// The room on each side of a belief, so that a band of the table never needs clipping.
QUADRIGA_INLINE int margin_of(const PairTable& pair) { return divide_up(pair.reach, 4) * 4; }

/// The near scratch that a Messenger takes.
QUADRIGA_INLINE int messenger_size(const PairTable& pair, int labels) {
  return 2 * margin_of(pair) + (pair.monotone ? 3 : 2) * divide_up(labels, 4) * 4;
}

/// Turns `belief` into message(b) = sum_a belief(a) * factor(a, b), in the terms of `Domain`.
template <class Domain, class Lanes>
struct Messenger {
  using Floats = typename Lanes::Floats;

  const Domain& domain;
  const Lanes& lanes;
  const int labels;
  Floats* const belief;
  Floats* const message;

  QUADRIGA_INLINE Messenger(const Domain& domain, const Lanes& lanes, int labels)
      : domain(domain),
        lanes(lanes),
        labels(labels),
        belief(lanes.near + margin_of(domain.pair)),
        message(belief + margin_of(domain.pair) + divide_up(labels, 4) * 4) {
    lanes.sync();
    lanes.each(domain.pair.reach,
               [&](int i) { belief[-1 - i] = belief[labels + i] = splat<Floats>(Domain::zero); });
  }

  /// Returns the belief's total, by which the message still has to be divided. `table` is the
  /// pair table's rows to send right or down, and its columns to send back.
  QUADRIGA_INLINE Floats send(const float* table, Floats weight) const {
    lanes.sync();
    const PairTable& pair = domain.pair;
    const Floats total = total_belief();
    if constexpr (std::is_same_v<Domain, LogSums>) {
      if (pair.attractive) {
        soften_banded(table, weight, total);
      } else {
        soften_dense(table, weight);
      }
    } else if (pair.attractive) {
      send_attractive(table, weight, total);
    } else if (pair.reach > 0) {
      send_banded(table, weight);
    } else {
      send_dense(table, weight);
    }
    lanes.sync();
    return total;
  }

 private:
  QUADRIGA_INLINE Floats factor(Floats weight, float entry) const {
    return domain.factor(weight, splat<Floats>(entry));
  }

  QUADRIGA_INLINE Floats total_belief() const {
    if constexpr (Domain::holds_costs) {
      Floats lowest = splat<Floats>(Domain::zero);
      lanes.each(labels, [&](int a) { lowest = lesser(lowest, belief[a]); });
      return lanes.least(lowest);
    } else {
      return ordered_sum<Lanes>(belief, labels);
    }
  }

  QUADRIGA_INLINE void add_distance(int distance, Floats tap) const {
    lanes.each(labels, [&](int b) {
      const Floats both = Domain::plus(belief[b - distance], belief[b + distance]);
      message[b] = Domain::times_plus(both, tap, message[b]);
    });
  }

  /// Every label gets the floor from all others, and the excess from those within reach.
  QUADRIGA_INLINE void send_attractive(const float* table, Floats weight, Floats total) const {
    const int reach = domain.pair.reach;
    const Floats floor = factor(weight, table[reach]);
    const Floats from_all = Domain::times(floor, total);
    if constexpr (Domain::holds_costs) {
      if (domain.pair.monotone) return send_monotone(table, weight, from_all);
    }
    const auto tap = [&](int distance) {
      return Domain::excess(factor(weight, table[distance]), floor);
    };
    const Floats own = tap(0);
    if (reach == 1) {
      lanes.each(labels, [&](int b) { message[b] = Domain::times_plus(belief[b], own, from_all); });
      return;
    }
    const Floats next = tap(1);
    lanes.each(labels, [&](int b) {
      message[b] = Domain::times_plus(Domain::plus(belief[b - 1], belief[b + 1]), next,
                                      Domain::times_plus(belief[b], own, from_all));
    });
    for (int distance = 2; distance < reach; ++distance) add_distance(distance, tap(distance));
  }

  /// Finds the best source of every 64th label, then of every 8th between those, then of the rest.
  QUADRIGA_INLINE void send_monotone(const float* table, Floats weight, Floats from_all) const {
    Floats* const sources = message + divide_up(labels, 4) * 4;
    for (int stride = 64, known = 2 * max_labels; stride > 0; known = stride, stride /= 8) {
      lanes.each(labels / stride, [&](int i) {
        const int b = i * stride + stride - 1, below = (b & -known) - 1, above = below + known;
        if (b == above) return;
        const Floats one = below < 0 ? Floats{} : sources[below],
                     other = above < labels ? sources[above] : splat<Floats>(labels - 1);
        message[b] = lesser(from_all, best_between(table, weight, b, lesser(one, other),
                                                   -lesser(-one, -other), sources[b]));
      });
      lanes.sync();
    }
  }

  /// Each line keeps to its own range, as rounding could otherwise show which lines share a pack.
  QUADRIGA_INLINE Floats best_between(const float* table, Floats weight, int b, Floats first,
                                      Floats last, Floats& source) const {
    float earliest = lane_of(first, 0), latest = lane_of(last, 0);
    for (int k = 1; k < Lanes::lines; ++k)
      earliest = lesser(earliest, lane_of(first, k)), latest = max(latest, lane_of(last, k));
    const int reach = domain.pair.reach, end = min(static_cast<int>(latest) + 1, b + reach);
    const int begin = max(static_cast<int>(earliest), b + 1 - reach);
    const Floats never = splat<Floats>(HUGE_VALF);
    Floats best = never, best_at = first, at = splat<Floats>(begin);
    QUADRIGA_UNROLL_BY(4)
    for (int a = begin; a < end; ++a, at += 1.0F) {
      Floats cost = belief[a] + factor(weight, table[a - b]);
      if (Lanes::lines > 1) cost = lesser(at - first, last - at) < 0.0F ? never : cost;
      best_at = cost < best ? at : best_at;
      best = lesser(cost, best);
    }
    source = best_at;
    return best;
  }

  /// An excess would be negative here, and cancel: the labels out of reach are summed on their own.
  QUADRIGA_INLINE void send_banded(const float* table, Floats weight) const {
    const int reach = domain.pair.reach;
    if (lanes.leads()) {
      Floats below = splat<Floats>(Domain::zero), above = below;
      for (int b = 0; b < labels; ++b) message[b] = below = Domain::plus(below, belief[b - reach]);
      for (int b = labels; b-- > 0;) {
        above = Domain::plus(above, belief[b + reach]);
        message[b] = Domain::plus(message[b], above);
      }
    }
    lanes.sync();
    const Floats own = factor(weight, table[0]), floor = factor(weight, table[reach]);
    lanes.each(labels, [&](int b) {
      message[b] = Domain::times_plus(belief[b], own, Domain::times(message[b], floor));
    });
    for (int distance = 1; distance < reach; ++distance)
      add_distance(distance, factor(weight, table[distance]));
  }

  QUADRIGA_INLINE void send_dense(const float* table, Floats weight) const {
    lanes.each(labels,
               [&](int b) { message[b] = Domain::times(belief[0], factor(weight, table[b])); });
    for (int a = 1; a < labels; ++a) {
      const Floats from = belief[a];
      const float* const row = table + a * domain.pair.stride;
      lanes.each(labels, [&](int b) {
        message[b] = Domain::times_plus(from, factor(weight, row[b]), message[b]);
      });
    }
  }

  /// A soft minimum is the minimum less T log(sum), where no term of the sum exceeds 1.
  QUADRIGA_INLINE Floats soft_minimum(Floats minimum, Floats sum) const {
    const Floats bits = logarithm_of_two(sum < 1.0F ? splat<Floats>(1) : sum);
    return fused(bits, splat<Floats>(-1 / domain.bits_per_cost), minimum);
  }

  QUADRIGA_INLINE void soften_banded(const float* table, Floats weight, Floats lowest) const {
    lanes.each(labels, [&](int a) { message[a] = domain.probability(belief[a] - lowest); });
    lanes.sync();
    const Floats mass = ordered_sum<Lanes>(message, labels);
    lanes.sync();
    send_attractive(table, weight, lowest);

    const int reach = domain.pair.reach;
    const Floats cap = factor(weight, table[reach]);
    // The part of a near label's factor that the floor has not yet counted.
    const auto share = [&](Floats cost) { return 1.0F - domain.probability(cap - cost); };
    const Floats own = factor(weight, table[0]), own_share = share(own);
    const Floats next = factor(weight, table[1]), next_share = share(next);
    lanes.each(labels, [&](int b) {
      const Floats minimum = message[b];
      const auto term = [&](Floats from, Floats cost) {
        return domain.probability(from + cost - minimum);
      };
      const auto both = [&](int distance, Floats cost) {
        return term(belief[b - distance], cost) + term(belief[b + distance], cost);
      };
      Floats sum = fused(own_share, term(belief[b], own), mass * term(lowest, cap));
      if (reach > 1) sum = fused(next_share, both(1, next), sum);
      for (int distance = 2; distance < reach; ++distance) {
        const Floats cost = factor(weight, table[distance]);
        sum = fused(share(cost), both(distance, cost), sum);
      }
      message[b] = soft_minimum(minimum, sum);
    });
  }

  QUADRIGA_INLINE void soften_dense(const float* table, Floats weight) const {
    send_dense(table, weight);
    lanes.each(labels, [&](int b) {
      Floats sum{};
      for (int a = 0; a < labels; ++a) {
        const Floats cost = belief[a] + factor(weight, table[a * domain.pair.stride + b]);
        sum += domain.probability(cost - message[b]);
      }
      message[b] = soft_minimum(message[b], sum);
    });
  }
};

}  // namespace quadriga::detail::mrf
