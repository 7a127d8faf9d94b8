set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
add_library(quadriga_fortran describe.c quadriga_c.f90 quadriga.f90)
add_library(quadriga::fortran ALIAS quadriga_fortran)
set_target_properties(quadriga_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
  Fortran_MODULE_DIRECTORY ${modules} EXPORT_COMPILE_COMMANDS OFF INSTALL_RPATH "$ORIGIN"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(quadriga_fortran INTERFACE $<BUILD_INTERFACE:${modules}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/quadriga/fortran>)
target_link_libraries(quadriga_fortran PUBLIC quadriga_c)

if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  # ISO_Fortran_binding.h must be the Fortran compiler's, which another C compiler would not find.
  execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=include
    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_compile_options(quadriga_fortran PRIVATE -Wall -Wextra $<$<BOOL:${QUADRIGA_WERROR}>:-Werror>
    $<$<COMPILE_LANGUAGE:C>:-idirafter${headers}> $<$<COMPILE_LANGUAGE:Fortran>:-std=f2018>)
endif()

if(QUADRIGA_INSTALL)
  install(TARGETS quadriga_fortran EXPORT quadriga-base)
  install(DIRECTORY ${modules}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/quadriga/fortran)
  quadriga_install_pkg_config(quadriga_fortran quadriga-fortran /quadriga/fortran)
endif()
