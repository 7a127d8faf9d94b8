#include "outputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>

#include <quadriga/io/npy.hpp>
#include <quadriga/io/table.hpp>

namespace quadriga::cli {
namespace {

using io::detail::append_row;

std::string header(const std::string& names, const io::CellTable& cells) {
  return names + (cells.events.empty() ? "" : ",event") + (cells.frames.empty() ? "" : ",frame") +
         "\n";
}

/// Replaces the last character by the module's event and frame, if it has those, and a newline.
void end_row(std::string& text, const io::CellTable& cells, std::size_t module) {
  text.back() = '\n';
  for (const auto* numbers : {&cells.events, &cells.frames}) {
    if (numbers->empty()) continue;
    text.back() = ',';
    append_row(text, ',', (*numbers)[module]);
  }
}

/// A row of the cluster's ids, then `fields`.
template <class... Fields>
void append_cluster(std::string& text, const io::CellTable& cells, std::size_t id,
                    std::uint32_t module, Fields... fields) {
  append_row(text, ',', id, cells.geometry_ids[module], fields...);
  end_row(text, cells, module);
}

/// A weighted time gets up to three more decimals than the file's times, if they fit.
std::string spell_time(const io::CellTable& cells, const ClusterOutput& output, std::size_t cluster,
                       std::int64_t time) {
  if (output.time_offsets.empty()) return cells.spell(time);
  const double offset = output.time_offsets[cluster];
  const double size = std::max(std::fabs(static_cast<double>(time)) + std::fabs(offset),
                               static_cast<double>(cells.ticks_per_unit));
  std::int64_t finer = 1;
  while (finer < 1000 && size * static_cast<double>(finer) < 1e17) finer *= 10;
  return io::CellTimes{{}, cells.ticks_per_unit * finer}.spell(
      time * finer + std::llround(offset * static_cast<double>(finer)));
}

}  // namespace

std::vector<bool> lit_pixels(const ClusterInput& input, const ClusterOutput& output,
                             float min_value) {
  std::vector<bool> lit(output.labels.values.size());
  std::visit(
      [&, has_maps = input.has_maps()](const auto& pixels) {
        for (std::size_t i = 0; i < lit.size(); ++i) {
          const auto value = static_cast<float>(pixels.values[i]);
          lit[i] =
              has_maps ? output.labels.values[i] != no_cluster : value != 0 && value >= min_value;
        }
      },
      *input.pixels);
  return lit;
}

std::size_t count_distinct_pixels(const io::CellTable& cells) {
  std::vector<std::array<std::uint32_t, 4>> pixels(cells.module.size());
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = {cells.module[i], cells.channel2.empty() ? 0 : cells.channel2[i], cells.channel1[i],
                 cells.channel0[i]};
  if (!std::is_sorted(pixels.begin(), pixels.end())) std::sort(pixels.begin(), pixels.end());
  return std::unique(pixels.begin(), pixels.end()) - pixels.begin();
}

void write_measurements(const std::string& path, const ClusterInput& input,
                        const ClusterOutput& output) {
  const io::CellTable& cells = input.cells;
  io::MeasurementTable table;
  for (const Measurement& cluster : output.measurements) {
    const ModuleGeometry module =
        input.geometry ? input.geometry->modules[cluster.module] : ModuleGeometry{};
    io::MeasurementRecord row{cells.geometry_ids[cluster.module],
                              {module.is_measured[0], module.is_measured[1]},
                              {cluster.centre[0], cluster.centre[1]},
                              {cluster.variance[0], cluster.variance[1]}};
    row.exact_time = spell_time(cells, output, table.rows.size(), cluster.time);
    if (!cells.events.empty()) row.event = cells.events[cluster.module];
    if (!cells.frames.empty()) row.frame = cells.frames[cluster.module];
    table.rows.push_back(row);
  }
  for (std::size_t i = 0; i < output.spacepoint_origins.size(); ++i)
    std::copy_n(&output.spacepoints[3 * i], 3, table.rows[output.spacepoint_origins[i]].global);
  io::write_file(path, io::format_measurements(table));
}

void write_cluster_shapes(const std::string& path, const ClusterInput& input,
                          const ClusterOutput& output) {
  std::string text = header(
      "measurement_id,geometry_id,size,charge,min_channel0,min_channel1,max_channel0,max_channel1,"
      "covariance",
      input.cells);
  for (std::size_t i = 0; i < output.measurements.size(); ++i) {
    const Measurement& cluster = output.measurements[i];
    append_cluster(text, input.cells, i, cluster.module, cluster.size, cluster.charge,
                   cluster.min_channel[0], cluster.min_channel[1], cluster.max_channel[0],
                   cluster.max_channel[1], cluster.covariance);
  }
  io::write_file(path, text);
}

void write_volume_measurements(const std::string& path, const ClusterInput& input,
                               const ClusterOutput& output) {
  std::string text = header(
      "measurement_id,geometry_id,size,charge,time,local0,local1,local2,var_local0,var_local1,var_"
      "local2,"
      "covariance01,covariance02,covariance12,min_channel0,min_channel1,min_channel2,max_channel0,"
      "max_channel1,max_channel2",
      input.cells);
  for (std::size_t i = 0; i < output.volume_measurements.size(); ++i) {
    const VolumeMeasurement& cluster = output.volume_measurements[i];
    const auto append = [&](auto... numbers) {
      append_row(text, ',', numbers...);
      text.back() = ',';
    };
    append(i, input.cells.geometry_ids[cluster.module], cluster.size, cluster.charge);
    text += spell_time(input.cells, output, i, cluster.time) + ',';
    for (const double* values : {cluster.centre, cluster.variance, cluster.covariance})
      append(values[0], values[1], values[2]);
    for (const std::uint32_t* values : {cluster.min_channel, cluster.max_channel})
      append(values[0], values[1], values[2]);
    end_row(text, input.cells, cluster.module);
  }
  io::write_file(path, text);
}

void write_spacepoints(const std::string& path, const ClusterInput& input,
                       const ClusterOutput& output) {
  const auto count = static_cast<std::int64_t>(output.spacepoint_origins.size());
  if (io::extension(path) == "npy")
    return io::write_npy(path, io::Array<double>{{count, 3}, output.spacepoints});
  std::string text = header("measurement_id,geometry_id,x,y,z", input.cells);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int32_t origin = output.spacepoint_origins[i];
    const double* position = &output.spacepoints[3 * i];
    append_cluster(text, input.cells, origin, output.measurements[origin].module, position[0],
                   position[1], position[2]);
  }
  io::write_file(path, text);
}

void write_labels(const std::string& path, const ClusterOutput& output) {
  if (io::extension(path) == "npy") return io::write_npy(path, output.labels);
  std::string text = "measurement_id\n";
  for (const std::int32_t label : output.labels.values) append_row(text, ',', label);
  io::write_file(path, text);
}

}  // namespace quadriga::cli
