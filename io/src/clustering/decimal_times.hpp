// Times as files spell them, in any unit and with any number of decimals, and their ticks.
#pragma once

#include <quadriga/io/cells.hpp>
#include <quadriga/io/table.hpp>

namespace quadriga::io::detail {

__extension__ using Int128 = __int128;

/// A column of times, each an exact multiple of 10^-decimals.
class DecimalTimes {
 public:
  void read(TableReader& table, int column);

  /// Ticks that are ordered as the times are, and at most `time_window` apart just where the
  /// times are at most `window` apart. That is a decimal number, or empty.
  CellTimes to_ticks(std::string_view window) const;

  /// Ticks in proportion to the times, rounded to the finest power of ten that 64 bits can hold.
  CellTimes to_rounded_ticks() const;

 private:
  std::vector<Int128> counts_;
  int decimals_ = 0;
};

}  // namespace quadriga::io::detail
