target_sources(quadriga_io PRIVATE read_points.cpp write_mesh.cpp)
