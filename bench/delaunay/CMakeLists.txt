target_sources(quadriga_bench PRIVATE delaunay.cpp meshing.cpp queries.cpp)

# CGAL is header-only; its own CMake package would change global flags.
find_path(CGAL_INCLUDE_DIR CGAL/Delaunay_triangulation_2.h)
find_library(GMP_LIBRARY gmp)
find_library(MPFR_LIBRARY mpfr)
if(CGAL_INCLUDE_DIR AND GMP_LIBRARY AND MPFR_LIBRARY)
  quadriga_add_peer(cgal cgal.cpp)
  target_include_directories(quadriga_peer_cgal SYSTEM PRIVATE ${CGAL_INCLUDE_DIR})
  target_compile_options(quadriga_peer_cgal PRIVATE $<$<CXX_COMPILER_ID:GNU>:-frounding-math>)
  target_link_libraries(quadriga_peer_cgal PRIVATE quadriga::io ${MPFR_LIBRARY} ${GMP_LIBRARY})
  set_property(SOURCE delaunay.cpp meshing.cpp queries.cpp TARGET_DIRECTORY quadriga_bench
    PROPERTY COMPILE_DEFINITIONS QUADRIGA_BENCH_CGAL)
endif()
