// What every call of the C interface does around its work.
#pragma once

#include <quadriga/quadriga.h>

#include <quadriga/bindings/context.hpp>

struct quadriga_workspace {
  quadriga::bindings::Context context;
  bool waits;
};

struct quadriga_storage {
  std::vector<quadriga::bindings::Handle> objects;
};

namespace quadriga::c {

using bindings::Context;
using bindings::Handle;

/// Keeps the message of the exception in flight, and returns its status.
quadriga_status note_failure() noexcept;
quadriga_status note_success() noexcept;

template <class Work>
quadriga_status guarded(const Work& work) noexcept {
  try {
    work();
    return note_success();
  } catch (...) {
    return note_failure();
  }
}

template <class T>
T& required(const char* name, T* pointer) {
  if (!pointer) detail::fail(detail::bad_argument, name, ": the pointer is null");
  return *pointer;
}

template <class Enum>
Enum enumerator(const char* name, int value, Enum last) {
  if (value < 0 || value > static_cast<int>(last))
    detail::fail(detail::bad_argument, name, ": ", value, " is none of its constants");
  return static_cast<Enum>(value);
}

bindings::Array array_from(const char* name, const quadriga_array& array);

/// Null if the member is empty.
template <class T>
T* data_of(const Handle& object, const char* member) {
  const auto& array = std::get<bindings::Array>((*object)[member]);
  return array.size() > 0 ? static_cast<T*>(array.data) : nullptr;
}

inline std::int64_t extent_of(const Handle& object, const char* member, int axis = 0) {
  return std::get<bindings::Array>((*object)[member]).extent[axis];
}

/// Offers a result's objects to one call, and then leaves the workspace holding none.
class Offers {
 public:
  Offers(Context& context, std::vector<Handle>& objects) : context_(context) {
    for (Handle& object : objects) context.offer(std::move(object), 1);
    objects.clear();
  }
  ~Offers() { context_.withdraw_offers(); }
  Offers(const Offers&) = delete;
  Offers& operator=(const Offers&) = delete;

 private:
  Context& context_;
};

/// Empties `result`, and calls fill(context, objects), which sets it and lists what it points into.
template <class Result, class Fill>
quadriga_status refill(quadriga_workspace* workspace, Result* result, const Fill& fill) {
  const quadriga_status status = guarded([&] {
    quadriga_storage* const storage = required("the result", result).storage;
    *result = {};
    result->storage = storage ? storage : new quadriga_storage;
    Context& context = required("workspace", workspace).context;
    const bindings::Turn turn(context);
    const Offers offers(context, result->storage->objects);
    fill(context, result->storage->objects);
    if (workspace->waits) context.wait();
  });
  if (status != QUADRIGA_OK && result) {
    quadriga_free(&result->storage);
    *result = {};
  }
  return status;
}

}  // namespace quadriga::c
