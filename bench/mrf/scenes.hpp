// The models of the benchmarks, made when one is first needed.
#pragma once

#include "families.hpp"
#include "mrf_scenes.hpp"
#include "spaces.hpp"

namespace quadriga::bench {

/// Null if its data is missing.
using Scene = std::function<std::shared_ptr<const PlainModel>()>;

/// Contenders run one after another, so keeping the last model spares them its making.
inline Scene cached(const std::string& name,
                    const std::function<std::optional<PlainModel>()>& make) {
  return [=] {
    static std::pair<std::string, std::shared_ptr<const PlainModel>> last;
    if (last.first != name) {
      auto model = make();
      last = {name, model ? std::make_shared<PlainModel>(std::move(*model)) : nullptr};
    }
    return last.second;
  };
}

inline PlainModel plain(support::GridEnergy energy) {
  const auto extent = [&](int axis) { return static_cast<int>(energy.unary.shape[axis]); };
  const int width = extent(1), labels = extent(2);
  PlainModel grid{{extent(0), width},
                  labels,
                  std::move(energy.unary.values),
                  {},
                  lattice_edges({extent(0), width})};
  const auto [distance, lambda, truncate] = energy.pairwise;
  for (int i = 0; i < labels * labels; ++i) {
    const int step = std::abs(i / labels - i % labels);
    const double cost = distance == mrf::Pairwise::potts
                            ? step != 0
                            : std::pow(step, distance == mrf::Pairwise::linear ? 1 : 2);
    grid.tables.push_back(static_cast<float>(lambda * std::min(cost, truncate)));
  }
  for (auto& [first, second, weight] : grid.edges) {
    if (energy.horizontal.shape.empty()) break;
    weight = second == first + 1 ? energy.horizontal.values[first - first / width]
                                 : energy.vertical.values[first];
  }
  return grid;
}

inline Scene middlebury(const std::string& name) {
  return cached(name, [=]() -> std::optional<PlainModel> {
    if (const auto folder = data_file("mrf")) return plain(support::middlebury(*folder, name));
    return std::nullopt;
  });
}

inline Scene generated_stereo(int height, int width, int labels) {
  return cached("stereo " + std::to_string(height),
                [=] { return plain(support::generated_stereo(height, width, labels)); });
}

/// The weights of a lattice's edges along x, y and z; none if all are 1.
inline std::vector<std::vector<float>> axis_weights(const PlainModel& plain) {
  if (std::all_of(plain.edges.begin(), plain.edges.end(),
                  [](const PlainEdge& edge) { return edge.weight == 1; }))
    return {};
  std::vector<std::vector<float>> weights(3);
  for (const auto [first, second, weight] : plain.edges)
    weights[second - first == 1                    ? 0
            : second - first == plain.shape.back() ? 1
                                                   : 2]
        .push_back(weight);
  return weights;
}

template <class Space>
mrf::GridModel<Space> grid_of(const Space& exec, const PlainModel& plain) {
  const int height = plain.shape[0], width = plain.shape[1], labels = plain.labels;
  mrf::GridModel model(exec, upload(exec, plain.unary, height, width, labels),
                       upload(exec, plain.tables, labels, labels));
  if (const auto weights = axis_weights(plain); !weights.empty())
    model.set_weights(exec, upload(exec, weights[0], height, width - 1),
                      upload(exec, weights[1], height - 1, width));
  return model;
}

template <class Space>
mrf::VolumeModel<Space> volume_of(const Space& exec, const PlainModel& plain) {
  const int depth = plain.shape[0], height = plain.shape[1], width = plain.shape[2],
            labels = plain.labels;
  mrf::VolumeModel model(exec, upload(exec, plain.unary, depth, height, width, labels),
                         upload(exec, plain.tables, labels, labels));
  if (const auto weights = axis_weights(plain); !weights.empty())
    model.set_weights(exec, upload(exec, weights[0], depth, height, width - 1),
                      upload(exec, weights[1], depth, height - 1, width),
                      upload(exec, weights[2], depth - 1, height, width));
  return model;
}

template <class Space>
mrf::GraphModel<Space> graph_of(const Space& exec, const PlainModel& plain) {
  std::vector<int> ends;
  std::vector<float> weights;
  for (const auto [first, second, weight] : plain.edges) {
    ends.insert(ends.end(), {first, second});
    weights.push_back(weight);
  }
  const int labels = plain.labels;
  mrf::GraphModel model(
      exec, upload(exec, plain.unary, plain.sites(), labels), upload(exec, ends, weights.size(), 2),
      upload(exec, plain.tables, plain.tables.size() / labels / labels, labels, labels));
  model.set_weights(exec, upload(exec, weights));
  return model;
}

/// Registers make_trial(exec, model), and skips Serial where it would take too long.
template <class MakeTrial>
void add_ours(const Case& which, const Scene& scene, bool on_serial, MakeTrial make_trial) {
  detail::visit_spaces([&](auto space) {
    if (!on_serial && !detail::is_concurrent<decltype(space)>) return;
    add_on(space, which, [=](auto exec) -> std::optional<Trial> {
      const auto plain = scene();
      if (!plain) return std::nullopt;
      if (plain->shape.size() == 1) return make_trial(exec, graph_of(exec, *plain));
      if (plain->shape.size() == 2) return make_trial(exec, grid_of(exec, *plain));
      return make_trial(exec, volume_of(exec, *plain));
    });
  });
}

}  // namespace quadriga::bench
