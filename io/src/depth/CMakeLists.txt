find_package(yaml-cpp REQUIRED)

target_sources(quadriga_io PRIVATE calibration.cpp depth_image.cpp document.cpp kitti.cpp
  lens_keys.cpp matrices.cpp poses.cpp)
quadriga_link_by_file(yaml-cpp::yaml-cpp yaml-cpp)
