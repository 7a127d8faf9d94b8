// The typical cost of a model, from which temperatures and tolerances are derived.
#include "scales.hpp"

#include "checked_copy.hpp"

namespace quadriga::detail::mrf {

/// Counts magnitudes on the device, and pools them with those of other processes.
template <class Space>
class Census {
 public:
  Census(const Space& exec, ResultStorage& storage, const PoolMagnitudes& pool)
      : exec_(exec),
        pool_(pool),
        total_(model_array<Magnitudes>(exec, storage, "quadriga::mrf::magnitudes", 1)) {}

  template <class Magnitude>
  Magnitudes take(std::int64_t count, const Magnitude& magnitude) const {
    // As words, because the whole struct is too large for a kernel's argument.
    const Span<std::int32_t> words{reinterpret_cast<std::int32_t*>(total_.data),
                                   sizeof(Magnitudes) / sizeof(std::int32_t)};
    fill("quadriga::mrf::magnitudes", exec_, words, 0);
    count_magnitudes(exec_, count, magnitude, total_.data);
    Magnitudes found = read_back(exec_, total_.data);
    if (pool_) pool_(found);
    return found;
  }

 private:
  const Space& exec_;
  const PoolMagnitudes& pool_;
  Span<Magnitudes> total_;
};

struct UnaryMagnitude {
  Sites sites;
  std::int64_t first_site;

  QUADRIGA_INLINE float operator()(std::int64_t i) const {
    const float* const costs = sites.costs(first_site + i);
    float largest = 0;
    for (int a = 0; a < sites.labels; ++a)
      largest = is_hard(costs[a]) ? largest : max(largest, fabs(costs[a]));
    return largest;
  }
};

/// Of the edges to the right, then of those that lead down.
struct WeightMagnitude {
  GridTerms grid;
  std::int64_t first_site, sites;

  QUADRIGA_INLINE float operator()(std::int64_t i) const {
    return fabs(i < sites ? grid.weights[0][first_site + i]
                          : grid.weights[1][first_site + i - sites]);
  }
};

struct TableRange {
  GraphTerms graph;

  QUADRIGA_INLINE float operator()(std::int64_t table) const {
    return ordinary_range(graph.tables + table * graph.table_stride, graph.labels * graph.labels);
  }
};

namespace {

/// Where fewer than one site in ten has an edge, the edges are the outliers.
bool are_few(std::int64_t edges, std::int64_t sites) { return 10 * edges < sites; }

float lesser_positive(float a, float b) { return a > 0 && b > 0 ? min(a, b) : max(a, b); }

}  // namespace

template <class Space>
float TypicalCost<Space>::of(const Space& exec, GridData& grid, bool weighted,
                             std::int64_t first_site, std::int64_t sites,
                             const PoolMagnitudes& pool) {
  const Census<Space> census(exec, grid.storage, pool);
  float step = grid.scales.pair_step;
  bool has_few_edges = false;
  if (weighted) {
    const Magnitudes weights =
        census.take(2 * sites, WeightMagnitude{grid.terms, first_site, sites});
    step *= weights.largest_ordinary();
    has_few_edges = are_few(weights.positives(), (weights.positives() + weights.zeros()) / 2);
  }
  if (step > 0 && !has_few_edges) return step;
  return lesser_positive(
      step, census.take(sites, UnaryMagnitude{grid.terms, first_site}).largest_ordinary());
}

template <class Space>
float TypicalCost<Space>::of(const Space& exec, GraphData& graph) {
  const PoolMagnitudes alone;
  const Census<Space> census(exec, graph.storage, alone);
  const GraphTerms& terms = graph.terms;
  const bool shared = terms.table_stride == 0;
  const Magnitudes ranges = census.take(shared ? 1 : terms.edges, TableRange{terms});
  const float step = ranges.largest_ordinary();
  if (step > 0 && !are_few(shared ? terms.edges : ranges.positives(), terms.count())) return step;
  return lesser_positive(step,
                         census.take(terms.count(), UnaryMagnitude{terms, 0}).largest_ordinary());
}

#define QUADRIGA_INSTANTIATE(Space) template struct TypicalCost<Space>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail::mrf
