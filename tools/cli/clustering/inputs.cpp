#include "inputs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <random>

namespace quadriga::cli {
namespace {

/// Each pixel is worth value_of(its first channel, the end of its channels).
template <class T, class ValueOf>
Pixels without_channels(const io::Array<std::uint16_t>& image, const ValueOf& value_of) {
  io::Array<T> pixels{{image.shape[0], image.shape[1]}, {}};
  for (auto pixel = image.values.begin(); pixel != image.values.end(); pixel += image.shape[2])
    pixels.values.push_back(static_cast<T>(value_of(pixel, pixel + image.shape[2])));
  return pixels;
}

Pixels from_image(const io::Array<std::uint16_t>& image, bool keeps_colours) {
  if (keeps_colours && image.shape[2] > 1) {
    return without_channels<std::int64_t>(image, [](auto first, auto end) {
      return std::accumulate(first, end, std::uint64_t{0}, [](std::uint64_t colour, auto channel) {
        return colour << 16 | channel;
      });
    });
  }
  const auto brightest = [](auto first, auto end) { return *std::max_element(first, end); };
  const bool is_narrow = std::all_of(image.values.begin(), image.values.end(),
                                     [](auto value) { return value <= UINT8_MAX; });
  return is_narrow ? without_channels<std::uint8_t>(image, brightest)
                   : without_channels<std::uint16_t>(image, brightest);
}

Pixels from_npy(std::string_view bytes, const std::string& path) {
  const io::detail::NpyView view = io::detail::view_npy(bytes, path);
  if (view.shape.size() != 2 && view.shape.size() != 3)
    detail::fail(path,
                 ": an image has two axes, and a volume or a stack three, but this array has ",
                 view.shape.size());
  if (std::count(view.shape.begin(), view.shape.end(), 0) > 0) detail::fail(path, ": has no pixel");
  const std::string& type = view.type;
  if (type == "u1" || type == "b1") return io::parse_npy<std::uint8_t>(bytes, path);
  if (type == "u2") return io::parse_npy<std::uint16_t>(bytes, path);
  if (type == "i1" || type == "i2" || type == "i4") return io::parse_npy<std::int32_t>(bytes, path);
  if (type == "f8") return io::parse_npy<double>(bytes, path);
  if (type[0] == 'f') return io::parse_npy<float>(bytes, path);
  return io::parse_npy<std::int64_t>(bytes, path);
}

/// None if the file is no array or image.
std::optional<Pixels> parse_pixels(std::string_view bytes, const std::string& path,
                                   bool keeps_colours) {
  const std::string type = io::extension(path);
  if (io::is_npy(bytes) || type == "npy") return from_npy(bytes, path);
  if (type == "png" || type == "pbm" || type == "jpg" || type == "jpeg")
    return from_image(io::parse_image(bytes, path), keeps_colours);
  return {};
}

void add_cell(io::CellTable& cells, std::uint32_t module, std::int64_t channel0,
              std::int64_t channel1) {
  cells.module.push_back(module);
  cells.channel0.push_back(static_cast<std::uint32_t>(channel0));
  cells.channel1.push_back(static_cast<std::uint32_t>(channel1));
}

}  // namespace

const std::vector<std::int64_t>& shape_of(const Pixels& pixels) {
  return std::visit(
      [](const auto& array) -> auto& { return array.shape; }, pixels);
}

ClusterInput read_cluster_input(const std::string& path, const std::string& hits_path,
                                const std::string& time_window, bool keeps_colours,
                                io::Columns& columns) {
  const std::string bytes = io::read_file(path);
  ClusterInput input;
  input.pixels = parse_pixels(bytes, path, keeps_colours);
  if (input.pixels) {
    input.cells.geometry_ids = {0};
  } else if (hits_path.empty()) {
    input.cells = io::parse_cells(bytes, path, nullptr, &columns, time_window);
  } else {
    const io::HitModules hits =
        io::parse_hit_modules(io::read_file(hits_path), hits_path, &columns);
    input.cells = io::parse_cells(bytes, path, &hits, &columns, time_window);
  }
  return input;
}

io::Array<float> read_map(const std::string& path, const ClusterInput& input) {
  const auto pixels = parse_pixels(io::read_file(path), path, false);
  if (!pixels) detail::fail(path, ": a pixel map must be an npy array or an image");
  io::Array<float> map = std::visit(
      [](const auto& array) {
        return io::Array<float>{array.shape, {array.values.begin(), array.values.end()}};
      },
      *pixels);
  if (map.shape.size() == 2) map.shape.insert(map.shape.begin(), 1);
  if (input.pixels || map.shape[0] == 1) return map;

  const std::int64_t area = map.shape[1] * map.shape[2];
  io::Array<float> by_module{{0, map.shape[1], map.shape[2]}, {}};
  for (const std::uint64_t id : input.cells.geometry_ids) {
    if (id >= static_cast<std::uint64_t>(map.shape[0]))
      detail::fail(path, ": has maps for ", map.shape[0], " modules, but a cell is in module ", id);
    const auto first = map.values.begin() + static_cast<std::int64_t>(id) * area;
    by_module.values.insert(by_module.values.end(), first, first + area);
    ++by_module.shape[0];
  }
  return by_module;
}

bool could_list_hits(const Pixels& pixels) {
  constexpr int most_columns = 8;
  return std::visit(
      [](const auto& array) {
        return array.shape.size() == 2 && array.shape[1] >= 2 && array.shape[1] <= most_columns &&
               array.shape[0] > most_columns &&
               std::set(array.values.begin(), array.values.end()).size() > 2;
      },
      pixels);
}

ClusterInput generate_tracks() {
  constexpr int modules = 256, width = 256, height = 160, tracks = 130;
  std::mt19937 random(1);
  const auto uniform = [&] { return static_cast<double>(random()) * 0x1p-32; };
  ClusterInput input;
  for (std::uint32_t module = 0; module < modules; ++module) {
    input.cells.geometry_ids.push_back(module);
    std::vector<float> charge(width * height);
    for (int track = 0; track < tracks; ++track) {
      double x = uniform() * width, y = uniform() * height, heading = uniform() * 6.283;
      const double length = 2 + 60 * std::pow(uniform(), 6), bend = 0.06 * (uniform() - 0.5);
      const double radius = 0.3 + 2 * std::pow(uniform(), 8);
      for (int step = 0; step < 4 * length; ++step, heading += bend) {
        x += std::cos(heading) / 4;
        y += std::sin(heading) / 4;
        const double column = x + radius * (2 * uniform() - 1),
                     row = y + radius * (2 * uniform() - 1);
        if (column >= 0 && column < width && row >= 0 && row < height)
          charge[static_cast<int>(row) * width + static_cast<int>(column)] += 0.25F;
      }
    }
    for (int pixel = 0; pixel < width * height; ++pixel) {
      if (charge[pixel] == 0) continue;
      add_cell(input.cells, module, pixel % width, pixel / width);
      input.cells.value.push_back(charge[pixel]);
    }
  }
  return input;
}

}  // namespace quadriga::cli
