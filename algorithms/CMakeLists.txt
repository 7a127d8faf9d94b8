# The headers quadriga/sparse/*.hpp of the algorithms need Kokkos Kernels.
if(QUADRIGA_HAS_KERNELS)
  add_library(quadriga_sparse INTERFACE)
  quadriga_publish(quadriga_sparse INTERFACE)
  target_link_libraries(quadriga_sparse INTERFACE quadriga::quadriga Kokkos::kokkoskernels)
endif()

add_library(quadriga_quadriga INTERFACE)
quadriga_publish(quadriga_quadriga INTERFACE)
target_link_libraries(quadriga_quadriga INTERFACE quadriga::core)

quadriga_add_algorithm_folders("")
foreach(algorithm IN LISTS QUADRIGA_ALGORITHMS)
  if(TARGET quadriga::${algorithm})
    target_link_libraries(quadriga_quadriga INTERFACE quadriga::${algorithm})
  endif()
endforeach()
