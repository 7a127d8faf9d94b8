# Files for pkg-config, whose users know nothing of the C++ libraries behind a target.

# Sets `result` to the linker's arguments for `item`, which is a target, a flag or a library's name.
function(quadriga_link_arguments item result)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  set(arguments "")
  if(TARGET "${item}")
    get_target_property(type ${item} TYPE)
    get_target_property(is_imported ${item} IMPORTED)
    if(NOT type STREQUAL "INTERFACE_LIBRARY" AND is_imported)
      get_target_property(arguments ${item} LOCATION)
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      set(arguments -l$<TARGET_FILE_BASE_NAME:${item}>)
    endif()
    get_property(options TARGET ${item} PROPERTY INTERFACE_LINK_OPTIONS)
    string(REGEX MATCH "-fopenmp" openmp "${options}") # the others are for nvcc
    get_property(dependencies TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(dependency IN LISTS dependencies openmp)
      quadriga_link_arguments("${dependency}" more)
      list(APPEND arguments ${more})
    endforeach()
  elseif(item MATCHES "^[-/]")
    set(arguments "${item}")
  elseif(item MATCHES "^[A-Za-z0-9_+]+$")
    set(arguments -l${item})
  endif()
  set(${result} "${arguments}" PARENT_SCOPE)
endfunction()

function(quadriga_install_pkg_config target name include_folder)
  quadriga_link_arguments(${target} libraries)
  list(REVERSE libraries) # a library must follow all that need it
  list(REMOVE_DUPLICATES libraries)
  list(REVERSE libraries)
  list(JOIN libraries " " libraries)
  file(RELATIVE_PATH up /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  file(GENERATE OUTPUT ${name}.pc CONTENT "prefix=\${pcfiledir}/${up}
Name: ${name}
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${prefix}${CMAKE_INSTALL_INCLUDEDIR}${include_folder}
Libs: -L\${prefix}${CMAKE_INSTALL_LIBDIR} ${libraries} -lstdc++ -lm -pthread
")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
