target_sources(quadriga_cli PRIVATE cluster_command.cpp compute.cpp inputs.cpp outputs.cpp pictures.cpp)
