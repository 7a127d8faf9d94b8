find_package(benchmark REQUIRED)

add_executable(quadriga_bench support/main.cpp support/machine.cpp)
quadriga_set_checks(quadriga_bench)
quadriga_set_kernel_flags(quadriga_bench)
target_include_directories(quadriga_bench PRIVATE support)
target_link_libraries(quadriga_bench PRIVATE quadriga_support)

# quadriga_add_peer(NAME SOURCE...): sources of quadriga_bench that do not use Kokkos, compiled by the
# host compiler for the same processor as our kernels. Link their libraries to quadriga_peer_NAME.
function(quadriga_add_peer name)
  add_library(quadriga_peer_${name} OBJECT ${ARGN})
  quadriga_set_checks(quadriga_peer_${name})
  if(QUADRIGA_HOST_ARCH)
    target_compile_options(quadriga_peer_${name} PRIVATE -march=${QUADRIGA_HOST_ARCH})
  endif()
  target_include_directories(quadriga_peer_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench/support)
  target_link_libraries(quadriga_peer_${name} PRIVATE quadriga::io)
  target_link_libraries(quadriga_bench PRIVATE quadriga_peer_${name})
endfunction()

quadriga_add_peer(harness support/harness.cpp)
target_link_libraries(quadriga_peer_harness PRIVATE benchmark::benchmark)
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.8)
  target_compile_definitions(quadriga_peer_harness PRIVATE QUADRIGA_MIN_TIME_HAS_UNIT)
endif()

quadriga_add_algorithm_folders("")
if(TARGET quadriga_python)
  add_subdirectory(python)
endif()
if(TARGET quadriga::mpi)
  add_subdirectory(mpi)
endif()
