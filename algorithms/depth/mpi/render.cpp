// Each rank renders its points, and two minimum reductions find each pixel's nearest depth and the
// lowest index that has it. Splats commute with a minimum, so they are done before.
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/mpi/digest.hpp>
#include <quadriga/detail/mpi/transport.hpp>
#include <quadriga/mpi/depth.hpp>

namespace quadriga::detail::depth {

/// Positive floats are ordered as their bits; this also moves 0, which means empty, to the top.
QUADRIGA_INLINE std::int32_t nearness_key(float depth) {
  return (bit_cast<std::int32_t>(depth) - 1) & INT32_MAX;
}
QUADRIGA_INLINE float depth_of(std::int32_t key) {
  return key == INT32_MAX ? 0 : bit_cast<float>(key + 1);
}

inline Settings settings_of(const Viewpoint& viewpoint, const RenderOptions& options,
                            mpi::Root root) {
  const auto& [camera, camera_from_world, at_last_row] = viewpoint;
  const auto& [width, height, fx, fy, cx, cy, model, distortion, skew, xi] = camera;
  const auto& [kind, min_depth, max_depth, with_index, splat_radius, splat_size, filter,
               thread_images,
               follows_surface] = options;  // the threads' images change no result
  const auto [radius, margin] = filter.value_or(OcclusionFilter{-1, 0});
  return Settings(width, height, fx, fy, cx, cy, model, distortion, skew, xi,
                  camera_from_world.matrix.rows, at_last_row.has_value(),
                  at_last_row.value_or(CameraFromWorld{}).matrix.rows, kind, min_depth, max_depth,
                  with_index, splat_radius, splat_size, radius, margin, follows_surface, root);
}

/// With their top bits flipped, unsigned numbers have the order of signed ones.
inline void reduce_nearest(Ranks& ranks, NearestDepths& depths) {
  const auto flip = [&] {
    for (std::uint32_t& bits : depths) bits ^= 1U << 31;
  };
  flip();
  ranks.reduce(reinterpret_cast<std::int32_t*>(depths.data()),
               static_cast<std::int64_t>(depths.size()), MPI_MIN);
  flip();
}

template <class Space>
void reduce_indices(const Space& exec, Ranks& ranks, const DepthImage<Space>& own,
                    Span<const std::int32_t> nearest, mpi::GlobalImage<Space>& image, int root,
                    Workspace<Space>& workspace) {
  const std::vector<std::int64_t> limits = ranks.gather_all(own.index_limit);
  const std::int64_t first = image.first_index = Ranks::sum(limits, ranks.self());
  image.index_limit = Ranks::sum(limits, ranks.count());
  const auto index = as_span(image.index);
  const auto own_depth = as_span(own.depth);
  const auto own_index = as_span(own.index);
  // Shifted into the negatives, so that no_point, which is -1, loses to every point.
  for_each(
      "quadriga::mpi::depth::offer", exec, index.size, KOKKOS_LAMBDA(Index pixel) {
        const bool wins =
            own_index[pixel] != no_point && nearness_key(own_depth[pixel]) == nearest[pixel];
        index[pixel] = wins ? INT64_MIN + first + own_index[pixel] : no_point;
      });
  reduce_across(exec, ranks, index, MPI_MIN, workspace, root);
  for_each(
      "quadriga::mpi::depth::indices", exec, index.size,
      KOKKOS_LAMBDA(Index pixel) { index[pixel] -= index[pixel] == no_point ? 0 : INT64_MIN; });
}

template <class Space>
void combine(const Space& exec, Ranks& ranks, const DepthImage<Space>& own,
             mpi::GlobalImage<Space>& image, int root, Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto nearest = take<std::int32_t>(scratch, own.depth.size());
  const auto own_depth = as_span(own.depth), depth = as_span(image.depth);
  const bool with_index = own.index.size() > 0;
  for_each(
      "quadriga::mpi::depth::keys", exec, nearest.size,
      KOKKOS_LAMBDA(Index pixel) { nearest[pixel] = nearness_key(own_depth[pixel]); });
  reduce_across(exec, ranks, nearest, MPI_MIN, workspace, with_index ? Ranks::everyone : root);
  image.first_index = image.index_limit = 0;
  if (with_index) reduce_indices(exec, ranks, own, nearest, image, root, workspace);
  for_each(
      "quadriga::mpi::depth::depths", exec, nearest.size,
      KOKKOS_LAMBDA(Index pixel) { depth[pixel] = depth_of(nearest[pixel]); });
}

template <class Space>
void render_globally(const Space& exec, Ranks& ranks, const PointSource& source,
                     const Viewpoint& viewpoint, mpi::GlobalImage<Space>& image,
                     const RenderOptions& options, mpi::Root root, Workspace<Space>& workspace) {
  if (root && (*root < 0 || *root >= ranks.count()))
    fail(bad_argument, "render_depth: root is ", *root, ", but there are ", ranks.count(),
         " ranks");
  ranks.require_same("the viewpoint, the options or the root of render_depth",
                     settings_of(viewpoint, options, root).digest());

  image.storage.require_apart_from("the points of render_depth", source.points);
  Scratch scratch(exec, workspace);
  auto& own = image.storage.template keep<DepthImage<Space>>("own");
  NearestDepths scene;
  if (options.occlusion_filter || options.follows_surface) {
    render(exec, source, {&viewpoint, 1}, &own, options, workspace, &scene);
    reduce_nearest(ranks, scene);
  }
  render(exec, source, {&viewpoint, 1}, &own, options, workspace, &scene);
  image.storage.fit(exec, image.depth, "quadriga::mpi::depth::depth", own.depth.extent(0),
                    own.depth.extent(1));
  image.storage.fit(exec, image.index, "quadriga::mpi::depth::index", own.index.extent(0),
                    own.index.extent(1));
  combine(exec, ranks, own, image, root.value_or(Ranks::everyone), workspace);
  fence(exec, "quadriga::mpi::depth");
  if (root && *root != ranks.self()) {
    image.depth = {};
    image.index = {};
  }
}

}  // namespace quadriga::detail::depth

namespace quadriga::detail {

template <class Space>
void render_across(const Space& exec, const mpi::Communicator& communicator,
                   const PointSource& source, const Viewpoint& viewpoint,
                   mpi::GlobalImage<Space>& image, const RenderOptions& options, mpi::Root root,
                   Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::depth");
  image.bytes_sent = Ranks::run(communicator, [&](Ranks& ranks) {
    depth::render_globally(exec, ranks, source, viewpoint, image, options, root, workspace);
  });
}

QUADRIGA_COMPILE_FUNCTION(render_across)

}  // namespace quadriga::detail
