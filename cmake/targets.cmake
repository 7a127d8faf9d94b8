# How the project's targets are made. Every flag set here is private to its target.

# Warnings and sanitizers, for every target that we compile.
function(quadriga_set_checks target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${QUADRIGA_WERROR}>:-Werror>)
  if(QUADRIGA_SANITIZE)
    target_compile_definitions(${target} PRIVATE QUADRIGA_CHECK_BOUNDS)
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize=vptr
      -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Arithmetic as written, whatever flags a parent project has: no contraction, no fast math.
# core/src/call.cpp checks the outcome when a program runs.
function(quadriga_set_kernel_flags target)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  if("CUDA" IN_LIST QUADRIGA_KOKKOS_DEVICES AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(${target} PRIVATE --fmad=false)
    if(QUADRIGA_KOKKOS_VERSION VERSION_GREATER_EQUAL 4.7) # older nvcc_wrappers reject these
      target_compile_options(${target} PRIVATE --prec-div=true --prec-sqrt=true --ftz=false)
    endif()
  endif()
  if(QUADRIGA_HOST_ARCH)
    target_compile_options(${target} PRIVATE -march=${QUADRIGA_HOST_ARCH})
  endif()
endfunction()

# Gives a target the current folder's include/, in the build tree and once installed.
function(quadriga_add_headers target scope)
  foreach(headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR}/include)
    if(EXISTS ${headers})
      target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${headers}>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
      if(QUADRIGA_INSTALL)
        install(DIRECTORY ${headers}/ TYPE INCLUDE)
      endif()
    endif()
  endforeach()
endfunction()

# Makes quadriga_NAME available as quadriga::NAME, with the current folder's headers.
function(quadriga_publish target scope)
  string(REPLACE "quadriga_" "" name ${target})
  add_library(quadriga::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} ${scope} cxx_std_17)
  quadriga_add_headers(${target} ${scope})
  if(QUADRIGA_INSTALL)
    # Optional components have their own export sets, so that only their users need what they need.
    if(name MATCHES "^(io|mpi|sparse)$")
      install(TARGETS ${target} EXPORT quadriga-${name})
    else()
      install(TARGETS ${target} EXPORT quadriga-base)
    endif()
  endif()
endfunction()

function(quadriga_set_library_properties target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  # A parent that sets neither a build type nor -O has not asked for slow kernels.
  get_directory_property(inherited COMPILE_OPTIONS)
  if(NOT " ${CMAKE_CXX_FLAGS};${inherited}" MATCHES "[ ;:]-O")
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  endif()
  quadriga_set_checks(${target})
  quadriga_publish(${target} PUBLIC)
endfunction()

# quadriga_add_library(NAME SOURCE...): a library of kernels, quadriga::NAME.
function(quadriga_add_library name)
  add_library(quadriga_${name} ${ARGN})
  quadriga_set_library_properties(quadriga_${name})
  quadriga_set_kernel_flags(quadriga_${name})
endfunction()

# Adds the current folder's subfolder for each algorithm that is built.
function(quadriga_add_algorithm_folders)
  foreach(algorithm IN LISTS QUADRIGA_ALGORITHMS)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${ARGV0}${algorithm}/CMakeLists.txt)
      add_subdirectory(${ARGV0}${algorithm})
    endif()
  endforeach()
endfunction()

# Lets a target that does not use Kokkos include the plain headers of core/ and the algorithms. Such
# targets skip the device compiler.
function(quadriga_use_plain_headers target)
  foreach(folder core ${QUADRIGA_ALGORITHMS})
    if(NOT folder STREQUAL "core")
      set(folder algorithms/${folder})
    endif()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}/include>)
  endforeach()
endfunction()
