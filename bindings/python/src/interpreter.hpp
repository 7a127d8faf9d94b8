// How a call gets on with the interpreter: its lock, its signals, its exceptions and its exit.
#pragma once

#include <nanobind/nanobind.h>

namespace quadriga::python {

/// Spans a call from Python. An exiting interpreter ends its other threads by unwinding them, which
/// aborts in a frame of C++. So its exit waits for these, and later ones raise SystemExit.
class Visit {
 public:
  Visit();
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
};

/// Releases the GIL. Ctrl-C, and the interpreter's exit, then stop a call at its next stage.
class Interruptible {
 public:
  Interruptible();

 private:
  nanobind::gil_scoped_release released_;
};

/// Adds the exception Error, and the handlers for an exit and a fork.
void attach_to_interpreter(nanobind::module_& native);

}  // namespace quadriga::python
