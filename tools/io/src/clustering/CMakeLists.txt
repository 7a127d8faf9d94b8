target_sources(quadriga_io PRIVATE cells.cpp geometry.cpp)
