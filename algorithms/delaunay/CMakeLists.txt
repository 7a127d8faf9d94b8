quadriga_add_library(delaunay src/mesh_queries.cpp src/triangulate.cpp)
target_link_libraries(quadriga_delaunay PUBLIC quadriga::core)
