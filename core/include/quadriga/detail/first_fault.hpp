// The least index at which an input is bad, whichever thread finds which.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/reduce.hpp>

namespace quadriga::detail {

struct FirstFault {
  std::int64_t index = INT64_MAX;

  QUADRIGA_INLINE explicit operator bool() const { return index != INT64_MAX; }

  /// For a thread's own, as in a reduction.
  QUADRIGA_INLINE void note(std::int64_t at) { index = min(index, at); }
  QUADRIGA_INLINE void join(const FirstFault& other) { note(other.index); }

  /// For one that threads share, in a kernel that has other work and that nothing waits for.
  template <class Space>
  QUADRIGA_INLINE void report(std::int64_t at) {
    Atomic<Space>::lower(&index, at);
  }
};

template <class IsBad>
struct NoteFault {
  IsBad is_bad;

  QUADRIGA_INLINE void operator()(std::int64_t i, FirstFault& first) const {
    if (is_bad(i)) first.note(i);
  }
};

/// Of the i in [0, count) for which is_bad(i). Blocks.
template <class Space, class IsBad>
FirstFault find_fault(const char* label, const Space& exec, std::int64_t count,
                      const IsBad& is_bad) {
  return reduce<FirstFault>(label, exec, count, NoteFault<IsBad>{is_bad});
}

}  // namespace quadriga::detail
