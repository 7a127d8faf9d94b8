target_sources(quadriga_cli PRIVATE coloring.cpp mrf.cpp)
if(QUADRIGA_HAS_KERNELS)
  target_link_libraries(quadriga_cli PRIVATE quadriga::sparse)
  set_property(SOURCE coloring.cpp TARGET_DIRECTORY quadriga_cli PROPERTY COMPILE_DEFINITIONS QUADRIGA_HAS_KERNELS)
  # Kokkos Kernels compiles all of its colouring algorithms, and we call the simplest once.
  set_property(SOURCE coloring.cpp TARGET_DIRECTORY quadriga_cli PROPERTY COMPILE_OPTIONS -O0)
endif()
