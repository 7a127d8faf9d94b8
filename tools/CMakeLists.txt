# What the command line, the tests and the benchmarks share.
add_library(quadriga_support INTERFACE)
target_include_directories(quadriga_support INTERFACE support)
target_link_libraries(quadriga_support INTERFACE quadriga::quadriga quadriga::io)

add_subdirectory(cli)
