quadriga_add_library(delaunay src/triangulate.cpp)
target_link_libraries(quadriga_delaunay PUBLIC quadriga::core)
