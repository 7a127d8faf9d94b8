// What the pixel maps and the thresholds say of one pixel.
#pragma once

#include "rules.hpp"

namespace quadriga::detail::clustering {

/// A pixel of a module, a frame or a plane.
struct MapPixel {
  std::int64_t sheet, row, column;

  QUADRIGA_INLINE bool is_in(const ArrayRef<3>& map) const {
    return (map.extent[0] == 1 || sheet < map.extent[0]) && row < map.extent[1] &&
           column < map.extent[2];
  }
  QUADRIGA_INLINE bool is_in(const MapArrays& maps) const {
    return (!maps.has_pedestal || is_in(maps.pedestal)) && (!maps.has_noise || is_in(maps.noise)) &&
           (!maps.has_mask || is_in(maps.mask));
  }

  QUADRIGA_INLINE float real(const ArrayRef<3>& map) const {
    return map.real<float>(map.extent[0] == 1 ? 0 : sheet, row, column);
  }
  QUADRIGA_INLINE float pedestal(const MapArrays& maps) const {
    return maps.has_pedestal ? real(maps.pedestal) : 0;
  }
  QUADRIGA_INLINE float noise(const MapArrays& maps) const {
    return maps.has_noise ? real(maps.noise) : 0;
  }

  QUADRIGA_INLINE bool is_masked(const MapArrays& maps) const {
    const bool is_known = fabs(pedestal(maps)) <= largest_float &&
                          (!maps.has_noise || (noise(maps) > 0 && noise(maps) <= largest_float));
    return !is_known ||
           (maps.has_mask &&
            maps.mask.as<std::uint8_t>()(maps.mask.extent[0] == 1 ? 0 : sheet, row, column) != 0);
  }

  /// Of a value from which the pedestal is gone.
  QUADRIGA_INLINE bool is_significant(const MapArrays& maps, float significance,
                                      float value) const {
    return significance == 0 || value >= significance * noise(maps);
  }
  QUADRIGA_INLINE bool is_seed(const MapArrays& maps, const Rules& rules, float value) const {
    return value >= rules.seed_value && is_significant(maps, rules.seed_significance, value);
  }
};

}  // namespace quadriga::detail::clustering
