#include <quadriga/mpi/mrf.hpp>

#include "../mrf/networks.hpp"
#include "mrf_scenes.hpp"
#include "ranks.hpp"

namespace quadriga::test {
namespace {

/// This rank's rows of each of the planes that make up `all`.
template <class T>
std::vector<T> rows_of(const std::vector<T>& all, const Grid& grid, Shares shares,
                       int per_site = 1) {
  const std::size_t plane = grid.sites() * per_site;
  std::vector<T> own;
  for (auto at = all.begin(); at != all.end(); at += plane) {
    const auto rows = share_of(std::vector<T>(at, at + plane), shares, grid.width * per_site);
    own.insert(own.end(), rows.begin(), rows.end());
  }
  return own;
}

template <class Space>
mpi::GridBand<Space> band_of(const Space& exec, const Grid& grid, Shares shares, int halo) {
  const auto unary = rows_of(grid.unary, grid, shares, grid.labels);
  const std::size_t rows = unary.size() / grid.width / grid.labels;
  mpi::GridBand band(exec, world(), upload(exec, unary, rows, grid.width, grid.labels),
                     upload(exec, grid.table, grid.labels, grid.labels), halo);
  if (!grid.weighted) return band;
  std::vector<double> vertical = grid.vertical;
  vertical.resize(grid.sites(), std::nan(""));
  band.set_weights(
      exec, upload(exec, share_of(grid.horizontal, shares, grid.width - 1), rows, grid.width - 1),
      upload(exec, rows_of(vertical, grid, shares), rows, grid.width));
  return band;
}

bool same(const mrf::Diagnostics& a, const mrf::Diagnostics& b) {
  return same_bits<double>({a.r_hat, a.effective_samples, a.site_r_hat},
                           {b.r_hat, b.effective_samples, b.site_r_hat}) &&
         a.missed_a_phase == b.missed_a_phase;
}

TEST_CASE("mrf: bands of rows give the bits of one process") {
  struct Variant {
    int height;
    Form form;
    Weights weights;
    mrf::Scan scan;
    int segment, halo;
    int labels = 4;
  };
  const Variant variants[] = {
      {41, Form::linear, Weights::none, mrf::Scan::rows_and_columns, 5, 5},
      {23, Form::potts, Weights::positive, mrf::Scan::rows_and_columns, 9, 11},
      {37, Form::asymmetric, Weights::any_sign, mrf::Scan::rows_and_columns, 6, 6, 2},
      {14, Form::asymmetric, Weights::any_sign, mrf::Scan::rows, 0, 1},
      {3, Form::hard_steps, Weights::none, mrf::Scan::rows_and_columns, 0, 31}};
  on_each_space([&](auto exec) {
    using Space = decltype(exec);
    for (const Variant& variant : variants) {
      for (const Shares shares : all_shares) {
        INFO("height " << variant.height << ", shares " << static_cast<int>(shares));
        Grid grid =
            random_grid(variant.height, 13, variant.labels, variant.form, variant.weights, 1);
        if (grid.weighted) grid.horizontal[0] = -3;  // decides the arithmetic on all ranks
        Labels clamps(grid.sites(), -1);
        for (int i = 0; i < grid.sites(); i += 17) clamps[i] = 1;
        auto model = grid.model(exec);
        model.clamp(exec, upload(exec, clamps, grid.height, grid.width));
        auto band = band_of(exec, grid, shares, variant.halo);
        const Labels own_clamps = rows_of(clamps, grid, shares);
        band.clamp(exec, upload(exec, own_clamps, own_clamps.size() / grid.width, grid.width));
        CHECK(band.rows() * band.width() == static_cast<int>(own_clamps.size()));
        CHECK(gathered<int>({band.first_row() + band.rows()}).back() == grid.height);
        const auto same_rows = [&](const auto& own, const auto& whole, int per_site = 1) {
          return same_bits(download(exec, own),
                           rows_of(download(exec, whole), grid, shares, per_site));
        };

        const mrf::ChainOptions chains{10, 2, 7, variant.scan, variant.segment};
        mrf::SampleOptions options{chains, 0.7, mrf::Start::random, 2, 3, true};
        const auto expected = mrf::sample(exec, model, options);
        Workspace<Space> workspace;
        mrf::Samples<Space> samples;
        options.progress_interval = 5;
        if (own_rank() == 0)
          options.progress = [](const mrf::Progress& progress) { return progress.sweeps != 5; };
        mpi::sample(exec, band, samples, options, workspace);
        CHECK(samples.sweeps == 5);
        CHECK(samples.stopped == mrf::Stop::callback);
        options.start = mrf::Start::resume;
        mpi::sample(exec, band, samples, options, workspace);
        CHECK(same_rows(samples.chains, expected.chains));
        CHECK(same_rows(samples.kept, expected.kept));
        CHECK(same_rows(samples.marginals, expected.marginals, grid.labels));
        CHECK(download(exec, samples.energies) == download(exec, expected.energies));
        CHECK(same(samples.diagnostics[0], expected.diagnostics[0]));

        const auto annealed = mrf::anneal(exec, model, {chains});
        mrf::Annealing<Space> result;
        mrf::AnnealOptions halves{chains};
        halves.progress_interval = 5;
        halves.progress = options.progress;
        mpi::anneal(exec, band, result, halves, workspace);
        halves.start = mrf::Start::resume;
        mpi::anneal(exec, band, result, halves, workspace);
        CHECK(result.stopped == mrf::Stop::sweeps);
        CHECK(result.energy == annealed.energy);
        CHECK(same_rows(result.labels, annealed.labels));
      }
    }
  });
}

TEST_CASE("mrf: slabs of a volume give the bits of one process") {
  on_each_space([](auto exec) {
    for (const int labels : {2, 3}) {
      const Lattice volume({5, 4, 17}, {}, labels, Form::asymmetric, Weights::any_sign, 1);
      const mrf::SampleOptions options{
          {9, 1, 7, mrf::Scan::rows_and_columns, 4}, 1, mrf::Start::random, 2, 0, true};
      const auto whole = volume.with_model(
          exec, [&](const auto& model) { return mrf::sample(exec, model, options); });
      const auto annealed = volume.with_model(
          exec, [&](const auto& model) { return mrf::anneal(exec, model, {options}); });
      for (const Shares shares : all_shares) {
        const auto own = [&](std::vector<double> all, auto... extents) {
          const int slice = (extents * ...);
          all.resize(17 * slice);
          const auto part = share_of(all, shares, slice);
          return upload(exec, part, part.size() / slice, extents...);
        };
        mpi::VolumeSlab slab(exec, world(), own(volume.unary, 4, 5, labels),
                             upload(exec, volume.table, labels, labels), 4);
        slab.set_weights(exec, own(volume.weights_along(0), 4, 4),
                         own(volume.weights_along(1), 3, 5), own(volume.weights_along(2), 4, 5));
        const auto samples = mpi::sample(exec, slab, options);
        CHECK(gathered(download(exec, samples.chains)) == download(exec, whole.chains));
        CHECK(gathered(download(exec, samples.marginals)) == download(exec, whole.marginals));
        CHECK(download(exec, samples.energies) == download(exec, whole.energies));
        CHECK(gathered(download(exec, mpi::anneal(exec, slab, {options}).labels)) ==
              download(exec, annealed.labels));
        mrf::SampleOptions tempered = options;
        tempered.sampler = mrf::Sampler::tempering;
        CHECK_ERROR(mpi::sample(exec, slab, tempered), "one rank");
      }
    }
  });
}

TEST_CASE("mrf: bands fuse their rounds of cooling as one process does") {
  const Kokkos::DefaultExecutionSpace exec;
  Grid glass = random_grid(19, 12, 3, Form::potts, Weights::any_sign, 2);
  for (double& cost : glass.unary) cost /= 16;
  const mrf::AnnealOptions options{{150, 2, 0, mrf::Scan::rows_and_columns, 2}};
  const auto whole = mrf::anneal(exec, glass.model(exec), options);
  CHECK(mpi::anneal(exec, world(), glass.model(exec), options).energy == whole.energy);
  for (const Shares shares : all_shares) {
    const auto result = mpi::anneal(exec, band_of(exec, glass, shares, 2), options);
    CHECK(download(exec, result.energies) == download(exec, whole.energies));
    CHECK(download(exec, result.chains) == rows_of(download(exec, whole.chains), glass, shares));
  }
}

TEST_CASE("mrf: bands tell outliers by the whole grid's costs") {
  // The heavy edges are many in the first band, and few in the grid.
  Grid heavy = random_grid(28, 6, 3, Form::potts, Weights::positive, 1);
  std::fill_n(heavy.horizontal.begin(), 20, 1e6);
  Grid sparse = heavy;
  sparse.vertical.assign(sparse.vertical.size(), 0);
  std::fill(sparse.horizontal.begin() + 10, sparse.horizontal.end(), 0);
  sparse.unary.back() = 1e9;
  on_each_space([&](auto exec) {
    for (const Grid& grid : {heavy, sparse}) {
      const auto whole = mrf::anneal(exec, grid.model(exec), {{6}});
      for (const Shares shares : all_shares) {
        const auto result = mpi::anneal(exec, band_of(exec, grid, shares, 31), {{6}});
        CHECK(download(exec, result.energies) == download(exec, whole.energies));
      }
    }
  });
}

TEST_CASE("mrf: ranks see a phase that their chains have missed, as one process does") {
  const Kokkos::DefaultExecutionSpace exec;
  for (const double coupling : {0.2, 3.0}) {
    Grid magnet = random_grid(8, 8, 2, Form::potts, Weights::none, 1);
    magnet.unary.assign(magnet.unary.size(), 0);
    magnet.table = {0, coupling, coupling, 0};
    const mrf::SampleOptions options{{150}, 1,    mrf::Start::scanline,  {},
                                     0,     true, mrf::Sampler::scanline};
    const auto model = magnet.model(exec);
    const mrf::Diagnostics whole = mrf::sample(exec, model, options).diagnostics[0];
    CHECK(whole.missed_a_phase == (coupling > 1));
    CHECK(same(mpi::sample(exec, world(), model, options).diagnostics[0], whole));
    for (const Shares shares : all_shares)
      CHECK(
          same(mpi::sample(exec, band_of(exec, magnet, shares, 8), options).diagnostics[0], whole));
  }
}

TEST_CASE("mrf: bands of the Tsukuba pair anneal to the labels of one process", "[data]") {
  const auto folder = data_file("mrf");
  if (!folder) return;
  const support::GridEnergy energy = support::middlebury(*folder, "simple");
  const std::size_t width = energy.unary.shape[1], labels = energy.unary.shape[2];
  const auto own = share_of(energy.unary.values, Shares::even, width * labels);
  const mrf::AnnealOptions options{{3}};
  on_each_space([&](auto exec) {
    const auto whole = mrf::anneal(exec, support::model_of(exec, energy), options);
    const mpi::GridBand band(exec, world(),
                             upload(exec, own, own.size() / width / labels, width, labels),
                             energy.pairwise);
    const auto result = mpi::anneal(exec, band, options);
    CHECK(result.energy == whole.energy);
    CHECK(same_bits(gathered(download(exec, result.labels)), download(exec, whole.labels)));
  });
}

TEST_CASE("mrf: shared chains give the bits of one process") {
  const Grid grid = random_grid(5, 6, 3, Form::potts, Weights::any_sign, 2);
  on_each_space([&](auto exec) {
    using Space = decltype(exec);
    const auto check = [&](const auto& model, int chains) {
      const mrf::SampleOptions options{{30, chains}, 1, mrf::Start::random, {}, 0, true};
      const auto expected = mrf::sample(exec, model, options);
      Workspace<Space> workspace;
      mrf::Samples<Space> samples;
      const auto report = mpi::sample(exec, world(), model, samples, options, workspace);
      CHECK(report.first_chain == chains * own_rank() / rank_count());
      CHECK(gathered(download(exec, samples.chains)) == download(exec, expected.chains));
      CHECK(download(exec, samples.marginals) == download(exec, expected.marginals));
      CHECK(same(samples.diagnostics[0], expected.diagnostics[0]));

      const auto annealed = mrf::anneal(exec, model, {{8, chains}});
      const auto result = mpi::anneal(exec, world(), model, {{8, chains}});
      CHECK(result.energy == annealed.energy);
      CHECK(download(exec, result.labels) == download(exec, annealed.labels));
    };
    for (const int chains : {1, 2, 7}) check(grid.model(exec), chains);
    check(grid.graph(exec), 3);
  });
}

TEST_CASE("mrf: bad input on one rank throws on all") {
  const Kokkos::DefaultExecutionSpace exec;
  Grid grid = random_grid(12, 4, 3, Form::potts, Weights::positive, 3);
  Workspace<Kokkos::DefaultExecutionSpace> workspace;
  mrf::Samples<Kokkos::DefaultExecutionSpace> samples;
  const auto band = band_of(exec, grid, Shares::even, 2);
  const auto sample = [&](const mrf::SampleOptions& options) {
    return mpi::sample(exec, band, samples, options, workspace);
  };
  CHECK_ERROR(sample({}), "needs a halo of 12 rows");

  mrf::SampleOptions options{{4, 1, 0, mrf::Scan::rows}};
  CHECK((sample(options).bytes_sent > 0) == (rank_count() > 1));
  const bool last = own_rank() == rank_count() - 1;
  options.start = mrf::Start::given;
  if (last) Kokkos::deep_copy(exec, samples.chains, 3);
  CHECK_ERROR(sample(options), from_last_rank() + "mrf: chains(0, 0, 0) is 3");

  options.start = mrf::Start::random;
  options.progress_interval = 1;
  if (last) options.progress = [](const mrf::Progress&) -> bool { throw Error("enough"); };
  CHECK_ERROR(sample(options), from_last_rank() + "enough");
  struct Cancel {};
  if (last) options.progress = [](const mrf::Progress&) -> bool { throw Cancel(); };
  if (last) {
    CHECK_THROWS_AS(sample(options), Cancel);
  } else {
    CHECK_THROWS_AS(sample(options), std::runtime_error);
  }
  options.progress = {};
  sample(options);
  options.start = mrf::Start::resume;
  samples.burn_in += own_rank();
  if (rank_count() > 1) CHECK_ERROR(sample(options), "the run to resume");
  options.start = mrf::Start::random;
  options.seed = own_rank();
  if (rank_count() > 1) CHECK_ERROR(sample(options), "differs from rank 0");

  grid.horizontal.back() = infinity;
  CHECK_ERROR(band_of(exec, grid, Shares::even, 2), from_last_rank() + "mrf: horizontal");
  grid.unary.back() = std::nan("");
  CHECK_ERROR(band_of(exec, grid, Shares::even, 2), from_last_rank() + "mrf: unary");
}

TEST_CASE("mrf: a bad weight or clamp is named as its own rank passed it") {
  on_each_space([](auto exec) {
    // Each rank has two rows, and a halo that copies those of its neighbours.
    const int height = 2 * rank_count(), last_band = 4 * (height - 2);
    const Grid grid = random_grid(height, 4, 3, Form::potts, Weights::positive, 3);
    Grid bad = grid;
    bad.horizontal[3 * (height - 2) + 1] = double{8e14F} + 1;  // in range once it is a float
    CHECK_ERROR(band_of(exec, bad, Shares::even, 4), from_last_rank() + "mrf: horizontal(0, 1)");
    bad = grid;
    bad.vertical[last_band + 2] = 1e300;
    CHECK_ERROR(band_of(exec, bad, Shares::even, 4),
                from_last_rank() + "mrf: vertical(0, 2) is 1e+300");

    auto misshapen = band_of(exec, grid, Shares::even, 4);
    CHECK_ERROR(misshapen.clamp(exec, upload(exec, std::vector<std::int32_t>(6, -1), 2, 3)),
                "rank 0: mrf: clamps are 2 x 3; expected 2 x 4");

    bad = grid;
    bad.unary[3 * (last_band + 5)] = infinity;
    for (const int label : {3, 0}) {
      std::vector<std::int32_t> clamps(grid.sites(), -1);
      clamps[last_band + 5] = label;
      auto band = band_of(exec, bad, Shares::even, 4);
      CHECK_ERROR(band.clamp(exec, upload(exec, share_of(clamps, Shares::even, 4), 2, 4)),
                  from_last_rank() + "mrf: clamps(1, 1) is " + std::to_string(label));
    }
  });
}

TEST_CASE("mrf: every rank's callback sees the progress of one process") {
  const Kokkos::DefaultExecutionSpace exec;
  const Grid grid = random_grid(9, 6, 3, Form::linear, Weights::positive, 4);
  const auto model = grid.model(exec);
  const auto band = band_of(exec, grid, Shares::first_empty, 9);
  for (const int chains : {1, 5}) {
    std::vector<double> seen;
    mrf::ChainOptions options{6, chains};
    options.progress_interval = 2;
    options.progress = [&](const mrf::Progress& progress) {
      seen.push_back(progress.energy);
      return true;
    };
    mrf::sample(exec, model, {options});
    mrf::anneal(exec, model, {options});
    const std::vector<double> expected = std::exchange(seen, {});
    mpi::sample(exec, world(), model, {options});
    mpi::anneal(exec, world(), model, {options});
    CHECK(std::exchange(seen, {}) == expected);
    mpi::sample(exec, band, {options});
    mpi::anneal(exec, band, {options});
    CHECK(seen == expected);
  }
}

TEST_CASE("mrf: ranks notice that their copies of a model differ") {
  const Kokkos::DefaultExecutionSpace exec;
  const Grid grid = random_grid(3 * rank_count(), 4, 3, Form::asymmetric, Weights::positive, 5);
  const std::string differs = from_last_rank() + "differs from rank 0 in the ";
  for (const auto costs : {&Grid::unary, &Grid::table, &Grid::horizontal, &Grid::vertical}) {
    if (rank_count() == 1) return;
    Grid own = grid;
    if (own_rank() == rank_count() - 1) std::swap((own.*costs)[1], (own.*costs)[2]);
    CHECK_ERROR(mpi::sample(exec, world(), own.model(exec)), differs + "MRF model");
    CHECK_ERROR(mpi::anneal(exec, world(), own.graph(exec)), differs + "MRF model");
    if (costs == &Grid::table)
      CHECK_ERROR(band_of(exec, own, Shares::even, 2), differs + "pairwise costs");
  }
}

TEST_CASE("mrf: a run ends on all ranks if one runs out of memory") {
  const Kokkos::DefaultExecutionSpace exec;
  const Grid grid = random_grid(12, 300, 8, Form::linear, Weights::positive, 6);
  const auto model = grid.model(exec);
  const mrf::SampleOptions options{
      {4, 4, 0, mrf::Scan::rows, 0}, 1, mrf::Start::scanline, 1, 1, true};
  check_failing_allocations(
      [&] { mpi::sample(exec, band_of(exec, grid, Shares::even, 2), options); });
  check_failing_allocations([&] { mpi::sample(exec, world(), model, options); });
}

}  // namespace
}  // namespace quadriga::test
