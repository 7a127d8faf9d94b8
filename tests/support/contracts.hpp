// Proofs of what the design promises of every call, through Kokkos Tools callbacks.
#pragma once

#include <mutex>
#include <thread>

#include "instances.hpp"
#include "spaces.hpp"

namespace quadriga::test {

struct Event {
  std::string label;
  std::uint32_t instance;
};

struct Trace {
  std::vector<Event> kernels;
  std::vector<Event> fences;
  std::vector<Event> allocations;
};

/// What Kokkos does during `call`.
template <class Call>
Trace trace(Call&& call) {
  namespace tools = Kokkos::Tools::Experimental;
  static Trace recorded;
  recorded = {};
  const auto on_kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
    recorded.kernels.push_back({label, instance});
  };
  tools::set_begin_parallel_for_callback(on_kernel);
  tools::set_begin_parallel_reduce_callback(on_kernel);
  tools::set_begin_parallel_scan_callback(on_kernel);
  tools::set_begin_fence_callback([](const char* label, std::uint32_t instance, std::uint64_t*) {
    recorded.fences.push_back({label, instance});
  });
  tools::set_allocate_data_callback(
      [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
        // OpenMP's threads each allocate their own scratch.
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        // Kokkos reports an allocation of 0 bytes with each team launch on CUDA.
        if (bytes > 0) recorded.allocations.push_back({label, 0});
      });
  struct Stop {
    ~Stop() { tools::set_callbacks({}); }
  } const stop;
  call();
  return recorded;
}

/// Checks that a second call(exec), on an instance that is not the default, allocates nothing and
/// keeps its kernels, all labelled quadriga::, and its fences to that instance. `call` keeps its
/// result and its workspace between calls. Returns the second call's trace.
template <class Space, class Call>
Trace check_warm_call(const Space& exec, Call&& call) {
  call(exec);
  exec.fence();
  Trace warm = trace([&] { call(exec); });
  exec.fence();
  const std::uint32_t own = Kokkos::Tools::Experimental::device_id(exec);
  CHECK(!warm.kernels.empty());
  for (const Event& kernel : warm.kernels) {
    INFO("kernel " << kernel.label);
    CHECK(kernel.label.rfind("quadriga::", 0) == 0);
    CHECK(kernel.instance == own);
  }
  for (const Event& fence : warm.fences) {
    INFO("fence " << fence.label);
    // Kokkos itself fences around each kernel while a tool listens.
    if (fence.label.rfind("Kokkos::Tools", 0) != 0 && has_independent_instances<Space>)
      CHECK(fence.instance == own);
  }
  for (const Event& allocation : warm.allocations) FAIL_CHECK("allocated " << allocation.label);
  return warm;
}

/// Calls body(exec) for each space with an instance of its own, for check_warm_call.
template <class Body>
void on_each_own_instance(Body&& body) {
  on_each_space([&](auto exec) { body(two_instances<decltype(exec)>()[1]); });
}

/// Checks that compute(exec), a vector, is the same when two instances run it at once. `compute`
/// runs on other threads, so it must not use Catch's macros.
template <class Compute>
void check_two_instances(Compute&& compute) {
  on_each_space([&](auto exec) {
    using Space = decltype(exec);
    const auto alone = compute(exec);
    const auto instances = two_instances<Space>();
    std::remove_const_t<decltype(alone)> results[2];
    const auto run = [&](int which) { results[which] = compute(instances[which]); };
    if (can_partition<Space>()) {
      std::thread other(run, 1);
      run(0);
      other.join();
    } else {
      run(0);
      run(1);
    }
    CHECK(same_bits(results[0], alone));
    CHECK(same_bits(results[1], alone));
  });
}

/// Calls body(view) with the row-major `values` as a const LayoutRight, a LayoutLeft and a padded
/// LayoutStride View of these extents, each unmanaged.
template <class Space, class T, class Body, class... Extents>
void in_each_layout(const Space& exec, const std::vector<T>& values, Body&& body,
                    Extents... extents) {
  constexpr int rank = sizeof...(Extents);
  const std::size_t extent[rank] = {static_cast<std::size_t>(extents)...};
  const auto with = [&](auto layout, const std::size_t* stride, std::size_t size) {
    std::vector<T> laid_out(size);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::size_t offset = 0;
      for (std::size_t axis = rank, rest = i; axis-- > 0; rest /= extent[axis])
        offset += rest % extent[axis] * stride[axis];
      laid_out[offset] = values[i];
    }
    const auto memory = upload(exec, laid_out);
    body(Kokkos::View<typename support::Pointers<const T, rank>::type, decltype(layout),
                      typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
        memory.data(), layout));
    exec.fence();
  };
  std::size_t right[rank], left[rank], padded[rank];
  Kokkos::LayoutStride strided;
  for (int axis = 0; axis < rank; ++axis) {
    const int back = rank - 1 - axis;
    right[back] = axis == 0 ? 1 : right[back + 1] * extent[back + 1];
    left[axis] = axis == 0 ? 1 : left[axis - 1] * extent[axis - 1];
    padded[axis] = 3 * left[axis];
    strided.dimension[axis] = extent[axis];
    strided.stride[axis] = padded[axis];
  }
  with(Kokkos::LayoutRight(extents...), right, values.size());
  with(Kokkos::LayoutLeft(extents...), left, values.size());
  with(strided, padded, 3 * values.size());
}

}  // namespace quadriga::test
