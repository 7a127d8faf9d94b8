find_package(liblzf REQUIRED)
find_package(yaml-cpp REQUIRED)

target_sources(quadriga_io PRIVATE calibration.cpp cloud.cpp collect.cpp depth_image.cpp
  document.cpp kitti.cpp las.cpp lens_keys.cpp mapped_file.cpp matrices.cpp pcd.cpp ply.cpp
  poses.cpp raw_scan.cpp records.cpp)

# Linked by file: an installed quadriga::io then needs neither package's CMake files.
foreach(dependency liblzf::liblzf yaml-cpp::yaml-cpp yaml-cpp)
  if(TARGET ${dependency})
    get_target_property(library ${dependency} LOCATION)
    get_target_property(headers ${dependency} INTERFACE_INCLUDE_DIRECTORIES)
    target_link_libraries(quadriga_io PRIVATE ${library})
    target_include_directories(quadriga_io SYSTEM PRIVATE ${headers})
  endif()
endforeach()
