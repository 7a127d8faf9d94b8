# Each algorithm's mpi/ folder adds its part to this library.
quadriga_add_library(mpi src/ranks.cpp)
target_link_libraries(quadriga_mpi PUBLIC quadriga::quadriga MPI::MPI_CXX)
