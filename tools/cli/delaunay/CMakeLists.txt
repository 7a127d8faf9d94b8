target_sources(quadriga_cli PRIVATE compute.cpp delaunay_command.cpp inputs.cpp outputs.cpp)
