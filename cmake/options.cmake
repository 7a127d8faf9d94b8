include(CheckCXXCompilerFlag)
include(CheckCXXSourceRuns)
include(CMakeDependentOption)

set(QUADRIGA_ALGORITHMS delaunay clustering depth mrf CACHE STRING "The algorithms to build")
option(QUADRIGA_BUILD_TOOLS "Build quadriga::io and the command line" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(QUADRIGA_BUILD_TESTS "Build the tests and examples"
  ${PROJECT_IS_TOP_LEVEL} QUADRIGA_BUILD_TOOLS OFF)
cmake_dependent_option(QUADRIGA_BUILD_BENCHMARKS "Build the benchmarks"
  ${PROJECT_IS_TOP_LEVEL} QUADRIGA_BUILD_TOOLS OFF)
option(QUADRIGA_ENABLE_MPI "Build quadriga::mpi if MPI is found" ${PROJECT_IS_TOP_LEVEL})
option(QUADRIGA_BUILD_C "Build quadriga::c" OFF)
option(QUADRIGA_BUILD_FORTRAN "Build quadriga::fortran, and quadriga::c under it" OFF)
option(QUADRIGA_BUILD_PYTHON "Build the Python package; needs nanobind" OFF)
option(QUADRIGA_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(QUADRIGA_ENABLE_OVERRIDES "Use CUB, and the CUDA and x86 intrinsics" ON)
set(QUADRIGA_GPU_SHAPED "" CACHE STRING
  "For tests: the host space (SERIAL, OPENMP or THREADS) that runs the shapes of a GPU")
option(QUADRIGA_WERROR "Treat warnings as errors" OFF)
option(QUADRIGA_SANITIZE "Build with address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
endif()

set(oldest_GNU 10)
set(oldest_Clang 14)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "Quadriga needs g++ ${oldest_GNU} or clang ${oldest_Clang} at least; "
    "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

# Kernels spell out fma, which is a slow library call on baseline x86-64. Results do not depend on
# this choice.
if(NOT DEFINED QUADRIGA_HOST_ARCH)
  set(default_arch "")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_CROSSCOMPILING
     AND NOT CMAKE_CXX_FLAGS MATCHES "-march=")
    check_cxx_source_runs([[
      int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")); }
    ]] QUADRIGA_HOST_HAS_AVX2)
    check_cxx_compiler_flag(-march=x86-64-v3 QUADRIGA_COMPILER_KNOWS_V3)
    if(QUADRIGA_HOST_HAS_AVX2 AND QUADRIGA_COMPILER_KNOWS_V3)
      set(default_arch x86-64-v3)
    elseif(QUADRIGA_HOST_HAS_AVX2)
      set(default_arch haswell) # the same instructions, as g++ 10 calls them
    endif()
  endif()
  set(QUADRIGA_HOST_ARCH "${default_arch}" CACHE STRING "The -march of the kernels; empty for none")
endif()
