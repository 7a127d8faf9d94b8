target_sources(quadriga_mpi PRIVATE bands.cpp chains.cpp)
quadriga_add_headers(quadriga_mpi PUBLIC)
