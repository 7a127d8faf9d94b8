// The flags that describe an energy, and the arrays that they lead to.
#pragma once

#include <quadriga/io/file.hpp>
#include <quadriga/io/mrf.hpp>
#include <quadriga/io/npy.hpp>

#include "coloring.hpp"
#include "command.hpp"
#include "mrf_scenes.hpp"

namespace quadriga::cli {

struct Problem {
  support::GridEnergy grid;  ///< Of a graph, only the unary costs, in the shape of the output.
  io::Array<double> table;   ///< Replaces grid.pairwise if it has a shape.
  io::Array<std::int32_t> clamps;
  std::optional<io::GraphArrays> graph;
  std::vector<std::int32_t> colors;
  double constant = 0;
};

class ProblemFlags {
 public:
  void declare(Arguments& arguments) {
    arguments
        .add("model", &model_,
             "MODEL.uai, OpenGM MODEL.h5, or UNARY.npy of (height, width, labels)")
        .value_name("FILE");
    arguments.add("--stereo", &stereo_, "Match the images LEFT RIGHT instead")
        .count(2)
        .value_name("IMAGE");
    arguments.add("--denoise", &noisy_, "Restore a grey image instead").value_name("IMAGE");
    arguments.add("--segment", &photo_, "Give each pixel one of --colors instead")
        .value_name("IMAGE");
    arguments.add("--labels", &labels_, "Disparities; or grey levels (default: 256)")
        .in_range(2, mrf::max_labels);
    arguments
        .add("--cost", &cost_,
             "Stereo: absolute difference (default), Birchfield-Tomasi, or its square")
        .one_of({"ad", "bt", "bt2"});
    arguments.add("--cap", &cap_, "The highest unary cost (default: 60 for stereo, else none)")
        .in_range(0, 1e14);
    arguments.add("--mask", &mask_, "Denoising: an image that is 0 where data is missing")
        .value_name("IMAGE");
    arguments.add("--colors", &colors_, "Segmentation: (labels, channels)").value_name("FILE.npy");
    arguments
        .add("--contrast", &contrast_,
             "Edges whose pixels differ by less than this get --contrast-weight")
        .in_range(0, 1e9);
    arguments.add("--contrast-weight", &contrast_weight_, "(default: 2)").in_range(-1e9, 1e9);
    arguments
        .add("--pairwise", &distance_,
             "The cost is weight * lambda * min(distance, truncate) (default: potts; for stereo "
             "linear up to 2; for denoising quadratic up to 200)")
        .one_of({"potts", "linear", "quadratic"});
    arguments.add("--lambda", &lambda_, "(default: 1; 20 for images)");
    arguments.add("--truncate", &truncate_, "(default with --pairwise: none)");
    arguments.add("--table", &table_, "Any pairwise costs, (labels, labels)")
        .value_name("FILE.npy");
    arguments.add("--weights-h", &horizontal_, "Edge weights, (height, width - 1)")
        .value_name("FILE.npy");
    arguments.add("--weights-v", &vertical_, "Edge weights, (height - 1, width)")
        .value_name("FILE.npy");
    arguments.add("--clamp", &clamps_, "Fixed labels, (height, width); -1 is free")
        .value_name("FILE.npy");
  }

  /// The files that an error in the model is to blame on.
  std::string files() const {
    std::string names = stereo_.empty() ? model_ + noisy_ + photo_ : stereo_[0] + ", " + stereo_[1];
    for (const std::string& file : {mask_, colors_, table_, horizontal_, vertical_, clamps_}) {
      if (!file.empty()) names.append(", ").append(file);
    }
    return names;
  }

  /// Calls `step`, and puts the files in front of the library's complaints.
  template <class Step>
  auto blaming_files(const Step& step) const {
    try {
      return step();
    } catch (const Error& error) {
      detail::fail(files(), ": ", error.what());
    }
  }

  Problem load() const {
    check_combination();
    Problem problem = is_whole_model() ? load_model() : Problem();
    support::GridEnergy& grid = problem.grid;
    if (model_.empty()) load_images(grid);
    if (io::extension(model_) == "npy")
      grid.unary = read<float>(model_, 3, "(height, width, labels)");
    if (!distance_.empty()) {
      using mrf::Pairwise;
      grid.pairwise.distance = distance_ == "potts"    ? Pairwise::potts
                               : distance_ == "linear" ? Pairwise::linear
                                                       : Pairwise::quadratic;
      grid.pairwise.truncate = HUGE_VAL;
    }
    grid.pairwise.lambda = lambda_.value_or(grid.pairwise.lambda);
    grid.pairwise.truncate = truncate_.value_or(grid.pairwise.truncate);
    if (!table_.empty()) problem.table = read<double>(table_, 2, "(labels, labels)");
    if (!horizontal_.empty()) {
      grid.horizontal = read<float>(horizontal_, 2, "(height, width - 1)");
      grid.vertical = read<float>(vertical_, 2, "(height - 1, width)");
    }
    if (!clamps_.empty()) problem.clamps = read<std::int32_t>(clamps_, 2, "(height, width)");
    if (!clamps_.empty() && problem.graph)
      detail::fail(model_, ": --clamp needs a grid with one pairwise table");
    return problem;
  }

 private:
  bool is_whole_model() const { return !model_.empty() && io::extension(model_) != "npy"; }

  void check_combination() const {
    const auto require = [](bool holds, const char* message) {
      if (!holds) detail::fail(message);
    };
    const bool stereo = !stereo_.empty(), denoise = !noisy_.empty(), segment = !photo_.empty();
    const bool has_form = !distance_.empty() || lambda_ || truncate_;
    require(!model_.empty() + stereo + denoise + segment == 1,
            "give one of a model file, --stereo, --denoise and --segment");
    require(!stereo || labels_, "--stereo needs --labels");
    require(stereo || denoise || !(labels_ || cap_),
            "--labels and --cap go with --stereo or --denoise");
    require(stereo || cost_.empty(), "--cost goes with --stereo");
    require(denoise || mask_.empty(), "--mask goes with --denoise");
    require(segment != colors_.empty(), "--segment and --colors go together");
    require(contrast_ || !contrast_weight_, "--contrast-weight goes with --contrast");
    require(!contrast_ || (model_.empty() && horizontal_.empty()),
            "--contrast needs an image, and no other weights");
    require(horizontal_.empty() == vertical_.empty(), "--weights-h and --weights-v go together");
    require(table_.empty() || !has_form, "--table replaces --pairwise, --lambda and --truncate");
    require(!is_whole_model() || (!has_form && table_.empty() && horizontal_.empty()),
            "a UAI or OpenGM model has its own pairwise costs");
  }

  template <class T>
  static io::Array<T> read(const std::string& path, std::size_t rank, const char* shape) {
    io::Array<T> array = io::read_npy<T>(path);
    if (array.shape.size() != rank)
      detail::fail(path, ": has ", array.shape.size(), " axes; expected ", shape);
    return array;
  }

  static io::Array<float> narrowed(const io::Array<double>& array) {
    return {array.shape, {array.values.begin(), array.values.end()}};
  }

  Problem load_model() const {
    const std::string type = io::extension(model_);
    if (type != "uai" && type != "h5" && type != "hdf5")
      detail::fail(model_, ": the extension must be uai, h5 or npy");
    const io::PairwiseModel model = type == "uai" ? io::read_uai(model_) : io::read_opengm(model_);
    Problem problem;
    problem.constant = model.constant;
    if (const auto grid = io::as_grid(model)) {
      problem.grid = {
          narrowed(grid->unary), {}, narrowed(grid->horizontal), narrowed(grid->vertical)};
      problem.table = grid->table;
      return problem;
    }
    const std::int64_t nodes = model.unary.shape[0], width = io::grid_width(model).value_or(nodes);
    problem.grid.unary = {{nodes / width, width, model.unary.shape[1]},
                          narrowed(model.unary).values};
    problem.graph = io::as_graph(model, model_);
    problem.colors =
        blaming_files([&] { return color_nodes(static_cast<int>(nodes), problem.graph->edges); });
    return problem;
  }

  void load_images(support::GridEnergy& grid) const {
    const support::Image image = io::read_image(stereo_.empty() ? noisy_ + photo_ : stereo_[0]);
    const std::string second_file = stereo_.empty() ? mask_ : stereo_[1];
    const support::Image second =
        second_file.empty() ? support::Image() : io::read_image(second_file);
    const auto colors =
        photo_.empty() ? io::Array<float>() : read<float>(colors_, 2, "(labels, channels)");
    blaming_files([&] {
      if (!stereo_.empty()) {
        mrf::StereoOptions options;
        if (cost_ == "bt" || cost_ == "bt2")
          options = {mrf::StereoOptions::birchfield_tomasi, cost_ == "bt2"};
        options.cap = static_cast<float>(cap_.value_or(options.cap));
        grid = {support::stereo_costs(image, second, *labels_, options),
                {mrf::Pairwise::linear, 20, 2}};
      } else if (!noisy_.empty()) {
        const auto cap = static_cast<float>(cap_.value_or(HUGE_VAL));
        const auto fill = [&](auto exec, auto noisy, auto costs) {
          if (mask_.empty()) return mrf::denoising_costs(exec, noisy, costs, cap);
          mrf::inpainting_costs(exec, noisy, support::upload_volume(exec, second), costs, cap);
        };
        grid = {support::costs_of(image, labels_.value_or(256), fill),
                {mrf::Pairwise::quadratic, 20, 200}};
      } else {
        if (colors.shape[0] > mrf::max_labels)
          detail::fail("there are over ", mrf::max_labels, " colors");
        const auto fill = [&](auto exec, auto photo, auto costs) {
          mrf::segmentation_costs(exec, photo, support::upload_plane(exec, colors), costs);
        };
        grid = {support::costs_of(image, static_cast<int>(colors.shape[0]), fill),
                {mrf::Pairwise::potts, 20}};
      }
    });
    if (contrast_)
      support::add_contrast_weights(grid, image, static_cast<float>(*contrast_),
                                    static_cast<float>(contrast_weight_.value_or(2)));
  }

  std::string model_, noisy_, photo_, cost_, mask_, colors_;
  std::vector<std::string> stereo_;
  std::string distance_, table_, horizontal_, vertical_, clamps_;
  std::optional<int> labels_;
  std::optional<double> cap_, contrast_, contrast_weight_, lambda_, truncate_;
};

}  // namespace quadriga::cli
