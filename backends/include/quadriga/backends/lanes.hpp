// Runs many sequential recurrences ("lines"), each over a short vector of items, in lockstep.
//
// A CPU thread holds one line in each SIMD lane and walks the items in order. A GPU warp gives each
// line a group of threads, which share its items. A kernel is written once against either: its
// values are `Floats`, one float for each line of the thread, and its loops over items go through
// `each`, `gather` and `scatter`, which always give an item to the same thread.
#pragma once

#include <climits>
#include <quadriga/backends/packs.hpp>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

/// How far `gather` and `scatter` may read past the last item of an array.
inline constexpr int lane_overreach = 8;

struct SimdLanes {
  using Floats = FloatPack;
  static constexpr int lines = width_of<Floats>;
  static constexpr int max_items = INT_MAX;

  Floats* near;  ///< Scratch that all threads of a line can read, after a sync().
  Floats* far;   ///< Larger scratch; only an item's own thread may read it.

  /// Whether this thread does what only one thread of a line should.
  QUADRIGA_INLINE static bool leads() { return true; }
  QUADRIGA_INLINE static void sync() {}
  /// The minimum and the sum over the threads of a line.
  QUADRIGA_INLINE static Floats least(Floats value) { return value; }
  QUADRIGA_INLINE static BitPack total(BitPack count) { return count; }

  template <class Body>
  QUADRIGA_INLINE static void each(int items, const Body& body) {
    int i = 0;
    for (; i + 4 <= items; i += 4) {
      QUADRIGA_UNROLL
      for (int j = 0; j < 4; ++j) body(i + j);
    }
    for (; i < items; ++i) body(i);
  }

  /// Calls use(i, value) for each item. read(line, i) gives one line's items from i on.
  template <class Read, class Use>
  QUADRIGA_INLINE static void gather(int items, const Read& read, const Use& use) {
    for (int i = 0; i < items; i += lines) {
      Floats columns[lines];
      transpose([&](int line) { return read(line, i); }, columns);
      QUADRIGA_UNROLL
      for (int j = 0; j < lines; ++j) {
        if (QUADRIGA_UNLIKELY(j == items - i)) return;
        use(i + j, columns[j]);
      }
    }
  }

  /// The reverse of gather: write(line, i, pack) gets one line's items from i on.
  template <class Write>
  QUADRIGA_INLINE static void scatter(int items, const Floats* values, const Write& write) {
    for (int i = 0; i < items; i += lines) {
      Floats rows[lines];
      transpose([&](int j) { return values[min(i + j, items - 1)]; }, rows);
      QUADRIGA_UNROLL
      for (int line = 0; line < lines; ++line) write(line, i, rows[line]);
    }
  }

  /// Starts to load an item that a later gather or scatter will need.
  QUADRIGA_INLINE static void expect(const float* address) { prefetch(address); }
};

/// The interface of SimdLanes for a group of `Width` threads. The whole warp must make each call.
/// If no thread has more than one item, `Fits` spares the loops their branches.
template <int Width, bool Fits>
struct WarpLanes {
  using Floats = float;
  static constexpr int lines = 1;
  static constexpr int max_items = Fits ? Width : INT_MAX;
  static constexpr unsigned whole_warp = 0xffffffff;

  float* near;
  float* far;
  int rank;

  QUADRIGA_INLINE bool leads() const { return rank == 0; }

  QUADRIGA_INLINE static void sync() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
  }

  QUADRIGA_INLINE static float least(float value) {
#ifdef __CUDA_ARCH__
    for (int i = 1; i < Width; i *= 2) value = fminf(value, __shfl_xor_sync(whole_warp, value, i));
#endif
    return value;
  }

  QUADRIGA_INLINE static std::uint32_t total(std::uint32_t count) {
#ifdef __CUDA_ARCH__
    for (int i = 1; i < Width; i *= 2) count += __shfl_xor_sync(whole_warp, count, i);
#endif
    return count;
  }

  template <class Body>
  QUADRIGA_INLINE void each(int items, const Body& body) const {
    if constexpr (Fits) {
      if (rank < items) body(rank);
    } else {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
      for (int i = rank; i < items; i += Width) body(i);
    }
  }

  template <class Read, class Use>
  QUADRIGA_INLINE void gather(int items, const Read& read, const Use& use) const {
    each(items, [&](int i) { use(i, read(0, i)); });
  }

  template <class Write>
  QUADRIGA_INLINE void scatter(int items, const float* values, const Write& write) const {
    each(items, [&](int i) { write(0, i, values[i]); });
  }

  QUADRIGA_INLINE void expect([[maybe_unused]] const float* address) const {
#ifdef __CUDA_ARCH__
    // Narrow groups are many, and hide latency by their number.
    if constexpr (Width > 4) asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
#endif
  }
};

/// `lines` x `pieces` independent tasks. All lines of one piece take the same steps.
struct LineWork {
  int lines;
  int pieces;
  int items;
  int near_size;  ///< Scratch for each line, in items.
  std::int64_t far_size;
  bool pieces_are_adjacent;  ///< In memory; otherwise the lines are.
};

/// The tasks of one worker, a thread or a warp, that takes `Bundle` lines at a time.
template <int Bundle>
struct LineTasks {
  LineWork work;

  QUADRIGA_INLINE int bundles() const { return (work.lines - 1) / Bundle + 1; }
  QUADRIGA_INLINE int count() const { return bundles() * work.pieces; }
  QUADRIGA_INLINE int first_line(int task) const {
    return Bundle * (work.pieces_are_adjacent ? task / work.pieces : task % bundles());
  }
  QUADRIGA_INLINE int piece(int task) const {
    return work.pieces_are_adjacent ? task % work.pieces : task / bundles();
  }
};

// One copy serves every host space.
template <class Body>
[[gnu::noinline, gnu::flatten]] void run_simd_tasks(const LineTasks<SimdLanes::lines>& tasks,
                                                    int begin, int end, float* scratch,
                                                    const Body& shared_body) {
  const Body body = shared_body;  // no store to the scratch can then change it
  auto* const near = reinterpret_cast<FloatPack*>(scratch);
  const SimdLanes lanes{near, near + tasks.work.near_size};
  for (int task = begin; task < end; ++task) body(lanes, tasks.first_line(task), tasks.piece(task));
}

template <class Space, class Borrow, class Body>
void run_simd_lines(const char* label, const Space& exec, const LineWork& work,
                    const Borrow& borrow, const Body& body) {
  const LineTasks<SimdLanes::lines> tasks{work};
  const std::int64_t count = tasks.count();
  const int workers = min(tasks.count(), exec.concurrency());
  const auto size =
      divide_up<std::int64_t>(work.near_size + work.far_size, 4) * 4 * SimdLanes::lines;
  float* const scratch = borrow(workers * size);
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(exec, 0, workers), [&](int worker) {
    run_simd_tasks(tasks, count * worker / workers, count * (worker + 1) / workers,
                   scratch + worker * size, body);
  });
}

template <class Space, int Width, bool Fits, class Body>
struct WarpWorker {
  using Policy = Kokkos::TeamPolicy<Space>;
  static constexpr int bundle = 32 / Width;
  static constexpr int warps_in_team = 2;

  LineTasks<bundle> tasks;
  int near_stride;
  float* far;
  Body body;

  KOKKOS_FUNCTION void operator()([[maybe_unused]] const typename Policy::member_type& team) const {
#ifdef __CUDA_ARCH__
    extern __shared__ __align__(16) float line_scratch[];
    const int group = threadIdx.x / Width;
    const int warp = blockIdx.x * warps_in_team + threadIdx.y;
    const WarpLanes<Width, Fits> lanes{line_scratch + (threadIdx.y * bundle + group) * near_stride,
                                       far + (warp * bundle + group) * tasks.work.far_size,
                                       static_cast<int>(threadIdx.x % Width)};
    for (int task = warp; task < tasks.count(); task += gridDim.x * warps_in_team)
      body(lanes, tasks.first_line(task) + group, tasks.piece(task));
#endif
  }
};

template <int Width, bool Fits, class Space, class Borrow, class Body>
void run_warp_lines(const char* label, const Space& exec, const LineWork& work,
                    const Borrow& borrow, const Body& body) {
  using Worker = WarpWorker<Space, Width, Fits, Body>;
  constexpr int lines_in_team = Worker::warps_in_team * Worker::bundle;
  const LineTasks<Worker::bundle> tasks{work};
  const int teams = divide_up(min(tasks.count(), exec.concurrency() / 32), Worker::warps_in_team);
  // This stride puts the groups of a warp in different banks.
  const int near_stride = divide_up(work.near_size, 32) * 32 + Width % 32;
  // No team barrier is used, so the lines may have all of the team's shared memory.
  auto policy = typename Worker::Policy(exec, teams, Worker::warps_in_team, 32);
  policy.set_scratch_size(0, Kokkos::PerTeam(lines_in_team * near_stride * sizeof(float)));
  Kokkos::parallel_for(
      label,
      Kokkos::Experimental::require(policy,
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      Worker{tasks, near_stride, borrow(work.far_size * teams * lines_in_team), body});
}

/// Calls body(lanes, first_line, piece) until every piece of every line is done; the call handles
/// `lanes.lines` lines, some of which may lie past the last. borrow(n) lends n aligned floats.
template <class Space, class Borrow, class Body>
void for_each_line(const char* label, const Space& exec, const LineWork& work, const Borrow& borrow,
                   const Body& body) {
  if (work.lines <= 0 || work.pieces <= 0) return;
  if constexpr (is_gpu<Space>) {
    // Narrow groups repeat less work; wide ones finish a line sooner and fill an idle device.
    const std::int64_t tasks = std::int64_t{work.lines} * work.pieces;
    const auto fills = [&](int width) {
      return work.items <= width ||
             (work.items <= 8 * width && tasks * width >= exec.concurrency() / 4);
    };
    if (fills(4)) return run_warp_lines<4, false>(label, exec, work, borrow, body);
    if (fills(8) && work.items > 8)
      return run_warp_lines<8, false>(label, exec, work, borrow, body);
    if (work.items <= 16) return run_warp_lines<16, true>(label, exec, work, borrow, body);
    run_warp_lines<32, false>(label, exec, work, borrow, body);
  } else {
    run_simd_lines(label, exec, work, borrow, body);
  }
}

}  // namespace quadriga::detail
