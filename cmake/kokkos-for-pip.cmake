# Chooses Kokkos as ./run does: the one named, the checkout's own, an installed one, or a new one.
if(DEFINED ENV{Kokkos_ROOT} OR Kokkos_ROOT OR Kokkos_DIR)
  return()
endif()

set(own ${PROJECT_SOURCE_DIR}/.deps/kokkos)
if(NOT EXISTS ${own}/lib/cmake/Kokkos)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/find-kokkos
    -B ${PROJECT_BINARY_DIR}/find-kokkos -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
    RESULT_VARIABLE is_missing OUTPUT_QUIET ERROR_QUIET)
  if(NOT is_missing)
    return()
  endif()
  execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/bootstrap-kokkos.sh ${own} COMMAND_ERROR_IS_FATAL ANY)
endif()
set(Kokkos_ROOT ${own})
