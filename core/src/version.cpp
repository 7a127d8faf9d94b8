#include <quadriga/backends/runtime.hpp>
#include <quadriga/version.hpp>

namespace quadriga {

BuildInfo build_info() {
  BuildInfo info;
  info.version = QUADRIGA_VERSION_TEXT;
  info.kokkos_version = detail::kokkos_version();
  info.compiler = QUADRIGA_COMPILER;
  info.build_type = QUADRIGA_BUILD_TYPE;
  info.host_arch = QUADRIGA_HOST_ARCH;
#define QUADRIGA_LIST(Space, names) names.emplace_back(detail::SpaceTraits<Space>::name);
  QUADRIGA_FOR_EACH_SPACE(QUADRIGA_LIST, info.backends)
  return info;
}

}  // namespace quadriga
