quadriga_add_test(mrf THREADS DATA PROGRAM test_command.cpp test_contracts.cpp test_cuts.cpp test_files.cpp
  test_mixing.cpp test_models.cpp test_outliers.cpp test_sampler.cpp test_solvers.cpp)
target_compile_definitions(test_mrf PRIVATE QUADRIGA_HAS_HDF5=$<BOOL:${QUADRIGA_HDF5_LIBRARY}>)
