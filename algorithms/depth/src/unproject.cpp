// Points out of a depth image.
#include <quadriga/depth/images.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/call.hpp>

#include "tuning.hpp"
#include "undistort.hpp"

namespace quadriga::detail {
namespace depth {
namespace {

struct DepthPixels {
  ArrayRef<2> image;
  Optics optics;
  Affine world_from_camera;

  QUADRIGA_INLINE Planar position(Index pixel) const {
    const auto width = static_cast<Index>(image.extent[1]), row = pixel / width;
    return {1.0 * (pixel - row * width), 1.0 * row};
  }
  QUADRIGA_INLINE double depth(Planar at) const {
    return image.real(static_cast<Index>(at.y), static_cast<Index>(at.x));
  }

  /// Whether it is filled, and not beyond the seam or the poles of a panorama.
  QUADRIGA_INLINE bool operator()(Index pixel) const {
    const Planar at = position(pixel);
    if (!(depth(at) > 0 && is_finite(depth(at)))) return false;
    const auto& k = optics.lens.k;
    return optics.lens.form != Form::panorama ||
           (fabs(at.x - k.cx) <= pi * k.fx && fabs(at.y - k.cy) <= pi / 2 * k.fy);
  }

  QUADRIGA_INLINE void write(Strided<double, 2> points, Index place, Planar at, Vector ray) const {
    Vector p = ray * (depth(at) / (optics.floats.is_range ? ray.length() : ray.z));
    if (optics.is_rolling) p = optics.readout.to_start(p, optics.fraction_at(at.y));
    p = transformed(world_from_camera, p);
    points(place, 0) = p.x, points(place, 1) = p.y, points(place, 2) = p.z;
  }
};

/// For the models that have a ray for every pixel, in closed form.
template <class Model>
struct WriteDirectly {
  DepthPixels source;
  Strided<double, 2> points;
  Span<Index> pixels;

  QUADRIGA_INLINE void operator()(std::int64_t pixel, Index place) const {
    const Planar at = source.position(pixels[place] = static_cast<Index>(pixel));
    const auto& k = source.optics.lens.k;
    const double down = (at.y - k.cy) / k.fy;
    source.write(points, place, at,
                 Model::ray(source.optics.lens, {(at.x - k.cx - k.skew * down) / k.fx, down}));
  }
};

struct ListPixels {
  Span<Index> pixels;

  QUADRIGA_INLINE void operator()(std::int64_t pixel, Index place) const {
    pixels[place] = static_cast<Index>(pixel);
  }
};

/// A pixel without one gets the ray 0. The pixels of a block take their steps together, in vectors.
template <class Model, int Block>
struct FindRays {
  DepthPixels source;
  Undistortion undistortion;
  Span<const Index> pixels;
  Span<Vector> rays;

  QUADRIGA_INLINE void operator()(Index block) const {
    const Index first = block * Block,
                count = Block == 1 ? 1 : min<Index>(Block, pixels.size - first);
    const Coefficients<double> k = undistortion.lens.k;
    double target_x[Block], target_y[Block], x[Block], y[Block], steps[Block];
    for (Index i = 0; i < count; ++i) {
      const Planar target = from_pixels(k, source.position(pixels[first + i])),
                   guess = undistortion.guess(target);
      target_x[i] = target.x, target_y[i] = target.y, x[i] = guess.x, y[i] = guess.y;
    }
    for (int round = 0; round < 3; ++round) {
      for (Index i = 0; i < count; ++i) {
        Planar point{x[i], y[i]};
        steps[i] = Undistortion::improve<Model::terms>(k, point, {target_x[i], target_y[i]});
        x[i] = point.x, y[i] = point.y;
      }
    }
    for (Index i = 0; i < count; ++i) {
      const Planar target{target_x[i], target_y[i]};
      Planar point{x[i], y[i]};
      bool is_found = undistortion.has_converged(point, steps[i]);
      if (QUADRIGA_UNLIKELY(!is_found) && undistortion.may_reach(target)) {
        for (int round = 0; round < 2 && !is_found; ++round) {
          const double step = Undistortion::improve<Model::terms>(k, point, target);
          is_found = undistortion.has_converged(point, step);
        }
        is_found = is_found || undistortion.solve_with_care<Model::terms>(point, target);
      }
      const Vector ray = is_found ? Model::ray(undistortion.lens, point) : Vector{};
      rays[first + i] = source.optics.floats.is_range || ray.z > 0 ? ray : Vector{};
    }
  }
};

struct HasRay {
  Span<const Vector> rays;

  QUADRIGA_INLINE bool operator()(Index k) const { return rays[k].dot(rays[k]) > 0; }
};

struct WriteRays {
  DepthPixels source;
  Span<const Index> filled;
  Span<const Vector> rays;
  Strided<double, 2> points;
  Span<Index> pixels;

  QUADRIGA_INLINE void operator()(std::int64_t k, Index place) const {
    source.write(points, place, source.position(pixels[place] = filled[k]), rays[k]);
  }
};

}  // namespace
}  // namespace depth

template <class Space>
void unproject(const Space& exec, const ArrayRef<2>& image, const Viewpoint& viewpoint,
               UnprojectedPoints<Space>& result, DepthKind kind, Workspace<Space>& workspace) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::unproject");
  const Camera& camera = viewpoint.camera;
  check_viewpoint("unproject", viewpoint);
  if (image.extent[0] != camera.height || image.extent[1] != camera.width) {
    fail(bad_shape, "unproject: depth has ", image.extent[0], " rows and ", image.extent[1],
         " columns, but the camera has ", camera.height, " and ", camera.width);
  }
  result.storage.require_apart_from("the depth of unproject", image);
  RenderOptions options;
  options.kind = kind;
  const DepthPixels source{image, make_optics(viewpoint, options),
                           inverted(viewpoint.camera_from_world.matrix)};
  Scratch scratch(exec, workspace);
  const BitSet filled =
      select("quadriga::depth::flag_pixels", exec, camera.width * camera.height, source, scratch);
  const auto fit_result = [&](const BitSet& kept) {
    const Index count = read_back(exec, kept.size());
    result.storage.fit(exec, result.points, "quadriga::depth::points", count);
    result.storage.fit(exec, result.pixels, "quadriga::depth::pixels", count);
  };
  visit_model(source.optics.lens.form, [&](auto model) {
    using Model = decltype(model);
    if constexpr (Model::terms == Terms::none) {
      fit_result(filled);
      for_each_member(
          "quadriga::depth::unproject", exec, filled,
          WriteDirectly<Model>{source, as_output(result.points), as_span(result.pixels)});
    } else {
      constexpr int block = ShapeOf<Space>::ray_block;
      const auto pixels = take<Index>(scratch, read_back(exec, filled.size()));
      const auto rays = take<Vector>(scratch, pixels.size);
      for_each_member("quadriga::depth::list_pixels", exec, filled, ListPixels{pixels});
      for_each("quadriga::depth::find_rays", exec, divide_up<std::int64_t>(pixels.size, block),
               FindRays<Model, block>{source, Undistortion(source.optics), pixels, rays});
      const BitSet reached =
          select("quadriga::depth::flag_rays", exec, rays.size, HasRay{rays}, scratch);
      fit_result(reached);
      for_each_member(
          "quadriga::depth::unproject", exec, reached,
          WriteRays{source, pixels, rays, as_output(result.points), as_span(result.pixels)});
    }
  });
}

QUADRIGA_COMPILE_FUNCTION(unproject)

}  // namespace quadriga::detail
