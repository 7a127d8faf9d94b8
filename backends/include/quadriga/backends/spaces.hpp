// The execution spaces that the library is compiled for, and what kernels may ask about them.
#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#ifdef KOKKOS_ENABLE_SERIAL
#define QUADRIGA_WITH_SERIAL(MACRO) MACRO(Kokkos::Serial)
#else
#define QUADRIGA_WITH_SERIAL(MACRO)
#endif
#ifdef KOKKOS_ENABLE_OPENMP
#define QUADRIGA_WITH_OPENMP(MACRO) MACRO(Kokkos::OpenMP)
#else
#define QUADRIGA_WITH_OPENMP(MACRO)
#endif
#ifdef KOKKOS_ENABLE_CUDA
#define QUADRIGA_WITH_CUDA(MACRO) MACRO(Kokkos::Cuda)
#else
#define QUADRIGA_WITH_CUDA(MACRO)
#endif

/// Expands MACRO(Space) for each enabled space, slowest first.
#define QUADRIGA_FOR_EACH_SPACE(MACRO) \
  QUADRIGA_WITH_SERIAL(MACRO) QUADRIGA_WITH_OPENMP(MACRO) QUADRIGA_WITH_CUDA(MACRO)

namespace quadriga::detail {

template <class Space>
struct SpaceTraits {
  static constexpr bool is_supported = false;
};

#ifdef KOKKOS_ENABLE_SERIAL
template <>
struct SpaceTraits<Kokkos::Serial> {
  static constexpr bool is_supported = true;
  static constexpr const char* name = "serial";
  static constexpr bool is_concurrent = false;
  static constexpr bool is_gpu = false;
};
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template <>
struct SpaceTraits<Kokkos::OpenMP> {
  static constexpr bool is_supported = true;
  static constexpr const char* name = "openmp";
  static constexpr bool is_concurrent = true;
  static constexpr bool is_gpu = false;
};
#endif

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct SpaceTraits<Kokkos::Cuda> {
  static constexpr bool is_supported = true;
  static constexpr const char* name = "cuda";
  static constexpr bool is_concurrent = true;
  static constexpr bool is_gpu = true;
};
#endif

/// Whether the space runs very many slow threads, in its own memory, rather than a few fast ones.
template <class Space>
inline constexpr bool is_gpu = SpaceTraits<Space>::is_gpu;

/// Whether iterations of one kernel can overlap, so that shared writes need atomics.
template <class Space>
inline constexpr bool is_concurrent = SpaceTraits<Space>::is_concurrent;

/// The host memory that the space copies to and from fastest.
template <class Space>
struct StagingMemory {
  using type = Kokkos::HostSpace;
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct StagingMemory<Kokkos::Cuda> {
  using type = Kokkos::CudaHostPinnedSpace;
};
#endif

/// Calls visit(Space{}) for each enabled space, slowest first. Kokkos must be initialised.
template <class Visitor>
void visit_spaces(Visitor&& visit) {
#define QUADRIGA_VISIT(Space) visit(Space{});
  QUADRIGA_FOR_EACH_SPACE(QUADRIGA_VISIT)
#undef QUADRIGA_VISIT
}

}  // namespace quadriga::detail
