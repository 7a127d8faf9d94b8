#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace quadriga::cli {

/// Rewrites one line of a terminal, once a run has lasted long enough for anyone to wonder.
class ProgressLine {
 public:
  ~ProgressLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  static bool is_wanted() { return isatty(STDERR_FILENO) != 0; }

  /// Takes the arguments of printf.
  template <class... Values>
  void show(const char* format, Values... values) {
    if (!is_wanted() || Clock::now() - last_ < std::chrono::milliseconds(shown_ ? 100 : 500))
      return;
    std::fputs("\r\033[K", stderr);
    std::fprintf(stderr, format, values...);
    last_ = Clock::now();
    shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
  bool shown_ = false;
};

}  // namespace quadriga::cli
