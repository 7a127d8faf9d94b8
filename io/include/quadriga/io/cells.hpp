// The files of clustering: cells, module geometry and measurements. See docs/clustering.md.
#pragma once

#include <cmath>
#include <cstdint>
#include <quadriga/clustering_types.hpp>
#include <quadriga/io/columns.hpp>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace quadriga::io {

/// A file's times as ticks, which link exactly as the times do.
struct CellTimes {
  std::vector<std::int64_t> time;  ///< Empty if the file has none.
  /// A power of ten. It is 0 if the times have more digits than ticks do: the ticks then keep only
  /// their order, and which of them are within the window.
  std::int64_t ticks_per_unit = 1;
  std::optional<std::int64_t> time_window = {};
  std::vector<std::pair<std::int64_t, std::string>> spellings =
      {};  ///< Of each tick, in that case.

  /// The time of one of these ticks, with all its digits.
  std::string spell(std::int64_t tick) const;
};

/// Cells in the order of their file. A module counts once for each event and frame that it is in.
struct CellTable : CellTimes {
  std::vector<std::uint64_t> geometry_ids;    ///< `module` indexes it.
  std::vector<std::uint64_t> events, frames;  ///< Likewise; empty without such a column.
  std::vector<std::uint32_t> module, channel0, channel1;
  std::vector<float> value;
  std::vector<std::uint32_t> channel2 = {};  ///< Empty without such a column.
};

/// The geometry id of each hit id.
using HitModules = std::unordered_map<std::uint64_t, std::uint64_t>;

/// Decodes a TrackML hits table.
HitModules parse_hit_modules(std::string_view text, const std::string& name,
                             Columns* columns = nullptr);

/// Decodes traccc cells, a Timepix hit list, or with `hits` TrackML cells. `name` is the file that
/// messages blame. `time_window` is a decimal number in the unit of the file's times.
CellTable parse_cells(std::string_view text, const std::string& name,
                      const HitModules* hits = nullptr, Columns* columns = nullptr,
                      std::string_view time_window = {});

struct GeometryTable {
  std::vector<ModuleGeometry> modules;  ///< One for each geometry id of the cells.
  bool is_placed = false;               ///< Whether the file says where in space the modules are.
  std::vector<ModuleReadout> readouts = {};  ///< Likewise, or none.
  std::vector<ModuleBins> bins = {};         ///< Likewise; none if all bins are even.
  std::vector<double> edges = {};
};

/// Looks up the modules of `cells` in an ACTS digitization JSON or a TrackML detector table. The
/// latter leaves out TrackML's Lorentz shifts, which are added unless told otherwise.
GeometryTable parse_geometry(std::string_view text, const std::string& name, const CellTable& cells,
                             bool add_trackml_shifts = true, Columns* columns = nullptr);

/// Places the modules of `cells` by a table of their centres and axes. Their bins are those of
/// `geometry`, or without one the table's own pitches.
GeometryTable parse_placements(std::string_view text, const std::string& name,
                               const CellTable& cells, const std::optional<GeometryTable>& geometry,
                               Columns* columns = nullptr);

/// A row of the measurement CSV of ACTS and traccc, without the angles, which clustering does not
/// measure.
struct MeasurementRecord {
  std::uint64_t geometry_id = 0;
  bool is_measured[2] = {true, true};
  double local[2] = {};
  double variance[2] = {};
  std::int64_t time = 0;        ///< In ticks, rounded if the file has more than 18 digits.
  std::string exact_time = {};  ///< If not empty, this is what is written.
  double global[3] = {NAN, NAN, NAN};
  std::optional<std::uint64_t> event = {}, frame = {};
};

struct MeasurementTable {
  std::vector<MeasurementRecord> rows;
  std::int64_t ticks_per_unit = 1;
};

MeasurementTable parse_measurements(std::string_view text, const std::string& name);
std::string format_measurements(const MeasurementTable& measurements);

}  // namespace quadriga::io
