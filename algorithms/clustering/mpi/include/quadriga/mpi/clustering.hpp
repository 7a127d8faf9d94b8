#pragma once

#include <quadriga/clustering.hpp>
#include <quadriga/mpi/communicator.hpp>

namespace quadriga::mpi {

/// One rank's part of a clustering. Global ids number the clusters as one process does for all
/// ranks' cells, taken in rank order.
template <class Space>
struct ClustersPart {
  /// For each of this rank's input cells, its cluster's global id; or no_cluster.
  detail::ResultView<std::int64_t*, Space> labels;
  /// The clusters of the modules that this rank owns. Row k has the global id first_id + k.
  detail::ResultView<Measurement*, Space> measurements;
  std::int64_t first_id = 0;

  std::int64_t global_clusters = 0;
  /// By this rank; a guide to cost, which releases may count differently.
  std::int64_t bytes_sent = 0;

  detail::ResultStorage storage;
};

/// Clusters the cells of all ranks, each of which passes any share, and the whole geometry if there
/// is one. Where the ranks hold separate ranges of modules, no cell moves.
template <class Space>
void find_clusters(const Space& exec, const Communicator& communicator, const Cells<Space>& cells,
                   ClustersPart<Space>& part, const ClusterOptions& options,
                   Workspace<Space>& workspace);

template <class Space>
ClustersPart<Space> find_clusters(const Space& exec, const Communicator& communicator,
                                  const Cells<Space>& cells, const ClusterOptions& options = {}) {
  ClustersPart<Space> part;
  Workspace<Space> workspace;
  mpi::find_clusters(exec, communicator, cells, part, options, workspace);
  return part;
}

}  // namespace quadriga::mpi
