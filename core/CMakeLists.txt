configure_file(version.hpp.in include/quadriga/version.hpp @ONLY)
quadriga_add_library(core src/call.cpp src/default_arithmetic.cpp src/interrupt.cpp src/overlap.cpp
  src/scan.cpp src/scratch.cpp src/sort.cpp src/version.cpp)
target_link_libraries(quadriga_core PUBLIC quadriga::backends)

set_property(SOURCE src/version.cpp PROPERTY COMPILE_DEFINITIONS
  QUADRIGA_VERSION_TEXT="${PROJECT_VERSION}"
  QUADRIGA_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}"
  QUADRIGA_BUILD_TYPE="$<CONFIG>"
  QUADRIGA_HOST_ARCH="${QUADRIGA_HOST_ARCH}")
