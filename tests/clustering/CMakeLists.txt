quadriga_add_test(clustering THREADS DATA PROGRAM test_calibration.cpp test_cells.cpp test_command.cpp
  test_dense.cpp test_files.cpp test_graphs.cpp test_hits.cpp test_readout.cpp test_tables.cpp test_trackml.cpp)
if(QUADRIGA_HAS_KERNELS)
  target_link_libraries(test_clustering PRIVATE Kokkos::kokkoskernels)
  set_property(SOURCE test_graphs.cpp PROPERTY COMPILE_DEFINITIONS QUADRIGA_HAS_KERNELS)
endif()
