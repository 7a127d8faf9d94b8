find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # nanobind's own sources are not ours to check
nanobind_add_module(quadriga_python NB_SUPPRESS_WARNINGS NB_DOMAIN quadriga
  src/arrays.cpp src/interpreter.cpp src/module.cpp)
quadriga_set_checks(quadriga_python)
target_link_libraries(quadriga_python PRIVATE quadriga_bindings)
if(NOT BUILD_SHARED_LIBS) # another module of the process may hold another Kokkos
  target_link_options(quadriga_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The build tree has a package that PYTHONPATH can name.
set(package ${PROJECT_BINARY_DIR}/python/quadriga)
set_target_properties(quadriga_python PROPERTIES OUTPUT_NAME _native EXPORT_COMPILE_COMMANDS ON
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/quadriga
  quadriga/*.py quadriga/*.pyi quadriga/py.typed)
foreach(source IN LISTS sources)
  configure_file(quadriga/${source} ${package}/${source} COPYONLY)
endforeach()

if(SKBUILD) # which adds the sources itself
  install(TARGETS quadriga_python DESTINATION quadriga)
endif()
