# The Kokkos Kernels that comes with Trilinos has another name for its target.
if(NOT TARGET Kokkos::kokkoskernels AND TARGET KokkosKernels::all_libs)
  add_library(Kokkos::kokkoskernels INTERFACE IMPORTED GLOBAL)
  target_link_libraries(Kokkos::kokkoskernels INTERFACE KokkosKernels::all_libs)
endif()
