# OpenCV, a reference for tests and benchmarks. Debian ships its CMake package only with all of its
# modules, so this looks for the three that are used. Sets quadriga_opencv if they are there.
if(NOT TARGET quadriga_opencv AND NOT CMAKE_DISABLE_FIND_PACKAGE_OpenCV)
  find_path(QUADRIGA_OPENCV_HEADERS opencv2/calib3d.hpp PATH_SUFFIXES opencv4)
  foreach(module core imgproc calib3d)
    find_library(QUADRIGA_OPENCV_${module} opencv_${module})
  endforeach()
  if(QUADRIGA_OPENCV_HEADERS AND QUADRIGA_OPENCV_core AND QUADRIGA_OPENCV_imgproc
     AND QUADRIGA_OPENCV_calib3d)
    add_library(quadriga_opencv INTERFACE IMPORTED GLOBAL)
    target_include_directories(quadriga_opencv INTERFACE ${QUADRIGA_OPENCV_HEADERS})
    target_link_libraries(quadriga_opencv INTERFACE ${QUADRIGA_OPENCV_calib3d}
      ${QUADRIGA_OPENCV_imgproc} ${QUADRIGA_OPENCV_core})
  else()
    message(STATUS "Quadriga: no OpenCV, so no comparisons with it")
  endif()
endif()
