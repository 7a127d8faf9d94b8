quadriga_add_test(mrf THREADS DATA PROGRAM test_command.cpp test_contracts.cpp test_files.cpp test_outliers.cpp
  test_sampler.cpp test_solvers.cpp)
target_compile_definitions(test_mrf PRIVATE QUADRIGA_HAS_KERNELS=$<BOOL:${QUADRIGA_HAS_KERNELS}>
  QUADRIGA_HAS_HDF5=$<BOOL:${QUADRIGA_HDF5_LIBRARY}>)
