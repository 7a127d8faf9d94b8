#include <quadriga/bindings/mrf.hpp>

#include "calls.hpp"

using namespace quadriga;
using namespace quadriga::c;

namespace {

Handle model_from(Context& context, const quadriga_mrf& given) {
  bindings::PairCosts costs{
      {enumerator("distance", given.pairwise.distance, mrf::Pairwise::quadratic),
       given.pairwise.weight},
      array_from("table", given.table)};
  if (given.pairwise.truncate != 0) costs.form.truncate = given.pairwise.truncate;
  const auto unary = array_from("unary", given.unary), edges = array_from("edges", given.edges);
  const mrf::Periodic periodic{given.periodic[0], given.periodic[1], given.periodic[2]};
  if (edges && (periodic.x || periodic.y || periodic.z))
    detail::fail(detail::bad_argument, "periodic: a graph has no axes");
  Handle model = edges ? bindings::make_graph(context, {unary, {}, {}}, edges, costs, {})
                       : bindings::make_grid(context, unary, costs, periodic, unary.rank == 4);
  std::vector<bindings::Array> weights;
  for (const quadriga_array& axis : given.weights) weights.push_back(array_from("weights", axis));
  while (!weights.empty() && !weights.back()) weights.pop_back();
  if (!weights.empty()) bindings::set_weights(context, model, weights);
  if (const auto clamps = array_from("clamps", given.clamps))
    bindings::clamp(context, model, clamps);
  return model;
}

mrf::MinimizeOptions options_from(const quadriga_minimize_options& given) {
  mrf::MinimizeOptions options{given.gap, given.absolute_gap, given.sweeps, given.seconds,
                               given.seed};
  options.extra_sweeps = given.extra_sweeps;
  if (given.progress) {
    options.progress = [&given](const mrf::Progress& now) {
      return given.progress(given.user_data, now.sweeps, now.energy, now.lower_bound);
    };
  }
  return options;
}

}  // namespace

quadriga_minimize_options quadriga_minimize_defaults() {
  const mrf::MinimizeOptions usual;
  return {usual.gap,          usual.absolute_gap, usual.seconds, usual.sweeps,
          usual.extra_sweeps, usual.seed,         nullptr,       nullptr};
}

quadriga_status quadriga_minimize(quadriga_workspace* workspace, const quadriga_mrf* model,
                                  const quadriga_minimize_options* options,
                                  quadriga_minimum* minimum) {
  return refill(workspace, minimum, [&](Context& context, std::vector<Handle>& objects) {
    const quadriga_minimize_options chosen = options ? *options : quadriga_minimize_defaults();
    const Handle field = objects.emplace_back(model_from(context, required("model", model)));
    const Handle best = objects.emplace_back(bindings::minimize(
        context, field, {array_from("initial", model->initial), {}}, options_from(chosen)));
    const auto figure = [&](const char* name) {
      return std::get<std::vector<double>>((*best)[name])[0];
    };
    const auto count = [&](const char* name) {
      return static_cast<int>(std::get<std::int64_t>((*best)[name]));
    };
    *minimum = {minimum->storage, data_of<int32_t>(best, "labels"),
                figure("energy"), figure("lower_bound"),
                figure("doubt"),  count("sweeps"),
                count("stopped")};
  });
}
