#include "decimal_times.hpp"

#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <utility>

#include "dialect.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace detail {
namespace {

/// digits * 10^exponent
struct Decimal {
  Int128 digits = 0;
  int exponent = 0;
};

/// Multiplies by 10^places, or divides. False beyond 37 digits, which leave room for differences.
bool shift(Int128& value, int places) {
  constexpr Int128 limit = Int128{1'000'000'000'000'000'000} * 1'000'000'000'000'000'000;
  for (; places < 0 && value != 0; ++places) value /= 10;
  for (; places > 0 && value != 0; --places, value *= 10) {
    if (value >= limit || value <= -limit) return false;
  }
  return true;
}

std::optional<Decimal> parse_decimal(std::string_view field) {
  const std::string text = plain_spelling(trim(field.substr(0, field.find(" #"))));
  double value = 0;
  const char *at = text.data(), *const end = at + text.size();
  const auto parsed = std::from_chars(at, end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
  if (value == 0) return Decimal{};
  Decimal number;
  int zeros = 0;  // those at the end go into the exponent
  for (bool is_fraction = false; at != end && *at != 'e' && *at != 'E'; ++at) {
    is_fraction |= *at == '.';
    if (*at == '.' || *at == '-') continue;
    number.exponent -= is_fraction;
    ++zeros;
    if (*at == '0') continue;
    if (!shift(number.digits, std::exchange(zeros, 0))) return std::nullopt;
    number.digits += *at - '0';
  }
  number.exponent += zeros + (at == end ? 0 : std::stoi(at + 1));
  if (value < 0) number.digits = -number.digits;
  return number;
}

std::string spell(Int128 count, int decimals) {
  const char* const sign = count < 0 ? "-" : "";
  std::string text;
  for (int place = 0; count != 0 || place <= decimals; ++place, count /= 10) {
    const int digit = std::abs(static_cast<int>(count % 10));
    if (place == decimals && !text.empty()) text += '.';
    if (digit != 0 || place >= decimals || !text.empty()) text += static_cast<char>('0' + digit);
  }
  return sign + std::string(text.rbegin(), text.rend());
}

bool fit_ticks(const std::vector<Int128>& counts) {
  return std::all_of(counts.begin(), counts.end(),
                     [](Int128 count) { return count == static_cast<std::int64_t>(count); });
}

constexpr int most_decimals_of_ticks = 18;

CellTimes in_proportion(const std::vector<Int128>& counts, int decimals) {
  Int128 ticks_per_unit = 1;
  shift(ticks_per_unit, decimals);
  return {{counts.begin(), counts.end()}, static_cast<std::int64_t>(ticks_per_unit)};
}

std::vector<Int128> sorted_distinct(std::vector<Int128> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

std::int64_t rank_in(const std::vector<Int128>& sorted, Int128 value) {
  return std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin();
}

// Write a time as a number of whole windows and a remainder. Two times are within the window if
// their numbers are equal, or differ by one and the later has no greater remainder. That still
// holds when each remainder gives way to its rank, and gaps of many windows shrink to two.
CellTimes by_rank(const std::vector<Int128>& counts, int decimals, Int128 window) {
  const std::vector<Int128> times = sorted_distinct(counts);
  const auto windows = [&](Int128 time) { return (time - times[0]) / std::max<Int128>(window, 1); };
  const auto remainder = [&](Int128 time) {
    return (time - times[0]) % std::max<Int128>(window, 1);
  };
  std::vector<Int128> remainders(times.size());
  std::transform(times.begin(), times.end(), remainders.begin(), remainder);
  remainders = sorted_distinct(remainders);
  const auto period = static_cast<std::int64_t>(remainders.size());

  CellTimes result{{}, 0, window == 0 ? 0 : period};
  std::int64_t whole = 0;
  for (std::size_t k = 0; k < times.size(); ++k) {
    if (k > 0)
      whole += static_cast<int>(std::min<Int128>(windows(times[k]) - windows(times[k - 1]), 2));
    result.spellings.emplace_back(whole * period + rank_in(remainders, remainder(times[k])),
                                  spell(times[k], decimals));
  }
  for (const Int128 count : counts)
    result.time.push_back(result.spellings[rank_in(times, count)].first);
  return result;
}

}  // namespace

void DecimalTimes::read(TableReader& table, int column) {
  const std::string_view text = table.text(column);
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), whole);
  const bool is_whole = parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
  if (!is_whole && !std::isfinite(table.get<double>(column)))
    table.fail("the time " + quote(text) + " is not finite");
  auto time = is_whole ? Decimal{whole} : parse_decimal(text);
  bool fits = time.has_value();
  if (fits && -time->exponent > decimals_) {
    for (Int128& earlier : counts_) fits &= shift(earlier, -time->exponent - decimals_);
    decimals_ = -time->exponent;
  }
  if (!fits || !shift(time->digits, time->exponent + decimals_))
    table.fail("with " + quote(text) + " the times span more than 37 digits");
  counts_.push_back(time->digits);
}

CellTimes DecimalTimes::to_ticks(std::string_view window) const {
  auto width = window.empty() ? Decimal{} : parse_decimal(window);
  if (!width || width->digits < 0)
    quadriga::detail::fail("--time-window: ", quote(window), " is not a number from 0 up");
  if (!shift(width->digits, width->exponent + decimals_))
    width->digits = Int128{1} << 126;  // beyond any gap
  CellTimes result;
  if (decimals_ <= most_decimals_of_ticks && fit_ticks(counts_) && fit_ticks({width->digits})) {
    result = in_proportion(counts_, decimals_);
    result.time_window = static_cast<std::int64_t>(width->digits);
  } else {
    result = by_rank(counts_, decimals_, width->digits);
  }
  if (window.empty()) result.time_window.reset();
  return result;
}

CellTimes DecimalTimes::to_rounded_ticks() const {
  std::vector<Int128> counts = counts_;
  int decimals = decimals_;
  for (; decimals > most_decimals_of_ticks || (decimals > 0 && !fit_ticks(counts)); --decimals) {
    for (Int128& count : counts) count /= 10;
  }
  return in_proportion(counts, decimals);
}

}  // namespace detail

std::string CellTimes::spell(std::int64_t tick) const {
  if (ticks_per_unit > 0)
    return detail::spell(tick, static_cast<int>(std::lround(std::log10(ticks_per_unit))));
  return std::lower_bound(spellings.begin(), spellings.end(), std::pair(tick, std::string()))
      ->second;
}

}  // namespace quadriga::io
