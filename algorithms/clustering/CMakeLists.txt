quadriga_add_library(clustering src/find_clusters.cpp src/components.cpp src/products.cpp)
target_link_libraries(quadriga_clustering PUBLIC quadriga::core)
