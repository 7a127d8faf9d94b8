#pragma once

#include <quadriga/detail/span.hpp>
#include <quadriga/workspace.hpp>

namespace quadriga::detail {

/// Borrows uninitialised arrays from a workspace until the end of a scope. Scopes nest like a
/// stack: take only from the innermost. Kernels may still be in flight when a scope ends, because
/// the next borrower queues behind them on the same instance.
template <class Space>
class Scratch {
 public:
  Scratch(const Space& exec, Workspace<Space>& workspace);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Workspace<Space>& workspace() const { return workspace_; }

  /// Aligned to a cache line.
  void* take_bytes(std::size_t bytes);

  /// The workspace's one host array, through which the space's data reaches MPI. Each call returns
  /// it anew; a copy from it may still be in flight then.
  template <class T>
  Span<T> staging(std::int64_t count) {
    return {static_cast<T*>(staging_bytes(static_cast<std::size_t>(count) * sizeof(T))), count};
  }

 private:
  void* staging_bytes(std::size_t bytes);

  Space exec_;
  Workspace<Space>& workspace_;
  typename Workspace<Space>::Cursor start_;
  std::size_t blocks_at_start_;
};

template <class T, class Space>
Span<T> take(Scratch<Space>& scratch, std::int64_t count) {
  return {static_cast<T*>(scratch.take_bytes(static_cast<std::size_t>(count) * sizeof(T))), count};
}

}  // namespace quadriga::detail
