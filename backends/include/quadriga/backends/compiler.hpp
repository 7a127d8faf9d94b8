// Function attributes and hints, spelled for each compiler.
#pragma once

#include <Kokkos_Macros.hpp>
#include <quadriga/backends/config.hpp>

/// Defined while code is compiled for a device.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define QUADRIGA_DEVICE_PASS
#endif

/// Which folders of overrides apply.
#if QUADRIGA_ENABLE_OVERRIDES && defined(KOKKOS_ENABLE_CUDA)
#define QUADRIGA_OVERRIDES_CUDA
#endif
#if QUADRIGA_ENABLE_OVERRIDES && defined(__AVX2__) && defined(__FMA__) && \
    !defined(QUADRIGA_DEVICE_PASS)
#define QUADRIGA_OVERRIDES_AVX2
#endif

/// A kernel helper that must be inlined.
#define QUADRIGA_INLINE KOKKOS_FORCEINLINE_FUNCTION

/// A kernel helper that is rarely reached: a real call keeps it out of the hot path's registers.
#ifdef __CUDACC__
#define QUADRIGA_COLD KOKKOS_FUNCTION inline __noinline__
#else
#define QUADRIGA_COLD [[gnu::noinline]] inline
#endif

/// Before a helper's template, if the host may pass it a function that a device cannot call.
#ifdef __NVCC__
#define QUADRIGA_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define QUADRIGA_CALLS_EITHER_SIDE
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

/// Unrolls the next loop this many times on a device. Once keeps rare device code small.
#ifdef QUADRIGA_DEVICE_PASS
#define QUADRIGA_PRAGMA(text) _Pragma(#text)
#define QUADRIGA_UNROLL_BY(times) QUADRIGA_PRAGMA(unroll times)
#else
#define QUADRIGA_UNROLL_BY(times)
#endif
#define QUADRIGA_NO_UNROLL QUADRIGA_UNROLL_BY(1)

// Each function in `portable` runs everywhere. A header of overrides may declare it in `native`
// too, and native::f is then that one.
namespace quadriga::detail {
namespace portable {}
namespace native {
using namespace portable;
}
}  // namespace quadriga::detail
