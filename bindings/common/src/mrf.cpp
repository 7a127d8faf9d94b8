// A model is the data that GridModel, VolumeModel and GraphModel wrap, which is of no one space.
#include <quadriga/bindings/mrf.hpp>
#include <quadriga/mrf.hpp>

#include "arguments.hpp"

namespace quadriga::bindings {
namespace {

using detail::Index;
using detail::mrf::GraphData;
using detail::mrf::GraphInputs;
using detail::mrf::GridData;
using detail::mrf::GridInputs;

bool is_graph(const Handle& model) { return dynamic_cast<Holder<GraphData>*>(model.get()); }

template <class Visitor>
void visit_model(Context& context, const Handle& model, const Visitor& visit) {
  is_graph(model) ? visit(unwrap<GraphData>(context, "model", model))
                  : visit(unwrap<GridData>(context, "model", model));
}

void list_shape(Members members, const detail::mrf::Sites& sites) {
  members.value("models", std::int64_t{sites.models});
  members.value("depth", std::int64_t{sites.depth});
  members.value("height", std::int64_t{sites.height});
  members.value("width", std::int64_t{sites.width});
  members.value("labels", std::int64_t{sites.labels});
}

detail::mrf::PairCosts costs_of(Context& context, const PairCosts& pairwise, Ranks ranks) {
  if (!pairwise.table) return pairwise.form;
  return describe<3>(reals(context, "pairwise", pairwise.table, ranks));
}

/// As (planes, height, width). Labels of a graph lack the middle axis, and those of a volume may
/// have an axis of chains before their own three.
detail::Strided<const Index, 3> planes_of(Context& context, const char* name, const Handle& model,
                                          const Array& labels) {
  Array array =
      packed(context, indices(context, name, labels, is_graph(model) ? Ranks(1, 2) : Ranks(2, 4)));
  const std::int64_t width = array.extent[array.rank - 1];
  const std::int64_t height = is_graph(model) ? 1 : array.extent[array.rank - 2];
  return {static_cast<const Index*>(array.data),
          {array.size() / std::max<std::int64_t>(height * width, 1), height, width},
          {height * width, width, 1}};
}

template <class Memory>
auto& first_labels(mrf::BasicMinimum<Memory>& result) {
  return result.labels;
}

template <class Result>
auto& first_labels(Result& result) {
  return result.chains;
}

template <class Memory>
void list(Members members, const mrf::BasicMinimum<Memory>& result) {
  members.array("labels", result.labels);
  members.value("energy", result.energy);
  members.value("lower_bound", result.lower_bound);
  members.value("doubt", result.doubt);
}

template <class Memory>
void list(Members members, const mrf::BasicAnnealing<Memory>& result) {
  members.array("labels", result.labels);
  members.value("energy", result.energy);
  members.array("chains", result.chains);
  members.array("energies", result.energies);
}

template <class Memory>
void list(Members members, const mrf::BasicSamples<Memory>& result) {
  constexpr const char* samplers[] = {"automatic", "scanline", "clusters", "tempering"};
  members.array("chains", result.chains);
  members.array("kept", result.kept);
  members.array("energies", result.energies);
  members.array("marginals", result.marginals);
  members.array("visits", result.visits);
  members.value("burn_in", std::int64_t{result.burn_in});
  members.value("sampler", samplers[static_cast<int>(result.sampler)]);
  members.value("ladder", std::vector<double>(result.ladder.begin(), result.ladder.end()));
  std::vector<double> figures;
  for (const mrf::Diagnostics& d : result.diagnostics) {
    figures.insert(figures.end(),
                   {1.0 * d.mixed(), 1.0 * d.missed_a_phase, d.r_hat, d.effective_samples,
                    d.site_r_hat, d.mean_energy, d.energy_deviation, d.log_z});
  }
  members.value("diagnostics", figures);
}

template <template <class> class Result, class Options>
Handle solve(Context& context, const Handle& model, const StartingPoint& start, Options& options) {
  if (start.labels && start.resumed)
    detail::fail(detail::bad_argument, "mrf: give labels to start from, or a run to resume");
  if (start.labels) options.start = mrf::Start::given;
  if (start.resumed) options.start = mrf::Start::resume;
  return make<Result>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        if (start.resumed)
          result = unwrap<std::decay_t<decltype(result)>>(context, "resume", start.resumed);
        if (start.labels) {  // the solver copies these into memory of the result's own
          const auto given = planes_of(context, "initial", model, start.labels);
          first_labels(result) = std::decay_t<decltype(first_labels(result))>(
              const_cast<Index*>(given.data), given.extent[0], given.extent[1], given.extent[2]);
        }
        visit_model(context, model, [&](const auto& data) {
          auto field = detail::mrf::field_of(exec, data, workspace);
          detail::mrf::Solvers<SpaceOf<decltype(exec)>>::run(field, result, options);
        });
        list(members, result);
        members.value("sweeps", std::int64_t{result.sweeps});
        members.value("stopped", static_cast<std::int64_t>(result.stopped));
      });
}

Array image_of(Context& context, const char* name, const Array& image, const Array& like = {}) {
  return with_channels(
      like ? typed(context, name, image, {2, 3}, {like.type})
           : typed(context, name, image, {2, 3}, {Type::uint8, Type::uint16, Type::float32}),
      3);
}

/// Calls use(exec, Images, as_samples), for the type of the image's samples.
template <class Use>
void with_samples(Context& context, const Array& image, const Use& use) {
  on_space(context, [&](const auto& exec, auto&) {
    const auto as = [&](auto sample) {
      using Sample = decltype(sample);
      use(exec, detail::mrf::Images<SpaceOf<decltype(exec)>, Sample>(), strided<const Sample, 3>);
    };
    image.type == Type::uint8    ? as(std::uint8_t{})
    : image.type == Type::uint16 ? as(std::uint16_t{})
                                 : as(float{});
  });
}

Handle new_costs(Context& context, const Array& image, std::int64_t labels) {
  if (labels < 1 || labels > mrf::max_graph_labels) {
    detail::fail(detail::bad_argument, "labels: expected 1 to ", mrf::max_graph_labels, ", found ",
                 labels);
  }
  return new_array(context, Type::float32, {image.extent[0], image.extent[1], labels});
}

}  // namespace

Handle make_grid(Context& context, const Array& unary, const PairCosts& pairwise,
                 const mrf::Periodic& periodic, bool is_volume) {
  const auto costs = describe<4>(reals(context, "unary", unary, {is_volume ? 4 : 3, 4}));
  const auto pairs = costs_of(context, pairwise, 2);
  const auto model = refillable<GridData>(context);
  on_space(context, [&](const auto& exec, auto&) {
    GridInputs<SpaceOf<decltype(exec)>>::assign(exec, model->value, is_volume ? 3 : 2, costs, pairs,
                                                periodic);
  });
  list_shape(Members(*model), model->value.terms);
  return model;
}

Handle make_graph(Context& context, const NodeCosts& unary, const Array& edges,
                  const PairCosts& pairwise, const Array& colors) {
  const auto index_list = [&](const char* name, const Array& array) {
    return strided<const Index, 1>(indices(context, name, array, 1));
  };
  if (unary.starts && (pairwise.table || colors))
    throw TypeError("a model with LabelLists takes a Pairwise, and no colors");
  const Array costs = reals(context, "unary", unary.costs, unary.starts ? 1 : 2);
  const auto ends = strided<const Index, 2>(indices(context, "edges", edges, 2));
  const auto model = create<GraphData>(context);
  on_space(context, [&](const auto& exec, auto&) {
    using Inputs = GraphInputs<SpaceOf<decltype(exec)>>;
    if (unary.starts) {
      const detail::mrf::ListedCosts lists{index_list("starts", unary.starts),
                                           index_list("labels", unary.labels), describe<1>(costs)};
      Inputs::assign(exec, model->value, lists, ends, pairwise.form);
    } else {
      const auto order = colors ? index_list("colors", colors) : detail::Strided<const Index, 1>{};
      Inputs::assign(exec, model->value, describe<2>(costs), ends,
                     costs_of(context, pairwise, {2, 3}), colors ? &order : nullptr);
    }
  });
  list_shape(Members(*model), model->value.terms);
  return model;
}

void set_weights(Context& context, const Handle& model, const std::vector<Array>& weights) {
  const std::size_t axes =
      is_graph(model) ? 1 : unwrap<GridData>(context, "model", model).terms.axes;
  if (weights.size() != axes) {
    detail::fail(detail::bad_argument, "weights: expected ", axes, " arrays, found ",
                 weights.size());
  }
  on_space(context, [&](const auto& exec, auto&) {
    using Space = SpaceOf<decltype(exec)>;
    if (is_graph(model)) {
      GraphInputs<Space>::set_weights(exec, unwrap<GraphData>(context, "model", model),
                                      describe<1>(reals(context, "weights", weights[0], 1)));
      return;
    }
    detail::mrf::AxisWeights arrays;
    for (std::size_t k = 0; k < axes; ++k)
      arrays[k] = describe<3>(reals(context, "weights", weights[k], {static_cast<int>(axes), 3}));
    GridInputs<Space>::set_weights(exec, unwrap<GridData>(context, "model", model), arrays);
  });
}

void clamp(Context& context, const Handle& model, const Array& labels) {
  const auto planes = planes_of(context, "clamps", model, labels);
  on_space(context, [&](const auto& exec, auto&) {
    visit_model(context, model, [&](auto& data) {
      detail::mrf::SiteInputs<SpaceOf<decltype(exec)>>::clamp(exec, data.terms, data.storage,
                                                              planes);
    });
  });
}

Handle minimize(Context& context, const Handle& model, const StartingPoint& start,
                mrf::MinimizeOptions options) {
  Handle minimum = solve<mrf::BasicMinimum>(context, model, start, options);
  rebase(context, minimum, {"labels"});
  return minimum;
}

Handle sample(Context& context, const Handle& model, const StartingPoint& start,
              mrf::SampleOptions options) {
  return solve<mrf::BasicSamples>(context, model, start, options);
}

Handle anneal(Context& context, const Handle& model, const StartingPoint& start,
              mrf::AnnealOptions options) {
  return solve<mrf::BasicAnnealing>(context, model, start, options);
}

std::vector<double> energies(Context& context, const Handle& model, const Array& labels) {
  const auto planes = planes_of(context, "labels", model, labels);
  std::vector<double> found;
  on_space(context, [&](const auto& exec, auto& workspace) {
    visit_model(context, model, [&](const auto& data) {
      auto field = detail::mrf::field_of(exec, data, workspace);
      found = detail::mrf::Solvers<SpaceOf<decltype(exec)>>::energies(field, planes);
    });
  });
  return found;
}

Handle join_neighbours(Context& context, const std::vector<int>& shape, int neighbours,
                       const mrf::Periodic& periodic) {
  const int axes = static_cast<int>(shape.size());
  if (axes != 2 && axes != 3)
    detail::fail(detail::bad_shape, "shape: expected 2 or 3 extents, found ", axes);
  return make<mrf::BasicNeighbours>(
      context, [&](const auto& exec, auto& result, auto&, Members members) {
        result = detail::mrf::join_neighbours(exec, axes, axes == 3 ? shape[0] : 1, shape[axes - 2],
                                              shape[axes - 1], neighbours, periodic);
        members.array("edges", result.edges);
        members.array("weights", result.weights);
      });
}

Handle stereo_costs(Context& context, const Array& left, const Array& right, int labels,
                    bool birchfield_tomasi, bool squared, std::optional<float> cap) {
  using Options = mrf::StereoOptions;
  if (left.type != right.type) throw TypeError("left and right must have one type");
  const Array first = image_of(context, "left", left), second = image_of(context, "right", right);
  const Options options{birchfield_tomasi ? Options::birchfield_tomasi : Options::absolute, squared,
                        cap.value_or(Options().cap)};
  Handle costs = new_costs(context, first, labels);
  with_samples(context, first, [&](const auto& exec, auto images, auto samples) {
    images.stereo(exec, samples(first), samples(second), strided<float, 3>(array_of(costs)),
                  options);
  });
  return costs;
}

Handle segmentation_costs(Context& context, const Array& image, const Array& colors) {
  const Array pixels = image_of(context, "image", image);
  const Array palette = with_channels(reals(context, "colors", colors, {1, 2}), 2);
  Handle costs = new_costs(context, pixels, palette.extent[0]);
  with_samples(context, pixels, [&](const auto& exec, auto images, auto samples) {
    images.segmentation(exec, samples(pixels), describe<2>(palette),
                        strided<float, 3>(array_of(costs)));
  });
  return costs;
}

Handle denoising_costs(Context& context, const Array& image, const Array& known, int labels,
                       float cap, std::optional<float> white) {
  const Array pixels = image_of(context, "image", image);
  Array mask = known;
  if (mask.type == Type::boolean) mask.type = Type::uint8;
  if (mask) mask = image_of(context, "known", mask, pixels);
  Handle costs = new_costs(context, pixels, labels);
  with_samples(context, pixels, [&](const auto& exec, auto images, auto samples) {
    const auto is_known = samples(mask);
    images.denoising(exec, samples(pixels), mask ? &is_known : nullptr,
                     strided<float, 3>(array_of(costs)), cap, white);
  });
  return costs;
}

std::vector<Handle> contrast_weights(Context& context, const Array& image, float threshold,
                                     float weight) {
  const Array pixels = image_of(context, "image", image);
  const std::int64_t height = pixels.extent[0], width = pixels.extent[1];
  if (pixels.size() == 0) detail::fail(detail::bad_shape, "image: it has no pixels");
  const Handle horizontal = new_array(context, Type::float32, {height, width - 1});
  const Handle vertical = new_array(context, Type::float32, {height - 1, width});
  with_samples(context, pixels, [&](const auto& exec, auto images, auto samples) {
    images.contrast(exec, samples(pixels), threshold, weight,
                    strided<float, 2>(array_of(horizontal)), strided<float, 2>(array_of(vertical)));
  });
  return {horizontal, vertical};
}

}  // namespace quadriga::bindings
