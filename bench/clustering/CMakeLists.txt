target_sources(quadriga_bench PRIVATE bench_clustering.cpp)
quadriga_add_peer(clustering inputs.cpp last_hit.cpp masks.cpp sparse_ccl.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/opencv.cmake)
if(TARGET quadriga_opencv)
  quadriga_add_peer(clustering_opencv opencv.cpp)
  target_link_libraries(quadriga_peer_clustering_opencv PRIVATE quadriga_opencv)
endif()
