quadriga_add_test(mrf THREADS DATA test_command.cpp test_contracts.cpp test_files.cpp test_outliers.cpp
  test_sampler.cpp test_solvers.cpp)
target_include_directories(test_mrf PRIVATE ${PROJECT_SOURCE_DIR}/tools/io/src/mrf
  ${PROJECT_SOURCE_DIR}/algorithms/mrf/src)
target_compile_definitions(test_mrf PRIVATE QUADRIGA_HAS_KERNELS=$<BOOL:${QUADRIGA_HAS_KERNELS}>
  QUADRIGA_HAS_HDF5=$<BOOL:${QUADRIGA_HDF5_LIBRARY}>)
