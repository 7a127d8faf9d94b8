// The files of clustering: cells, module geometry and measurements. See docs/clustering.md.
#pragma once

#include <cstdint>
#include <quadriga/clustering_types.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace quadriga::io {

/// Cells in the order of their file.
struct CellTable {
  std::vector<std::uint64_t> geometry_ids;  ///< Increasing; `module` indexes it.
  std::vector<std::uint32_t> module, channel0, channel1;
  std::vector<float> value;
  std::vector<std::int64_t> time;  ///< Empty if the file has no times.
  /// Ticks for each unit of the file's times: 1, or a million if any has a fraction.
  std::int64_t ticks_per_unit = 1;
};

/// The geometry id of each hit id.
using HitModules = std::unordered_map<std::uint64_t, std::uint64_t>;

/// Decodes a TrackML hits table.
HitModules parse_hit_modules(std::string_view text, const std::string& name);

/// Decodes traccc cells, a Timepix hit list, or with `hits` TrackML cells. `name` is the file that
/// messages blame.
CellTable parse_cells(std::string_view text, const std::string& name,
                      const HitModules* hits = nullptr);

struct GeometryTable {
  std::vector<ModuleGeometry> modules;  ///< One for each geometry id of the cells.
  bool is_placed = false;               ///< Whether the file says where in space the modules are.
};

/// Looks up the modules of `cells` in an ACTS digitization JSON or a TrackML detector table. The
/// latter leaves out TrackML's Lorentz shifts, which are added unless told otherwise.
GeometryTable parse_geometry(std::string_view text, const std::string& name, const CellTable& cells,
                             bool add_trackml_shifts = true);

/// A row of traccc's measurement CSV, without the angles, which clustering does not measure.
struct MeasurementRecord {
  std::uint64_t geometry_id = 0;
  bool is_measured[2] = {true, true};
  double local[2] = {};
  double variance[2] = {};
  std::int64_t time = 0;  ///< In ticks.
};

struct MeasurementTable {
  std::vector<MeasurementRecord> rows;
  std::int64_t ticks_per_unit = 1;
};

MeasurementTable parse_measurements(std::string_view text, const std::string& name);
std::string format_measurements(const MeasurementTable& measurements);

}  // namespace quadriga::io
