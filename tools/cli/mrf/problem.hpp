// An energy on the host, as the files and flags give it, and its model on a space.
#pragma once

#include <algorithm>
#include <numeric>
#include <quadriga/io/mrf.hpp>

#include "input_files.hpp"
#include "mrf_scenes.hpp"

namespace quadriga::cli {

/// The labels that each node may take, from a padded array of them.
struct Candidates {
  std::vector<std::int32_t> starts{0}, labels;
  std::vector<std::int64_t>
      places;  ///< In that array. A node's labels ascend, as its marginals do.

  explicit Candidates(const io::Array<std::int32_t>& padded) {
    const std::int64_t width = padded.shape[1];
    for (std::int64_t node = 0; node < padded.shape[0]; ++node) {
      for (std::int64_t i = node * width; i < (node + 1) * width; ++i) {
        const std::int32_t label = padded.values[i];
        if (label < -1 || label >= mrf::max_graph_labels)
          detail::fail("node ", node, " has the candidate ", label, "; expected 0 to ",
                       mrf::max_graph_labels - 1, ", or -1");
        if (label != -1) places.push_back(i);
      }
      if (places.size() == static_cast<std::size_t>(starts.back()))
        detail::fail("node ", node, " has no candidate");
      std::sort(places.begin() + starts.back(), places.end(), [&](std::int64_t a, std::int64_t b) {
        return padded.values[a] < padded.values[b];
      });
      starts.push_back(static_cast<std::int32_t>(places.size()));
    }
    for (const std::int64_t place : places) labels.push_back(padded.values[place]);
  }
};

/// An array without a shape is absent.
struct Problem {
  /// Of a volume or a graph too. The unary costs have the shape of the labels, and one more axis.
  support::GridEnergy grid;
  io::Array<float> deep;
  io::Array<double> table;  ///< Replaces grid.pairwise.
  io::Array<std::int32_t> clamps, start;
  bool periodic = false;
  std::optional<int> neighbours;
  std::optional<io::GraphArrays> graph;  ///< Its tables may be absent.
  std::optional<Candidates> candidates;
  double constant = 0;
  std::optional<int> white;        ///< In a PNG, of the last label of a denoised image.
  std::vector<std::string> files;  ///< To blame for an error in the model.

  std::vector<std::int64_t> shape() const {
    return {grid.unary.shape.begin(), grid.unary.shape.end() - 1};
  }
  std::int64_t labels() const { return grid.unary.shape.back(); }
  std::int64_t sites() const {
    const auto extents = shape();
    return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
  }
  bool is_volume() const { return grid.unary.shape.size() == 4; }
  bool is_graph() const { return graph || neighbours; }

  /// Narrows the costs to floats. A site's lowest moves to the constant if it is so large that it
  /// would take the digits of its other costs and its edges.
  void set_unary(io::Array<double> costs) {
    constexpr double large = 4096;  // half of a float's digits
    const std::int64_t labels = costs.shape.back();
    for (auto site = costs.values.begin(); site != costs.values.end(); site += labels) {
      const double lowest = *std::min_element(site, site + labels);
      if (!(std::abs(lowest) > large && std::abs(lowest) < mrf::infinite_cost)) continue;
      constant += lowest;
      for (auto cost = site; cost != site + labels; ++cost)
        *cost -= *cost < mrf::infinite_cost ? lowest : 0;
    }
    grid.unary = narrowed(costs);
  }

  static io::Array<float> narrowed(const io::Array<double>& array) {
    return {array.shape, {array.values.begin(), array.values.end()}};
  }

  /// A labelling in the shape that the library gives it.
  template <class Space>
  auto upload_labels(const Space& exec, const io::Array<std::int32_t>& values) const {
    if (is_graph()) return support::upload(exec, values.values, 1, 1, sites());
    if (is_volume()) return support::upload_volume(exec, values);
    return support::upload(exec, values.values, 1, values.shape[0], values.shape[1]);
  }

  /// Calls use(model).
  template <class Space, class Use>
  void with_model(const Space& exec, const Use& use) const {
    if (is_graph()) return use(blaming(files, [&] { return graph_model(exec); }));
    if (is_volume()) return use(blaming(files, [&] { return volume_model(exec); }));
    use(blaming(files, [&] { return grid_model(exec); }));
  }

 private:
  template <class Space, class Make>
  auto with_pair_costs(const Space& exec, const Make& make) const {
    return table.shape.empty() ? make(grid.pairwise) : make(support::upload_plane(exec, table));
  }

  template <class Space>
  auto grid_model(const Space& exec) const {
    using support::upload_plane;
    auto model = with_pair_costs(exec, [&](const auto& costs) {
      return mrf::GridModel(exec, support::upload_volume(exec, grid.unary), costs,
                            {periodic, periodic});
    });
    if (!grid.horizontal.shape.empty())
      model.set_weights(exec, upload_plane(exec, grid.horizontal),
                        upload_plane(exec, grid.vertical));
    if (!clamps.shape.empty()) model.clamp(exec, upload_labels(exec, clamps));
    return model;
  }

  template <class Space>
  auto volume_model(const Space& exec) const {
    using support::upload_volume;
    const auto& extents = grid.unary.shape;
    const auto unary =
        support::upload(exec, grid.unary.values, extents[0], extents[1], extents[2], extents[3]);
    auto model = with_pair_costs(exec, [&](const auto& costs) {
      return mrf::VolumeModel(exec, unary, costs, {periodic, periodic, periodic});
    });
    if (!deep.shape.empty())
      model.set_weights(exec, upload_volume(exec, grid.horizontal),
                        upload_volume(exec, grid.vertical), upload_volume(exec, deep));
    if (!clamps.shape.empty()) model.clamp(exec, upload_labels(exec, clamps));
    return model;
  }

  template <class Space>
  auto graph_model(const Space& exec) const {
    mrf::GraphModel<Space> model;
    if (graph) {
      model = connected(exec, support::upload_plane(exec, graph->edges));
      if (!graph->weights.shape.empty())
        model.set_weights(exec, support::upload(exec, graph->weights.values));
    } else {
      const auto extent = [&](int axis) { return static_cast<int>(grid.unary.shape[axis]); };
      const int count = neighbours.value_or(0);
      const auto found = is_volume() ? mrf::volume_neighbours(exec, extent(0), extent(1), extent(2),
                                                              count, {periodic, periodic, periodic})
                                     : mrf::grid_neighbours(exec, extent(0), extent(1), count,
                                                            {periodic, periodic});
      model = connected(exec, found.edges);
      model.set_weights(exec, found.weights);
    }
    if (!clamps.shape.empty()) model.clamp(exec, support::upload(exec, clamps.values));
    return model;
  }

  template <class Space, class Edges>
  mrf::GraphModel<Space> connected(const Space& exec, const Edges& edges) const {
    using support::upload;
    if (candidates) {
      std::vector<float> costs;
      for (const std::int64_t place : candidates->places) costs.push_back(grid.unary.values[place]);
      const mrf::LabelLists lists{upload(exec, candidates->starts),
                                  upload(exec, candidates->labels), upload(exec, costs)};
      return {exec, lists, edges, grid.pairwise};
    }
    const auto unary = upload(exec, grid.unary.values, sites(), labels());
    if (graph && !graph->tables.shape.empty())
      return {exec, unary, edges, support::upload_volume(exec, graph->tables)};
    return with_pair_costs(
        exec, [&](const auto& costs) { return mrf::GraphModel(exec, unary, edges, costs); });
  }
};

}  // namespace quadriga::cli
