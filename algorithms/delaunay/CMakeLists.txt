quadriga_add_library(delaunay src/cells_and_edges.cpp src/point_queries.cpp src/triangulate.cpp)
target_link_libraries(quadriga_delaunay PUBLIC quadriga::core)
