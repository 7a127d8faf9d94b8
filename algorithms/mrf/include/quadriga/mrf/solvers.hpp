// The solvers, for a GridModel or a GraphModel. Each blocks. Given the same result and workspace
// again, a call allocates no Kokkos memory.
#pragma once

#include <quadriga/detail/mrf/field.hpp>
#include <quadriga/mrf/graph_model.hpp>
#include <quadriga/mrf/grid_model.hpp>

namespace quadriga::detail::mrf {

template <class Space, class Model>
auto field_of(const Space& exec, const Model& model, Workspace<Space>& workspace) {
  if constexpr (std::is_same_v<Model, GraphModel<Space>>) {
    return GraphField<Space>(exec, workspace, Access::data(model));
  } else {
    static_assert(std::is_same_v<Model, GridModel<Space>>,
                  "quadriga::mrf: the model must be a GridModel or a GraphModel of the same "
                  "execution space");
    return GridField<Space>(exec, workspace, Access::data(model));
  }
}

}  // namespace quadriga::detail::mrf

namespace quadriga::mrf {

/// Runs Gibbs chains whose stationary distribution is exp(-energy / temperature).
template <class Space, class Model>
void sample(const Space& exec, const Model& model, Samples<Space>& samples,
            const SampleOptions& options, Workspace<Space>& workspace) {
  auto field = detail::mrf::field_of(exec, model, workspace);
  detail::mrf::Solvers<Space>::sample(field, samples, options);
}

template <class Space, class Model>
Samples<Space> sample(const Space& exec, const Model& model, const SampleOptions& options = {}) {
  Samples<Space> samples;
  Workspace<Space> workspace;
  mrf::sample(exec, model, samples, options, workspace);
  return samples;
}

/// Runs the chains at a falling temperature, and keeps the best labelling that any of them meets.
template <class Space, class Model>
void anneal(const Space& exec, const Model& model, Annealing<Space>& result,
            const AnnealOptions& options, Workspace<Space>& workspace) {
  auto field = detail::mrf::field_of(exec, model, workspace);
  detail::mrf::Solvers<Space>::anneal(field, result, options);
}

template <class Space, class Model>
Annealing<Space> anneal(const Space& exec, const Model& model, const AnnealOptions& options = {}) {
  Annealing<Space> result;
  Workspace<Space> workspace;
  mrf::anneal(exec, model, result, options, workspace);
  return result;
}

/// Finds a labelling of low energy, and a bound on how much lower any other can be.
template <class Space, class Model>
void minimize(const Space& exec, const Model& model, Minimum<Space>& result,
              const MinimizeOptions& options, Workspace<Space>& workspace) {
  auto field = detail::mrf::field_of(exec, model, workspace);
  detail::mrf::Solvers<Space>::minimize(field, result, options);
}

template <class Space, class Model>
Minimum<Space> minimize(const Space& exec, const Model& model,
                        const MinimizeOptions& options = {}) {
  Minimum<Space> result;
  Workspace<Space> workspace;
  mrf::minimize(exec, model, result, options, workspace);
  return result;
}

/// The energy of one labelling, (height, width), or of each of several, (count, height, width),
/// which are divided evenly among the models of a batch.
template <class Space, class Model, class Labels>
std::vector<double> energies(const Space& exec, const Model& model, const Labels& labels) {
  static_assert(detail::mrf::is_one_or_batch<Space, Labels, 2, std::int32_t>(),
                "quadriga::mrf::energies: labels must be a View of int32_t, of rank 2 or 3, that "
                "the space can reach");
  Workspace<Space> workspace;
  auto field = detail::mrf::field_of(exec, model, workspace);
  return detail::mrf::Solvers<Space>::energies(
      field, detail::mrf::with_rank<3, const std::int32_t>(labels.data(), labels));
}

}  // namespace quadriga::mrf
