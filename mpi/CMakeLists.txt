quadriga_add_library(mpi src/ranks.cpp)
target_link_libraries(quadriga_mpi PUBLIC quadriga::quadriga MPI::MPI_CXX)
foreach(algorithm IN LISTS QUADRIGA_ALGORITHMS)
  file(GLOB sources CONFIGURE_DEPENDS src/${algorithm}*.cpp)
  target_sources(quadriga_mpi PRIVATE ${sources})
  # Each part builds on its algorithm's private headers.
  set_property(SOURCE ${sources} PROPERTY INCLUDE_DIRECTORIES
    ${PROJECT_SOURCE_DIR}/algorithms/${algorithm}/src)
endforeach()
