find_package(Threads REQUIRED)
target_sources(quadriga_cli PRIVATE camera_flags.cpp depth_command.cpp output_flags.cpp
  pose_flags.cpp scan_flags.cpp scene.cpp)
target_link_libraries(quadriga_cli PRIVATE Threads::Threads)
