// MRF energies from images, for the command line, the tests and the benchmarks.
#pragma once

#include <quadriga/detail/philox.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/mrf.hpp>

#include "transfer.hpp"

namespace quadriga::support {

using Image = io::Array<std::uint16_t>;

/// An energy on the host. An array without a shape is absent.
struct GridEnergy {
  io::Array<float> unary;
  mrf::Pairwise pairwise;
  io::Array<float> horizontal = {}, vertical = {};
};

template <class Space, class T>
auto upload_plane(const Space& exec, const io::Array<T>& array) {
  return upload(exec, array.values, array.shape[0], array.shape[1]);
}

template <class Space, class T>
auto upload_volume(const Space& exec, const io::Array<T>& array) {
  return upload(exec, array.values, array.shape[0], array.shape[1], array.shape[2]);
}

template <class Space>
mrf::GridModel<Space> model_of(const Space& exec, const GridEnergy& energy) {
  mrf::GridModel model(exec, upload_volume(exec, energy.unary), energy.pairwise);
  if (!energy.horizontal.shape.empty())
    model.set_weights(exec, upload_plane(exec, energy.horizontal),
                      upload_plane(exec, energy.vertical));
  return model;
}

/// Calls fill(exec, image, costs) on the host.
template <class Fill>
io::Array<float> costs_of(const Image& image, int labels, const Fill& fill) {
  const Kokkos::DefaultHostExecutionSpace exec;
  const ResultView<float***, decltype(exec)> costs("costs", image.shape[0], image.shape[1], labels);
  fill(exec, upload_volume(exec, image), costs);
  return download_array(exec, costs);
}

inline io::Array<float> stereo_costs(const Image& left, const Image& right, int labels,
                                     const mrf::StereoOptions& options) {
  return costs_of(left, labels, [&](auto exec, auto image, auto costs) {
    mrf::stereo_costs(exec, image, upload_volume(exec, right), costs, options);
  });
}

inline void add_contrast_weights(GridEnergy& energy, const Image& image, float threshold,
                                 float weight) {
  const Kokkos::DefaultHostExecutionSpace exec;
  using Plane = ResultView<float**, decltype(exec)>;
  const Plane horizontal("horizontal", image.shape[0], image.shape[1] - 1);
  const Plane vertical("vertical", image.shape[0] - 1, image.shape[1]);
  mrf::contrast_weights(exec, upload_volume(exec, image), threshold, weight, horizontal, vertical);
  energy.horizontal = download_array(exec, horizontal);
  energy.vertical = download_array(exec, vertical);
}

/// A noisy random-dot stereogram of discs before a sloping floor.
inline GridEnergy generated_stereo(int height, int width, int labels) {
  const auto disparity = [&](int y, int x) {
    for (int disc = 3; disc > 0; --disc) {
      const double dx = x - width * (0.06 + 0.22 * disc),
                   dy = y - height * (disc == 2 ? 0.62 : 0.4);
      if (std::hypot(dx, dy) < height * (0.32 - 0.04 * disc)) return (labels - 1) * (3 + disc) / 6;
    }
    return labels * y / (2 * height);
  };
  Image left{{height, width, 3}, {}}, right = left;
  for (int i = 0; i < height * width; ++i) {
    const int y = i / width, x = i % width;
    const auto seen = detail::philox(0, x - disparity(y, x), y, 0, 0),
               own = detail::philox(0, x, y, 0, 0);
    for (int channel = 0; channel < 3; ++channel) {
      left.values.push_back(seen.word[channel] % 48 + (own.word[channel] >> 16) % 24);
      right.values.push_back(own.word[channel] % 48 + 12);
    }
  }
  return {stereo_costs(left, right, labels, {}), {mrf::Pairwise::linear, 20, 2}};
}

/// An energy of the Middlebury comparison (Szeliski et al., 2008) from the images in `folder`:
/// tsukuba, venus, teddy, penguin or house. "simple" is Tsukuba with plain differences and no
/// weights.
inline GridEnergy middlebury(const std::string& folder, const std::string& name) {
  using mrf::Pairwise;
  const auto read = [&](const char* suffix) {
    return io::read_image(folder + "/" + (name == "simple" ? "tsukuba" : name) + suffix);
  };
  if (name == "penguin" || name == "house") {
    return {costs_of(read("-input.png"), 256,
                     [&](auto exec, auto image, auto costs) {
                       mrf::inpainting_costs(exec, image, upload_volume(exec, read("-mask.png")),
                                             costs);
                     }),
            name == "house" ? Pairwise{Pairwise::quadratic, 5}
                            : Pairwise{Pairwise::quadratic, 25, 200}};
  }
  const Image left = read("-imL.png"), right = read("-imR.png");
  constexpr auto forgiving = mrf::StereoOptions::birchfield_tomasi;
  if (name == "simple") return {stereo_costs(left, right, 16, {}), {Pairwise::linear, 20, 2}};
  if (name == "venus")
    return {stereo_costs(left, right, 20, {forgiving, true, 256}), {Pairwise::quadratic, 50, 7}};
  const bool teddy = name == "teddy";
  GridEnergy energy{
      stereo_costs(left, right, teddy ? 60 : 16, {forgiving, false, teddy ? 48.0F : 765.0F}),
      teddy ? Pairwise{Pairwise::potts, 10} : Pairwise{Pairwise::linear, 20, 2}};
  add_contrast_weights(energy, left, teddy ? 10 : 8, teddy ? 3 : 2);
  return energy;
}

}  // namespace quadriga::support
