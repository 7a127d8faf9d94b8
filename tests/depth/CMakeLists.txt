quadriga_add_test(depth THREADS DATA PROGRAM test_render.cpp test_sources.cpp test_files.cpp
  test_command.cpp test_motion.cpp test_visibility.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/opencv.cmake)
if(TARGET quadriga_opencv)
  # A library of its own keeps OpenCV's headers away from the device compiler.
  add_library(quadriga_opencv_reference STATIC opencv_reference.cpp)
  quadriga_set_checks(quadriga_opencv_reference)
  target_link_libraries(quadriga_opencv_reference PRIVATE quadriga_opencv quadriga::io)
  target_compile_definitions(quadriga_opencv_reference INTERFACE QUADRIGA_HAS_OPENCV)
  target_link_libraries(test_depth PRIVATE quadriga_opencv_reference)
endif()
