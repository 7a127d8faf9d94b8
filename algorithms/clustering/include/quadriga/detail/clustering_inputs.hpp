// Cells and pixels as the compiled kernels take them.
#pragma once

#include <quadriga/clustering_types.hpp>
#include <quadriga/result.hpp>

namespace quadriga::detail {

/// Each is (modules or planes, rows, columns), where one module stands for all.
struct MapArrays {
  ArrayRef<3> pedestal, noise, mask;
  bool has_pedestal = false;
  bool has_noise = false;
  bool has_mask = false;

  QUADRIGA_INLINE bool has_any() const { return has_pedestal || has_noise || has_mask; }
};

/// An image, a stack of frames or a volume, as (planes, rows, columns).
struct PixelArrays {
  ArrayRef<3> pixels;
  MapArrays maps = {};
  Index first_label = 0;  ///< Dark pixels get one less. SciPy and Fortran count from 1.
};

/// Arrays that the caller did not give have no data.
struct CellArrays {
  Strided<const std::uint32_t, 1> module, channel0, channel1;
  ArrayRef<1> value;
  Strided<const std::int64_t, 1> time;
  Strided<const ModuleGeometry, 1> geometry;
  bool has_times = false;
  bool has_geometry = false;
  Strided<const ModuleReadout, 1> readout = {};
  Strided<const ModuleBins, 1> bins = {};
  Strided<const double, 1> edges = {};
  Strided<const std::uint32_t, 1> channel2 = {};
  bool has_channel2 = false;
  MapArrays maps = {};

  QUADRIGA_INLINE bool has_readout() const { return readout.extent[0] > 0; }
  QUADRIGA_INLINE bool has_bins() const { return bins.extent[0] > 0; }
};

inline void require_apart(const ResultStorage& result, const CellArrays& cells) {
  result.require_apart_from("the cells", cells.module, cells.channel0, cells.channel1, cells.value,
                            cells.time, cells.channel2);
}

/// Reads integers as unsigned ones of the same width; negative values turn up as too large.
template <class Unsigned, class View>
Strided<const Unsigned, 1> as_unsigned(const View& view) {
  const auto array = as_input(view);
  return {reinterpret_cast<const Unsigned*>(array.data), {array.extent[0]}, {array.stride[0]}};
}

}  // namespace quadriga::detail
