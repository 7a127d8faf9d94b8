// Clouds, windows and maps as the compiled kernels take them.
#pragma once

#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/view_adaptors.hpp>
#include <quadriga/transform.hpp>

namespace quadriga::detail {

using PointArray = ArrayRef<2>;  ///< Of floats or doubles.

template <class Space, class View>
PointArray as_points(const View& view) {
  static_assert(is_view_of<Space, View, 2, float, double>(),
                "quadriga: points must be an (n, 3) View of float or double that the execution "
                "space can read");
  return describe(view);
}

/// Consecutive points that share a pose.
struct Scan {
  Affine world_from_points;
  Index size = 0;
};

struct PointSource {
  PointArray points;
  Position origin = {};
  Span<const Scan> scans;       ///< A window's; each has an equal share of the rows of `points`.
  Span<const Bounds<3>> boxes;  ///< A map's: around the finite points of each batch.
  Span<const Index> indices;    ///< A map's: where each of its points was in the input.
};

/// The slots of a window, and what is drawn of them.
struct ScanRing {
  Span<float> coordinates;
  Span<Scan> scans;
  Index& next;
  PointSource& filled;
};

template <class Space>
Index push_scan(const Space& exec, const PointArray& points, const Affine& pose, ScanRing ring);

class PointStore {
 public:
  const PointSource& source() const { return source_; }

 protected:
  PointSource source_;
};

template <class Space, class Source>
PointSource source_of(const Space&, const Source& source) {
  if constexpr (std::is_base_of_v<PointStore, Source>) {
    require_same_memory<Space, Source>();
    return source.source();
  } else {
    return {as_points<Space>(source), {}, {}, {}, {}};
  }
}

}  // namespace quadriga::detail
