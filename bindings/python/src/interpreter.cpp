#include "interpreter.hpp"

#include <atomic>
#include <chrono>
#include <quadriga/bindings/array.hpp>
#include <quadriga/detail/interrupt.hpp>
#include <thread>

namespace quadriga::python {
namespace {

namespace nb = nanobind;
using Clock = std::chrono::steady_clock;

/// Looking for a signal takes the GIL, which another thread may hold for 5 ms.
constexpr auto signal_interval = std::chrono::milliseconds(100);

unsigned long main_thread = 0;
Clock::time_point next_look;  ///< The main thread's.
int visits = 0;               ///< Guarded by the GIL.
std::atomic<bool> is_exiting = false;

struct Exiting {};

bool is_main_thread() { return PyThread_get_thread_ident() == main_thread; }

void stop_if_exiting() {
  if (is_exiting && !is_main_thread()) throw Exiting();
}

void stop_if_signalled() {
  if (Clock::now() < next_look) return;
  const nb::gil_scoped_acquire acquired;
  next_look = Clock::now() + signal_interval;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void wait_for_visits() {
  is_exiting = true;
  while (visits > 0) {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void translate(const std::exception_ptr& thrown, void* error_type) {
  constexpr const char* codes[] = {"argument", "shape",        "value", "limit",
                                   "overlap",  "disagreement", "file"};
  try {
    std::rethrow_exception(thrown);
  } catch (const Exiting&) {
    PyErr_SetNone(PyExc_SystemExit);
  } catch (const bindings::TypeError& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const Error& error) {
    const nb::handle type(static_cast<PyObject*>(error_type));
    const nb::object raised = type(error.what());
    raised.attr("code") = codes[static_cast<int>(error.code())];
    raised.attr("index") = error.index() ? nb::cast(*error.index()) : nb::none();
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace

Visit::Visit() {
  stop_if_exiting();
  ++visits;
}

Visit::~Visit() { --visits; }

Interruptible::Interruptible() {
  if (is_main_thread()) next_look = Clock::now() + signal_interval;
  detail::set_interrupt_check(is_main_thread() ? stop_if_signalled : stop_if_exiting);
}

void attach_to_interpreter(nb::module_& native) {
  PyObject* const error_type = PyErr_NewExceptionWithDoc(
      "quadriga.Error",
      "Bad input. `code` says of which kind, and `index` is the first bad element, or None.",
      PyExc_ValueError, nullptr);
  native.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(translate, error_type);

  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(wait_for_visits));
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("after_in_child") = nb::cpp_function([] {
        main_thread = PyThread_get_thread_ident();
        visits = 0;
      }));
}

}  // namespace quadriga::python
