target_sources(quadriga_io PRIVATE cells.cpp decimal_times.cpp digitization.cpp geometry.cpp
  measurements.cpp placements.cpp)
