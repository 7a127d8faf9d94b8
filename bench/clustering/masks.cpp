#include "masks.hpp"

#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>

#include "inputs.hpp"

namespace quadriga::bench {
namespace {

using Shape = std::array<int, 3>;

std::uint32_t hash_of(std::uint32_t value) {
  for (int round = 0; round < 3; ++round) value = (value ^ value >> 16) * 0x45d9f3bU;
  return value;
}

std::size_t size_of(Shape shape) { return std::size_t{1} * shape[0] * shape[1] * shape[2]; }

Mask noise(Shape shape, double density) {
  Mask mask(size_of(shape));
  const auto threshold = static_cast<std::uint32_t>(density * 0x1p32);
  for (std::uint32_t pixel = 0; pixel < mask.size(); ++pixel)
    mask[pixel] = hash_of(pixel) < threshold;
  return mask;
}

/// Random bytes on a lattice, blended linearly between its points and cut at a level.
Mask blobs(Shape shape, int spacing, int level) {
  const auto [depth, height, width] = shape;
  const auto at = [](int x, int y, int z) {
    return static_cast<int>(hash_of(x + 1024 * (y + 1024 * z)) >> 24);
  };
  const auto blend = [&](int place, const auto& value) {
    return value(place / spacing) * (spacing - place % spacing) +
           value(place / spacing + 1) * (place % spacing);
  };
  Mask mask;
  std::vector<int> line(width / spacing + 2);
  for (int z = 0; z < depth; ++z) {
    for (int y = 0; y < height; ++y) {
      for (int i = 0; i < static_cast<int>(line.size()); ++i)
        line[i] = blend(z, [&](int k) { return blend(y, [&](int j) { return at(i, j, k); }); });
      for (int x = 0; x < width; ++x)
        mask.push_back(blend(x, [&](int i) { return line[i]; }) >=
                       level * spacing * spacing * spacing);
    }
  }
  return mask;
}

Mask tiled_photo(Shape shape, const std::string& name) {
  const auto photo =
      io::parse_image(io::read_file(*data_file("clustering/images/" + name + ".pbm")), name);
  Mask mask;
  for (int y = 0; y < shape[1]; ++y) {
    for (int x = 0; x < shape[2]; ++x)
      mask.push_back(photo.values[y % photo.shape[0] * photo.shape[1] + x % photo.shape[1]] != 0);
  }
  return mask;
}

}  // namespace

Case MaskCase::which() const {
  const auto pixels = static_cast<double>(size_of(shape));
  return {"clustering",
          is_measured ? name : name + "_labels",
          static_cast<std::int64_t>(pixels),
          {pixels, 4 * pixels}};
}

std::vector<MaskCase> mask_cases() {
  static constexpr Shape large{1, 8192, 8192}, image{1, 4096, 4096}, volume{512, 512, 512};
  std::vector<MaskCase> cases;
  const auto add_both = [&](const std::string& name, Shape shape,
                            const std::function<Mask()>& make) {
    for (const bool is_measured : {true, false}) cases.push_back({name, shape, make, is_measured});
  };
  add_both("blobs", image, [] { return blobs(image, 32, 128); });
  for (const std::string name : {"bw_text", "coins", "horse", "hubble_deep_field"}) {
    if (data_file("")) add_both(name, image, [=] { return tiled_photo(image, name); });
  }
  for (const auto& [name, density] :
       {std::pair("mask_0.1%", 0.001), {"mask_1%", 0.01}, {"mask_10%", 0.1}, {"mask_50%", 0.5}})
    add_both(name, large, [density = density] { return noise(large, density); });
  add_both("volume_blobs", volume, [] { return blobs(volume, 8, 156); });
  add_both("volume_noise", volume, [] { return noise(volume, 0.25); });
  return cases;
}

std::shared_ptr<const Mask> input_of(const MaskCase& mask_case) {
  return std::static_pointer_cast<const Mask>(
      remember(mask_case.name, [&] { return std::make_shared<const Mask>(mask_case.make()); }));
}

}  // namespace quadriga::bench
