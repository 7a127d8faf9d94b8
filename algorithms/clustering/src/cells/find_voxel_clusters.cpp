#include <quadriga/clustering/cells.hpp>
#include <quadriga/detail/call.hpp>

#include "call.hpp"

namespace quadriga::detail {

template <class Space>
void cluster_voxels(const Space& exec, const CellArrays& cells, VoxelClusters<Space>& result,
                    const ClusterOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::voxels");
  clustering::CellCall<Space, 3>::run(exec, cells, result, options, true, workspace);
}

QUADRIGA_COMPILE_FUNCTION(cluster_voxels)

}  // namespace quadriga::detail
