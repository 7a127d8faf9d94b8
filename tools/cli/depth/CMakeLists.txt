target_sources(quadriga_cli PRIVATE depth_command.cpp)
