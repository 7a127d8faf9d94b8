quadriga_add_library(depth
  src/camera.cpp src/cull.cpp src/draw.cpp src/finish.cpp src/float_bounds.cpp src/lens.cpp src/occlusion.cpp
  src/optics.cpp src/project_batch.cpp src/project_points.cpp src/render.cpp src/scans.cpp src/stores.cpp
  src/trajectory.cpp src/unproject.cpp)
target_link_libraries(quadriga_depth PUBLIC quadriga::core)

# A call traps on nothing. Unless it is told so, GCC leaves the loops over angles scalar.
set_source_files_properties(src/project_batch.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
