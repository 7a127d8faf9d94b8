// A raster is drawn by triangle, since a walk from pixel to pixel would cross every thin triangle
// between them. Each pixel first keeps the least of its owners, in place of its value.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/scan.hpp>

#include "footprint.hpp"
#include "interpolate.hpp"

namespace quadriga::detail::delaunay {

template <class Space>
struct Rasterizer {
  /// An owner is a triangle, or this plus a hull edge that the pixel is within rounding of.
  static constexpr std::int64_t beside_hull = std::int64_t{1} << 32, no_owner = INT64_MAX;

  Interpolator value_at;
  PixelLattice lattice;
  Strided<double, 2> result;

  QUADRIGA_INLINE std::int64_t& owner(Pixel pixel) const {
    return reinterpret_cast<std::int64_t&>(result(pixel.row, pixel.column));
  }

  QUADRIGA_INLINE Footprint cover(Index t, const Face& face) const {
    const MeshSource& mesh = value_at.mesh;
    double reach = 0;
    if (QUADRIGA_UNLIKELY((mesh.across(t, 0) | mesh.across(t, 1) | mesh.across(t, 2)) < 0)) {
      // A hull edge that is far away has a large rounding, but that does not reach the raster.
      const double most = value_at.most_reach(face);
      for (int k = 0; k < 3; ++k) {
        if (mesh.across(t, k) < 0 &&
            lattice.may_reach(mesh.point(t, k + 1), mesh.point(t, k + 2), most))
          reach = most;
      }
    }
    return lattice.cover(face, reach);
  }

  /// Tries the footprint's pixels from `begin` to `end`.
  QUADRIGA_INLINE void draw(Index t, const Face& face, const Footprint& footprint,
                            std::int64_t begin, std::int64_t end) const {
    std::int64_t j = begin == 0 ? 0 : begin / footprint.width, i = begin - j * footprint.width;
    for (; begin < end; ++begin) {
      const Pixel pixel{
          footprint.origin.column + i * footprint.along.column + j * footprint.across.column,
          footprint.origin.row + i * footprint.along.row + j * footprint.across.row};
      if (++i == footprint.width) i = 0, ++j;
      if (lattice.has(pixel)) try_pixel(t, face, pixel);
    }
  }

  QUADRIGA_INLINE void try_pixel(Index t, const Face& face, Pixel pixel) const {
    const Point p = lattice.place_of(pixel);
    if (!is_supported(p)) return;
    const int sides[3] = {orientation(face.b, face.c, p), orientation(face.c, face.a, p),
                          orientation(face.a, face.b, p)};
    if ((sides[0] | sides[1] | sides[2]) >= 0) return Atomic<Space>::lower(&owner(pixel), t);
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (value_at.mesh.across(t, k) >= 0 || sides[k] >= 0) continue;
      if (const Index edge = value_at.edge_beside(3 * t + k, p); edge >= 0)
        Atomic<Space>::lower(&owner(pixel), beside_hull + edge);
    }
  }

  /// A small footprint is drawn at once. A large one is cut into parts, for any thread to draw.
  void find_owners(const Space& exec, Workspace<Space>& workspace) const {
    const Rasterizer self = *this;
    const Index count = value_at.mesh.triangle_count();
    if (count == 0) return;
    constexpr std::int64_t part_size = ShapeOf<Space>::pixels_per_thread;
    const std::int64_t most_parts = max_index / count;
    Scratch scratch(exec, workspace);
    const auto first_part = take<Index>(scratch, count + 1);
    for_each(
        "quadriga::delaunay::raster::draw", exec, count, KOKKOS_LAMBDA(Index t) {
          self.value_at.mesh.expect_corners(t);
          const Face face(self.value_at.mesh, t);
          const Footprint footprint = self.cover(t, face);
          const std::int64_t size = footprint.size();
          first_part[t] = size <= part_size
                              ? 0
                              : static_cast<Index>(min(divide_up(size, part_size), most_parts));
          if (size <= part_size) self.draw(t, face, footprint, 0, size);
        });
    exclusive_scan(exec, first_part, workspace);
    const Index threads = resident_threads(exec);
    for_each(
        "quadriga::delaunay::raster::draw_parts", exec, threads, KOKKOS_LAMBDA(Index thread) {
          for (std::int64_t part = thread; part < first_part[count]; part += threads) {
            const Index t =
                partition_point(0, count, [&](Index i) { return first_part[i + 1] <= part; });
            const Face face(self.value_at.mesh, t);
            const Footprint footprint = self.cover(t, face);
            const std::int64_t each =
                divide_up<std::int64_t>(footprint.size(), first_part[t + 1] - first_part[t]);
            const std::int64_t begin = (part - first_part[t]) * each;
            self.draw(t, face, footprint, begin, min(begin + each, footprint.size()));
          }
        });
  }

  /// Calls body(first, end) for runs of pixels in a row, from `first` up to column `end`.
  template <class Body>
  struct EachRun {
    static constexpr std::int64_t length = ShapeOf<Space>::queries_per_thread;

    std::int64_t columns;
    Body body;

    QUADRIGA_INLINE void operator()(std::int64_t run) const {
      const std::int64_t in_row = divide_up(columns, length), first = run % in_row * length;
      body(Pixel{first, run / in_row}, min(first + length, columns));
    }
  };

  template <class Body>
  void for_each_run(const char* label, const Space& exec, const Body& body) const {
    for_each<std::int64_t>(label, exec,
                           result.extent[0] * divide_up(result.extent[1], EachRun<Body>::length),
                           EachRun<Body>{result.extent[1], body});
  }

  QUADRIGA_INLINE void shade(Pixel pixel, std::int64_t end) const {
    const MeshSource& mesh = value_at.mesh;
    const auto triangle_ahead = [&](std::int64_t lead) {
      return pixel.column + lead < end ? owner({pixel.column + lead, pixel.row}) : no_owner;
    };
    if (const std::int64_t t = triangle_ahead(16); t < beside_hull)
      prefetch(&mesh.triangles[3 * t + 1]);
    if (const std::int64_t t = triangle_ahead(8); t < beside_hull) {
      for (int k = 0; k < 3; ++k) {
        prefetch(mesh.points.address(mesh.triangles[3 * t + k]));
        prefetch(value_at.values.address(mesh.triangles[3 * t + k]));
      }
    }
    const std::int64_t own = owner(pixel);
    const Point p = lattice.place_of(pixel);
    result(pixel.row, pixel.column) =
        own == no_owner     ? value_at.outside
        : own < beside_hull ? value_at.in_triangle(static_cast<Index>(own), p)
                            : value_at.on_edge(static_cast<Index>(own - beside_hull), p);
  }

  void run(const Space& exec, Workspace<Space>& workspace) const {
    const Rasterizer self = *this;
    if (result.extent[0] == 0 || result.extent[1] == 0) return;
    for_each_run(
        "quadriga::delaunay::raster::clear", exec, KOKKOS_LAMBDA(Pixel pixel, std::int64_t end) {
          for (; pixel.column < end; ++pixel.column) self.owner(pixel) = no_owner;
        });
    find_owners(exec, workspace);
    for_each_run(
        "quadriga::delaunay::raster::shade", exec, KOKKOS_LAMBDA(Pixel pixel, std::int64_t end) {
          for (; pixel.column < end; ++pixel.column) self.shade(pixel, end);
        });
  }
};

template <class Space>
void rasterize(const Space& exec, MeshSource mesh, ArrayRef<1> values, RasterGrid grid,
               Strided<double, 2> result, const InterpolationOptions& options,
               Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::interpolate");
  check_arrays(mesh, values, result);
  if (!std::isfinite(grid.x + grid.y + grid.step_x + grid.step_y))
    fail(bad_argument, "grid: origin (", grid.x, ", ", grid.y, ") and steps (", grid.step_x, ", ",
         grid.step_y, ") must be finite");
  Scratch scratch(exec, workspace);
  const Interpolator value_at{mesh,
                              measure_bounds(exec, mesh, scratch),
                              values,
                              options.outside_value,
                              options.method,
                              roundoff_of(mesh.points),
                              4 * unit_roundoff * magnitude({grid.x, grid.y})};
  const PixelLattice lattice{grid, {result.extent[1], result.extent[0]}};
  if (!mesh.is_periodic()) return Rasterizer<Space>{value_at, lattice, result}.run(exec, workspace);
  // The pixels may be in any copy of the box, so they are taken as queries.
  const std::int64_t columns = result.extent[1];
  const auto pixels = take<Point>(scratch, result.extent[0] * columns);
  for_each<std::int64_t>(
      "quadriga::delaunay::raster::pixels", exec, pixels.size, KOKKOS_LAMBDA(std::int64_t i) {
        pixels[i] = lattice.place_of({i % columns, i / columns});
      });
  locate_each(exec, mesh, value_at.bounds, as_source(pixels), WriteValue{value_at, result},
              workspace);
}

}  // namespace quadriga::detail::delaunay
