find_package(Catch2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(quadriga_catch STATIC support/catch_main.cpp)
quadriga_set_checks(quadriga_catch)
target_include_directories(quadriga_catch PUBLIC support)
target_compile_definitions(quadriga_catch PUBLIC QUADRIGA_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_compile_definitions(quadriga_catch PRIVATE QUADRIGA_CASES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/cases")
target_compile_options(quadriga_catch PRIVATE -O0)
target_link_libraries(quadriga_catch PUBLIC Catch2::Catch2 quadriga::io
  PRIVATE nlohmann_json::nlohmann_json)

add_library(quadriga_test_main OBJECT support/main.cpp)
quadriga_set_checks(quadriga_test_main)
target_link_libraries(quadriga_test_main PUBLIC quadriga_catch quadriga_support Threads::Threads)

# CTest's NAME runs a suite without its cases tagged [data], and data.NAME runs those. Only the latter
# may skip, and only it is given the data, so a case that lacks its tag fails.
function(quadriga_set_data_properties name)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT QUADRIGA_DATA_DIR=)
  if(TEST data.${name})
    set_tests_properties(data.${name} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
  endif()
endfunction()

# quadriga_add_test(NAME [THREADS] [DATA] [PROGRAM] SOURCE...): the program test_NAME. With THREADS,
# its cases tagged [threads] also run at several thread counts. DATA says that some are tagged
# [data], and PROGRAM that some run the command line.
function(quadriga_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADS;DATA;PROGRAM" "" "")
  add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
  quadriga_set_checks(test_${name})
  target_compile_options(test_${name} PRIVATE -O1 -ffp-contract=off) # compiling dominates running
  target_link_libraries(test_${name} PRIVATE quadriga_test_main)
  if(arg_PROGRAM)
    add_dependencies(test_${name} quadriga_cli)
  endif()
  if(QUADRIGA_SANITIZE)
    set(not_slow "~[slow]")
  endif()
  add_test(NAME ${name} COMMAND test_${name} "~[data]${not_slow}")
  set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  if(arg_DATA)
    add_test(NAME data.${name} COMMAND test_${name} "[data]${not_slow}")
    # All of them may be slow.
    set_tests_properties(data.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "No tests ran")
  endif()
  quadriga_set_data_properties(${name})
  if(arg_THREADS AND QUADRIGA_KOKKOS_DEVICES MATCHES "OPENMP|THREADS")
    foreach(threads 1 2 3 16)
      add_test(NAME ${name}.threads${threads} COMMAND test_${name} "[threads]${not_slow}")
      set_tests_properties(${name}.threads${threads} PROPERTIES
        ENVIRONMENT "OMP_NUM_THREADS=${threads};KOKKOS_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive")
    endforeach()
  endif()
endfunction()

quadriga_add_test(core THREADS core/test_kernels.cpp core/test_overlap.cpp
  core/test_primitives.cpp core/test_workspace.cpp)

file(GLOB io_tests CONFIGURE_DEPENDS io/test_*.cpp)
quadriga_add_test(io DATA ${io_tests})

quadriga_add_algorithm_folders("")
add_subdirectory(digests)
list(LENGTH QUADRIGA_ALGORITHMS algorithm_count)
if(algorithm_count EQUAL 4)
  quadriga_add_test(interface interface/test_interface.cpp)
endif()
add_subdirectory(bindings)
add_subdirectory(fuzz)
if("delaunay" IN_LIST QUADRIGA_ALGORITHMS AND NOT QUADRIGA_SANITIZE)
  add_subdirectory(package)
endif()
if(TARGET quadriga::mpi)
  add_subdirectory(mpi)
endif()
