// Ranks that share the chains of one model.
#include <quadriga/detail/mpi/transport.hpp>
#include <quadriga/detail/mrf/diagnostics.hpp>
#include <algorithm>
#include <array>
#include <quadriga/detail/call.hpp>
#include <quadriga/mpi/mrf.hpp>

#include "../src/marginals.hpp"
#include "agreement.hpp"

namespace quadriga::detail::mrf {

template <class Space>
std::uint64_t digest_of_terms(const Field<Space>& field, const GridData<Space>& grid) {
  std::uint64_t digest = digest_of_costs(field.exec, grid.table, field.workspace);
  for (const float* weights : grid.terms.weights)
    digest = mix(digest, digest_of_costs(field.exec, {weights, weights ? grid.terms.count() : 0},
                                         field.workspace));
  return digest;
}

template <class Space>
std::uint64_t digest_of_terms(const Field<Space>& field, const GraphData<Space>& graph) {
  const GraphTerms& terms = graph.terms;
  const std::int64_t tables = terms.table_stride > 0 ? terms.edges : min(terms.edges, 1);
  std::uint64_t digest = digest_of_costs(
      field.exec, {terms.tables, tables * terms.labels * terms.labels}, field.workspace);
  const Span<const Index> arcs{reinterpret_cast<const Index*>(terms.arcs),
                               std::int64_t{4} * terms.edges};
  for (const Span<const Index> indices :
       {arcs, {terms.first_arc, terms.count()}, {graph.nodes_by_color, terms.count()}})
    digest = mix(digest, digest_of(field.exec, indices, indices.size, field.workspace));
  return digest;
}

/// Checks that all ranks have the same model, places this rank's chains, and returns their number.
template <class Space, class Model>
int share_chains(Ranks& ranks, Field<Space>& field, const Model& model, int chains) {
  const Sites& sites = field.sites;
  if (sites.models != 1)
    fail("mrf: ranks can share the chains of one model, not of ", sites.models);
  if (chains < 1) fail("mrf: chains is ", chains, "; expected 1 or more");
  const std::uint64_t shape = mix(mix(sites.height, sites.width), sites.labels);
  const std::uint64_t unary = digest_of_costs(
      field.exec, {sites.unary, std::int64_t{sites.count()} * sites.labels}, field.workspace);
  ranks.require_same("the MRF model",
                     mix(mix(shape, unary), digest_of_terms(field, Access::data(model))));

  const EvenSplit split{chains, ranks.count()};
  field.placement.first_chain = static_cast<int>(split.begin(ranks.self()));
  field.placement.shares_chains = true;
  return static_cast<int>(split.end(ranks.self())) - field.placement.first_chain;
}

struct PooledVisits {
  Span<VisitMoments> moments;
  int labels;

  QUADRIGA_INLINE VisitMoments& operator()(Index site, int label) const {
    return moments[std::int64_t{site} * labels + label];
  }
};

template <class Space>
void pool_samples(Ranks& ranks, Field<Space>& field, Samples<Space>& samples,
                  const SampleOptions& options, int own_chains) {
  const std::vector<double> trace = to_host(field.exec, as_span(samples.energies));
  const std::int64_t draws = max(samples.sweeps - samples.burn_in, 0);
  std::vector<double> all(draws * options.chains, -HUGE_VAL);
  for (std::int64_t i = 0; i < draws * own_chains; ++i)
    all[i / own_chains * options.chains + field.placement.first_chain + i % own_chains] =
        trace[trace.size() - draws * own_chains + i];
  ranks.reduce(all.data(), static_cast<std::int64_t>(all.size()), MPI_MAX);
  samples.diagnostics = {diagnose(all.data(), static_cast<int>(draws), options.chains,
                                  options.chains, may_be_flat(field.scales, options))};
  if (!options.marginals) return;

  Scratch scratch(field.exec, field.workspace);
  const LocalVisits local{field.sites, samples.visits.data(), own_chains};
  const PooledVisits pooled{scratch.template take<VisitMoments>(samples.marginals.size()),
                            field.sites.labels};
  for_each(
      "quadriga::mpi::mrf::moments", field.exec, field.sites.count(), KOKKOS_LAMBDA(Index site) {
        for (int a = 0; a < pooled.labels; ++a) pooled(site, a) = local(site, a);
      });
  reduce(field.exec, ranks,
         Span<std::int64_t>{reinterpret_cast<std::int64_t*>(pooled.moments.data),
                            2 * pooled.moments.size},
         MPI_SUM, field.workspace);
  summarise_visits(field.exec, field.workspace, field.sites, pooled, options.chains, samples);
  Solvers<Space>::scout(field, samples, options);
}

template <class Space>
void pool_best(Ranks& ranks, Field<Space>& field, Annealing<Space>& result, int own_chains) {
  // As in one process: the lowest energy wins, then the earliest sweep, then the first chain.
  const std::vector<double> trace = to_host(field.exec, as_span(result.energies));
  const auto lowest = std::min_element(trace.begin(), trace.end());
  std::array<double, 2> claim = {HUGE_VAL, HUGE_VAL};
  if (own_chains > 0)
    claim = {*lowest, static_cast<double>(
                          std::div(lowest - trace.begin(), std::ptrdiff_t{own_chains}).quot)};
  const auto claims = ranks.gather_all(claim);
  const auto winner = std::min_element(claims.begin(), claims.end());
  if (winner - claims.begin() != ranks.self())
    fill("quadriga::mpi::mrf::yield", field.exec, as_span(result.labels), 0);
  reduce(field.exec, ranks, as_span(result.labels), MPI_MAX, field.workspace);
  result.energy = {(*winner)[0]};
  fence(field.exec, "quadriga::mpi::mrf::best");
}

template <class Space, class Model>
mpi::RunReport SharedChains<Space, Model>::sample(const Space& exec,
                                                  const mpi::Communicator& communicator,
                                                  const Model& model, Samples<Space>& samples,
                                                  const SampleOptions& options,
                                                  Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::mrf::sample");
  mpi::RunReport report;
  report.bytes_sent = Ranks::run(communicator, [&](Ranks& ranks) {
    auto field = field_of(exec, model, workspace);
    const int chains = share_chains(ranks, field, model, options.chains);
    report.first_chain = field.placement.first_chain;
    SampleOptions own =
        agreed(ranks, field, options, samples, chains > 0 && report.first_chain == 0);
    own.chains = chains;
    Solvers<Space>::sample(field, samples, own);
    pool_samples(ranks, field, samples, options, chains);
  });
  return report;
}

template <class Space, class Model>
mpi::RunReport SharedChains<Space, Model>::anneal(const Space& exec,
                                                  const mpi::Communicator& communicator,
                                                  const Model& model, Annealing<Space>& result,
                                                  const AnnealOptions& options,
                                                  Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::mrf::anneal");
  mpi::RunReport report;
  report.bytes_sent = Ranks::run(communicator, [&](Ranks& ranks) {
    auto field = field_of(exec, model, workspace);
    const int chains = share_chains(ranks, field, model, options.chains);
    AnnealOptions own = agreed(ranks, field, options, result, chains > 0);
    own.chains = chains;
    Solvers<Space>::anneal(field, result, own);
    pool_best(ranks, field, result, chains);
    report.first_chain = field.placement.first_chain;
  });
  return report;
}

#define QUADRIGA_INSTANTIATE(Space)                      \
  template struct SharedChains<Space, GridModel<Space>>; \
  template struct SharedChains<Space, GraphModel<Space>>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail::mrf
