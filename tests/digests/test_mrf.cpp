#include <quadriga/mrf.hpp>

#include "digest.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

/// `make(exec)` gives the model.
template <class Make>
void check_solvers(const std::string& name, double temperature, const Make& make) {
  check_digest("mrf." + name + ".sample", [&](auto exec, Digest& digest) {
    mrf::SampleOptions options;
    options.sweeps = 10;
    options.chains = 2;
    options.temperature = temperature;
    options.marginals = true;
    const auto samples = mrf::sample(exec, make(exec), options);
    digest.add(exec, samples.chains, samples.energies, samples.marginals);
  });
  check_digest("mrf." + name + ".anneal", [&](auto exec, Digest& digest) {
    mrf::AnnealOptions options;
    options.sweeps = 12;
    const auto result = mrf::anneal(exec, make(exec), options);
    digest.add(exec, result.labels, result.energies);
  });
  check_digest("mrf." + name + ".minimize", [&](auto exec, Digest& digest) {
    mrf::MinimizeOptions options;
    options.sweeps = 10;
    const auto result = mrf::minimize(exec, make(exec), options);
    digest.add(exec, result.labels);
    digest.add(result.energy);
    digest.add(result.lower_bound);
  });
}

constexpr int height = 37, width = 45;

}  // namespace

// The counts of labels reach each width of a GPU's groups of threads.
TEST_CASE("grids keep their digests", "[threads]") {
  Draws draws(8);
  const auto check_form = [&](const std::string& name, int labels, mrf::Pairwise pairwise,
                              double temperature) {
    const auto unary = draws.many<float>(height * width * labels, 0, 12);
    check_solvers(name, temperature, [&](auto exec) {
      return mrf::GridModel(exec, upload(exec, unary, height, width, labels), pairwise);
    });
  };
  check_form("ising", 2, {mrf::Pairwise::potts, 4}, 3);
  check_form("potts", 7, {mrf::Pairwise::potts, 3}, 1);
  check_form("linear", 16, {mrf::Pairwise::linear, 2, 3}, 1);
  check_form("quadratic", 40, {mrf::Pairwise::quadratic, 1, 20}, 0.2);

  const auto unary = draws.many<float>(height * width * 5, 0, 12),
             table = draws.many<float>(25, 0, 4);
  const auto across = draws.many<int>(height * (width - 1), 1, 3);
  const auto down = draws.many<int>((height - 1) * width, 1, 3);
  auto clamps = draws.many<int>(height * width, -80, 5);
  for (int& label : clamps) label = std::max(label, -1);
  check_solvers("table", 1, [&](auto exec) {
    mrf::GridModel model(exec, upload(exec, unary, height, width, 5), upload(exec, table, 5, 5));
    model.set_weights(
        exec, upload(exec, std::vector<float>(across.begin(), across.end()), height, width - 1),
        upload(exec, std::vector<float>(down.begin(), down.end()), height - 1, width));
    model.clamp(exec, upload(exec, clamps, height, width));
    return model;
  });
}

// Narrow groups take several labels each only if there are lines enough to fill a GPU.
TEST_CASE("many short blocks keep their digests", "[threads]") {
  for (const int labels : {12, 40}) {
    const auto unary = Draws(labels).many<float>(height * width * labels, 0, 12);
    check_digest("mrf.blocks" + std::to_string(labels), [&](auto exec, Digest& digest) {
      mrf::SampleOptions options;
      options.sweeps = 2;
      options.segment = 1;
      options.chains = labels == 12 ? 44 : 22;
      const mrf::GridModel model(exec, upload(exec, unary, height, width, labels),
                                 mrf::Pairwise{mrf::Pairwise::linear, 2, 3});
      digest.add(exec, mrf::sample(exec, model, options).chains);
    });
  }
}

TEST_CASE("graphs keep their digests", "[threads]") {
  constexpr int nodes = 600, labels = 4;
  Draws draws(9);
  std::vector<int> edges, colors;
  for (int node = 0; node < nodes; ++node) {
    colors.push_back(node % 3);
    for (const int step : {1, 14}) edges.insert(edges.end(), {node, (node + step) % nodes});
  }
  const auto unary = draws.many<float>(nodes * labels, 0, 6);
  const auto table = draws.many<float>(labels * labels, 0, 3);
  check_solvers("graph", 1, [&](auto exec) {
    return mrf::GraphModel(exec, upload(exec, unary, nodes, labels),
                           upload(exec, edges, 2 * nodes, 2), upload(exec, table, labels, labels),
                           upload(exec, colors));
  });
}

TEST_CASE("volumes, cuts and the stronger samplers keep their digests", "[threads]") {
  Draws draws(10);
  const auto volume_of = [&](int side, int labels, mrf::Pairwise pairwise) {
    return [=, unary = draws.many<float>(side * side * side * labels, 0, 4)](auto exec) {
      return mrf::VolumeModel(exec, upload(exec, unary, side, side, side, labels), pairwise,
                              {true});
    };
  };
  check_solvers("volume", 1, volume_of(17, 2, {mrf::Pairwise::potts, 1}));
  check_solvers("convex", 1, volume_of(3, 70, {mrf::Pairwise::quadratic, 0.01}));
  const auto small = volume_of(3, 3, {mrf::Pairwise::linear, 1});
  check_digest("mrf.rounds", [&](auto exec, Digest& digest) {
    digest.add(exec, mrf::anneal(exec, small(exec), {{100}}).energies);
  });
  check_digest("mrf.tempering", [&](auto exec, Digest& digest) {
    mrf::SampleOptions options{{10}};
    options.sampler = mrf::Sampler::tempering;
    digest.add(exec, mrf::sample(exec, small(exec), options).energies);
  });
}
