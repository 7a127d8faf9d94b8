// A thread's floating-point state: rounding, flushing, traps and exception flags.
#pragma once

#include <cfenv>
#include <quadriga/backends/compiler.hpp>

#if QUADRIGA_ENABLE_OVERRIDES && defined(__x86_64__)
#include <quadriga/backends/x86/float_modes.hpp>
#else

namespace quadriga::detail {

using FloatModes = std::fenv_t;

/// Returns the state that it replaced.
inline FloatModes enter_default_modes() {
  FloatModes before;
  std::fegetenv(&before);
  std::fesetenv(FE_DFL_ENV);
  return before;
}

inline void restore_modes(const FloatModes& modes) { std::fesetenv(&modes); }

}  // namespace quadriga::detail

#endif
