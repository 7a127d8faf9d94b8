target_sources(quadriga_mpi PRIVATE find_clusters.cpp)
quadriga_add_headers(quadriga_mpi PUBLIC)
