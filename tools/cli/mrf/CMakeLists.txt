target_sources(quadriga_cli PRIVATE mrf.cpp)
