// Where calls run, and what they give back. Every function of quadriga::bindings that takes a
// Context must be called during a Turn of it.
#pragma once

#include <memory>
#include <mutex>
#include <quadriga/bindings/array.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace quadriga::bindings {

/// A result, a model or a store of points, with its members by name. It may be released on any
/// thread, and after Kokkos has ended.
struct Object {
  using Value = std::variant<Array, std::int64_t, std::string, std::vector<double>>;

  virtual ~Object() = default;
  const Value& operator[](std::string_view name) const;

  std::vector<std::pair<const char*, Value>> members;
  Memory memory = Memory::host;
  bool is_refillable = false;
};
using Handle = std::shared_ptr<Object>;

enum class Backend {
  host,  ///< The pool of threads, or Serial where the calling thread cannot use that.
  serial,
  device
};

/// An execution space instance with its workspace. The first starts Kokkos, unless that runs.
class Context {
 public:
  struct State;

  /// A negative `device` is the current one. With an `index_base` of 1, indices into arrays count
  /// from 1, in arguments and results alike, and 0 stands for none.
  Context(Backend backend, int device, void* stream, int index_base);

  /// Lets a later call refill `result`, once nothing else refers to it. Of each type, the latest
  /// `room` are kept.
  void offer(Handle result, std::size_t room);
  void withdraw_offers();

  /// Blocks until all work on the instance is done.
  void wait();

  Memory memory() const { return backend_ == Backend::device ? Memory::device : Memory::host; }
  int index_base() const { return index_base_; }
  State& state() { return *state_; }

 private:
  friend class Turn;

  Backend backend_;
  int index_base_;
  std::shared_ptr<State> state_;
};

/// Calls from several threads take turns, since instances of Kokkos share memory behind the scenes.
class Turn {
 public:
  explicit Turn(Context& context);
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  std::unique_lock<std::timed_mutex> lock_;
};

/// Frees the workspace and the offers.
void release_memory(Context& context);

/// A row-major copy, as the member "array".
Handle copy_of(Context& context, const Array& array);

}  // namespace quadriga::bindings
