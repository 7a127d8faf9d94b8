target_sources(quadriga_io PRIVATE builder.cpp evidence.cpp hdf5.cpp layouts.cpp opengm.cpp uai.cpp)

# FindHDF5 would need the C language enabled.
find_path(QUADRIGA_HDF5_INCLUDE hdf5.h PATH_SUFFIXES hdf5/serial)
find_library(QUADRIGA_HDF5_LIBRARY NAMES hdf5_serial hdf5)
if(QUADRIGA_HDF5_INCLUDE AND QUADRIGA_HDF5_LIBRARY)
  target_include_directories(quadriga_io SYSTEM PRIVATE ${QUADRIGA_HDF5_INCLUDE})
  target_link_libraries(quadriga_io PRIVATE ${QUADRIGA_HDF5_LIBRARY})
  set_property(SOURCE hdf5.cpp TARGET_DIRECTORY quadriga_io PROPERTY COMPILE_DEFINITIONS QUADRIGA_HAS_HDF5)
else()
  message(STATUS "Quadriga: no HDF5, so OpenGM files cannot be read")
endif()
