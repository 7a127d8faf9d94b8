#include <atomic>
#include <optional>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/launch.hpp>
#include <stdexcept>

namespace quadriga::detail {

/// Sets a bit for each liberty that the compiler took. The operands are read at run time.
struct ProbeArithmetic {
  enum Liberty { contracts = 1, reorders = 2, approximates = 4, flushes = 8 };
  float one = 1;

  QUADRIGA_INLINE void operator()(Index, int& liberties) const {
    const volatile float unit = one;
    const float x = unit * (1 + 0x1p-12F), big = unit * 0x1p24F, tiny = unit * 0x1p-126F;
    const double y = unit * (1 + 0x1p-30);
    if (x * x - unit != 0x1p-11F || y * y - unit != 0x1p-29) liberties |= contracts;
    if ((big + unit) - big != 0) liberties |= reorders;
    if (bit_cast<std::uint32_t>(tiny * (0.5F * unit)) == 0) liberties |= flushes;
    // Rounding a double quotient or root to float gives the correctly rounded float.
    for (int k = 3; k < 200; ++k) {
      const volatile float a = unit * static_cast<float>(k), b = a + 4;
      const volatile double wide_a = a, wide_b = b;
      if (a / b != static_cast<float>(wide_a / wide_b) ||
          sqrtf(a) != static_cast<float>(sqrt(static_cast<double>(wide_a))))
        liberties |= approximates;
    }
  }
};

template <class Space>
void require_strict_kernels(const Space& exec) {
  static std::atomic<bool> has_passed = false;
  if (has_passed) return;
  int liberties = 0;
  Kokkos::parallel_reduce("quadriga::probe_arithmetic", Kokkos::RangePolicy<Space>(exec, 0, 1),
                          ProbeArithmetic{}, liberties);
  has_passed = liberties == 0;
  if (liberties == 0) return;
  throw std::runtime_error(
      std::string("quadriga: its ") + SpaceTraits<Space>::name + " kernels were compiled to " +
      (liberties & ProbeArithmetic::approximates ? "approximate division and roots"
       : liberties & ProbeArithmetic::flushes    ? "flush subnormal numbers"
       : liberties & ProbeArithmetic::reorders   ? "reorder sums"
                                                 : "fuse products with sums") +
      ", which would change results; keep fast-math flags away from its targets");
}

// A pool's threads have floating-point modes of their own. A static schedule of one iteration for
// each reaches them all.
template <class Space>
void set_pool_arithmetic(const Space& exec, bool to_default) {
  if constexpr (is_concurrent<Space> && is_host<Space>) {
    if (exec.concurrency() == 1) return;
    using Policy = Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Static>>;
    Kokkos::parallel_for("quadriga::set_arithmetic",
                         Policy(exec, 0, exec.concurrency()).set_chunk_size(1), [=](int) {
                           thread_local std::optional<DefaultArithmetic> arithmetic;
                           if (!to_default) arithmetic.reset();
                           if (to_default && !arithmetic) arithmetic.emplace();
                         });
  }
}

/// How many calls this thread is in. Only the outermost sets the pool's arithmetic.
template <class Space>
int& call_depth() {
  thread_local int depth = 0;
  return depth;
}

template <class Space>
Call<Space>::Call(const Space& exec, const char* label) : region_(label), exec_(exec) {
  if (call_depth<Space>() == 0) set_pool_arithmetic(exec_, true);
  try {
    require_strict_kernels(exec_);
  } catch (...) {
    set_pool_arithmetic(exec_, false);
    throw;
  }
  ++call_depth<Space>();
}

template <class Space>
Call<Space>::~Call() {
  if (--call_depth<Space>() == 0) set_pool_arithmetic(exec_, false);
}

QUADRIGA_COMPILE_CLASS(class Call)

}  // namespace quadriga::detail
