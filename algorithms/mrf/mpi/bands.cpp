// Ranks that hold a band of a grid's rows each.
//
// A rank draws every block that touches its rows. Blocks of a column that cross into the next band
// are drawn on both ranks, to the same labels, because random numbers depend only on the pixel.
#include <algorithm>
#include <array>
#include <quadriga/detail/call.hpp>
#include <quadriga/mpi/mrf.hpp>

#include "../src/magnitudes.hpp"
#include "agreement.hpp"
#include "halo.hpp"

namespace quadriga::detail::mrf {

/// Calls work(ranks); if it fails anywhere, the band is left empty on all ranks.
template <class Work>
void change_band(Band& band, const Work& work) {
  try {
    Ranks::run(band.communicator, work);
  } catch (...) {
    band.window.terms.models = 0;
    throw;
  }
}

/// Runs checks of a rank's own rows. They come before any exchange, so no neighbour is blamed.
template <class Work>
void counting_rows_from(int first_row, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    fail(Cause{error.code(), error.index()}, error.what(), " (counting rows from row ", first_row,
         " of the grid)");
  }
}

/// Ranks without rows have no table.
template <class Space>
void require_same_table(const Space& exec, Ranks& ranks, Span<const float> table) {
  const std::uint64_t own = digest_of_costs(exec, table);
  const auto all = ranks.gather_all(own);
  const auto first = std::find_if(all.begin(), all.end(), [](auto digest) { return digest != 0; });
  if (own != 0 && own != *first)
    fail(Cause{ErrorCode::disagreement}, "differs from rank ", first - all.begin(),
         " in the pairwise costs");
}

/// Temperatures and the arithmetic of messages are chosen from the whole grid's costs.
template <class Space>
void share_scales(const Space& exec, Ranks& ranks, const Halo& rows, GridData& window,
                  bool weighted) {
  Scales& scales = window.scales;
  const bool holds_rows = window.terms.height > 0;
  double largest[] = {scales.unary,
                      scales.pair_step,
                      scales.pair_range,
                      holds_rows ? scales.weight : 0.0,
                      holds_rows && !window.terms.pair.attractive ? 1.0 : 0.0,
                      holds_rows && scales.coupled ? 1.0 : 0.0};
  ranks.reduce(largest, 6, MPI_MAX);
  const auto shared = [&](int i) { return static_cast<float>(largest[i]); };
  scales = {shared(0), shared(1), shared(2), shared(3)};
  window.terms.pair.attractive = largest[4] == 0;
  scales.coupled = largest[5] != 0;
  const std::int64_t width = window.terms.width;
  scales.typical =
      TypicalCost<Space>::of(exec, window, weighted, (rows.own_begin - rows.begin) * width,
                             rows.own() * width, [&](Magnitudes& found) {
                               ranks.reduce(found.count, Magnitudes::octaves, MPI_SUM);
                               ranks.reduce(found.largest_bits, Magnitudes::octaves, MPI_MAX);
                             });
}

template <class Space>
void BandInputs<Space>::assign(const Space& exec, Band& band, const ArrayRef<4>& unary,
                               const PairCosts& pairwise) {
  const Call call(exec, "quadriga::mpi::mrf::band");
  change_band(band, [&](Ranks& ranks) {
    ranks.require_same("the halo", band.halo);
    band.rank = ranks.self();
    expect(band.halo >= 1, "halo", band.halo, "1 or more");
    const auto shapes =
        ranks.gather_all(std::array{unary.extent[1], unary.extent[2], unary.extent[3]});
    const auto tallest = *std::max_element(shapes.begin(), shapes.end());
    const std::int64_t width = tallest[1], labels = tallest[2];
    band.first_rows.assign(1, 0);
    for (const auto& shape : shapes) {
      if (shape[0] > 0 && (shape[1] != width || shape[2] != labels))
        fail(bad_shape, "mrf: one band is ", shape[1], " wide with ", shape[2], " labels, another ",
             width, " with ", labels);
      if (band.first_rows.back() + shape[0] > max_sites)
        fail(past_limit, "mrf: the bands have over ", max_sites, " rows");
      band.first_rows.push_back(band.first_rows.back() + static_cast<int>(shape[0]));
    }
    if (tallest[0] == 0) fail(bad_shape, "mrf: no band has a row");

    const Halo rows(ranks, band.first_rows, band.halo);
    GridData own;
    if (rows.own() > 0)
      counting_rows_from(rows.own_begin,
                         [&] { GridInputs<Space>::assign(exec, own, unary, pairwise); });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const std::int64_t row_size = width * labels;
    require_same_table(exec, ranks, own.table);
    const Span<float> costs = take<float>(scratch, rows.height() * row_size);
    rows.place(exec, Span<const float>{own.terms.unary, rows.own() * row_size}, costs, 1);
    rows.refresh(exec, ranks, costs, 1, row_size, workspace);
    own = {};
    band.window.terms = {
        {nullptr, 1, 0, static_cast<int>(width), static_cast<int>(labels)}, {}, {}};
    const Strided<float, 3> all{costs.data, {rows.height(), width, labels}, {row_size, labels, 1}};
    if (rows.own() > 0) GridInputs<Space>::assign(exec, band.window, all, pairwise);
    share_scales(exec, ranks, rows, band.window, false);
  });
}

template <class Space>
void BandInputs<Space>::set_weights(const Space& exec, Band& band, const ArrayRef<3>& horizontal,
                                    const ArrayRef<3>& vertical) {
  const Call call(exec, "quadriga::mpi::mrf::weights");
  change_band(band, [&](Ranks& ranks) {
    const Halo rows(ranks, band.first_rows, band.halo);
    const int width = band.window.terms.width, last = rows.own_end == band.first_rows.back();
    const std::int64_t* const across = horizontal.extent;
    const std::int64_t* const down = vertical.extent;
    counting_rows_from(rows.own_begin, [&] {
      if (rows.own() == 0) return;
      if (across[1] != rows.own() || across[2] != width - 1 || down[1] > rows.own() ||
          down[1] < rows.own() - last || down[2] != width) {
        fail(bad_shape, "mrf: the weights are ", across[1], " x ", across[2], " and ", down[1],
             " x ", down[2], "; expected ", rows.own(), " x ", width - 1, " and ", rows.own(),
             " x ", width);
      }
      ArrayRef<3> used = vertical;
      used.extent[1] = rows.own() - last;
      GridInputs<Space>::check_weights(exec, band.window.terms.pair, "horizontal", horizontal);
      GridInputs<Space>::check_weights(exec, band.window.terms.pair, "vertical", used);
    });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const auto right = rows.extend<float>(exec, ranks, horizontal, across[1], width - 1, scratch);
    auto below = rows.extend<float>(exec, ranks, vertical, down[1], width, scratch);
    --below.extent[1];
    if (rows.own() > 0) GridInputs<Space>::set_weights(exec, band.window, right, below);
    share_scales(exec, ranks, rows, band.window, true);
  });
}

template <class Space>
void BandInputs<Space>::clamp(const Space& exec, Band& band, const ArrayRef<3>& labels) {
  const Call call(exec, "quadriga::mpi::mrf::clamp");
  change_band(band, [&](Ranks& ranks) {
    const Halo rows(ranks, band.first_rows, band.halo);
    const int width = band.window.terms.width;
    counting_rows_from(rows.own_begin, [&] {
      if (rows.own() == 0) return;
      GridInputs<Space>::check_clamps(exec, rows.own_sites(band.window.terms),
                                      labels.as<const Index>());
    });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const auto all = rows.extend<Index>(exec, ranks, labels, rows.own(), width, scratch);
    if (rows.own() > 0) GridInputs<Space>::clamp(exec, band.window, all);
  });
}

/// Shows a solver only this rank's rows, and keeps the labels of the whole window to itself.
template <class Space>
class BandField final : public GridField<Space> {
 public:
  BandField(const Space& exec, Workspace<Space>& workspace, Ranks& ranks, const Band& band,
            const ChainOptions& options)
      : GridField<Space>(exec, workspace, band.window),
        ranks_(ranks),
        rows_(ranks, band.first_rows, band.halo),
        chains_(options.chains) {
    const int height = band.first_rows.back();
    const int needed = options.scan == Scan::rows ? 1
                       : options.segment == 0     ? height
                                                  : min(options.segment, height);
    if (needed > band.halo)
      fail(bad_argument, "mrf: segment ", options.segment, " needs a halo of ", needed,
           " rows, but the band has ", band.halo);
    const std::int64_t size = std::int64_t{max(chains_, 0)} * this->sites.count();
    if (size > max_sites)
      fail(past_limit, "mrf: chains is ", chains_, ", too many for a band of ", this->sites.count(),
           " sites");
    window_labels_ = take<Index>(this->scratch_, size);
    this->window_ = {rows_.begin, height, rows_.own_begin - rows_.begin,
                     rows_.own_end - rows_.begin};
    this->sites = rows_.own_sites(this->sites);
    this->placement.first_row = rows_.own_begin;
  }

  void solve_apart(const float* /*unary*/, Span<Index> labels, int chains) override {
    GridField<Space>::solve_apart(this->grid_.terms.unary, window_labels_, chains);
    rows_.crop(this->exec, window_labels_, labels, chains_);
  }

  void sweep(Span<Index> labels, const Sweep& sweep) override {
    load_once(labels);
    for (const int parity : {1, 0}) {
      this->half_sweep(window_labels_, sweep, parity);
      refresh();
    }
    rows_.crop(this->exec, window_labels_, labels, chains_);
  }

  void add_energies(Span<const Index> labels, Span<ExactSum> sums, const Distances* how) override {
    load_once(labels);
    GridField<Space>::add_energies(window_labels_, sums, how);
    pool(sums);
  }

  void restart(int chains) override {
    window_labels_.size = window_labels_.size / chains_ * chains;
    chains_ = chains;
    loaded_ = false;
  }

  void pool(Span<ExactSum> sums) override {
    reduce_across(
        this->exec, ranks_,
        Span<std::int64_t>{reinterpret_cast<std::int64_t*>(sums.data), sums.size * ExactSum::words},
        MPI_SUM, this->workspace);
  }

 private:
  void refresh() {
    rows_.refresh(this->exec, ranks_, window_labels_, chains_, this->sites.width, this->workspace);
  }

  /// Once the chains have started, only sweeps change their labels.
  void load_once(Span<const Index> labels) {
    if (std::exchange(loaded_, true)) return;
    rows_.place(this->exec, labels, window_labels_, chains_);
    refresh();
  }

  Ranks& ranks_;
  const Halo rows_;
  int chains_;
  Span<Index> window_labels_;
  bool loaded_ = false;
};

template <class Space, class Result, class Options>
mpi::RunReport run_band(const Space& exec, const Band& band, Result& result, const Options& options,
                        Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::mrf::run_band");
  const auto run = [&](Ranks& ranks) {
    BandField<Space> field(exec, workspace, ranks, band, options);
    Solvers<Space>::run(field, result, agreed(ranks, field, options, result, true));
    if constexpr (std::is_same_v<Options, SampleOptions>) {
      double& worst = result.diagnostics[0].site_r_hat;
      if (!std::isnan(worst)) ranks.reduce(&worst, 1, MPI_MAX);
    }
  };
  return {0, Ranks::run(band.communicator, run)};
}

QUADRIGA_COMPILE_CLASS(struct BandInputs)
#define QUADRIGA_RUN(Space, Result, Options)                                                  \
  template mpi::RunReport run_band(const Space&, const Band&, Result<Space>&, const Options&, \
                                   Workspace<Space>&);
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_RUN, Samples, SampleOptions)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_RUN, Annealing, AnnealOptions)

}  // namespace quadriga::detail::mrf
