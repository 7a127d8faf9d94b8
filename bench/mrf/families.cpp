#include "families.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace quadriga::bench {
namespace {

constexpr float seed_cost = 10000;

double noise(std::mt19937& random) { return random() * 0x1p-31 - 1; }

std::vector<float> potts_table(int labels) {
  std::vector<float> table(labels * labels, 1);
  for (int a = 0; a < labels; ++a) table[a * labels + a] = 0;
  return table;
}

PlainModel with_contrast(const Picture& picture, int labels) {
  const std::vector<int> shape(picture.shape.begin(), picture.shape.end());
  PlainModel model{shape, labels, std::vector<float>(picture.values.size() * labels, 0),
                   potts_table(labels), lattice_edges(shape)};
  for (PlainEdge& edge : model.edges) {
    const float step = picture.values[edge.first] - picture.values[edge.second];
    edge.weight = 1 + std::floor(100 * std::exp(-step * step / 200));
  }
  return model;
}

/// Balls of a 20th of the side, three for each label.
void plant_seeds(PlainModel& model) {
  std::mt19937 random(model.labels);
  const int side = model.shape[0], radius = side / 20 + 1,
            deep = model.shape.size() == 3 ? radius : 0;
  for (int seed = 0; seed < 3 * model.labels; ++seed) {
    int centre = 0;
    for (std::size_t axis = 0; axis < model.shape.size(); ++axis)
      centre = centre * side + radius + static_cast<int>(random() % (side - 2 * radius));
    for (int z = -deep; z <= deep; ++z) {
      for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
          if (x * x + y * y + z * z > radius * radius) continue;
          float* const costs = &model.unary[(centre + (z * side + y) * side + x) * model.labels];
          std::fill_n(costs, model.labels, seed_cost);
          costs[seed % model.labels] = 0;
        }
      }
    }
  }
}

}  // namespace

std::vector<PlainEdge> lattice_edges(const std::vector<int>& shape) {
  int count = 1;
  for (const int extent : shape) count *= extent;
  std::vector<PlainEdge> edges;
  edges.reserve(count * shape.size());
  for (int i = 0; i < count; ++i) {
    int stride = 1;
    for (auto extent = shape.rbegin(); extent != shape.rend(); stride *= *extent++) {
      if (i / stride % *extent + 1 < *extent) edges.push_back({i, i + stride, 1});
    }
  }
  return edges;
}

Picture photograph(const io::Array<std::uint16_t>& image, int side) {
  std::mt19937 random(1);
  Picture picture{{side, side}, {}};
  for (int i = 0; i < side * side; ++i) {
    const std::int64_t y = i / side * image.shape[0] / side, x = i % side * image.shape[1] / side;
    picture.values.push_back(
        static_cast<float>(image.values[(y * image.shape[1] + x) * 3 + 1] + 6 * noise(random)));
  }
  return picture;
}

Picture scan(int side) {
  std::mt19937 random(2);
  Picture picture{{side, side, side}, {}};
  for (int i = 0; i < side * side * side; ++i) {
    const auto angle = [&](int position) { return 9.0 * (position % side) / side; };
    const double x = angle(i), y = angle(i / side), z = angle(i / side / side);
    const bool is_inside =
        std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x) > 0.5;
    picture.values.push_back(static_cast<float>((is_inside ? 145 : 110) + 25 * noise(random)));
  }
  return picture;
}

PlainModel seeded(const Picture& picture, int labels) {
  PlainModel model = with_contrast(picture, labels);
  plant_seeds(model);
  return model;
}

PlainModel thresholded(const Picture& picture) {
  PlainModel model = with_contrast(picture, 2);
  for (std::size_t i = 0; i < model.unary.size(); ++i)
    model.unary[i] = std::round(std::abs(picture.values[i / 2] - (i % 2 == 0 ? 100.0F : 155.0F)));
  return model;
}

PlainModel photomontage(const Picture& picture, int copies) {
  PlainModel model = with_contrast(picture, copies);
  plant_seeds(model);
  const auto shown = [&](int site, int copy) {
    return std::round(picture.values[(site + copy * (model.shape[1] + 2)) % model.sites()]) +
           static_cast<float>(3 * copy);
  };
  model.tables.clear();
  for (PlainEdge& edge : model.edges) {
    edge.weight = 1;
    for (int i = 0; i < copies * copies; ++i) {
      const auto jump = [&](int site) {
        return std::abs(shown(site, i / copies) - shown(site, i % copies));
      };
      model.tables.push_back(jump(edge.first) + jump(edge.second));
    }
  }
  model.shape = {model.sites()};
  return model;
}

PlainModel textured_mesh(int faces, int views) {
  const auto side = static_cast<int>(std::sqrt(faces / 2.0));
  std::mt19937 random(3);
  const auto direction = [](double around, double across) {
    return std::array{std::cos(around) * std::cos(across), std::sin(around) * std::cos(across),
                      std::sin(across)};
  };
  std::vector<std::array<double, 3>> cameras(views);
  for (auto& camera : cameras) {
    const double around = M_PI * noise(random);
    camera = direction(around, std::asin(noise(random)));
  }
  PlainModel model{{2 * side * side}, views, {}, potts_table(views), {}};
  for (int face = 0; face < 2 * side * side; ++face) {
    const int u = face / 2 % side, v = face / 2 / side;
    const double around = 2 * M_PI * u / side + 0.3 * noise(random);
    const auto normal = direction(around, 2 * M_PI * v / side + 0.3 * noise(random));
    for (const auto& camera : cameras) {
      const double facing = normal[0] * camera[0] + normal[1] * camera[1] + normal[2] * camera[2];
      model.unary.push_back(static_cast<float>(
          std::round(facing > 0.2 ? 50 * (1 - facing) + 2 + 2 * noise(random) : 200)));
    }
    if (face % 2 == 1) continue;
    for (const int cell : {v * side + u, v * side + (u + 1) % side, (v + 1) % side * side + u})
      model.edges.push_back({face, 2 * cell + 1, static_cast<float>(10 + random() % 21)});
  }
  return model;
}

}  // namespace quadriga::bench
