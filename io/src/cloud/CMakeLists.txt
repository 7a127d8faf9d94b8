find_package(liblzf REQUIRED)

target_sources(quadriga_io PRIVATE cloud.cpp collect.cpp las.cpp mapped_file.cpp pcd.cpp ply.cpp
  raw_scan.cpp records.cpp)
quadriga_link_by_file(liblzf::liblzf)
