quadriga_add_library(clustering
  src/cells/checks.cpp src/cells/find_clusters.cpp src/cells/find_voxel_clusters.cpp src/cells/sort.cpp
  src/cells/stream.cpp src/cells/time_order.cpp
  src/dense/find_clusters.cpp src/dense/find_runs.cpp src/dense/label.cpp src/dense/mark.cpp
  src/dense/measure.cpp src/dense/paint.cpp
  src/components.cpp src/products.cpp)
target_link_libraries(quadriga_clustering PUBLIC quadriga::core)
