quadriga_add_library(mrf src/adjacency.cpp src/clusters.cpp src/diagnostics.cpp src/graph_field.cpp
  src/graph_model.cpp src/grid_field.cpp src/grid_model.cpp src/images.cpp src/moves.cpp
  src/neighbours.cpp src/scales.cpp src/site_inputs.cpp src/solvers.cpp)
target_link_libraries(quadriga_mrf PUBLIC quadriga::core)
