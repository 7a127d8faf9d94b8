target_sources(quadriga_mpi PRIVATE triangulate.cpp)
quadriga_add_headers(quadriga_mpi PUBLIC)
