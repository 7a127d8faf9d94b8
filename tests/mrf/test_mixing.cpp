// Cluster steps, tempering, and the choice between them.
#include "networks.hpp"

namespace quadriga::test {
namespace {

mrf::SampleOptions with(mrf::Sampler sampler, mrf::SampleOptions options, bool marginals = false) {
  options.sampler = sampler;
  options.marginals = marginals;
  return options;
}

double exact_log_z(const Network& network, double temperature) {
  double sum = 0;
  for (const double energy : network.all_energies()) sum += std::exp(-energy / temperature);
  return std::log(sum);
}

// A sweep's own draws could hide a fault of the step after them, so here that runs alone.
TEST_CASE("mrf: cluster steps keep the joint distribution") {
  int variant = 0;
  for (const Form form : {Form::potts, Form::linear, Form::repulsive, Form::asymmetric}) {
    for (const int labels : {2, 3}) {
      ++variant;
      INFO("variant " << variant);
      Lattice lattice({labels == 2 ? 3 : 2, 3, 0}, {labels == 2, true}, labels, form,
                      static_cast<Weights>(variant % 3), variant);
      if (variant % 3 == 0) lattice.unary[2] = infinity;
      same_on_each_space([&](auto exec) {
        Labels all;
        const auto check = [&](const auto& model) {
          const auto chains = mrf::sample(exec, model, chains_of(3000, 12)).chains;
          const Labels before = download(exec, chains);
          Workspace<decltype(exec)> workspace;
          auto field = field_of(exec, detail::mrf::Access::data(exec, model), workspace);
          for (int index = 0; index < 3; ++index)
            field.flip_clusters(detail::as_span(chains), {index, 1, 9, 3000});
          field.trade_clusters(detail::as_span(chains), {0, 1, 9, 3000});
          const Labels after = download(exec, chains);
          CHECK(after != before);
          CHECK(joint_surprise(after, lattice) < too_surprising);
          all.insert(all.end(), after.begin(), after.end());
        };
        lattice.with_model(exec, check);
        check(lattice.graph(exec));
        return all;
      });
    }
  }
}

TEST_CASE("mrf: clusters give the critical Ising model Onsager's energy", "[threads]") {
  constexpr int side = 48;
  const double coupling = std::log(1 + std::sqrt(2.0));
  // With Ferdinand and Fisher's correction for the size.
  const double exact = coupling * side * side * (1 - (std::sqrt(2.0) + 0.6224 / side) / 2);
  same_on_each_space([&](auto exec) {
    const mrf::GridModel model(exec,
                               upload(exec, std::vector<float>(2 * side * side), side, side, 2),
                               mrf::Pairwise{mrf::Pairwise::potts, coupling}, {true, true});
    const auto samples = mrf::sample(exec, model, with(mrf::Sampler::clusters, chains_of(8, 60)));
    const mrf::Diagnostics& found = samples.diagnostics[0];
    CHECK(found.effective_samples > 150);
    CHECK_NEAR(found.mean_energy, exact,
               4 * found.energy_deviation / std::sqrt(found.effective_samples));
    return download(exec, samples.energies);
  });
}

TEST_CASE("mrf: tempering gives the marginals and ln Z of cold glasses and magnets") {
  for (const bool attracts : {false, true}) {
    for (const bool as_graph : {false, true}) {
      INFO("attracts " << attracts << ", graph " << as_graph);
      const int labels = attracts ? 3 : 2;
      Lattice lattice({attracts ? 3 : 4, 3, 0}, {true, true}, labels, Form::linear,
                      attracts ? Weights::positive : Weights::any_sign, 4);
      for (double& weight : lattice.weights) weight *= 16;
      for (double& cost : lattice.unary) cost /= 2;
      lattice.unary[0] = attracts ? infinity : lattice.unary[0];
      const auto options = with(mrf::Sampler::tempering, chains_of(4, 700), true);
      const auto marginals = same_on_each_space([&](auto exec) {
        const auto solve = [&](const auto& model) { return mrf::sample(exec, model, options); };
        const auto samples =
            as_graph ? solve(lattice.graph(exec)) : lattice.with_model(exec, solve);
        CHECK(samples.diagnostics[0].mixed());
        CHECK_NEAR(samples.diagnostics[0].log_z, exact_log_z(lattice, 1), 0.2);
        return download(exec, samples.marginals);
      });
      const auto exact = exact_marginals(lattice);
      for (std::size_t i = 0; i < exact.size(); ++i) CHECK_NEAR(marginals[i], exact[i], 0.06);
    }
  }
}

TEST_CASE("mrf: the default finds the lesser phase of a hard-core model") {
  // Label 1 is cheap but may not touch itself, so it takes one colour of the chessboard.
  Lattice gas({4, 4, 0}, {true, true}, 2, Form::potts, Weights::none, 1);
  gas.table = {0, 0, 0, infinity};
  for (int i = 0; i < 16; ++i)
    gas.unary[2 * i] = 0, gas.unary[2 * i + 1] = (i + i / 4) % 2 == 0 ? -9 : -8.75;
  const Kokkos::DefaultExecutionSpace exec;
  auto options = with(mrf::Sampler::automatic, chains_of(2, 300), true);
  for (options.seed = 0; options.seed < 6; ++options.seed) {
    const auto samples =
        gas.with_model(exec, [&](const auto& model) { return mrf::sample(exec, model, options); });
    CHECK(samples.sampler == mrf::Sampler::tempering);
    const double log_z = samples.diagnostics[0].log_z;
    if (!std::isnan(log_z)) CHECK_NEAR(log_z, exact_log_z(gas, 1), 0.5);
  }
}

TEST_CASE("mrf: ln Z is right or absent where hard edges trap the replicas") {
  Lattice ring({3, 3, 0}, {true, true}, 2, Form::potts, Weights::positive, 3);
  ring.table = {0.125, 0.1875, infinity, 0.25};
  ring.weights[0] = 6000, ring.weights[6] = 90000;
  auto energies = ring.all_energies();
  const double lowest = *std::min_element(energies.begin(), energies.end());
  const Kokkos::DefaultHostExecutionSpace exec;
  auto options = with(mrf::Sampler::tempering, chains_of(4, 500), true);
  for (options.seed = 0; options.seed < 3; ++options.seed) {
    const double log_z = ring.with_model(exec, [&](const auto& model) {
      return mrf::sample(exec, model, options).diagnostics[0].log_z;
    });
    CHECK((std::isnan(log_z) || std::abs(log_z + lowest) < 1.5));
  }
}

TEST_CASE("mrf: tempering and clusters resume to the bits of an unbroken run") {
  const Lattice lattice({3, 4, 2}, {}, 3, Form::potts, Weights::any_sign, 1);
  for (const mrf::Sampler sampler : {mrf::Sampler::clusters, mrf::Sampler::tempering}) {
    on_each_space([&](auto exec) {
      lattice.with_model(exec, [&](const auto& model) {
        auto options = with(sampler, chains_of(2, 30), true);
        options.burn_in = 4;
        const auto unbroken = mrf::sample(exec, model, options);
        options.sweeps = 11;
        auto samples = mrf::sample(exec, model, options);
        options.sweeps = 30;
        options.start = mrf::Start::resume;
        Workspace<decltype(exec)> workspace;
        mrf::sample(exec, model, samples, options, workspace);
        CHECK(joined<double>(exec, samples.energies, samples.marginals, samples.rung_sums) ==
              joined<double>(exec, unbroken.energies, unbroken.marginals, unbroken.rung_sums));
        CHECK_ERROR(mrf::sample(exec, model, samples, with(mrf::Sampler::scanline, options, true),
                                workspace),
                    "had another sampler");
      });
    });
  }
}

TEST_CASE("mrf: for marginals, the default takes the first sampler that mixes") {
  struct Case {
    double strength;
    Weights weights;
    mrf::Sampler needed;
  };
  for (const auto& [strength, weights, needed] :
       {Case{0.5, Weights::any_sign, mrf::Sampler::scanline},
        Case{6, Weights::none, mrf::Sampler::clusters},
        Case{40, Weights::any_sign, mrf::Sampler::tempering}}) {
    INFO("strength " << strength);
    Lattice lattice({4, 4, 0}, {}, 2, Form::potts, weights, 2);
    for (double& weight : lattice.weights) weight *= strength;
    for (double& cost : lattice.unary) cost /= 8;
    const Kokkos::DefaultExecutionSpace exec;
    const auto samples = lattice.with_model(exec, [&](const auto& model) {
      return mrf::sample(exec, model, with(mrf::Sampler::automatic, chains_of(4, 600), true));
    });
    CHECK(samples.sampler == needed);
    CHECK(samples.diagnostics[0].mixed());
    CHECK_NEAR(download(exec, samples.marginals)[0], exact_marginals(lattice)[0], 0.05);
  }
}

}  // namespace
}  // namespace quadriga::test
