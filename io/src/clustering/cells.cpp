// Tables of cells.
#include <algorithm>
#include <array>

#include "decimal_times.hpp"
#include "geometry_id.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using detail::ColumnNames;
using detail::quote;
using detail::TableReader;
using quadriga::detail::fail;

const ColumnNames channel0_names{"channel0", "ch0", "x", "col", "column"};
const ColumnNames channel1_names{"channel1", "ch1", "y", "row"};
const ColumnNames channel2_names{"channel2", "ch2", "z", "iz", "zindex"};
const ColumnNames module_names{"module", "moduleid", "chip", "chipid"};
const ColumnNames value_names{"value", "tot", "charge", "adc", "activation"};
const ColumnNames time_names{"time", "timestamp", "t", "toa"};
const ColumnNames event_names{"event",   "eventid", "eventnumber", "eventnum",
                              "eventno", "eventnr", "evt",         "evtid"};
const ColumnNames frame_names{"frame", "frameid", "framenumber", "framenum", "frameno", "framenr"};

struct CellColumns {
  int channel0 = 0, channel1 = 0;
  std::optional<int> module, hit, value, time, event, frame;
  std::vector<int> trackml_id;  ///< Volume, layer and module, in place of `module`.
  bool has_global_ids = false;  ///< So that a column of layers adds nothing.
  std::optional<int> channel2 = {};
};

/// Without a header, only the layouts of traccc and of Timepix lists are known.
CellColumns by_position(TableReader& table, const std::string& name) {
  if (table.width() != 5 && table.width() != 6 && table.width() != 0) {
    fail(name, ": found ", table.width(),
         " columns and no header with channel0 and channel1; without one, cells have traccc's 6 "
         "columns or the 5 of chip,x,y,t,tot; else say --columns channel0=1,channel1=2,...");
  }
  const int first = table.width() == 6 ? 2 : 1;
  const auto channels = table.select({channel0_names, channel1_names}, {first, first + 1});
  return {channels[0],
          channels[1],
          table.find(module_names, 0),
          {},
          table.find(value_names, first + 3),
          table.find(time_names, first + 2),
          table.find(event_names),
          table.find(frame_names),
          {},
          true,
          table.find(channel2_names)};
}

CellColumns by_name(TableReader& table) {
  const auto channels = table.select({channel0_names, channel1_names});
  CellColumns columns{channels[0], channels[1], {}, {}, {}, {}, {}, {}, {}};
  const auto trackml = detail::trackml_id_columns();
  const auto is_there = [&](const ColumnNames& names) { return table.has(names); };
  if (!table.is_chosen(module_names)) {
    columns.module = table.find({"geometryid"});
    if (!columns.module && std::all_of(trackml.begin(), trackml.end(), is_there))
      columns.trackml_id = table.select(trackml);
    columns.has_global_ids = columns.module || !columns.trackml_id.empty();
  }
  if (!columns.has_global_ids) columns.module = table.find(module_names);
  if (!columns.has_global_ids && !columns.module && !table.is_declined(module_names))
    columns.hit = table.find({"hitid"});
  columns.value = table.find(value_names);
  columns.time = table.find(time_names);
  columns.event = table.find(event_names);
  columns.frame = table.find(frame_names);
  columns.channel2 = table.find(channel2_names);

  return columns;
}

bool is_among(const std::string& label, const ColumnNames& names) {
  return std::count(names.begin(), names.end(), detail::column_name(label)) > 0;
}

bool contains(const std::string& label, const ColumnNames& stems) {
  const std::string name = detail::column_name(label);
  return std::any_of(stems.begin(), stems.end(),
                     [&](std::string_view stem) { return name.find(stem) != std::string::npos; });
}

/// A column that is passed over could be the one that keeps cells apart, or weighs them.
void require_nothing_missed(const TableReader& table, const CellColumns& columns, bool has_window,
                            const std::string& name) {
  const std::vector<std::string> unused = table.unused_columns();
  const ColumnNames third_axis{"z", "iz", "zpos", "zindex", "channel2", "ch2", "slice"};
  const ColumnNames moments{"event", "evt", "frame", "trigger", "shot", "spill", "bcid", "run"};
  const ColumnNames places{"module", "chip",   "asic",     "sensor", "layer",
                           "plane",  "volume", "detector", "ladder", "stave"};
  for (const std::string& label : unused) {
    const auto refuse = [&](const char* cause, const std::string& role) {
      fail(name, ": the column ", quote(label), cause, "; say --columns ", role, "=", label,
           " or ignore=", label);
    };
    if (is_among(label, third_axis) && !table.is_chosen(channel2_names))
      refuse(" could be a third axis", "channel2");
    if (contains(label, moments) ||
        (columns.module && !columns.has_global_ids && contains(label, places)))
      refuse(" seems to keep cells apart", columns.event ? "frame" : "event");
    if (is_among(label, {"col", "column"}) && !table.is_chosen(channel0_names))
      refuse(" could be the first channel too", "channel0");
    if (is_among(label, {"row"}) && !table.is_chosen(channel1_names))
      refuse(" could be the second channel too", "channel1");
    if (has_window && is_among(label, time_names) && !table.is_chosen(time_names))
      refuse(" could be the time too", "time");
  }
  std::string defaults;
  if (!columns.has_global_ids && !columns.module && !columns.hit &&
      !table.is_declined(module_names))
    defaults = "module=NAME";
  if (!columns.value && !table.is_declined(value_names))
    defaults += defaults.empty() ? "value=NAME" : ",value=NAME";
  if (!unused.empty() && !defaults.empty())
    fail(name, ": no role is known for the columns ", detail::join(unused), "; say --columns ",
         defaults, " (NAME may be none) or ignore=NAME");
}

std::uint32_t get_channel(TableReader& table, int column) {
  const auto channel = table.get<std::uint32_t>(column);
  if (channel > std::uint32_t{1} << 31)
    table.fail("the channel " + std::to_string(channel) + " is above 2^31");
  return channel;
}

std::uint64_t get_geometry_id(TableReader& table, const CellColumns& columns,
                              const HitModules* hits) {
  if (columns.module) return table.get<std::uint64_t>(*columns.module);
  if (!columns.trackml_id.empty()) return detail::trackml_id(table, columns.trackml_id.data());
  if (!columns.hit) return 0;
  const auto hit = hits->find(table.get<std::uint64_t>(*columns.hit));
  if (hit == hits->end())
    table.fail("hit " + quote(table.text(*columns.hit)) + " is not in the hits table");
  return hit->second;
}

/// Event, frame and geometry id.
using ModuleKey = std::array<std::uint64_t, 3>;

/// `runs` has the key of each run of rows, which `cells.module` indexes so far. Numbering the
/// modules in the order of their keys makes the result independent of the rows'.
void number_modules(const std::vector<ModuleKey>& runs, const CellColumns& columns,
                    CellTable& cells) {
  std::vector<ModuleKey> keys = runs;
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::vector<std::uint32_t> numbers;
  numbers.reserve(runs.size());
  for (const ModuleKey& key : runs)
    numbers.push_back(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
  for (std::uint32_t& module : cells.module) module = numbers[module];
  for (const auto& [event, frame, id] : keys) {
    if (columns.event) cells.events.push_back(event);
    if (columns.frame) cells.frames.push_back(frame);
    cells.geometry_ids.push_back(id);
  }
}

}  // namespace

HitModules parse_hit_modules(std::string_view text, const std::string& name, Columns* choices) {
  TableReader table(text, name, choices);
  auto wanted = detail::trackml_id_columns();
  wanted.push_back({"hitid"});
  if (!table.has(wanted.back())) fail(name, ": found no header with hit_id");
  const auto columns = table.select(wanted);
  HitModules hits;
  while (table.next_row()) {
    const auto hit = table.get<std::uint64_t>(columns[3]);
    if (!hits.emplace(hit, detail::trackml_id(table, columns.data())).second)
      table.fail("hit " + std::to_string(hit) + " is listed twice");
  }
  return hits;
}

CellTable parse_cells(std::string_view text, const std::string& name, const HitModules* hits,
                      Columns* choices, std::string_view time_window) {
  if (text.empty()) fail(name, ": is empty");
  TableReader table(text, name, choices);
  const bool is_named = table.has(channel0_names) || table.has(channel1_names);
  const CellColumns columns = is_named ? by_name(table) : by_position(table, name);
  if (is_named) require_nothing_missed(table, columns, !time_window.empty(), name);
  if (columns.hit && !hits)
    fail(name,
         ": these cells name hits and not modules; give TrackML's hits table too (--hits), "
         "or say --columns module=none");
  if (hits && !columns.hit) fail(name, ": --hits is for cells that name hits and not modules");
  if (!time_window.empty() && !columns.time)
    fail(name, ": --time-window needs times; name their column with --columns time=NAME");

  CellTable cells;
  detail::DecimalTimes times;
  std::vector<ModuleKey> runs;
  while (table.next_row()) {
    const ModuleKey key{columns.event ? table.get<std::uint64_t>(*columns.event) : 0,
                        columns.frame ? table.get<std::uint64_t>(*columns.frame) : 0,
                        get_geometry_id(table, columns, hits)};
    if (runs.empty() || runs.back() != key) runs.push_back(key);
    cells.module.push_back(static_cast<std::uint32_t>(runs.size() - 1));
    cells.channel0.push_back(get_channel(table, columns.channel0));
    cells.channel1.push_back(get_channel(table, columns.channel1));
    if (columns.channel2) cells.channel2.push_back(get_channel(table, *columns.channel2));
    const double value = columns.value ? table.get<double>(*columns.value) : 1;
    if (!(std::fabs(value) <= std::numeric_limits<float>::max()))
      table.fail("the value " + quote(table.text(*columns.value)) + " is not a finite float");
    cells.value.push_back(static_cast<float>(value));
    if (columns.time) times.read(table, *columns.time);
  }
  number_modules(runs, columns, cells);
  static_cast<CellTimes&>(cells) = times.to_ticks(time_window);
  return cells;
}

}  // namespace quadriga::io
