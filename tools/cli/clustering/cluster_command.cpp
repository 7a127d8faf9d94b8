// quadriga cluster
#include <algorithm>
#include <quadriga/io/file.hpp>

#include "compute.hpp"
#include "flag_rules.hpp"

namespace quadriga::cli {
namespace {

/// The names of an enumeration's values, in their order.
template <class Enum>
struct Choice {
  std::vector<std::string> names;
  std::string chosen = names.front();

  Enum value() const {
    return static_cast<Enum>(std::find(names.begin(), names.end(), chosen) - names.begin());
  }
};

class ClusterCommand : public Command {
 public:
  Description describe() const override {
    return {"cluster",
            "Connected components of detector cells, images or volumes, with their centres",
            "quadriga cluster cells.csv --geometry detector.csv --spacepoints points.csv "
            "-o measurements.csv"};
  }

  void declare(Arguments& arguments) override {
    arguments
        .add_input("CELLS", &path_,
                   "traccc, TrackML or Timepix CSV; a PBM, PNG or npy image; an npy volume")
        .required();
    arguments.add_output("-o,--output", &output_path_, {"csv", "png"},
                         "ACTS and traccc measurements, or a picture");
    arguments
        .add("--connectivity", &connectivity_.chosen,
             "Neighbours: 8 or 4; in a volume 26, 18 or 6; or along one channel")
        .one_of(connectivity_.names);
    arguments
        .add("--time-window", &time_window_,
             "Link only cells at most this far apart, in the unit of the file's times")
        .value_name("TIME");
    arguments.add_columns(&columns_,
                          "channel0, channel1, channel2, module, value, time, event and frame; and "
                          "the placedid of --placements");
    arguments.add_flag("--mask", &is_mask_, "An npy array is a mask, however narrow");
    arguments.add_flag("--frames", &has_frames_, "An npy array of three axes is a stack of images");
    arguments.add_flag("--equal-values", &options_.equal_values,
                       "Link only pixels of the same value, as in a label image");
    arguments
        .add("--periodic", &periodic_,
             "The axes whose two ends are neighbours; x is an array's last")
        .one_of({"x", "y", "z", "xy", "xz", "yz", "xyz"});
    arguments.add_input("--geometry", &geometry_path_,
                        "ACTS digitization JSON or TrackML detector table");
    arguments.add_input("--placements", &placements_path_,
                        "A table of each module's centre and axes");
    arguments.add_flag("--no-shift", &no_shift_,
                       "Leave out the Lorentz shifts of TrackML's barrels");
    arguments.add_input("--hits", &hits_path_, "TrackML's hits table, for cells that name hits");
    arguments.add("--duplicates", &duplicates_.chosen, "How repeated cells are merged")
        .one_of(duplicates_.names);
    arguments.add("--min-value", &min_value_, "Drop cells or pixels below this value");
    arguments.add("--seed-value", &seed_value_,
                  "Drop clusters without a cell of at least this value");
    arguments.add_input("--pedestal", &pedestal_path_, "A map to subtract from the values");
    arguments.add_input("--bad-pixels", &bad_pixels_path_,
                        "A map that is not 0 at pixels to leave out");
    arguments.add_input("--noise", &noise_path_, "A map of each pixel's noise");
    arguments.add("--min-significance", &min_significance_,
                  "As --min-value, in units of the noise");
    arguments.add("--seed-significance", &seed_significance_,
                  "As --seed-value, in units of the noise");
    arguments.add("--min-size", &options_.min_size, "Drop clusters of fewer cells");
    arguments.add("--min-charge", &options_.min_charge, "Drop clusters with a lower sum of values");
    arguments.add_flag("--binary", &options_.binary_weights, "Weigh all cells the same");
    arguments.add_flag("--weighted-time", &options_.weighted_time,
                       "A cluster's time is its weighted mean, not its earliest");
    arguments.add("--variance", &variance_.chosen, "Whose model of the variance")
        .one_of(variance_.names);
    arguments.add_output("--spacepoints", &spacepoints_path_, {"csv", "npy"}, "Positions in space");
    arguments.add_output("--labels", &labels_path_, {"csv", "npy"},
                         "Each cell's cluster; with no other output, nothing is measured");
    arguments.add_output("--shapes", &shapes_path_, {"csv"}, "Size, charge, box and covariance");
  }

  void run(const Settings& settings, Report& report) override {
    const ClusterInput input = read_input(settings);
    const ClusterOptions options = options_for(input);
    ClusterOutput output;
    try {
      report.add("compute_ms", compute_clusters(settings, input, options, output));
    } catch (const Error& error) {
      detail::fail(path_, ": ", error.what());
    }
    const std::vector<bool> lit =
        input.pixels ? lit_pixels(input, output, options.min_value) : std::vector<bool>();
    const std::size_t pixels = std::count(lit.begin(), lit.end(), true);
    report.add_count("cells", pixels + input.cells.module.size());
    report.add_count("distinct_cells", pixels + count_distinct_pixels(input.cells));
    const auto& ids = input.cells.geometry_ids;
    report.add_count("modules", std::set(ids.begin(), ids.end()).size());
    report.add("clusters", output.clusters);

    if (io::extension(output_path_) == "png") {
      draw_clusters(output_path_, input, output, options.min_value);
    } else if (!output_path_.empty()) {
      (input.has_three_axes() ? write_volume_measurements : write_measurements)(output_path_, input,
                                                                                output);
    }
    if (!spacepoints_path_.empty()) write_spacepoints(spacepoints_path_, input, output);
    if (!labels_path_.empty()) write_labels(labels_path_, output);
    if (!shapes_path_.empty())
      (input.has_three_axes() ? write_volume_measurements : write_cluster_shapes)(shapes_path_,
                                                                                  input, output);
  }

  DemoResult demo(const Settings& settings, const std::string& picture) override {
    const ClusterInput input = generate_tracks();
    ClusterOutput output;
    const double milliseconds = compute_clusters(settings, input, {}, output);
    if (!picture.empty()) draw_clusters(picture, input, output, 0);
    return {std::to_string(input.cells.module.size() / 1000) + ",000 cells", milliseconds};
  }

 private:
  void check_flags(const Settings& settings, const ClusterInput& input) const {
    const FlagRules rules{settings};
    const std::vector<std::int64_t> shape =
        input.pixels ? shape_of(*input.pixels) : std::vector<std::int64_t>();
    rules.only_if(!input.pixels,
                  {"--geometry", "--placements", "--hits", "--time-window", "--duplicates",
                   "--weighted-time"},
                  "is for cells, and this is an image");
    rules.only_if(input.pixels.has_value(), {"--equal-values", "--periodic"},
                  "is for images and volumes, and these are cells");
    rules.only_if(shape.size() == 3, {"--frames"}, "is for npy arrays of three axes");
    const bool is_array = input.pixels && io::extension(path_) == "npy",
               has_three_axes = input.has_three_axes();
    rules.only_if(is_array, {"--mask"}, "is for npy arrays");
    if (is_array && !is_mask_ && could_list_hits(*input.pixels))
      detail::fail(path_,
                   ": could be a narrow mask or a list of hits; say --mask, or save the hits as a "
                   "table with a header");
    if (input.pixels && has_three_axes && (shape[2] == 3 || shape[2] == 4) &&
        std::min(shape[0], shape[1]) > 4 && !is_mask_ && !settings.is_given("--connectivity"))
      detail::fail(path_,
                   ": could be a narrow volume or a colour image; say --connectivity 26, or save "
                   "one channel");
    const Connectivity connectivity = connectivity_.value();
    rules.only_if(
        has_three_axes ? connectivity > Connectivity::four : connectivity < Connectivity::six,
        {"--connectivity"},
        has_three_axes ? "is 6, 18 or 26 with three axes; for separate images say --frames, or "
                         "--columns frame=NAME"
                       : "is 4 or 8 with two axes");
    rules.only_if(has_three_axes || periodic_.find('z') == std::string::npos, {"--periodic"},
                  "can have z only for a volume");
    rules.only_if(input.pixels || !has_three_axes,
                  {"--geometry", "--placements", "--pedestal", "--noise", "--bad-pixels"},
                  "is for two axes, and these cells have a third; say --columns ignore=NAME if "
                  "that is no channel");
    rules.only_if(!geometry_path_.empty(), {"--no-shift"}, "goes with --geometry");
    rules.only_if(!noise_path_.empty(), {"--min-significance", "--seed-significance"},
                  "goes with --noise");
    rules.only_if(min_significance_ != 0 || seed_significance_ != 0, {"--noise"},
                  "goes with --min-significance or --seed-significance");
    rules.only_if(!input.cells.time.empty(), {"--weighted-time"},
                  "needs times; name their column with --columns time=NAME");
    rules.only_if(input.cells.ticks_per_unit > 0, {"--weighted-time"},
                  "needs times of at most 18 digits");
  }

  void read_maps(ClusterInput& input) const {
    if (!pedestal_path_.empty()) input.pedestal = read_map(pedestal_path_, input);
    if (!noise_path_.empty()) input.noise = read_map(noise_path_, input);
    if (bad_pixels_path_.empty()) return;
    const io::Array<float> map = read_map(bad_pixels_path_, input);
    input.bad_pixels.shape = map.shape;
    for (const float value : map.values) input.bad_pixels.values.push_back(value != 0);
  }

  ClusterInput read_input(const Settings& settings) {
    ClusterInput input =
        read_cluster_input(path_, hits_path_, time_window_, options_.equal_values, columns_);
    input.has_frames = has_frames_;
    check_flags(settings, input);
    for (std::int64_t frame = 0; has_frames_ && frame < shape_of(*input.pixels)[0]; ++frame)
      input.cells.frames.push_back(frame);
    if (has_frames_) input.cells.geometry_ids.resize(input.cells.frames.size());
    read_maps(input);
    if (!geometry_path_.empty()) {
      input.geometry = io::parse_geometry(io::read_file(geometry_path_), geometry_path_,
                                          input.cells, !no_shift_, &columns_);
      const bool wants_spread =
          settings.is_given("--variance") && variance_.value() == VarianceModel::spread;
      for (ModuleReadout& readout : input.geometry->readouts) {
        if (wants_spread) readout.widths[0] = readout.widths[1] = 0;
      }
    }
    if (!placements_path_.empty())
      input.geometry = io::parse_placements(io::read_file(placements_path_), placements_path_,
                                            input.cells, input.geometry, &columns_);
    columns_.require_applied();
    if (!spacepoints_path_.empty() && !(input.geometry && input.geometry->is_placed))
      detail::fail(
          spacepoints_path_,
          ": spacepoints need --placements, or a --geometry that places the modules, as a TrackML "
          "detector table does");
    return input;
  }

  ClusterOptions options_for(const ClusterInput& input) const {
    ClusterOptions options = options_;
    options.connectivity = connectivity_.value();
    options.duplicates = duplicates_.value();
    options.variance = variance_.value();
    if (min_value_) options.min_value = static_cast<float>(*min_value_);
    if (seed_value_) options.seed_value = static_cast<float>(*seed_value_);
    options.min_significance = static_cast<float>(min_significance_);
    options.seed_significance = static_cast<float>(seed_significance_);
    options.time_window = input.cells.time_window;
    for (const char axis : periodic_) options.periodic[axis - 'x'] = true;
    options.labels_only = !labels_path_.empty() && output_path_.empty() &&
                          spacepoints_path_.empty() && shapes_path_.empty();
    return options;
  }

  std::string path_, output_path_, geometry_path_, placements_path_, hits_path_;
  std::string pedestal_path_, noise_path_, bad_pixels_path_;
  std::string spacepoints_path_, labels_path_, shapes_path_;
  Choice<Connectivity> connectivity_{{"8", "4", "channel0", "channel1", "6", "18", "26"}};
  Choice<Duplicates> duplicates_{{"sum", "max", "first", "refuse"}};
  Choice<VarianceModel> variance_{{"traccc", "acts"}};
  std::string time_window_, periodic_;
  io::Columns columns_;
  std::optional<double> min_value_, seed_value_;
  double min_significance_ = 0, seed_significance_ = 0;
  bool no_shift_ = false, is_mask_ = false, has_frames_ = false;
  ClusterOptions options_;
};

const Registration<ClusterCommand> registration;

}  // namespace
}  // namespace quadriga::cli
