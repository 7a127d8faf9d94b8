// The calls of quadriga/mrf.hpp. One that fills a View in C++ returns it, as the member "array".
#pragma once

#include <quadriga/bindings/context.hpp>
#include <quadriga/mrf/options.hpp>

namespace quadriga::bindings {

/// The form, unless there is a table.
struct PairCosts {
  mrf::Pairwise form;
  Array table;
};

/// With `starts` and `labels`, `costs` are those of LabelLists.
struct NodeCosts {
  Array costs, starts, labels;
};

/// Labels to start from, or a result to resume, or neither. Either sets the option `start`.
struct StartingPoint {
  Array labels;
  Handle resumed;
};

/// A model has the members "models", "depth", "height", "width" and "labels".
Handle make_grid(Context& context, const Array& unary, const PairCosts& pairwise,
                 const mrf::Periodic& periodic, bool is_volume);
Handle make_graph(Context& context, const NodeCosts& unary, const Array& edges,
                  const PairCosts& pairwise, const Array& colors);
/// An array for each axis, from x on, or one for a graph.
void set_weights(Context& context, const Handle& model, const std::vector<Array>& weights);
void clamp(Context& context, const Handle& model, const Array& labels);

Handle minimize(Context& context, const Handle& model, const StartingPoint& start,
                mrf::MinimizeOptions options);
Handle sample(Context& context, const Handle& model, const StartingPoint& start,
              mrf::SampleOptions options);
Handle anneal(Context& context, const Handle& model, const StartingPoint& start,
              mrf::AnnealOptions options);
std::vector<double> energies(Context& context, const Handle& model, const Array& labels);

/// Of a grid or a volume, by the length of `shape`.
Handle join_neighbours(Context& context, const std::vector<int>& shape, int neighbours,
                       const mrf::Periodic& periodic);

Handle stereo_costs(Context& context, const Array& left, const Array& right, int labels,
                    bool birchfield_tomasi, bool squared, std::optional<float> cap);
Handle segmentation_costs(Context& context, const Array& image, const Array& colors);
/// With `known`, this is inpainting_costs.
Handle denoising_costs(Context& context, const Array& image, const Array& known, int labels,
                       float cap, std::optional<float> white);
/// Returns the horizontal weights and the vertical ones.
std::vector<Handle> contrast_weights(Context& context, const Array& image, float threshold,
                                     float weight);

}  // namespace quadriga::bindings
