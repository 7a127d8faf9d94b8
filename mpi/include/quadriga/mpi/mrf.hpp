// Sampling and annealing across ranks, to the bits that one process gets with the same options.
#pragma once

#include <quadriga/mpi/communicator.hpp>
#include <quadriga/mrf.hpp>

namespace quadriga::detail::mrf {

/// A rank's rows of a grid, between copies of the rows around them.
template <class Space>
struct Band {
  mpi::Communicator communicator;
  int halo;
  std::vector<int> first_rows = {};  ///< Of each rank, and the grid's height.
  GridData<Space> window = {};

  void assign(const Space&, const Reals<4>& unary, const Pairwise* pairwise, const Reals<3>& table);
  void set_weights(const Space&, const Reals<3>& horizontal, const Reals<3>& vertical);
  void clamp(const Space&, const Strided<const Index, 3>& labels);
  /// These return the bytes sent.
  std::int64_t sample(const Space&, Samples<Space>&, const SampleOptions&, Workspace<Space>&) const;
  std::int64_t anneal(const Space&, Annealing<Space>&, const AnnealOptions&,
                      Workspace<Space>&) const;
};

template <class Space>
struct SharedChains {
  static std::int64_t sample(const mpi::Communicator&, Field<Space>&, Samples<Space>&,
                             const SampleOptions&);
  static std::int64_t anneal(const mpi::Communicator&, Field<Space>&, Annealing<Space>&,
                             const AnnealOptions&);
};

}  // namespace quadriga::detail::mrf

namespace quadriga::mpi {

/// One rank's rows of a grid model; the bands lie in rank order, and any may be empty. If a
/// function throws, the band is empty. It keeps the communicator's handle, which must outlive it.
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

// Each call returns the bytes that this rank sent. A run stops if the callback of any rank says so;
// ranks may differ in having one.

/// Labellings and marginals are of this rank's rows; energies and diagnostics of the whole grid.
template <class Space>
std::int64_t sample(const Space& exec, const GridBand<Space>& band, mrf::Samples<Space>& samples,
                    const mrf::SampleOptions& options, Workspace<Space>& workspace) {
  return detail::mrf::Access::data(band).sample(exec, samples, options, workspace);
}

template <class Space>
std::int64_t anneal(const Space& exec, const GridBand<Space>& band, mrf::Annealing<Space>& result,
                    const mrf::AnnealOptions& options, Workspace<Space>& workspace) {
  return detail::mrf::Access::data(band).anneal(exec, result, options, workspace);
}

/// Shares the chains of one grid or graph model, of which every rank has a copy: rank r of n runs
/// those from options.chains * r / n on. Marginals and diagnostics are of all chains; the rest of
/// the result, and the progress, of this rank's.
template <class Space, class Model>
std::int64_t sample(const Space& exec, const Communicator& communicator, const Model& model,
                    mrf::Samples<Space>& samples, const mrf::SampleOptions& options,
                    Workspace<Space>& workspace) {
  auto field = detail::mrf::field_of(exec, model, workspace);
  return detail::mrf::SharedChains<Space>::sample(communicator, field, samples, options);
}

/// Likewise; every rank gets the best labelling of all chains, and its energy.
template <class Space, class Model>
std::int64_t anneal(const Space& exec, const Communicator& communicator, const Model& model,
                    mrf::Annealing<Space>& result, const mrf::AnnealOptions& options,
                    Workspace<Space>& workspace) {
  auto field = detail::mrf::field_of(exec, model, workspace);
  return detail::mrf::SharedChains<Space>::anneal(communicator, field, result, options);
}

}  // namespace quadriga::mpi
