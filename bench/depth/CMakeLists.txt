target_sources(quadriga_bench PRIVATE bench_depth.cpp)
quadriga_add_peer(depth inputs.cpp z_buffer.cpp)

find_package(Open3D QUIET GLOBAL)
find_package(OpenMP QUIET)
if(Open3D_FOUND AND OpenMP_CXX_FOUND)
  quadriga_add_peer(depth_open3d open3d.cpp)
  target_link_libraries(quadriga_peer_depth_open3d PRIVATE Open3D::Open3D ${OpenMP_CXX_LIBRARIES})
endif()
