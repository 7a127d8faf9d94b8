#include <quadriga/clustering/cells.hpp>
#include <quadriga/detail/call.hpp>

#include "call.hpp"

namespace quadriga::detail {

template <class Space>
void cluster_cells(const Space& exec, const CellArrays& cells, Clusters<Space>& result,
                   const ClusterOptions& options, bool may_wait, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::cells");
  clustering::CellCall<Space, 2>::run(exec, cells, result, options, may_wait, workspace);
}

QUADRIGA_COMPILE_FUNCTION(cluster_cells)

}  // namespace quadriga::detail
