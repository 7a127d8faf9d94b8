// What it takes to run inside a program that knows nothing of Kokkos: starting it, calling it from
// any thread, and using the program's own streams and pointers.
#pragma once

#include <quadriga/backends/spaces.hpp>
#include <stdexcept>
#include <string>
#include <thread>

namespace quadriga::detail {

#ifdef KOKKOS_ENABLE_CUDA
inline void require_cuda(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("this build of Quadriga needs a working GPU: ") +
                             cudaGetErrorString(status));
}

inline int current_device() {
  int device = 0;
  require_cuda(cudaGetDevice(&device));
  return device;
}

inline int device_of_kokkos() { return Kokkos::Cuda().cuda_device(); }

inline Kokkos::Cuda instance_on(void* stream) {
  require_cuda(cudaSetDevice(device_of_kokkos()));  // a new thread has no context yet
  return Kokkos::Cuda(static_cast<cudaStream_t>(stream));
}

inline bool can_read(bool from_gpu, const void* address) {
  cudaPointerAttributes found;
  require_cuda(cudaPointerGetAttributes(&found, address));
  return found.type != (from_gpu ? cudaMemoryTypeUnregistered : cudaMemoryTypeDevice);
}
#else
inline int current_device() { return 0; }
inline int device_of_kokkos() { return 0; }
inline bool can_read(bool from_gpu, const void*) { return !from_gpu; }
#endif

/// Kokkos would abort if it were started again.
inline bool has_kokkos_ended() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

/// Kokkos, as started by us, with all cores unless the environment says otherwise.
class EmbeddedKokkos {
 public:
  explicit EmbeddedKokkos([[maybe_unused]] int device) {
#if KOKKOS_VERSION >= 30700
    auto settings = Kokkos::InitializationSettings().set_disable_warnings(true);
    settings.set_device_id(device);
    if (const int threads = threads_to_ask_for()) settings.set_num_threads(threads);
#else
    const Kokkos::InitArguments settings(threads_to_ask_for() ? threads_to_ask_for() : -1, -1, -1,
                                         true);
#endif
    Kokkos::initialize(settings);
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 40000
    pool_ = Kokkos::Impl::t_openmp_instance;
#endif
  }

  /// Lets the calling thread launch on the pool, if that can be done. Threads must take turns.
  bool share_pool() const {
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 40000  // which tells only its first thread
    using Kokkos::Impl::t_openmp_instance;
    t_openmp_instance = static_cast<decltype(t_openmp_instance)>(pool_);
#elif defined(KOKKOS_ENABLE_THREADS)
    return std::this_thread::get_id() == starter_;
#endif
    return true;
  }

 private:
  /// 0 leaves it to Kokkos. Its Threads would choose one.
  static int threads_to_ask_for() {
#ifdef KOKKOS_ENABLE_THREADS
    if (!std::getenv("KOKKOS_NUM_THREADS")) return int(std::thread::hardware_concurrency());
#endif
    return 0;
  }

  [[maybe_unused]] void* pool_ = nullptr;
  [[maybe_unused]] std::thread::id starter_ = std::this_thread::get_id();
};

/// Whether the calling thread is outside any parallel region, and known to the pool.
inline bool can_launch_on_pool() {
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 40000
  return omp_get_level() == 0 && Kokkos::Impl::t_openmp_instance;
#elif defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_level() == 0;
#else
  return true;
#endif
}

}  // namespace quadriga::detail
