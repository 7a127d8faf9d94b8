#include "contracts.hpp"
#include "odd_arithmetic.hpp"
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

TEST_CASE("mrf: a copy of a result resumes to the bits of an unbroken run, on its own") {
  on_each_space([](auto exec) {
    const auto model = example().model(exec);
    Workspace<decltype(exec)> workspace;
    const auto check = [&](auto options, const auto& solve, const auto& contents, auto result) {
      solve(result, options);
      const auto unbroken = contents(result);
      options.progress_interval = 3;
      options.progress = [](const mrf::Progress&) { return false; };
      solve(result, options);
      const auto halfway = contents(result);
      options.progress = {};
      for (const mrf::Start start : {mrf::Start::given, mrf::Start::resume}) {
        options.start = start;
        auto copy = result;
        solve(copy, options);
        CHECK((contents(copy) == unbroken) == (start == mrf::Start::resume));
        CHECK(contents(result) == halfway);
      }
      const auto copy = result;
      solve(result, options);
      CHECK(contents(result) == unbroken);
      CHECK(contents(copy) == halfway);
    };
    check(
        short_run(),
        [&](auto& result, const auto& options) {
          mrf::sample(exec, model, result, options, workspace);
        },
        [&](const auto& s) {
          return joined<double>(exec, s.chains, s.kept, s.energies, s.marginals, s.visits);
        },
        mrf::Samples<decltype(exec)>());
    check(
        mrf::AnnealOptions{{6, 2}},
        [&](auto& result, const auto& options) {
          mrf::anneal(exec, model, result, options, workspace);
        },
        [&](const auto& a) { return joined<double>(exec, a.labels, a.chains, a.energies); },
        mrf::Annealing<decltype(exec)>());
  });
}

TEST_CASE("mrf: changing a copy of a model leaves the original whole") {
  const Grid grid = example(), other = random_grid(6, 37, 5, Form::linear, Weights::positive, 2);
  on_each_space([&](auto exec) {
    const auto trace_of = [&](const auto& model) {
      return download(exec, mrf::sample(exec, model, short_run()).energies);
    };
    const auto check = [&](const auto& change) {
      auto original = grid.model(exec), alone = grid.model(exec), copy = original;
      const auto before = trace_of(original);
      change(alone);
      change(copy);
      CHECK(trace_of(original) == before);
      original = {};
      CHECK(trace_of(copy) == trace_of(alone));
      CHECK(trace_of(copy) != before);
    };
    Labels clamps(6 * 37, -1);
    clamps[3] = clamps[100] = 2;
    check([&](auto& model) { model.clamp(exec, upload(exec, clamps, 6, 37)); });
    check([&](auto& model) {
      model.set_weights(exec, upload(exec, other.horizontal, 6, 36),
                        upload(exec, other.vertical, 5, 37));
    });
    check([&](auto& model) {
      model.assign(exec, upload(exec, other.unary, 6, 37, 5), upload(exec, other.table, 5, 5));
    });
  });
}

TEST_CASE("mrf: a builder refuses an output that overlaps another argument") {
  const Kokkos::DefaultExecutionSpace exec;
  const auto costs = upload(exec, std::vector<float>(18), 3, 3, 2);
  const auto inside = Kokkos::subview(costs, Kokkos::ALL(), Kokkos::ALL(), 0);
  const auto image = upload(exec, std::vector<float>(9), 3, 3);
  CHECK_ERROR(mrf::stereo_costs(exec, inside, image, costs), "costs and the left image overlap");
  CHECK_ERROR(mrf::stereo_costs(exec, image, inside, costs), "costs and the right image overlap");
  CHECK_ERROR(mrf::denoising_costs(exec, inside, costs), "costs and the image overlap");
  CHECK_ERROR(mrf::inpainting_costs(exec, image, inside, costs), "costs and the mask overlap");
  const auto part = [](const auto& plane, int rows, int columns) {
    return Kokkos::subview(plane, std::pair(0, rows), std::pair(0, columns));
  };
  CHECK_ERROR(mrf::segmentation_costs(exec, image, part(inside, 2, 1), costs),
              "costs and colors overlap");
  CHECK_ERROR(mrf::contrast_weights(exec, image, 1, 2, part(inside, 3, 2), part(inside, 2, 3)),
              "horizontal and vertical overlap");
  CHECK_ERROR(mrf::contrast_weights(exec, image, 1, 2, part(inside, 3, 2), part(image, 2, 3)),
              "vertical and the image overlap");
}

TEST_CASE("mrf: hard costs and unknown diagnostics spring no floating-point trap") {
  Grid grid = random_grid(9, 11, 4, Form::hard_steps, Weights::positive, 2);
  grid.unary[6] = infinity;
  on_each_space([&](auto exec) {
    const auto model = grid.model(exec);
    const auto results = [&] {
      const auto samples = mrf::sample(exec, model, {{3, 2}, 1, mrf::Start::random, 0, 0, true});
      return std::tuple(mrf::minimize(exec, model).energy, mrf::anneal(exec, model, {{20}}).energy,
                        samples.diagnostics[0].mixed());
    };
    const auto trapping = [&] {
      const OddArithmetic modes;
      return results();
    }();
    CHECK(trapping == results());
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
    return detail::mrf::Access::data(exec, model).terms.pair.reach;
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
