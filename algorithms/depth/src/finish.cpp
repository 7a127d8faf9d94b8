// In order: metric splats, the occlusion filter, and splats of one size or the fill of surfaces.
#include "finish.hpp"

#include "occlusion.hpp"
#include "splats.hpp"
#include "surface_fill.hpp"

namespace quadriga::detail::depth {

namespace {

/// Gives the border of a panorama the columns from beyond its seam.
template <class Word>
struct WrapBorder {
  ZBuffer<Word> buffer;
  Canvas canvas;

  QUADRIGA_INLINE void operator()(Index item) const {
    const Index border = canvas.border, width = canvas.width - 2 * border;
    const Index row = item / (2 * border) * canvas.width, place = item % (2 * border);
    const Index column = place < border ? place : width + place;
    buffer.words[row + column] =
        buffer.words[row + border + (column + border * (width - 1)) % width];
  }
};

template <class Word>
struct RemoveOccluded {
  ZBuffer<Word> buffer;
  Span<const bool> is_occluded;

  QUADRIGA_INLINE void operator()(Index pixel) const {
    if (is_occluded[pixel]) buffer.words[pixel] = ZBuffer<Word>::empty;
  }
};

struct CopyDepths {
  Scene scene;
  Span<std::uint32_t> bits;

  QUADRIGA_INLINE void operator()(Index pixel) const { bits[pixel] = scene.bits(pixel); }
};

}  // namespace

template <class Space, class Word>
void finish(const Space& exec, ZBuffer<Word> buffer, const Optics& optics,
            const RenderOptions& options, const DepthImage<Space>& image, NearestDepths* nearest,
            Workspace<Space>& workspace) {
  const Canvas canvas = optics.floats.canvas;
  const auto wrap = [&](auto words) {
    using Wrap = WrapBorder<std::remove_pointer_t<decltype(words.words.data)>>;
    for_each("quadriga::depth::wrap", exec, optics.wraps ? 2 * canvas.border * canvas.height : 0,
             Wrap{words, canvas});
  };
  wrap(buffer);
  if (options.splat_size > 0)
    spread_metric_splats(exec, buffer, canvas,
                         static_cast<float>(options.splat_size * optics.lens.k.fx / 2), workspace);

  Scratch scratch(exec, workspace);
  const bool has_shares = nearest && (options.occlusion_filter || options.follows_surface);
  const ZBuffer<std::uint32_t> of_all{take<std::uint32_t>(scratch, has_shares ? canvas.size() : 0)};
  if (has_shares && nearest->empty()) {
    for_each("quadriga::depth::nearest", exec, canvas.size(),
             CopyDepths{Scene(buffer, canvas), of_all.words});
    *nearest = to_host(exec, of_all.words);
    return;
  }
  if (has_shares) copy_from_host(exec, of_all.words.data, nearest->data(), canvas.size());
  const Scene scene = has_shares ? Scene(of_all, canvas) : Scene(buffer, canvas);

  if (options.occlusion_filter) {
    const auto is_occluded = take<bool>(scratch, canvas.size());
    mark_occluded(exec, scene, optics, *options.occlusion_filter, is_occluded, workspace);
    for_each("quadriga::depth::remove_occluded", exec, canvas.size(),
             RemoveOccluded<Word>{buffer, is_occluded});
    wrap(buffer);
    if (has_shares) {
      for_each("quadriga::depth::remove_occluded", exec, canvas.size(),
               RemoveOccluded<std::uint32_t>{of_all, is_occluded});
      wrap(of_all);
    }
  }
  if (options.follows_surface)
    return fill_surfaces(exec, scene, buffer, optics, as_span(image.depth), as_span(image.index),
                         workspace);
  const Unpack<Space, Word> unpack{buffer, canvas,
                                   options.splat_size > 0 ? 0 : options.splat_radius,
                                   as_span(image.depth), as_span(image.index)};
  for_each("quadriga::depth::unpack", exec, unpack.tiles(), unpack);
}

#define QUADRIGA_FINISH(Space, Word) template decltype(finish<Space, Word>) finish<Space, Word>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_FINISH, std::uint32_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_FINISH, std::uint64_t)

}  // namespace quadriga::detail::depth
