// Floats and doubles obey one register. <cfenv> also handles the x87's state, which is slow.
#pragma once

namespace quadriga::detail {

using FloatModes = unsigned;

inline FloatModes enter_default_modes() {
  const FloatModes before = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(0x1F80);  // every exception masked, and all else clear
  return before;
}

inline void restore_modes(FloatModes modes) { __builtin_ia32_ldmxcsr(modes); }

}  // namespace quadriga::detail
