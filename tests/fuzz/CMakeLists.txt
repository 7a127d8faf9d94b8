# Each fuzz_NAME.cpp is a libFuzzer target for one parser. With clang and
# -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link it becomes a program; otherwise it is only compiled.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  quadriga_set_checks(${name})
  target_link_libraries(${name} PRIVATE quadriga::io)
endforeach()
