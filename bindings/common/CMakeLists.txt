# The algorithms behind types that are known only at run time. Its headers need no Kokkos, so the
# languages' own code skips the device compiler.
add_library(quadriga_bindings STATIC src/arguments.cpp src/clustering.cpp src/context.cpp
  src/delaunay.cpp src/depth.cpp src/mrf.cpp)
quadriga_set_checks(quadriga_bindings)
quadriga_use_plain_headers(quadriga_bindings)
target_include_directories(quadriga_bindings PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/core/include>)
target_link_libraries(quadriga_bindings PRIVATE quadriga::quadriga)
set_target_properties(quadriga_bindings PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME bindings)

# These hold no loops, and compile much sooner so.
set_source_files_properties(src/clustering.cpp src/delaunay.cpp src/mrf.cpp
  PROPERTIES COMPILE_OPTIONS -O1)
