find_package(liblzf REQUIRED)
find_package(yaml-cpp REQUIRED)

target_sources(quadriga_io PRIVATE calibration.cpp cloud.cpp depth_image.cpp kitti.cpp las.cpp
  matrices.cpp pcd.cpp ply.cpp records.cpp)

# Linked by file: an installed quadriga::io then needs neither package's CMake files.
foreach(dependency liblzf::liblzf yaml-cpp::yaml-cpp yaml-cpp)
  if(TARGET ${dependency})
    get_target_property(library ${dependency} LOCATION)
    get_target_property(headers ${dependency} INTERFACE_INCLUDE_DIRECTORIES)
    target_link_libraries(quadriga_io PRIVATE ${library})
    target_include_directories(quadriga_io SYSTEM PRIVATE ${headers})
  endif()
endforeach()
