#include "contracts.hpp"
#include "reference.hpp"

namespace quadriga::test {
namespace {

Grid example() { return random_grid(6, 37, 5, Form::asymmetric, Weights::any_sign, 1); }

mrf::SampleOptions short_run() { return {{6, 2}, 1, mrf::Start::random, 1, 2, true}; }

TEST_CASE("mrf: warm calls stay on their instance and allocate nothing") {
  const Grid grid = example();
  on_each_own_instance([&](auto exec) {
    using Space = decltype(exec);
    const auto unary = upload(exec, grid.unary, 6, 37, 5);
    const auto table = upload(exec, grid.table, 5, 5);
    const auto horizontal = upload(exec, grid.horizontal, 6, 36),
               vertical = upload(exec, grid.vertical, 5, 37);
    const auto clamps = upload(exec, Labels(6 * 37, -1), 6, 37);
    const auto graph = grid.graph(exec);
    mrf::GridModel<Space> model;
    mrf::Samples<Space> samples;
    mrf::Annealing<Space> annealing;
    mrf::Minimum<Space> minimum, graph_minimum;
    Workspace<Space> workspace;
    check_warm_call(exec, [&](const Space& on) {
      model.assign(on, unary, table);
      mrf::sample(on, model, samples, short_run(), workspace);
      model.set_weights(on, horizontal, vertical);
      model.clamp(on, clamps);
      mrf::anneal(on, model, annealing, {{6}}, workspace);
      mrf::minimize(on, model, minimum, {0, 0, 20}, workspace);
      mrf::minimize(on, graph, graph_minimum, {0, 0, 20}, workspace);
    });
  });
}

TEST_CASE("mrf: two instances run at once") {
  const Grid grid = example();
  check_two_instances([&](auto exec) {
    const auto model = grid.model(exec);
    return joined<double>(exec, mrf::sample(exec, model, short_run()).marginals,
                          mrf::minimize(exec, model).labels);
  });
}

TEST_CASE("mrf: every layout gives the same model") {
  const Grid grid = example();
  const std::vector<float> unary(grid.unary.begin(), grid.unary.end());
  on_each_space([&](auto exec) {
    const auto trace_of = [&](const auto& model) {
      return download(exec, mrf::sample(exec, model, short_run()).energies);
    };
    const auto expected = trace_of(grid.model(exec));
    const auto horizontal = upload(exec, grid.horizontal, 6, 36),
               vertical = upload(exec, grid.vertical, 5, 37);
    const auto check = [&](const auto& costs, const auto& table, const auto& across) {
      mrf::GridModel model(exec, costs, table);
      model.set_weights(exec, across, vertical);
      CHECK(trace_of(model) == expected);
    };
    const auto costs = upload(exec, unary, 6, 37, 5);
    const auto table = upload(exec, grid.table, 5, 5);
    in_each_layout(
        exec, unary, [&](auto view) { check(view, table, horizontal); }, 6, 37, 5);
    in_each_layout(
        exec, grid.table, [&](auto view) { check(costs, view, horizontal); }, 5, 5);
    in_each_layout(
        exec, grid.horizontal, [&](auto view) { check(costs, table, view); }, 6, 36);
  });
}

TEST_CASE("mrf: a table of a known form is recognised") {
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto reach_of = [&](Form form) {
    const auto model = random_grid(2, 2, 40, form, Weights::none, 1).model(exec);
    return detail::mrf::Access::data(model).terms.pair.reach;
  };
  CHECK(reach_of(Form::potts) == 1);
  CHECK(reach_of(Form::linear) == 3);
  CHECK(reach_of(Form::quadratic) == 6);
  CHECK(reach_of(Form::hard_steps) == 2);
  CHECK(reach_of(Form::asymmetric) == 0);
}

TEST_CASE("mrf: a bad model is refused with the place and the value") {
  on_each_space([](auto exec) {
    const auto spoilt = [&](std::vector<double> Grid::*member, int index, double value,
                            Form form = Form::linear) {
      Grid grid = random_grid(2, 3, 4, form, Weights::positive, 1);
      (grid.*member)[index] = value;
      return grid.model(exec);
    };
    CHECK_ERROR(spoilt(&Grid::unary, 22, std::nan("")), "unary(1, 2, 2) is nan");
    CHECK_ERROR(spoilt(&Grid::table, 7, -infinity), "table(1, 3) is -inf");
    CHECK_ERROR(spoilt(&Grid::vertical, 2, infinity), "vertical(0, 2) is inf");
    CHECK_ERROR(spoilt(&Grid::horizontal, 3, -1, Form::hard_steps),
                "horizontal(1, 1) is -1; expected 0 to");

    const auto unary = upload(exec, std::vector<double>{0, 1, 1e30, 2}, 1, 2, 2);
    mrf::GridModel model(exec, unary, mrf::Pairwise{});
    CHECK_ERROR(model.clamp(exec, upload(exec, Labels{0, 2}, 1, 2)), "clamps(0, 1) is 2");
    CHECK_ERROR(model.clamp(exec, upload(exec, Labels{1, 0}, 1, 2)), "clamps(0, 1) is 0");
    CHECK_ERROR(model.set_weights(exec, unary, unary),
                "horizontal weights are 2 x 2; expected 1 x 1");
    CHECK_ERROR(mrf::energies(exec, model, upload(exec, Labels{0, -1}, 1, 2)),
                "labels(0, 0, 1) is -1");
    CHECK(mrf::minimize(exec, model).energy[0] == 3);

    CHECK_ERROR(model.assign(exec, unary, mrf::Pairwise{mrf::Pairwise::linear, 1, 0}),
                "truncate is 0");
    CHECK_ERROR(mrf::minimize(exec, model), "the model is empty");
    CHECK_ERROR(model.assign(exec, upload(exec, std::vector<float>(2), 1, 2, 1), mrf::Pairwise{}),
                "1 labels");
    CHECK_ERROR(model.assign(exec, upload(exec, std::vector<float>(), 0, 2, 2), mrf::Pairwise{}),
                "1 x 0 x 2 sites");
    CHECK_ERROR(model.assign(exec, upload(exec, std::vector<double>(2, infinity), 1, 1, 2),
                             mrf::Pairwise{}),
                "one must be finite");

    const auto graph = [&](const Labels& edge, const Labels& colors) {
      const auto zeros = upload(exec, std::vector<float>(4), 2, 2);
      return mrf::GraphModel(exec, zeros, upload(exec, edge, 1, 2), zeros, upload(exec, colors));
    };
    CHECK_ERROR(graph({0, 2}, {0, 1}), "edges(0, 1) is 2");
    CHECK_ERROR(graph({1, 1}, {0, 1}), "joins node 1 to itself");
    CHECK_ERROR(graph({0, 1}, {1, 1}), "the same color");
  });
}

TEST_CASE("mrf: bad options are refused, and leave the result as it was") {
  const Kokkos::DefaultExecutionSpace exec;
  const auto model = example().model(exec);
  Workspace<Kokkos::DefaultExecutionSpace> workspace;
  auto samples = mrf::sample(exec, model, short_run());
  const auto before = joined<double>(exec, samples.chains, samples.energies, samples.marginals);
  const auto again = [&](const mrf::SampleOptions& options) {
    mrf::sample(exec, model, samples, options, workspace);
  };
  CHECK_ERROR(again({{-1}}), "sweeps is -1");
  CHECK_ERROR(again({{1, 1 << 30}}), "chains is 1073741824");
  CHECK_ERROR(again({{1}, std::nan("")}), "temperature is nan");
  CHECK_ERROR(again({{5}, 1, {}, 5, 0, true}), "none for the marginals");
  CHECK_ERROR(again({{9, 3}, 1, mrf::Start::resume}), "`chains` should be 3 x 6 x 37");
  CHECK_ERROR(again({{3, 2}, 1, mrf::Start::resume}), "has done 6");
  CHECK(joined<double>(exec, samples.chains, samples.energies, samples.marginals) == before);
  CHECK_ERROR(mrf::anneal(exec, model, {{}, {}, 1.5}), "decay is 1.5");
  CHECK_ERROR(mrf::minimize(exec, model, {-1}), "gap is -1");
}

}  // namespace
}  // namespace quadriga::test
