include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -std=c++17)
check_cxx_source_compiles([[
  #include <charconv>
  int main(int, char** argv) { double value; std::from_chars(argv[0], argv[0], value); }
]] QUADRIGA_HAS_FROM_CHARS)
if(NOT QUADRIGA_HAS_FROM_CHARS)
  message(FATAL_ERROR "Quadriga's file formats need std::from_chars for doubles, as g++ 11 has it. "
    "The algorithms build without them: -DQUADRIGA_BUILD_TOOLS=OFF.")
endif()

find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(quadriga_io src/columns.cpp src/dialect.cpp src/image.cpp src/npy.cpp src/read_file.cpp
  src/table.cpp src/table_columns.cpp src/text.cpp src/write_file.cpp)
quadriga_set_library_properties(quadriga_io)
quadriga_use_plain_headers(quadriga_io)
target_include_directories(quadriga_io PRIVATE src)
target_link_libraries(quadriga_io PRIVATE $<LINK_ONLY:quadriga::quadriga> ZLIB::ZLIB PNG::PNG
  JPEG::JPEG $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# An installed quadriga::io then needs no CMake files of these packages.
function(quadriga_link_by_file)
  foreach(dependency IN LISTS ARGN)
    if(TARGET ${dependency})
      get_target_property(library ${dependency} LOCATION)
      get_target_property(headers ${dependency} INTERFACE_INCLUDE_DIRECTORIES)
      target_link_libraries(quadriga_io PRIVATE ${library})
      target_include_directories(quadriga_io SYSTEM PRIVATE ${headers})
    endif()
  endforeach()
endfunction()

if(QUADRIGA_ALGORITHMS MATCHES "delaunay|depth")
  add_subdirectory(src/cloud)
endif()
quadriga_add_algorithm_folders(src/)
