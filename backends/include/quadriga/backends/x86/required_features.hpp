// Ends the program with a message if the processor lacks instructions that this file's flags allow.
// For one source file of the library.
//
// An exception from the first call would come too late: the linker may pick our copy of any inline
// function, Kokkos' and the standard library's included, for the rest of the program.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <quadriga/backends/compiler.hpp>

#if defined(__x86_64__) && !defined(QUADRIGA_DEVICE_PASS)

__attribute__((constructor(101), target("arch=x86-64"))) static void require_features() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#define QUADRIGA_REQUIRE(feature) missing = __builtin_cpu_supports(feature) ? missing : feature;
#ifdef __SSE4_2__
  QUADRIGA_REQUIRE("sse4.2")
#endif
#ifdef __AVX__
  QUADRIGA_REQUIRE("avx")
#endif
#ifdef __FMA__
  QUADRIGA_REQUIRE("fma")
#endif
#ifdef __BMI2__
  QUADRIGA_REQUIRE("bmi2")
#endif
#ifdef __AVX2__
  QUADRIGA_REQUIRE("avx2")
#endif
#ifdef __AVX512F__
  QUADRIGA_REQUIRE("avx512f")
#endif
#ifdef __AVX512VBMI2__
  QUADRIGA_REQUIRE("avx512vbmi2")
#endif
#undef QUADRIGA_REQUIRE
  if (!missing) return;
  std::fprintf(stderr,
               "quadriga: this processor lacks %s, which the library was built for; build it again "
               "with -DQUADRIGA_HOST_ARCH= (empty, or an older -march)\n",
               missing);
  std::_Exit(EXIT_FAILURE);
}

#endif
