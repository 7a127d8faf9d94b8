find_library(GMP_LIBRARY gmp REQUIRED)

add_library(quadriga_delaunay_checker STATIC checker.cpp segment_checker.cpp)
quadriga_set_checks(quadriga_delaunay_checker)
target_link_libraries(quadriga_delaunay_checker PUBLIC ${GMP_LIBRARY})

quadriga_add_test(delaunay THREADS DATA PROGRAM test_constrained.cpp test_domain_files.cpp
  test_files.cpp test_hard_inputs.cpp test_open_meshes.cpp test_periodic.cpp test_program.cpp
  test_queries.cpp test_raster.cpp test_refinement.cpp test_rounding.cpp test_triangulate.cpp)
target_link_libraries(test_delaunay PRIVATE quadriga_delaunay_checker)
if(QUADRIGA_HAS_KERNELS)
  target_sources(test_delaunay PRIVATE test_matrices.cpp)
  target_link_libraries(test_delaunay PRIVATE quadriga::sparse)
endif()
