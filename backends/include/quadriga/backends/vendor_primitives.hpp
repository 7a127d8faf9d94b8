// Where a vendor's library overrides the sort and the scan of core/.
#pragma once

#include <quadriga/backends/compiler.hpp>

namespace quadriga::detail {

template <class Space>
struct VendorPrimitives {
  static constexpr bool available = false;
};

}  // namespace quadriga::detail

#ifdef QUADRIGA_OVERRIDES_CUDA
#include <quadriga/backends/cuda/primitives.hpp>
#endif
