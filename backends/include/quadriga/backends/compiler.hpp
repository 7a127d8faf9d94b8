// Function attributes and hints, spelled for each compiler.
#pragma once

#include <Kokkos_Macros.hpp>

/// A kernel helper that must be inlined.
#define QUADRIGA_INLINE KOKKOS_FORCEINLINE_FUNCTION

/// A kernel helper that is rarely reached: a real call keeps it out of the hot path's registers.
#ifdef __CUDACC__
#define QUADRIGA_COLD KOKKOS_FUNCTION inline __noinline__
#else
#define QUADRIGA_COLD [[gnu::noinline]] inline
#endif

#define QUADRIGA_RESTRICT __restrict__
#define QUADRIGA_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define QUADRIGA_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)

/// Unrolls the next loop, whose trip count is a small constant.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define QUADRIGA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define QUADRIGA_UNROLL
#else
#define QUADRIGA_UNROLL _Pragma("GCC unroll 16")
#endif

/// Keeps the next loop rolled, so that rare device code stays small.
#ifdef __CUDA_ARCH__
#define QUADRIGA_NO_UNROLL _Pragma("unroll 1")
#else
#define QUADRIGA_NO_UNROLL
#endif
