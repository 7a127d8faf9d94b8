target_sources(quadriga_cli PRIVATE delaunay_command.cpp)
