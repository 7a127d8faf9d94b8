target_sources(quadriga_bench PRIVATE minimize.cpp sample.cpp)
quadriga_add_peer(mrf_plain families.cpp swendsen_wang.cpp textbook.cpp)

# libmaxflow is under the GPL, and so is a benchmark program that links it.
find_path(QUADRIGA_MAXFLOW_INCLUDE maxflow.h PATH_SUFFIXES maxflow-3.0)
find_library(QUADRIGA_MAXFLOW_LIBRARY maxflow)
if(QUADRIGA_MAXFLOW_INCLUDE AND QUADRIGA_MAXFLOW_LIBRARY)
  quadriga_add_peer(mrf_expansion expansion.cpp)
  target_include_directories(quadriga_peer_mrf_expansion SYSTEM PRIVATE ${QUADRIGA_MAXFLOW_INCLUDE})
  target_link_libraries(quadriga_peer_mrf_expansion PRIVATE ${QUADRIGA_MAXFLOW_LIBRARY})
  set_property(SOURCE minimize.cpp TARGET_DIRECTORY quadriga_bench PROPERTY COMPILE_DEFINITIONS QUADRIGA_HAS_MAXFLOW)
else()
  message(STATUS "Quadriga: no libmaxflow, so no cuts to compare with in the benchmarks")
endif()
