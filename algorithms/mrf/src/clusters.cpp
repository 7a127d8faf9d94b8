// Steps that change connected sets of sites at once.
#include <quadriga/detail/first_fault.hpp>

#include "ising_steps.hpp"

namespace quadriga::detail::mrf {

/// Regions in which two labellings differ share no edge, so each can go to the better on its own.
template <class Space, class Terms>
void Clusters<Space, Terms>::fuse(Field<Space>& field, const Terms& model, Span<Index> candidate,
                                  Span<const Index> rival, const SharedFusion* shared) {
  const Terms terms = model;
  const auto chains = static_cast<int>(candidate.size / max(terms.models * terms.count(), 1));
  const Index own_begin = shared ? shared->own_begin : 0,
              own_end = shared ? shared->own_end : terms.count();
  Scratch scratch(field.exec, field.workspace);
  const auto regions = Regions<Space>::apart(field.exec, scratch, candidate.size);
  const double units_per_cost = field.scales.typical > 0 ? 0x1p20 / field.scales.typical : 1;
  for_each_site(
      "quadriga::mrf::fuse::link", field.exec, terms, chains,
      KOKKOS_LAMBDA(const Place& place, int chain) {
        const Index first = chain * terms.count(), i = first + place.site;
        if (candidate[i] == rival[i]) return;
        terms.for_each_edge(place, [&](const Edge& edge) {
          const Index j = first + edge.neighbour;
          if (candidate[j] != rival[j]) regions.sets.unite(i, j);
        });
      });
  for_each_site(
      "quadriga::mrf::fuse::weigh", field.exec, terms, chains,
      KOKKOS_LAMBDA(const Place& place, int chain) {
        if (place.site < own_begin || place.site >= own_end) return;
        const auto credit = [&](Index at, double gain) {
          regions.credit(at,
                         static_cast<std::int64_t>(clamp(gain * units_per_cost, -0x1p44, 0x1p44)));
        };
        const Index first = chain * terms.count(), i = first + place.site;
        const Index site = place.model * terms.count() + place.site;
        const bool differs = candidate[i] != rival[i];
        double gain =
            differs ? double{terms.cost(site, rival[i])} - terms.cost(site, candidate[i]) : 0;
        terms.for_each_edge(place, [&](const Edge& edge) {
          const Index j = first + edge.neighbour;
          if (!differs && candidate[j] == rival[j]) return;
          const double change = edge.weight * (double{edge.cost(rival[i], rival[j])} -
                                               edge.cost(candidate[i], candidate[j]));
          if (differs) {
            gain += change;
          } else {
            credit(j, change);
          }
        });
        if (differs) credit(i, gain);
      });
  if (shared) {
    for_each(
        "quadriga::mrf::fuse::flatten", field.exec, candidate.size,
        KOKKOS_LAMBDA(Index i) { regions.sets.flatten(i); });
    shared->pool(regions.sets.parent, regions.gains);
  }
  // A tie goes to the candidate, so that the search moves across plateaus.
  for_each_grained(
      "quadriga::mrf::fuse::choose", field.exec, candidate.size, ShapeOf<Space>::grain,
      KOKKOS_LAMBDA(Index i) {
        if (candidate[i] != rival[i] && regions.gain_at(regions.sets.find(i)) < 0)
          candidate[i] = rival[i];
      });
}

/// Trading such a region between two chains leaves the sum of their energies as it is, so each is
/// traded on the toss of a coin (Houdayer, 2001).
template <class Space, class Terms>
void Clusters<Space, Terms>::trade(Field<Space>& field, const Terms& model, Span<Index> labels,
                                   const Sweep& step) {
  const Terms terms = model;
  const Sweep sweep = step;
  const Index count = terms.count();
  Scratch scratch(field.exec, field.workspace);
  const UnionFind<Space> sets = Regions<Space>::apart(field.exec, scratch, labels.size / 2).sets;
  for_each_site(
      "quadriga::mrf::trade::link", field.exec, terms, sweep.chains / 2,
      KOKKOS_LAMBDA(const Place& place, int pair) {
        const Index* const one = &labels[2 * pair * count];
        if (one[place.site] == one[count + place.site]) return;
        terms.for_each_edge(place, [&](const Edge& edge) {
          if (edge.weight != 0 && one[edge.neighbour] != one[count + edge.neighbour])
            sets.unite(pair * count + place.site, pair * count + edge.neighbour);
        });
      });
  const auto coins = take<std::uint8_t>(scratch, sets.parent.size);
  constexpr int coins_in_word = 32;
  for_each_grained(
      "quadriga::mrf::trade::toss", field.exec, divide_up<std::int64_t>(coins.size, coins_in_word),
      grain_for<Space>(4), KOKKOS_LAMBDA(Index i) {
        const std::uint32_t bits = draw_for(Purpose::trade, sweep, i, 0).word[0];
        for (int k = 0; k < min<std::int64_t>(coins_in_word, coins.size - i * coins_in_word); ++k)
          coins[i * coins_in_word + k] = bits >> k & 1;
      });
  for_each_site(
      "quadriga::mrf::trade", field.exec, terms, sweep.chains / 2,
      KOKKOS_LAMBDA(const Place& place, int pair) {
        Index* const one = &labels[2 * pair * count + place.site];
        if (one[0] == one[count]) return;
        const Index root = sets.find(pair * count + place.site);
        if (coins[root] != 0) exchange_values(one[0], one[count]);
      });
}

/// Cluster steps for any finite tables. Each site may keep its label a, or take its mirror image
/// (r - a) mod labels, for a random r. These choices form an Ising model in a field.
template <class Space, class Terms>
struct Reflection {
  Terms terms;
  Sweep sweep;
  Span<Index> labels;
  Span<Index> mirrors;  ///< r for each chain.
  IsingModel<Space> ising;
  std::int64_t edges_each;  ///< Of one chain.

  QUADRIGA_INLINE int image(int chain, int label) const {
    const int image = mirrors[chain] - label;
    return image < 0 ? image + terms.labels : image;
  }

  QUADRIGA_INLINE void operator()(const Place& place, int chain) const {
    const Index first = chain * terms.count(), i = first + place.site,
                site = place.model * terms.count() + place.site;
    const float scale =
        static_cast<float>(log2_of_e / sweep.temperature) * sweep.cost_factor(chain, terms.models);
    const int a = labels[i], a_image = image(chain, a);
    const float own = terms.cost(site, a), other = terms.cost(site, a_image);
    if (own != other)
      ising.add_field(i, is_hard(own) || is_hard(other) ? HUGE_VAL : (double{other} - own) * scale);
    terms.for_each_edge(place, [&](const Edge& edge) {
      const Index j = first + edge.neighbour;
      const int b = labels[j], b_image = image(chain, b);
      const float neither = edge.cost(a, b), both = edge.cost(a_image, b_image);
      const float only_i = edge.cost(a_image, b), only_j = edge.cost(a, b_image);
      const float half = 0.5F * scale * edge.weight;
      ising.couple((chain - place.model) * edges_each + edge.id, i, j,
                   half * ((only_i + only_j) - (neither + both)));
      if (terms.pair.reach == 1) return;  // a mirror keeps equal labels equal
      ising.add_field(i, half * ((double{both} - neither) + (double{only_i} - only_j)));
      ising.add_field(j, half * ((double{both} - neither) - (double{only_i} - only_j)));
    });
    ising.choose_guide(i, place, sweep);
  }
};

template <class Space, class Terms>
void Clusters<Space, Terms>::flip(Field<Space>& field, const Terms& terms, Span<Index> labels,
                                  const Sweep& sweep) {
  if (is_hard(terms.pair.highest) || sweep.temperature == 0) return;
  const Space& exec = field.exec;
  Scratch scratch(exec, field.workspace);
  const auto ising = IsingModel<Space>::blank(exec, scratch, labels.size,
                                              sweep.chains * terms.edge_ids(), terms.width);
  const Reflection<Space, Terms> reflection{
      terms,  sweep,
      labels, take<Index>(scratch, terms.models * sweep.chains),
      ising,  terms.edge_ids() / terms.models};
  for_each_grained(
      "quadriga::mrf::flip::mirrors", exec, reflection.mirrors.size, ShapeOf<Space>::grain,
      KOKKOS_LAMBDA(Index i) {
        const int count = reflection.terms.labels;  // of two labels, r = 0 would move neither
        reflection.mirrors[i] =
            count == 2
                ? 1
                : integer_below(count, draw_for(Purpose::mirror, reflection.sweep, i, 0).word[0]);
      });
  for_each_site("quadriga::mrf::flip::couple", exec, terms, sweep.chains, reflection);
  run_ising_steps(exec, scratch, ising, sweep);
  for_each_site(
      "quadriga::mrf::flip", exec, terms, sweep.chains,
      KOKKOS_LAMBDA(const Place& place, int chain) {
        const Index i = chain * reflection.terms.count() + place.site;
        labels[i] += ising.spins[i] * (reflection.image(chain, labels[i]) - labels[i]);
      });
}

template <class Space, class Terms>
bool Clusters<Space, Terms>::attracts(Field<Space>& field, const Terms& model) {
  const Terms terms = model;
  if (is_hard(terms.pair.highest)) return false;
  return !find_fault(
      "quadriga::mrf::attracts", field.exec, terms.models * terms.count(), KOKKOS_LAMBDA(Index i) {
        bool repels = false;
        terms.for_each_edge(terms.place_of(i), [&](const Edge& edge) {
          const int pairs =
              terms.pair.reach > 0 ? 1 : terms.labels - 1;  // a profile's are all alike
          for (int a = 0; a < pairs; ++a) {
            const float mixing = edge.cost(a, a + 1) + edge.cost(a + 1, a) - edge.cost(a, a) -
                                 edge.cost(a + 1, a + 1);
            repels = repels || edge.weight * mixing < 0;
          }
        });
        return repels;
      });
}

#define QUADRIGA_CLUSTERS(Space, Terms) template struct Clusters<Space, Terms>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_CLUSTERS, GridTerms)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_CLUSTERS, GraphTerms)

}  // namespace quadriga::detail::mrf
