// Morton's curve over the ranks of x and y among the mesh's vertices. It so resolves each cluster,
// however small that is or far from the others. The axis along which they spread less is shrunk, so
// that the cells stay about square.
#pragma once

#include "measures.hpp"

namespace quadriga::detail::delaunay {

class RankCurve {
 public:
  RankCurve() = default;
  template <class Space>
  explicit RankCurve(Scratch<Space>& scratch)
      : knots_(take<double>(scratch, 2 * (intervals + 1)).data),
        log_extents_(take<int>(scratch, 2).data) {}

  /// The mesh must have a triangle.
  template <class Space>
  void fit(const Space& exec, MeshSource mesh, MeshBounds bounds,
           Workspace<Space>& workspace) const {
    constexpr Index probes = intervals - 1;
    Scratch scratch(exec, workspace);
    const auto sample = take<double>(scratch, 2 * probes);
    double* const knots = knots_;
    int* const log_extents = log_extents_;
    for_each(
        "quadriga::delaunay::locate::probe", exec, probes, KOKKOS_LAMBDA(Index i) {
          const std::int64_t t = (2 * i + 1) * std::int64_t{mesh.triangle_count()} / (2 * probes);
          const Point p = mesh.point(static_cast<Index>(t), i % 3);
          sample[i] = p.x, sample[probes + i] = p.y;
        });
    for_each(
        "quadriga::delaunay::locate::rank", exec, 2 * probes, KOKKOS_LAMBDA(Index i) {
          const Index axis = i / probes;
          double* const own = knots + axis * (intervals + 1);
          Index rank = 0;
          for (Index j = axis * probes; j < (axis + 1) * probes; ++j)
            rank += j < i ? sample[j] <= sample[i] : sample[j] < sample[i];
          own[rank + 1] = sample[i];
          if (rank == 0) own[0] = bounds->low[axis], own[intervals] = bounds->high[axis];
        });
    // From the geometric mean of the intervals, on which a gap between clusters has little effect.
    for_each(
        "quadriga::delaunay::locate::extent", exec, 2, KOKKOS_LAMBDA(Index axis) {
          const double* const own = knots + axis * (intervals + 1);
          int sum = 0, count = 0;
          for (Index i = 0; i < intervals; ++i) {
            const auto exponent =
                static_cast<int>(bit_cast<std::uint64_t>(fabs(own[i + 1] - own[i])) >> 52);
            sum += exponent, count += exponent > 0;
          }
          log_extents[axis] = sum / count + bit_width(count);
        });
  }

  /// With `Bits` for each axis.
  template <int Bits>
  QUADRIGA_INLINE std::uint64_t place_of(Point p) const {
    const int wider = clamp(log_extents_[0] - log_extents_[1], -Bits, Bits);
    const std::uint64_t x = rank_of<Bits>(p.x, knots_) >> max(-wider, 0);
    const std::uint64_t y = rank_of<Bits>(p.y, knots_ + intervals + 1) >> max(wider, 0);
    return spread_bits<2, Bits>(x) | spread_bits<2, Bits>(y) << 1;
  }

 private:
  static constexpr Index interval_bits = 7, intervals = 1 << interval_bits;

  /// Linear between the knots. Any value has one, a NaN too.
  template <int Bits>
  QUADRIGA_INLINE static std::uint64_t rank_of(double value, const double* knots) {
    constexpr std::uint64_t steps = std::uint64_t{1} << (Bits - interval_bits);
    Index i = 0;
    QUADRIGA_UNROLL
    for (Index half = intervals / 2; half > 0; half /= 2) i += half * (knots[i + half] <= value);
    const double share = (value - knots[i]) / (knots[i + 1] - knots[i]);
    return i * steps + static_cast<Index>((share < 1 ? max(share, 0.0) : 1) * (steps - 1));
  }

  double* knots_ = nullptr;  ///< Of x and then of y.
  int* log_extents_ = nullptr;
};

}  // namespace quadriga::detail::delaunay
