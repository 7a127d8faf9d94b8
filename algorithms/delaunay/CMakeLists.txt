quadriga_add_library(delaunay src/boundaries_and_faces.cpp src/cells_and_edges.cpp
  src/constrained/triangulate.cpp src/periodic/triangulate.cpp src/point_queries.cpp
  src/refine/refine.cpp src/rows.cpp src/triangulate.cpp)
target_link_libraries(quadriga_delaunay PUBLIC quadriga::core)
