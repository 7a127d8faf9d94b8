#include <algorithm>
#include <cmath>
#include <cstring>
#include <quadriga/error.hpp>
#include <quadriga/io/depth_image.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>

namespace quadriga::io {

using quadriga::detail::fail;

static void require_image(const Array<float>& depth) {
  if (depth.shape.size() != 2 ||
      depth.shape[0] * depth.shape[1] != static_cast<std::int64_t>(depth.values.size()))
    fail("a depth image must be a (height, width) array");
}

void write_kitti_png(const std::string& path, const Array<float>& depth, double scale) {
  require_image(depth);
  if (!(scale > 0 && std::isfinite(scale))) fail(path, ": the scale of its depths is ", scale);
  const double limit = 65536 / scale;
  const auto too_far = std::count_if(depth.values.begin(), depth.values.end(),
                                     [&](float value) { return value >= limit; });
  if (too_far > 0)
    fail(path, ": ", too_far, " pixels are ", limit,
         " or more away, too far for a PNG; drop them with --far ",
         std::floor(6553500 / scale) / 100, ", lower --png-scale, or write npy or pfm");
  const auto vanishes = [&](float value) { return value > 0 && value * scale < 0.5; };
  if (scale < 256 && std::any_of(depth.values.begin(), depth.values.end(), vanishes))
    fail(path, ": some depths times ", scale,
         " round to 0; raise --png-scale (1000 gives millimetres), or drop them with --near ",
         0.5 / scale);
  Array<std::uint16_t> image{depth.shape, std::vector<std::uint16_t>(depth.values.size())};
  std::transform(depth.values.begin(), depth.values.end(), image.values.begin(), [&](float value) {
    return static_cast<std::uint16_t>(value > 0 ? std::clamp(std::lround(value * scale), 1L, 65535L)
                                                : 0);
  });
  write_png(path, image);
}

void write_pfm(const std::string& path, const Array<float>& depth) {
  require_image(depth);
  const std::int64_t height = depth.shape[0], width = depth.shape[1];
  // A negative scale means little-endian, and the rows go from the bottom up.
  std::string bytes = "Pf\n" + std::to_string(width) + " " + std::to_string(height) + "\n-1.0\n";
  for (std::int64_t i = 0; i < height * width; ++i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &depth.values[(height - 1 - i / width) * width + i % width], sizeof bits);
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(bits >> shift);
  }
  write_file(path, bytes);
}

Array<std::uint8_t> colour_depth(const Array<float>& depth,
                                 const Array<std::uint16_t>* photograph) {
  require_image(depth);
  Array<std::uint8_t> picture{{depth.shape[0], depth.shape[1], 3},
                              std::vector<std::uint8_t>(3 * depth.values.size())};
  if (photograph) {
    if (photograph->shape.size() != 3 ||
        !std::equal(depth.shape.begin(), depth.shape.end(), photograph->shape.begin()))
      fail("the photograph is not ", depth.shape[1], " x ", depth.shape[0],
           " pixels, as the depth image is");
    const auto& samples = photograph->values;
    const int shift =
        std::any_of(samples.begin(), samples.end(), [](int sample) { return sample > 255; }) ? 8
                                                                                             : 0;
    for (std::size_t i = 0; i < picture.values.size(); ++i)
      picture.values[i] =
          static_cast<std::uint8_t>(samples[photograph->shape[2] == 3 ? i : i / 3] >> shift);
  }

  std::vector<float> filled;
  std::copy_if(depth.values.begin(), depth.values.end(), std::back_inserter(filled),
               [](float value) { return value > 0 && std::isfinite(value); });
  if (filled.empty()) return picture;
  std::sort(filled.begin(), filled.end());
  const float nearest = filled[filled.size() / 200],
              farthest = filled[filled.size() - 1 - filled.size() / 200];
  const double span = std::max(std::log(double{farthest} / nearest), 1e-6);
  for (std::size_t i = 0; i < depth.values.size(); ++i) {
    if (!(depth.values[i] > 0)) continue;
    const double place = std::clamp(std::log(double{depth.values[i]} / nearest) / span, 0.0, 1.0);
    for (int k = 0; k < 3; ++k)
      picture.values[3 * i + k] =
          static_cast<std::uint8_t>(140 + 115 * std::cos(4.4 * place - 2.094 * k));
  }
  return picture;
}

}  // namespace quadriga::io
