// Rendering from host vectors, for the tests.
#pragma once

#include <quadriga/depth.hpp>

#include "contracts.hpp"
#include "reference.hpp"

namespace quadriga::test {

template <class Space, class Real>
auto upload_points(const Space& exec, const std::vector<Real>& points) {
  return upload(exec, points, points.size() / 3, 3);
}

template <class Space, class Source>
Images render(const Space& exec, const Source& source, const Viewpoint& viewpoint,
              const RenderOptions& options = {}) {
  const auto image = render_depth(exec, source, viewpoint, options);
  return {download(exec, image.depth), download(exec, image.index)};
}

inline bool same_bits(const Images& a, const Images& b) {
  return same_bits(a.depth, b.depth) && a.index == b.index;
}

inline RenderOptions indexed() {
  RenderOptions options;
  options.with_index = true;
  return options;
}

/// Renders on every backend, checks that they agree in every bit, and returns the images.
template <class Real>
Images render_everywhere(const std::vector<Real>& points, const Viewpoint& viewpoint,
                         const RenderOptions& options = indexed()) {
  std::optional<Images> first;
  on_each_space([&](auto exec) {
    const Images images = render(exec, upload_points(exec, points), viewpoint, options);
    if (!first) first = images;
    CHECK(same_bits(images, *first));
  });
  return *first;
}

/// A mix of options that differs with the seed.
inline RenderOptions random_options(unsigned seed) {
  std::mt19937 random(seed);
  RenderOptions options;
  options.kind = random() % 4 == 0 ? DepthKind::range : DepthKind::z;
  options.with_index = random() % 2 == 0;
  if (random() % 3 == 0) options.min_depth = 4;
  if (random() % 3 == 0) options.max_depth = 15;
  if (random() % 2 == 0) options.splat_radius = static_cast<int>(1 + random() % 6);
  if (options.splat_radius > 0 && random() % 3 == 0) options.splat_size = 0.5F;
  options.thread_images = static_cast<ThreadImages>(random() % 3);
  return options;
}

}  // namespace quadriga::test
