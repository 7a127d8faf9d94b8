quadriga_add_library(depth src/camera.cpp src/conversions.cpp src/render.cpp src/stores.cpp)
target_link_libraries(quadriga_depth PUBLIC quadriga::core)
