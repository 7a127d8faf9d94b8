if(SKBUILD)
  include(${CMAKE_CURRENT_LIST_DIR}/kokkos-for-pip.cmake)
endif()

# A parent project may have brought its own Kokkos and Kokkos Kernels.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos QUIET GLOBAL)
  if(NOT TARGET Kokkos::kokkos) # Debian's libtrilinos-kokkos-dev 13 is found, but lacks it
    message(FATAL_ERROR
      "Quadriga needs Kokkos 3.4 or later, with the target Kokkos::kokkos. Point to yours with "
      "-DKokkos_ROOT=PREFIX, or on Debian or Ubuntu "
      "let `./run build` build one into .deps/kokkos. See docs/building.md.")
  endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/inspect.cmake)
quadriga_inspect_kokkos(QUADRIGA_KOKKOS)
message(STATUS "Quadriga: Kokkos ${QUADRIGA_KOKKOS_VERSION} (${QUADRIGA_KOKKOS_DEVICES})")
if(QUADRIGA_KOKKOS_VERSION VERSION_LESS 3.4
   OR ("CUDA" IN_LIST QUADRIGA_KOKKOS_DEVICES AND QUADRIGA_KOKKOS_VERSION VERSION_LESS 4))
  message(FATAL_ERROR "Quadriga needs Kokkos 3.4 or later, and 4 or later for CUDA; this one is "
    "${QUADRIGA_KOKKOS_VERSION}.")
endif()

set(built ${QUADRIGA_KOKKOS_DEVICES})
set(left_out ${QUADRIGA_KOKKOS_DEVICES})
set(supported "^(SERIAL|OPENMP|THREADS|CUDA)$") # those with a row in backends/spaces.hpp
list(FILTER built INCLUDE REGEX ${supported})
list(FILTER left_out EXCLUDE REGEX ${supported})
list(JOIN built ", " built)
list(JOIN left_out ", " left_out)
if(NOT built)
  message(FATAL_ERROR "Quadriga needs a Kokkos with SERIAL, OPENMP, THREADS or CUDA; this one has "
    "only ${left_out}.")
endif()
message(STATUS "Quadriga: builds for ${built}")
if(left_out)
  message(WARNING "Quadriga has no kernels for ${left_out}: its calls take only ${built}. The tests, "
    "examples and benchmarks use the default space, and are left out.")
  set(QUADRIGA_BUILD_TESTS OFF)
  set(QUADRIGA_BUILD_BENCHMARKS OFF)
endif()
if(QUADRIGA_GPU_SHAPED AND NOT QUADRIGA_GPU_SHAPED IN_LIST QUADRIGA_KOKKOS_DEVICES)
  message(FATAL_ERROR "QUADRIGA_GPU_SHAPED is ${QUADRIGA_GPU_SHAPED}; expected one of ${built}.")
endif()
foreach(device IN LISTS QUADRIGA_REQUIRED_DEVICES)
  if(NOT device IN_LIST QUADRIGA_KOKKOS_DEVICES)
    message(FATAL_ERROR "This preset needs a Kokkos with ${device}, but ${Kokkos_DIR} has only "
      "${QUADRIGA_KOKKOS_DEVICES}. Set Kokkos_ROOT to another one.")
  endif()
endforeach()

if(NOT TARGET Kokkos::kokkoskernels AND Kokkos_DIR)
  # Only beside this Kokkos, or where told: a Kernels built on another Kokkos would not link.
  find_package(KokkosKernels QUIET GLOBAL HINTS ${Kokkos_DIR}/.. NO_CMAKE_SYSTEM_PATH
    NO_SYSTEM_ENVIRONMENT_PATH)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/kernels-target.cmake)
if(TARGET Kokkos::kokkoskernels)
  set(QUADRIGA_HAS_KERNELS ON)
else()
  set(QUADRIGA_HAS_KERNELS OFF)
  message(STATUS "Quadriga: no Kokkos Kernels, so no quadriga::sparse")
endif()
