target_sources(quadriga_io PRIVATE outline.cpp read_points.cpp read_triangle_files.cpp terrain.cpp
  write_mesh.cpp write_triangle_files.cpp)
