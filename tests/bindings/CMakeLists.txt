if(TARGET quadriga::c)
  quadriga_add_test(c test_c.cpp)
  target_link_libraries(test_c PRIVATE quadriga::c)
  list(APPEND languages c)
endif()

if(TARGET quadriga::fortran)
  add_executable(test_fortran test_fortran.f90)
  set_target_properties(test_fortran PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(test_fortran PRIVATE quadriga::fortran)
  add_test(NAME fortran COMMAND test_fortran)
  list(APPEND languages fortran)
endif()

if(languages AND QUADRIGA_INSTALL)
  add_test(NAME package.languages COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER}
    CXX=${CMAKE_CXX_COMPILER} FC=${CMAKE_Fortran_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR}
    ${CMAKE_CURRENT_SOURCE_DIR}/check_examples.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${languages})
  set_tests_properties(package.languages PROPERTIES LABELS package)
endif()

if(TARGET quadriga_python)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME python COMMAND Python::Interpreter -m pytest -q WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;QUADRIGA_PROGRAM=$<TARGET_FILE:quadriga_cli>")
endif()
