// Moves by minimum cuts (Boykov, Veksler and Zabih, 2001). Each site keeps its label or takes one
// that is proposed to it; the source side of the cut takes it.
#include <algorithm>

#include "network_arcs.hpp"

namespace quadriga::detail::mrf {

/// Costs as integers. The largest edge leaves just the room for a node's sums in 63 bits.
struct Quantiser {
  /// More than all edges of a node can carry, so a larger unary cost would change nothing.
  static constexpr double saturated = 0x1p61;

  double units_per_cost;
  Units hard;  ///< Of an edge: more than all finite terms together.

  template <class Terms>
  Quantiser(const Terms& terms, const Scales& scales) {
    const double ceiling = saturated / 32 / (terms.largest_degree() + 1);
    double largest = (double{scales.pair_range} + fabs(terms.pair.lowest)) * scales.weight;
    if (is_hard(terms.pair.highest))
      largest = max<double>(largest, scales.unary) * 4 *
                static_cast<double>(terms.edge_ids() + terms.count());
    if (largest == 0) largest = 0x1p-32 * (scales.unary > 0 ? scales.unary : 1);
    units_per_cost = std::ldexp(1.0, std::ilogb(ceiling / largest));
    hard = static_cast<Units>(ceiling);
  }

  QUADRIGA_INLINE Units of_edge(double units_per_entry, float cost) const {
    return is_hard(cost) ? (units_per_entry == 0 ? 0 : hard)
                         : static_cast<Units>(units_per_entry * cost);
  }
  QUADRIGA_INLINE Units of_change(float from, float to) const {
    return static_cast<Units>(
        clamp(floor(to * units_per_cost) - floor(from * units_per_cost), -saturated, +saturated));
  }
};

/// Writes the energy of one move as a network.
///
/// With x = 1 for a site that takes its proposal, an edge costs a constant and
///     u x_i + v x_j + f x_i (1 - x_j) + (capacity - f) (1 - x_i) x_j
/// for any f from 0 to its capacity, and the u and v that follow from it. So the f at which the
/// last move of this label ended is as good a start as any, and mostly leaves nothing to push.
template <class Space, class Terms, class Arcs>
struct MoveNetwork {
  Terms terms;
  Quantiser quantiser;
  Network<Arcs> network;
  Span<Index> labels;
  const Index* proposals;  ///< If null, each site is proposed `label`.
  Index label;
  const Units* old_residuals;  ///< May be null.
  Index* has_raised;

  QUADRIGA_INLINE Index proposal(Index i) const { return proposals ? proposals[i] : label; }

  QUADRIGA_INLINE void add_site(Index i) const {
    if (!proposals && i + 16 < labels.size)
      prefetch(terms.costs(i + 16) + labels[i + 16]), prefetch(terms.costs(i + 16) + label);
    network.excess[i] = -quantiser.of_change(terms.cost(i, labels[i]), terms.cost(i, proposal(i)));
  }

  QUADRIGA_INLINE void operator()(Index i, Index j, const Edge& edge) const {
    const double scale = edge.weight * quantiser.units_per_cost;
    const auto cost = [&](int a, int b) { return quantiser.of_edge(scale, edge.cost(a, b)); };
    const Units neither = cost(labels[i], labels[j]), both = cost(proposal(i), proposal(j));
    Units only_first = cost(proposal(i), labels[j]);
    Units capacity = only_first + cost(labels[i], proposal(j)) - neither - both;
    if (QUADRIGA_UNLIKELY(capacity < 0)) {
      // A triangle's equality may be off by the rounding of its floats.
      if (-capacity > (max(neither, -neither) + max(both, -both)) / (1 << 22) + 2)
        Atomic<Space>::raise(has_raised, 1);
      only_first -= capacity / 2;
      capacity = 0;
    }
    const Units even = only_first - (neither + both) / 2;
    const Units residual = clamp<Units>(old_residuals ? old_residuals[edge.id] : even, 0, capacity);
    network.links[edge.id] = {residual, capacity};
    add(i, only_first - neither - residual);
    add(j, both - only_first + residual);
  }

 private:
  QUADRIGA_INLINE void add(Index i, Units cost) const {
    if (!is_concurrent<Space> || cost != 0) Atomic<Space>::add(&network.excess[i], -cost);
  }
};

template <class Space, class Terms>
class CutMoves final : public Moves {
  using Arcs = decltype(arcs_of(std::declval<Space>(), std::declval<Scratch<Space>&>(), Terms()));
  using Move = MoveNetwork<Space, Terms, Arcs>;
  static constexpr int grain = ShapeOf<Space>::grain;

 public:
  CutMoves(Field<Space>& field, const Terms& terms, const GraphData* lists)
      : exec_(field.exec),
        terms_(terms),
        quantiser_(terms, field.scales),
        typical_(field.scales.typical),
        lists_(lists),
        nodes_(terms.models * terms.count()),
        scratch_(field.exec, field.workspace),
        network_{arcs_of(exec_, scratch_, terms), take<Link>(scratch_, terms.edge_ids()),
                 take<Units>(scratch_, nodes_),   take<Index>(scratch_, nodes_),
                 take<float>(scratch_, nodes_),   take<Index>(scratch_, 1).data},
        waves_(exec_, scratch_, nodes_),
        flags_(take<Index>(scratch_, terms.models + 1)),
        proposals_(take<Index>(scratch_, lists ? nodes_ : 0)) {
    // No edge writes the links past an open border.
    fill("quadriga::mrf::cut::reset", exec_, network_.links, Link{});
  }

  Outcome find_optimum(Span<Index> labels, const Proceed& proceed) override {
    start_from_last_choices(labels);
    const Move move = build(labels, 0, nullptr);
    if (read_back(exec_, move.has_raised) != 0) return Outcome::approximate;
    const bool reversed = flood_from_narrower_side(exec_, network_);
    const Cut cut = find_min_cut(network_, waves_, gains(), proceed);
    if (cut == Cut::interrupted) return Outcome::interrupted;
    if (cut == Cut::no_source) search_from_deficits(network_, waves_, gains());
    apply(move, reversed ? Takers::sink_side : Takers::source_side);
    const bool resolves = quantiser_.units_per_cost * typical_ >= 0x1p20 || typical_ == 0;
    return resolves ? Outcome::exact : Outcome::approximate;
  }

  Outcome descend(Span<Index> labels, double first, int cycles, const Proceed& proceed) override {
    const int moves = lists_ ? static_cast<int>(lists_->offer_starts.size()) - 1 : terms_.labels;
    if (has_residuals_.empty()) reserve_residuals(moves);
    int since_gain = 0, since_raise = moves;
    for (std::int64_t made = 0; since_gain < moves; ++made) {
      if (made / moves == cycles) return Outcome::approximate;
      const auto turn = static_cast<int>((static_cast<int>(first * moves) + 1 + made) % moves);
      const bool keeps = turn < static_cast<int>(has_residuals_.size());
      const Span<Units> kept =
          residuals_.subspan(keeps ? turn * network_.links.size : 0, network_.links.size);
      if (lists_) propose(labels, turn);
      const Move move = build(labels, turn, keeps && has_residuals_[turn] ? kept.data : nullptr);
      const Cut cut = find_min_cut(network_, waves_, gains(), proceed);
      if (cut == Cut::interrupted) return Outcome::interrupted;
      if (cut == Cut::found && keeps) keep_residuals(kept), has_residuals_[turn] = true;
      const std::vector<Index> flags = to_host(exec_, flags_);
      const bool gained = std::find(flags.begin() + 1, flags.end(), 1) != flags.end();
      if (gained) apply(move, Takers::source_side_if_it_gains);
      since_gain = gained ? 1 : since_gain + 1;
      since_raise = flags[0] != 0 ? 0 : since_raise + 1;
      if (!proceed()) return Outcome::interrupted;
    }
    return since_raise >= moves ? Outcome::exact : Outcome::approximate;
  }

  // Public, as device lambdas need.

  void start_from_last_choices(Span<Index> labels) {
    const Sites sites = terms_;
    const Span<Index> proposals = proposals_;
    for_each_grained(
        "quadriga::mrf::cut::start", exec_, nodes_, grain, KOKKOS_LAMBDA(Index i) {
          labels[i] = sites.label_of(i, sites.choices(i) - 1);
          if (sites.listed) proposals[i] = sites.label_of(i, 0);
        });
  }

  void propose(Span<const Index> labels, int turn) {
    const Span<Index> proposals = proposals_;
    const Offer* const offers = lists_->offers + lists_->offer_starts[turn];
    copy("quadriga::mrf::cut::propose", exec_, proposals, labels.data);
    for_each_grained(
        "quadriga::mrf::cut::propose", exec_,
        lists_->offer_starts[turn + 1] - lists_->offer_starts[turn], grain,
        KOKKOS_LAMBDA(Index i) { proposals[offers[i].node] = offers[i].label; });
  }

  Move build(Span<Index> labels, Index label, const Units* old_residuals) {
    const Move move{terms_, quantiser_,    network_,   labels, lists_ ? proposals_.data : nullptr,
                    label,  old_residuals, flags_.data};
    const Span<Index> flags = flags_;
    for_each_grained(
        "quadriga::mrf::cut::sites", exec_, max<std::int64_t>(nodes_, flags.size), grain,
        KOKKOS_LAMBDA(Index i) {
          if (i < flags.size) flags[i] = 0;
          if (i < labels.size) move.add_site(i);
        });
    for_each_edge("quadriga::mrf::cut::edges", exec_, terms_, move);
    return move;
  }

  enum class Takers { source_side, source_side_if_it_gains, sink_side };

  void apply(const Move& move, Takers takers) {
    const Span<Index> gained = gains();
    for_each_site(
        "quadriga::mrf::cut::apply", exec_, terms_, 1,
        KOKKOS_LAMBDA(const Place& place, int model) {
          const Index i = model * move.terms.count() + place.site;
          if (takers == Takers::source_side_if_it_gains && gained[model] == 0) return;
          if ((move.network.heights[i] == Network<Arcs>::cut_off) != (takers == Takers::sink_side))
            move.labels[i] = move.proposal(i);
        });
  }

  void keep_residuals(Span<Units> kept) {
    const Span<Link> links = network_.links;
    for_each<std::int64_t>(
        "quadriga::mrf::cut::keep", exec_, links.size,
        KOKKOS_LAMBDA(std::int64_t i) { kept[i] = links[i].residual; });
  }

 private:
  /// Only the first moves keep theirs if all would take several times the unary costs' memory.
  void reserve_residuals(int moves) {
    const std::int64_t most =
        4 * terms_.models * terms_.entries() / max<std::int64_t>(network_.links.size, 1);
    has_residuals_.assign(clamp<std::int64_t>(most, 1, moves), false);
    residuals_ = take<Units>(
        scratch_, static_cast<std::int64_t>(has_residuals_.size()) * network_.links.size);
  }

  Span<Index> gains() const { return flags_.subspan(1, flags_.size - 1); }

  const Space exec_;
  const Terms& terms_;
  const Quantiser quantiser_;
  const float typical_;
  const GraphData* const lists_;
  const Index nodes_;
  Scratch<Space> scratch_;
  const Network<Arcs> network_;
  Waves<Space> waves_;
  const Span<Index> flags_;  // whether an edge was raised; then, for each model, whether it gains
  const Span<Index> proposals_;
  Span<Units> residuals_;
  std::vector<bool> has_residuals_;
};

template <class Space, class Terms>
std::unique_ptr<Moves> EdgeMoves<Space, Terms>::make(Field<Space>& field, const Terms& terms,
                                                     const GraphData* lists) {
  return std::make_unique<CutMoves<Space, Terms>>(field, terms, lists);
}

#define QUADRIGA_MOVES(Space, Terms) template struct EdgeMoves<Space, Terms>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_MOVES, GridTerms)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_MOVES, GraphTerms)

}  // namespace quadriga::detail::mrf
