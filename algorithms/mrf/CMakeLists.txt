quadriga_add_library(mrf src/diagnostics.cpp src/graph_field.cpp src/grid_field.cpp
  src/images.cpp src/graph_model.cpp src/grid_model.cpp src/scales.cpp src/solvers.cpp)
target_link_libraries(quadriga_mrf PUBLIC quadriga::core)
