#pragma once

#include "reader.hpp"

namespace quadriga::detail::clustering {

/// Consecutive ranks as contiguous arrays, for a CPU's loops to vectorise.
class CellBlock {
 public:
  static constexpr Index capacity = 128;

  const std::uint32_t *modules = nullptr, *rows = nullptr, *columns = nullptr;
  const float* values = nullptr;

  /// Also loads the rank `end`; after the last, the last again.
  void load(const CellReader& input, Index first, Index end) {
    const CellArrays& arrays = input.arrays;
    if (input.is_packed() && end < input.size) {
      modules = &arrays.module(first);
      rows = &arrays.channel1(first);
      columns = &arrays.channel0(first);
      values = &arrays.value.as<const float>()(first);
      return;
    }
    const Index count = min(end + 1, input.size) - first;
    Index sources[capacity + 1];
    const SortedCells sorted = input.sorted;
    for (Index k = 0; k < count; ++k) sources[k] = sorted.source(first + k);
    const auto copy = [&](Field field, const Strided<const std::uint32_t, 1> array,
                          std::uint32_t* target) {
      if (sorted.has_addresses) {
        for (Index k = 0; k < count; ++k) target[k] = sorted.field(first + k, field);
      } else {
        for (Index k = 0; k < count; ++k) target[k] = array(sources[k]);
      }
      target[end - first] = target[count - 1];
      return target;
    };
    modules = copy(module_field, arrays.module, copied_[0]);
    rows = copy(row_field, arrays.channel1, copied_[1]);
    columns = copy(column_field, arrays.channel0, copied_[2]);
    arrays.value.visit<float, double>([&](const auto array) {
      for (Index k = 0; k < count; ++k) copied_values_[k] = static_cast<float>(array(sources[k]));
    });
    values = copied_values_;
  }

  bool are_valid(const CellReader& input, Index count) const {
    std::uint32_t last_module = 0, channel = 0, is_finite = 1;
    for (Index k = 0; k < count; ++k) {
      last_module = max(last_module, modules[k]);
      channel = max(channel, max(rows[k], columns[k]));
      is_finite &= fabs(values[k]) <= largest_float;
    }
    return last_module < input.module_limit && channel <= max_channel && is_finite;
  }

 private:
  std::uint32_t copied_[3][capacity + 1] = {};
  float copied_values_[capacity + 1] = {};
};

}  // namespace quadriga::detail::clustering
