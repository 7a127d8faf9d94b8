// What the cluster command reads or generates, apart from any backend.
#pragma once

#include <quadriga/io/array.hpp>
#include <quadriga/io/cells.hpp>
#include <variant>

namespace quadriga::cli {

/// With two or three axes, in a type that holds the file's values.
using Pixels =
    std::variant<io::Array<std::uint8_t>, io::Array<std::uint16_t>, io::Array<std::int32_t>,
                 io::Array<std::int64_t>, io::Array<float>, io::Array<double>>;

const std::vector<std::int64_t>& shape_of(const Pixels& pixels);

/// Cells or pixels. With pixels, `cells` has only the ids of their one module, or of their frames.
struct ClusterInput {
  io::CellTable cells;
  std::optional<Pixels> pixels;
  bool has_frames = false;
  std::optional<io::GeometryTable> geometry;
  /// Each with three axes, the first by module, frame or plane; or without any.
  io::Array<float> pedestal, noise;
  io::Array<std::uint8_t> bad_pixels;

  bool has_maps() const {
    return !pedestal.shape.empty() || !noise.shape.empty() || !bad_pixels.shape.empty();
  }
  bool has_three_axes() const {
    return pixels ? shape_of(*pixels).size() == 3 && !has_frames : !cells.channel2.empty();
  }
};

/// `hits_path` and `time_window` may be empty. With `keeps_colours`, each colour is a value of its
/// own.
ClusterInput read_cluster_input(const std::string& path, const std::string& hits_path,
                                const std::string& time_window, bool keeps_colours,
                                io::Columns& columns);

/// A map for the pixels of `input`. For cells, the file's first axis of three goes by module id.
io::Array<float> read_map(const std::string& path, const ClusterInput& input);

/// Few columns, more rows, and more than the two values of a binary mask.
bool could_list_hits(const Pixels& pixels);

/// Tracks of charged particles through a stack of pixel modules.
ClusterInput generate_tracks();

}  // namespace quadriga::cli
