target_sources(quadriga_cli PRIVATE cluster_command.cpp cluster_files.cpp)
