// The stages of a rendering in order: pose the scans, clear, draw, finish.
#include <quadriga/detail/call.hpp>

#include "draw.hpp"
#include "finish.hpp"

namespace quadriga::detail {
namespace depth {
namespace {

template <class Space>
class Rendering {
  using Shape = ShapeOf<Space>;

 public:
  Rendering(const Space& exec, const PointSource& source, Span<const Viewpoint> viewpoints,
            DepthImage<Space>* images, const RenderOptions& options, Workspace<Space>& workspace)
      : exec_(exec),
        source_(source),
        viewpoints_(viewpoints),
        images_(images),
        options_(options),
        workspace_(workspace),
        painter_{source.points, source.indices, Batches(source)} {
    for (std::int64_t k = 0; k < viewpoints.size; ++k)
      optics_.push_back(make_optics(viewpoints[k], options));
  }

  void run(NearestDepths* nearest) {
    std::vector<bool> is_done(optics_.size());
    for (std::size_t first = 0; first < optics_.size(); ++first) {
      if (is_done[first]) continue;
      std::vector<std::size_t> pass;
      for (std::size_t k = first; k < optics_.size() && pass.size() < Shape::cameras_per_pass;
           ++k) {
        if (is_done[k] || (k > first && !can_share_pass(optics_[first], optics_[k]))) continue;
        pass.push_back(k);
        is_done[k] = true;
      }
      if (can_draw_directly(first)) {
        draw_directly(first);
      } else {
        options_.with_index ? render_pass<std::uint64_t>(pass, nearest)
                            : render_pass<std::uint32_t>(pass, nearest);
      }
    }
  }

 private:
  bool is_map() const { return source_.boxes.size > 0; }

  bool can_share_pass(const Optics& a, const Optics& b) const {
    return !is_map() && source_.points.holds<float>() && a.in_floats && b.in_floats &&
           a.lens.form == b.lens.form;
  }

  bool can_draw_directly(std::size_t k) const {
    return !is_concurrent<Space> && !is_map() && options_.splat_radius == 0 &&
           !options_.occlusion_filter &&
           source_.points.extent[0] <=
               Shape::points_to_draw_directly * std::int64_t{optics_[k].floats.canvas.size()};
  }

  void draw_directly([[maybe_unused]] std::size_t k) {
    if constexpr (!is_concurrent<Space>) {
      Scratch scratch(exec_, workspace_);
      const PosedCamera camera = pose_scans(exec_, source_, optics_[k], viewpoints_[k], scratch);
      for_each("quadriga::depth::draw", exec_, 1, [&](Index) {
        draw_into_images(painter_, camera, as_span(images_[k].depth), as_span(images_[k].index));
      });
    }
  }

  template <class Word>
  void render_pass(const std::vector<std::size_t>& pass, NearestDepths* nearest) {
    Scratch scratch(exec_, workspace_);
    std::vector<Target<Word>> targets;
    for (const std::size_t k : pass) {
      const ZBuffer<Word> buffer =
          borrow_clear_buffer<Word>(exec_, optics_[k].floats.canvas, scratch);
      targets.push_back({optics_[k].floats,
                         pose_scans(exec_, source_, optics_[k], viewpoints_[k], scratch), buffer});
    }
    if (is_map()) {
      draw_map(exec_, painter_, optics_[pass[0]], targets[0], source_.boxes, workspace_);
    } else {
      draw<Space, Word>(exec_, painter_, optics_[pass[0]],
                        {targets.data(), static_cast<std::int64_t>(targets.size())},
                        options_.thread_images, workspace_);
    }
    for (std::size_t i = 0; i < pass.size(); ++i)
      finish(exec_, targets[i].buffer, optics_[pass[i]], options_, images_[pass[i]], nearest,
             workspace_);
  }

  const Space& exec_;
  const PointSource& source_;
  Span<const Viewpoint> viewpoints_;
  DepthImage<Space>* images_;
  const RenderOptions& options_;
  Workspace<Space>& workspace_;
  Painter painter_;
  std::vector<Optics> optics_;
};

}  // namespace
}  // namespace depth

template <class Space>
void render(const Space& exec, const PointSource& source, Span<const Viewpoint> viewpoints,
            DepthImage<Space>* images, const RenderOptions& options, Workspace<Space>& workspace,
            NearestDepths* nearest) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::render");
  check_source("render_depth", source);
  for (std::int64_t k = 0; k < viewpoints.size; ++k) check_viewpoint("render_depth", viewpoints[k]);
  check_options("render_depth", options);
  for (std::int64_t k = 0; k < viewpoints.size; ++k) {
    DepthImage<Space>& image = images[k];
    const Camera& camera = viewpoints[k].camera;
    image.storage.require_apart_from("the points of render_depth", source.points);
    for (std::int64_t j = 0; j < k; ++j)
      image.storage.require_apart_from("another image", as_span(images[j].depth),
                                       as_span(images[j].index));
    image.storage.fit(exec, image.depth, "quadriga::depth::depth", camera.height, camera.width);
    image.index_limit = source.points.extent[0];
    if (options.with_index) {
      image.storage.fit(exec, image.index, "quadriga::depth::index", camera.height, camera.width);
    } else {
      image.index = {};
    }
  }
  Rendering<Space>(exec, source, viewpoints, images, options, workspace).run(nearest);
}

QUADRIGA_COMPILE_FUNCTION(render)

}  // namespace quadriga::detail
