# quadriga_add_example(NAME LIBRARY...): NAME.cpp as the program example_NAME, run as a test.
function(quadriga_add_example name)
  add_executable(example_${name} ${name}.cpp)
  quadriga_set_checks(example_${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN})
  add_test(NAME example.${name} COMMAND example_${name})
endfunction()

quadriga_add_algorithm_folders("")
if(TARGET quadriga::mpi)
  add_subdirectory(mpi)
endif()
