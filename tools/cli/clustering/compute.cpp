#include "compute.hpp"

#include <quadriga/clustering.hpp>

#include "backend.hpp"

namespace quadriga::cli {
namespace {

using support::download;
using support::download_array;
using support::upload;

template <class Space>
class Clustering {
 public:
  Clustering(const Settings& settings, const Space& exec, const ClusterInput& input,
             const ClusterOptions& options, ClusterOutput& output)
      : settings_(settings),
        exec_(exec),
        input_(input),
        options_(options),
        output_(output),
        maps_(exec) {
    if (!input.pedestal.shape.empty()) maps_.set_pedestal(pedestal_ = upload_stack(input.pedestal));
    if (!input.noise.shape.empty()) maps_.set_noise(noise_ = upload_stack(input.noise));
    if (!input.bad_pixels.shape.empty())
      maps_.set_mask(bad_pixels_ = upload_stack(input.bad_pixels));
  }

  double run() {
    return input_.pixels
               ? std::visit([&](const auto& pixels) { return of_pixels(pixels); }, *input_.pixels)
               : of_cells();
  }

 private:
  /// An image becomes a stack of one.
  template <class T>
  auto upload_stack(const io::Array<T>& array) const {
    const auto& shape = array.shape;
    return upload(exec_, array.values, shape.size() == 3 ? shape[0] : 1, shape[shape.size() - 2],
                  shape.back());
  }

  /// Times find(result, options, workspace), and takes the labels and the measurements.
  template <class Result, class Rows, class Find>
  double time(Result& result, Rows& rows, const Find& find) {
    Workspace<Space> workspace;
    const double milliseconds =
        median_milliseconds(settings_, exec_, [&] { find(result, options_, workspace); });
    output_.labels = download_array(exec_, result.labels);
    rows = download(exec_, result.measurements);
    return milliseconds;
  }

  template <class T>
  double of_pixels(const io::Array<T>& array) {
    const Calibrated pixels{upload_stack(array), maps_};
    VolumeClusters<Space> volume;
    FrameClusters<Space> frames;
    const double milliseconds =
        input_.has_three_axes()
            ? time(volume, output_.volume_measurements,
                   [&](auto&... rest) { find_volume_clusters(exec_, pixels, rest...); })
            : time(frames, output_.measurements,
                   [&](auto&... rest) { find_frame_clusters(exec_, pixels, rest...); });
    output_.labels.shape = array.shape;
    output_.clusters = volume.count + frames.count;
    return milliseconds;
  }

  double of_cells() {
    const io::CellTable& table = input_.cells;
    const io::GeometryTable tables = input_.geometry.value_or(io::GeometryTable{});
    const auto module = upload(exec_, table.module), channel0 = upload(exec_, table.channel0);
    const auto channel1 = upload(exec_, table.channel1), channel2 = upload(exec_, table.channel2);
    const auto value = upload(exec_, table.value);
    const auto ticks = upload(exec_, table.time);
    const auto geometry = upload(exec_, tables.modules);
    const auto readout = upload(exec_, tables.readouts);
    const auto bins = upload(exec_, tables.bins);
    const auto edges = upload(exec_, tables.edges);
    Cells cells(exec_, module, channel0, channel1, value);
    cells.set_maps(maps_);
    if (ticks.size() == module.size()) cells.set_times(ticks);
    if (input_.geometry) cells.set_geometry(geometry).set_readout(readout).set_bins(bins, edges);

    const auto finish = [&](const auto& clusters, double milliseconds) {
      output_.clusters = download(exec_, clusters.count)[0];
      output_.time_offsets = download(exec_, clusters.time_offsets);
      return milliseconds;
    };
    if (input_.has_three_axes()) {
      VoxelClusters<Space> clusters;
      cells.set_channel2(channel2);
      return finish(clusters, time(clusters, output_.volume_measurements, [&](auto&... rest) {
                      find_voxel_clusters(exec_, cells, rest...);
                    }));
    }
    Clusters<Space> clusters;
    const double milliseconds = time(clusters, output_.measurements,
                                     [&](auto&... rest) { find_clusters(exec_, cells, rest...); });
    if (tables.is_placed) {
      const auto spacepoints = make_spacepoints(exec_, cells, clusters);
      output_.spacepoints = download(exec_, spacepoints.positions);
      output_.spacepoint_origins = download(exec_, spacepoints.measurements);
    }
    return finish(clusters, milliseconds);
  }

  const Settings& settings_;
  const Space& exec_;
  const ClusterInput& input_;
  const ClusterOptions& options_;
  ClusterOutput& output_;
  ResultView<float***, Space> pedestal_, noise_;
  ResultView<std::uint8_t***, Space> bad_pixels_;
  PixelMaps<Space> maps_;
};

}  // namespace

double compute_clusters(const Settings& settings, const ClusterInput& input,
                        const ClusterOptions& options, ClusterOutput& output) {
  double milliseconds = 0;
  on_backend(settings, [&](auto exec) {
    milliseconds = Clustering(settings, exec, input, options, output).run();
  });
  return milliseconds;
}

}  // namespace quadriga::cli
