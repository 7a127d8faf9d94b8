# Each fuzz_FORMAT.cpp is a libFuzzer target for one parser. With clang and
# -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link it is linked to libFuzzer, for long runs. Otherwise it
# is a brief, repeatable test.
add_library(quadriga_fuzz_main OBJECT seeded_main.cpp)
quadriga_set_checks(quadriga_fuzz_main)

# quadriga_add_fuzzer(FORMAT PATTERN...): its seeds are the files of tests/cases that match a
# pattern, and those of seeds/FORMAT.
function(quadriga_add_fuzzer format)
  add_executable(fuzz_${format} fuzz_${format}.cpp)
  quadriga_set_checks(fuzz_${format})
  target_link_libraries(fuzz_${format} PRIVATE quadriga::io)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
    return()
  endif()
  target_link_libraries(fuzz_${format} PRIVATE quadriga_fuzz_main)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/tests/cases/ OUTPUT_VARIABLE patterns)
  file(GLOB seeds CONFIGURE_DEPENDS ${patterns} seeds/${format}/*)
  add_test(NAME fuzz.${format} COMMAND fuzz_${format} $<IF:$<BOOL:${QUADRIGA_SANITIZE}>,2000,10000> ${seeds})
  set_tests_properties(fuzz.${format} PROPERTIES TIMEOUT 120)
endfunction()

quadriga_add_fuzzer(image depth/images/* mrf/*.png)
quadriga_add_fuzzer(npy clustering/*.npy delaunay/*.npy mrf/flat.npy)
if(clustering IN_LIST QUADRIGA_ALGORITHMS)
  quadriga_add_fuzzer(cells clustering/*.csv clustering/*.json)
endif()
if(delaunay IN_LIST QUADRIGA_ALGORITHMS)
  quadriga_add_fuzzer(planar_points delaunay/*.dat delaunay/*.txt delaunay/*s.csv)
endif()
if(depth IN_LIST QUADRIGA_ALGORITHMS)
  quadriga_add_fuzzer(calibration depth/*.yaml depth/*.json depth/*.tum depth/*.txt)
  quadriga_add_fuzzer(cloud depth/*.pcd depth/*.ply depth/*.las depth/*.bin depth/*.xyz)
endif()
if(mrf IN_LIST QUADRIGA_ALGORITHMS)
  quadriga_add_fuzzer(opengm)
  quadriga_add_fuzzer(uai mrf/*.uai)
endif()
