#pragma once

#include <sstream>
#include <stdexcept>

namespace quadriga {

/// Bad input. The message names the argument, the value and the first bad index.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// Throws an Error whose message is the parts, streamed one after another.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream message;
  message.precision(9);
  (message << ... << parts);
  throw Error(message.str());
}

}  // namespace detail
}  // namespace quadriga
