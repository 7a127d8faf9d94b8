target_sources(quadriga_mpi PRIVATE render.cpp)
quadriga_add_headers(quadriga_mpi PUBLIC)
