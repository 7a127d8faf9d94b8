#include "calls.hpp"

#include <algorithm>
#include <cstdio>

namespace quadriga::c {
namespace {

thread_local char message[1024];  // so that noting a failure cannot fail
thread_local std::int64_t bad_index = -1;

quadriga_status note(quadriga_status status, const char* text, std::int64_t index = -1) {
  std::snprintf(message, sizeof message, "%s", text);
  bad_index = index;
  return status;
}

quadriga_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::argument:
      return QUADRIGA_BAD_ARGUMENT;
    case ErrorCode::shape:
      return QUADRIGA_BAD_SHAPE;
    case ErrorCode::value:
      return QUADRIGA_BAD_VALUE;
    case ErrorCode::limit:
      return QUADRIGA_PAST_LIMIT;
    case ErrorCode::overlap:
      return QUADRIGA_OVERLAP;
    default:
      return QUADRIGA_FAILURE;
  }
}

}  // namespace

quadriga_status note_success() noexcept { return note(QUADRIGA_OK, ""); }

quadriga_status note_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return note(status_of(error.code()), error.what(), error.index().value_or(-1));
  } catch (const std::exception& error) {
    return note(QUADRIGA_FAILURE, error.what());
  } catch (...) {
    return note(QUADRIGA_FAILURE, "an exception of an unknown type");
  }
}

bindings::Array array_from(const char* name, const quadriga_array& array) {
  using bindings::Array;
  if (array.rank < 0 || array.rank > Array::max_rank || (array.rank == 0 && array.data))
    detail::fail(detail::bad_shape, name, ": no call takes an array of ", array.rank, " axes");
  if (array.type < QUADRIGA_BOOL || array.type > QUADRIGA_DOUBLE)
    detail::fail(detail::bad_argument, name, ": no call takes elements of its type");
  Array own{const_cast<void*>(array.data), static_cast<bindings::Type>(array.type),
            bindings::Memory::unknown, array.rank};
  std::copy_n(array.extent, array.rank, own.extent);
  std::copy_n(array.stride, array.rank, own.stride);
  return own;
}

}  // namespace quadriga::c

using namespace quadriga;

const char* quadriga_message() { return c::message; }
int64_t quadriga_bad_index() { return c::bad_index; }

quadriga_array quadriga_tensor(const void* data, quadriga_type type, int rank,
                               const int64_t* extent) {
  quadriga_array array{data, type, rank, {}, {}};
  if (rank > bindings::Array::max_rank || !extent) return {data, type, -1, {}, {}};
  for (int64_t axis = rank, step = 1; axis-- > 0; step *= extent[axis])
    array.extent[axis] = extent[axis], array.stride[axis] = step;
  return array;
}

quadriga_array quadriga_vector(const void* data, quadriga_type type, int64_t count) {
  return quadriga_tensor(data, type, 1, &count);
}

quadriga_array quadriga_matrix(const void* data, quadriga_type type, int64_t rows,
                               int64_t columns) {
  const int64_t extent[] = {rows, columns};
  return quadriga_tensor(data, type, 2, extent);
}

quadriga_status quadriga_workspace_create(const quadriga_settings* settings,
                                          quadriga_workspace** workspace) {
  return c::guarded([&] {
    c::required("workspace", workspace) = nullptr;
    const quadriga_settings given = settings ? *settings : quadriga_settings{};
    const auto backend = c::enumerator("backend", given.backend, bindings::Backend::device);
    if (given.index_base != 0 && given.index_base != 1)
      detail::fail(detail::bad_argument, "index_base: expected 0 or 1, found ", given.index_base);
    if (given.stream && backend != bindings::Backend::device)
      detail::fail(detail::bad_argument, "stream: only QUADRIGA_DEVICE takes one");
    *workspace =
        new quadriga_workspace{{backend, -1, given.stream, given.index_base}, !given.stream};
  });
}

quadriga_status quadriga_workspace_wait(quadriga_workspace* workspace) {
  return c::guarded([&] {
    const bindings::Turn turn(c::required("workspace", workspace).context);
    workspace->context.wait();
  });
}

void quadriga_workspace_destroy(quadriga_workspace* workspace) { delete workspace; }

void quadriga_free(quadriga_storage** storage) {
  if (!storage) return;
  delete *storage;
  *storage = nullptr;
}
