// The execution spaces that the library is compiled for, a row of traits each.
#pragma once

#include <Kokkos_Core.hpp>
#include <quadriga/backends/compiler.hpp>
#include <string_view>
#include <type_traits>

namespace quadriga::detail {

template <class Space>
struct SpaceTraits {
  static constexpr bool is_supported = false;
};

#define QUADRIGA_SPACE_TRAITS(Space, Name, IsConcurrent, IsGpu, StagingMemory)               \
  template <>                                                                                \
  struct SpaceTraits<Space> {                                                                \
    static constexpr bool is_supported = true, is_concurrent = IsConcurrent, is_gpu = IsGpu; \
    static constexpr const char* name = Name;                                                \
    using Staging = StagingMemory; /* the host memory that it copies to and from fastest */  \
  };

#ifdef KOKKOS_ENABLE_SERIAL
QUADRIGA_SPACE_TRAITS(Kokkos::Serial, "serial", false, false, Kokkos::HostSpace)
#define QUADRIGA_WITH_SERIAL(MACRO, ...) MACRO(Kokkos::Serial, __VA_ARGS__)
#else
#define QUADRIGA_WITH_SERIAL(...)
#endif

#if defined(KOKKOS_ENABLE_OPENMP)
QUADRIGA_SPACE_TRAITS(Kokkos::OpenMP, "openmp", true, false, Kokkos::HostSpace)
#define QUADRIGA_WITH_POOL(MACRO, ...) MACRO(Kokkos::OpenMP, __VA_ARGS__)
#elif defined(KOKKOS_ENABLE_THREADS)
QUADRIGA_SPACE_TRAITS(Kokkos::Threads, "threads", true, false, Kokkos::HostSpace)
#define QUADRIGA_WITH_POOL(MACRO, ...) MACRO(Kokkos::Threads, __VA_ARGS__)
#else
#define QUADRIGA_WITH_POOL(...)
#endif

#if defined(KOKKOS_ENABLE_CUDA)
QUADRIGA_SPACE_TRAITS(Kokkos::Cuda, "cuda", true, true, Kokkos::CudaHostPinnedSpace)
#define QUADRIGA_WITH_GPU(MACRO, ...) MACRO(Kokkos::Cuda, __VA_ARGS__)
#else
#define QUADRIGA_WITH_GPU(...)
#endif

/// Expands MACRO(Space, ...) for each enabled space, slowest first. A Kokkos has at most one pool
/// of host threads and one GPU.
#define QUADRIGA_FOR_EACH_SPACE(...) \
  QUADRIGA_WITH_SERIAL(__VA_ARGS__) QUADRIGA_WITH_POOL(__VA_ARGS__) QUADRIGA_WITH_GPU(__VA_ARGS__)

/// Instantiate a template of the space alone, for each.
#define QUADRIGA_FUNCTION_FOR(Space, name) template decltype(name<Space>) name<Space>;
#define QUADRIGA_CLASS_FOR(Space, key_and_name) template key_and_name<Space>;
#define QUADRIGA_COMPILE_FUNCTION(name) QUADRIGA_FOR_EACH_SPACE(QUADRIGA_FUNCTION_FOR, name)
#define QUADRIGA_COMPILE_CLASS(name) QUADRIGA_FOR_EACH_SPACE(QUADRIGA_CLASS_FOR, name)

/// Stands in for the execution space where one thread owns the data, so that atomics are plain.
struct OneThread {};
QUADRIGA_SPACE_TRAITS(OneThread, "one thread", false, false, void)

/// Whether the space's threads and memory are a device's, or the host's.
template <class Space>
inline constexpr bool is_gpu = SpaceTraits<Space>::is_gpu;
template <class Space>
inline constexpr bool is_host = !is_gpu<Space>;

/// A few fast threads, or very many slow ones that move in warps.
enum class Processor { cpu, gpu };
inline constexpr int warp_size = 32;

/// The column of the tuning tables that a space runs. A build can give a GPU's to a host space.
template <class Space>
inline constexpr Processor processor_of =
    is_gpu<Space> || std::string_view(SpaceTraits<Space>::name) == QUADRIGA_GPU_SHAPED
        ? Processor::gpu
        : Processor::cpu;

/// An entry of a tuning table.
template <class T>
constexpr T cpu_or_gpu(Processor processor, T on_cpu, T on_gpu) {
  return processor == Processor::cpu ? on_cpu : on_gpu;
}

/// Whether iterations of one kernel can overlap, so that shared writes need atomics.
template <class Space>
inline constexpr bool is_concurrent =
    SpaceTraits<Space>::is_concurrent || processor_of<Space> == Processor::gpu;

/// The threads to plan for. A host that runs a GPU's shapes plans as a large GPU does.
template <class Space>
int resident_threads(const Space& exec) {
  return is_host<Space> && processor_of<Space> == Processor::gpu ? 1 << 18 : exec.concurrency();
}

/// Calls visit(Space{}) for each enabled space, slowest first. Kokkos must be initialised.
template <class Visitor>
void visit_spaces(Visitor&& visit) {
#define QUADRIGA_VISIT(Space, call) call(Space{});
  QUADRIGA_FOR_EACH_SPACE(QUADRIGA_VISIT, visit)
#undef QUADRIGA_VISIT
}

}  // namespace quadriga::detail
