#include <quadriga/detail/interrupt.hpp>

namespace quadriga::detail {
namespace {
thread_local void (*interrupt_check)() = nullptr;
}

void set_interrupt_check(void (*check)()) { interrupt_check = check; }

void allow_interrupt() {
  if (interrupt_check) interrupt_check();
}

}  // namespace quadriga::detail
