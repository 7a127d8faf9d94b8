// Sampling and annealing across ranks, to the bits that one process gets with the same options.
#pragma once

#include <quadriga/mpi/communicator.hpp>
#include <quadriga/mrf.hpp>

namespace quadriga::mpi {

/// This rank's part in a run.
struct RunReport {
  /// Which of all chains is the first in this rank's result.
  int first_chain = 0;
  /// By this rank; a guide to cost, which releases may count differently.
  std::int64_t bytes_sent = 0;
};

}  // namespace quadriga::mpi

namespace quadriga::detail::mrf {

/// A rank's rows of a grid, between copies of the rows around them.
template <class Space>
struct Band {
  mpi::Communicator communicator;
  int halo;
  int rank = 0;
  std::vector<int> first_rows = {};  ///< Of each rank, and the grid's height.
  GridData<Space> window = {};

  void assign(const Space&, const Reals<4>& unary, const Pairwise* pairwise, const Reals<3>& table);
  void set_weights(const Space&, const Reals<3>& horizontal, const Reals<3>& vertical);
  void clamp(const Space&, const Strided<const Index, 3>& labels);
  mpi::RunReport sample(const Space&, Samples<Space>&, const SampleOptions&,
                        Workspace<Space>&) const;
  mpi::RunReport anneal(const Space&, Annealing<Space>&, const AnnealOptions&,
                        Workspace<Space>&) const;
};

template <class Space, class Model>
struct SharedChains {
  static_assert(
      std::is_same_v<Model, GridModel<Space>> || std::is_same_v<Model, GraphModel<Space>>,
      "quadriga::mpi: the model must be a GridModel or a GraphModel of the same execution space");

  static mpi::RunReport sample(const Space&, const mpi::Communicator&, const Model&,
                               Samples<Space>&, const SampleOptions&, Workspace<Space>&);
  static mpi::RunReport anneal(const Space&, const mpi::Communicator&, const Model&,
                               Annealing<Space>&, const AnnealOptions&, Workspace<Space>&);
};

template <template <class> class Result, class Space, class Run>
Result<Space> in_one_call(const Run& run) {
  Result<Space> result;
  Workspace<Space> workspace;
  run(result, workspace);
  return result;
}

}  // namespace quadriga::detail::mrf

namespace quadriga::mpi {

/// One rank's rows of a grid model; the bands lie in rank order, and any may be empty. If one of
/// its members throws, the band is empty. The communicator must outlive it.
template <class Space>
class GridBand {
 public:
  /// `unary` is (rows, width, labels), and `pairwise` as for a GridModel. The band copies `halo`
  /// rows on each side: as many as the longest `segment` that it will draw along columns.
  template <class Unary, class Costs>
  GridBand(const Space& exec, const Communicator& communicator, const Unary& unary,
           const Costs& pairwise, int halo = mrf::ChainOptions().segment)
      : data_{communicator, halo} {
    static_assert(detail::is_view_of<Space, Unary, 3, float, double>(),
                  "quadriga::mpi::GridBand: unary must be a (rows, width, labels) View of float or "
                  "double that the space can reach");
    if constexpr (std::is_same_v<Costs, mrf::Pairwise>) {
      data_.assign(exec, detail::mrf::as_reals<4>(unary), &pairwise, {});
    } else {
      data_.assign(exec, detail::mrf::as_reals<4>(unary), nullptr, as_plane(pairwise));
    }
  }

  /// `horizontal` is (rows, width - 1). `vertical` is (rows, width), for the edge below each pixel;
  /// the grid's last row has none, and may be left out.
  template <class Horizontal, class Vertical>
  void set_weights(const Space& exec, const Horizontal& horizontal, const Vertical& vertical) {
    data_.set_weights(exec, as_plane(horizontal), as_plane(vertical));
  }

  /// `labels` is (rows, width); -1 is free.
  template <class Labels>
  void clamp(const Space& exec, const Labels& labels) {
    static_assert(
        detail::is_view_of<Space, Labels, 2, std::int32_t>(),
        "quadriga::mpi::GridBand: clamps must be a (rows, width) View of int32_t that the "
        "space can reach");
    data_.clamp(exec, detail::mrf::with_rank<3, const std::int32_t>(labels.data(), labels));
  }

  /// This rank has `rows` rows from `first_row` on, of the grid's `height`.
  int first_row() const { return data_.first_rows[data_.rank]; }
  int rows() const { return data_.first_rows[data_.rank + 1] - first_row(); }
  int height() const { return data_.first_rows.back(); }
  int width() const { return data_.window.terms.width; }
  int labels() const { return data_.window.terms.labels; }

 private:
  template <class View>
  static auto as_plane(const View& view) {
    static_assert(detail::is_view_of<Space, View, 2, float, double>(),
                  "quadriga::mpi::GridBand: a table or weights must be a View of float or double, "
                  "of rank 2, that the space can reach");
    return detail::mrf::as_reals<3>(view);
  }

  friend struct detail::mrf::Access;
  detail::mrf::Band<Space> data_;
};

// A callback sees the progress that one process would. A run stops if that of any rank says so;
// ranks may differ in having one.

/// Labellings and marginals are of this rank's rows; energies and diagnostics of the whole grid.
template <class Space>
RunReport sample(const Space& exec, const GridBand<Space>& band, mrf::Samples<Space>& samples,
                 const mrf::SampleOptions& options, Workspace<Space>& workspace) {
  return detail::mrf::Access::data(band).sample(exec, samples, options, workspace);
}

template <class Space>
RunReport anneal(const Space& exec, const GridBand<Space>& band, mrf::Annealing<Space>& result,
                 const mrf::AnnealOptions& options, Workspace<Space>& workspace) {
  return detail::mrf::Access::data(band).anneal(exec, result, options, workspace);
}

/// Shares the chains of one grid or graph model, of which every rank has a copy; they lie in rank
/// order. Marginals and diagnostics are of all chains; the rest of the result is of this rank's.
template <class Space, class Model>
RunReport sample(const Space& exec, const Communicator& communicator, const Model& model,
                 mrf::Samples<Space>& samples, const mrf::SampleOptions& options,
                 Workspace<Space>& workspace) {
  return detail::mrf::SharedChains<Space, Model>::sample(exec, communicator, model, samples,
                                                         options, workspace);
}

/// Likewise; every rank gets the best labelling of all chains, and its energy.
template <class Space, class Model>
RunReport anneal(const Space& exec, const Communicator& communicator, const Model& model,
                 mrf::Annealing<Space>& result, const mrf::AnnealOptions& options,
                 Workspace<Space>& workspace) {
  return detail::mrf::SharedChains<Space, Model>::anneal(exec, communicator, model, result, options,
                                                         workspace);
}

// The same in one call.

template <class Space>
mrf::Samples<Space> sample(const Space& exec, const GridBand<Space>& band,
                           const mrf::SampleOptions& options = {}) {
  return detail::mrf::in_one_call<mrf::Samples, Space>(
      [&](auto& result, auto& workspace) { mpi::sample(exec, band, result, options, workspace); });
}

template <class Space>
mrf::Annealing<Space> anneal(const Space& exec, const GridBand<Space>& band,
                             const mrf::AnnealOptions& options = {}) {
  return detail::mrf::in_one_call<mrf::Annealing, Space>(
      [&](auto& result, auto& workspace) { mpi::anneal(exec, band, result, options, workspace); });
}

template <class Space, class Model>
mrf::Samples<Space> sample(const Space& exec, const Communicator& communicator, const Model& model,
                           const mrf::SampleOptions& options = {}) {
  return detail::mrf::in_one_call<mrf::Samples, Space>([&](auto& result, auto& workspace) {
    mpi::sample(exec, communicator, model, result, options, workspace);
  });
}

template <class Space, class Model>
mrf::Annealing<Space> anneal(const Space& exec, const Communicator& communicator,
                             const Model& model, const mrf::AnnealOptions& options = {}) {
  return detail::mrf::in_one_call<mrf::Annealing, Space>([&](auto& result, auto& workspace) {
    mpi::anneal(exec, communicator, model, result, options, workspace);
  });
}

}  // namespace quadriga::mpi
