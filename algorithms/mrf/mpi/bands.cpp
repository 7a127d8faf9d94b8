// Ranks that hold a band of a grid's rows each.
//
// A rank draws every block that touches its rows. Blocks of a column that cross into the next band
// are drawn on both ranks, to the same labels, because random numbers depend only on the pixel.
#include <algorithm>
#include <array>
#include <quadriga/detail/call.hpp>
#include <quadriga/mpi/mrf.hpp>

#include "agreement.hpp"
#include "halo.hpp"
#include "../src/scales.hpp"

namespace quadriga::detail::mrf {

/// Calls work(ranks); if it fails anywhere, the band is left empty on all ranks.
template <class Space, class Work>
void change_band(Band<Space>& band, const Work& work) {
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
    fail(error.what(), " (counting rows from row ", first_row, " of the grid)");
  }
}

/// Ranks without rows have no table.
template <class Space>
void require_same_table(const Space& exec, Ranks& ranks, Span<const float> table,
                        Workspace<Space>& workspace) {
  const std::uint64_t own = digest_of_costs(exec, table, workspace);
  const auto all = ranks.gather_all(own);
  const auto first = std::find_if(all.begin(), all.end(), [](auto digest) { return digest != 0; });
  if (own != 0 && own != *first)
    fail("differs from rank ", first - all.begin(), " in the pairwise costs");
}

/// Temperatures and the arithmetic of messages are chosen from the whole grid's costs.
template <class Space>
void share_scales(const Space& exec, Ranks& ranks, const Halo& rows, GridData<Space>& window,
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
void Band<Space>::assign(const Space& exec, const Reals<4>& unary, const Pairwise* pairwise,
                         const Reals<3>& table) {
  const Call call(exec, "quadriga::mpi::mrf::band");
  change_band(*this, [&](Ranks& ranks) {
    ranks.require_same("the halo", halo);
    rank = ranks.self();
    if (halo < 1) fail("mrf: halo is ", halo, "; expected 1 or more");
    const auto shapes = ranks.gather_all(
        std::array{unary.shape.extent[1], unary.shape.extent[2], unary.shape.extent[3]});
    const auto tallest = *std::max_element(shapes.begin(), shapes.end());
    const std::int64_t width = tallest[1], labels = tallest[2];
    first_rows.assign(1, 0);
    for (const auto& shape : shapes) {
      if (shape[0] > 0 && (shape[1] != width || shape[2] != labels))
        fail("mrf: one band is ", shape[1], " wide with ", shape[2], " labels, another ", width,
             " with ", labels);
      if (first_rows.back() + shape[0] > max_sites)
        fail("mrf: the bands have over ", max_sites, " rows");
      first_rows.push_back(first_rows.back() + static_cast<int>(shape[0]));
    }
    if (tallest[0] == 0) fail("mrf: no band has a row");

    const Halo rows(ranks, first_rows, halo);
    const auto build = [&](GridData<Space>& grid, const Reals<4>& costs) {
      if (rows.own() == 0) return;
      pairwise ? Inputs<Space>::assign(exec, grid, costs, *pairwise)
               : Inputs<Space>::assign(exec, grid, costs, table);
    };
    GridData<Space> own;
    counting_rows_from(rows.own_begin, [&] { build(own, unary); });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const std::int64_t row_size = width * labels;
    require_same_table(exec, ranks, own.table, workspace);
    const Span<float> costs = scratch.template take<float>(rows.height() * row_size);
    rows.place(exec, Span<const float>{own.terms.unary, rows.own() * row_size}, costs, 1);
    rows.refresh(exec, ranks, costs, 1, row_size, workspace);
    own = {};
    window.terms = {{nullptr, 1, 0, static_cast<int>(width), static_cast<int>(labels)}, {}, {}};
    build(window, {{costs.data, {1, rows.height(), width, labels}, {0, row_size, labels, 1}}});
    share_scales(exec, ranks, rows, window, false);
  });
}

template <class Space>
void Band<Space>::set_weights(const Space& exec, const Reals<3>& horizontal,
                              const Reals<3>& vertical) {
  const Call call(exec, "quadriga::mpi::mrf::weights");
  change_band(*this, [&](Ranks& ranks) {
    const Halo rows(ranks, first_rows, halo);
    const int width = window.terms.width, last = rows.own_end == first_rows.back();
    const std::int64_t* const across = horizontal.shape.extent;
    const std::int64_t* const down = vertical.shape.extent;
    counting_rows_from(rows.own_begin, [&] {
      if (rows.own() == 0) return;
      if (across[1] != rows.own() || across[2] != width - 1 || down[1] > rows.own() ||
          down[1] < rows.own() - last || down[2] != width) {
        fail("mrf: the weights are ", across[1], " x ", across[2], " and ", down[1], " x ", down[2],
             "; expected ", rows.own(), " x ", width - 1, " and ", rows.own(), " x ", width);
      }
      Reals<3> used = vertical;
      used.shape.extent[1] = rows.own() - last;
      Inputs<Space>::check_weights(exec, window, horizontal, used);
    });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const auto right =
        rows.extend<float>(exec, ranks, horizontal, across[1], width - 1, scratch, workspace);
    const auto below =
        rows.extend<float>(exec, ranks, vertical, down[1], width, scratch, workspace);
    if (rows.own() > 0)
      Inputs<Space>::set_weights(exec, window,
                                 {{right.data, {1, rows.height(), width - 1}, {0, width - 1, 1}}},
                                 {{below.data, {1, rows.height() - 1, width}, {0, width, 1}}});
    share_scales(exec, ranks, rows, window, true);
  });
}

template <class Space>
void Band<Space>::clamp(const Space& exec, const Strided<const Index, 3>& labels) {
  const Call call(exec, "quadriga::mpi::mrf::clamp");
  change_band(*this, [&](Ranks& ranks) {
    const Halo rows(ranks, first_rows, halo);
    const int width = window.terms.width;
    counting_rows_from(rows.own_begin, [&] {
      if (rows.own() == 0) return;
      Inputs<Space>::check_clamps(exec, rows.own_sites(window.terms), window.storage, labels);
    });
    Workspace<Space> workspace;
    Scratch scratch(exec, workspace);
    const auto all = rows.extend<Index>(exec, ranks, labels, rows.own(), width, scratch, workspace);
    if (rows.own() > 0)
      Inputs<Space>::clamp(exec, window.terms, window.storage,
                           {all.data, {1, rows.height(), width}, {0, width, 1}});
  });
}

/// Shows a solver only this rank's rows, and keeps the labels of the whole window to itself.
template <class Space>
class BandField final : public GridField<Space> {
 public:
  BandField(const Space& exec, Workspace<Space>& workspace, Ranks& ranks, const Band<Space>& band,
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
      fail("mrf: segment ", options.segment, " needs a halo of ", needed,
           " rows, but the band has ", band.halo);
    const std::int64_t size = std::int64_t{max(chains_, 0)} * this->sites.count();
    if (size > max_sites)
      fail("mrf: chains is ", chains_, ", too many for a band of ", this->sites.count(), " sites");
    window_labels_ = this->scratch_.template take<Index>(size);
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

  void add_energies(Span<const Index> labels, Span<ExactSum> sums) override {
    load_once(labels);
    GridField<Space>::add_energies(window_labels_, sums);
    pool(sums);
  }

  void restart(int chains) override {
    window_labels_.size = window_labels_.size / chains_ * chains;
    chains_ = chains;
    loaded_ = false;
  }

  void pool(Span<ExactSum> sums) override {
    reduce(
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

template <class Space>
mpi::RunReport Band<Space>::sample(const Space& exec, Samples<Space>& samples,
                                   const SampleOptions& options,
                                   Workspace<Space>& workspace) const {
  const Call call(exec, "quadriga::mpi::mrf::sample");
  return {0, Ranks::run(communicator, [&](Ranks& ranks) {
            BandField<Space> field(exec, workspace, ranks, *this, options);
            Solvers<Space>::sample(field, samples, agreed(ranks, field, options, samples, true));
            double& worst = samples.diagnostics[0].site_r_hat;
            if (!std::isnan(worst)) ranks.reduce(&worst, 1, MPI_MAX);
          })};
}

template <class Space>
mpi::RunReport Band<Space>::anneal(const Space& exec, Annealing<Space>& result,
                                   const AnnealOptions& options,
                                   Workspace<Space>& workspace) const {
  const Call call(exec, "quadriga::mpi::mrf::anneal");
  return {0, Ranks::run(communicator, [&](Ranks& ranks) {
            BandField<Space> field(exec, workspace, ranks, *this, options);
            Solvers<Space>::anneal(field, result, agreed(ranks, field, options, result, true));
          })};
}

#define QUADRIGA_INSTANTIATE(Space) template struct Band<Space>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail::mrf
