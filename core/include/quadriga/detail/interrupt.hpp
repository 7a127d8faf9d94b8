// How a program that embeds the library, as Python does, stops a long call.
#pragma once

namespace quadriga::detail {

/// For the calling thread; null for none. `check` stops a call by throwing, which leaves the
/// workspace usable.
void set_interrupt_check(void (*check)());

/// Stands between the stages of a call, and between the rounds of a long one.
void allow_interrupt();

}  // namespace quadriga::detail
