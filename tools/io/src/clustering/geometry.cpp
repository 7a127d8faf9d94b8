// Module geometry from ACTS' digitization JSON and from TrackML's detector table.
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <quadriga/error.hpp>
#include <quadriga/io/cells.hpp>

#include "geometry_id.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using detail::id_fields;
using nlohmann::json;
using quadriga::detail::fail;

[[noreturn]] void fail_missing(const std::string& name, std::uint64_t id) {
  fail(name, ": has no geometry for module ", id, " (volume ", id_fields[0].of(id), ", layer ",
       id_fields[2].of(id), ")");
}

struct Segmentation {
  ModuleGeometry geometry;
  std::int64_t bins[2] = {1, 1};
};

Segmentation read_segmentation(const json& axes, const std::string& place) {
  if (!axes.is_array() || axes.empty() || axes.size() > 2)
    fail(place, ": binningdata must list one or two axes");
  Segmentation result{{{0, 0}, {0, 0}}};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const json& data = axes[i];
    const std::string direction = data.value("value", "");
    const std::size_t axis = direction == "binY" || direction == "AxisY"   ? 1
                             : direction == "binX" || direction == "AxisX" ? 0
                                                                           : i;
    if (data.value("type", "equidistant") != "equidistant")
      fail(place, ": only equidistant bins are supported");
    const double low = data.at("min"), high = data.at("max"), bins = data.at("bins");
    if (!(bins >= 1 && bins <= 0x1p31 && bins == std::floor(bins) && low < high))
      fail(place, ": an axis needs a whole, positive number of bins, and min below max");
    result.bins[axis] = static_cast<std::int64_t>(bins);
    result.geometry.origin[axis] = low;
    result.geometry.pitch[axis] = (high - low) / bins;
  }
  for (int axis = 0; axis < 2; ++axis) result.geometry.is_measured[axis] = result.bins[axis] > 1;
  return result;
}

/// An entry serves the modules that agree with the fields it names; the most specific one wins.
class Hierarchy {
 public:
  void add(const json& entry, const Segmentation& segmentation, const std::string& place) {
    std::uint64_t id = 0, mask = 0;
    for (const detail::IdField& field : id_fields) {
      const json value = entry.value(field.name, json(0U));
      if (!value.is_number_unsigned() || value.get<std::uint64_t>() >> field.bits != 0)
        fail(place, ": ", field.name, " must be a whole number of ", field.bits, " bits");
      id |= value.get<std::uint64_t>() << field.shift;
      if (value != 0) mask |= field.of(~std::uint64_t{0}) << field.shift;
    }
    if (!by_mask_[mask].emplace(id, segmentation).second)
      fail(place, ": an earlier entry selects the same modules");
  }

  const Segmentation* find(std::uint64_t id) const {
    for (const auto& [mask, entries] : by_mask_) {
      if (const auto entry = entries.find(id & mask); entry != entries.end()) return &entry->second;
    }
    return nullptr;
  }

 private:
  std::map<std::uint64_t, std::map<std::uint64_t, Segmentation>, std::greater<>> by_mask_;
};

Hierarchy read_hierarchy(std::string_view text, const std::string& name) {
  std::string place = name;
  try {
    const json document = json::parse(text, [&](int depth, json::parse_event_t, json&) {
      if (depth > 64) fail(name, ": the JSON is nested more than 64 deep");
      return true;
    });
    Hierarchy hierarchy;
    std::size_t index = 0;
    for (const json& entry : document.at("entries")) {
      place = name + ": entry " + std::to_string(index++);
      const json::json_pointer axes("/value/geometric/segmentation/binningdata");
      if (entry.contains(axes))
        hierarchy.add(entry, read_segmentation(entry.at(axes), place), place);
    }
    return hierarchy;
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    fail(place, ": ",
         cause.substr(cause.find(' ') + 1, cause.find("; last read") - cause.find(' ') - 1));
  }
}

GeometryTable parse_digitization(std::string_view text, const std::string& name,
                                 const CellTable& cells) {
  const Hierarchy hierarchy = read_hierarchy(text, name);
  GeometryTable table;
  std::vector<const Segmentation*> found;
  for (const std::uint64_t id : cells.geometry_ids) {
    found.push_back(hierarchy.find(id));
    if (!found.back()) fail_missing(name, id);
    table.modules.push_back(found.back()->geometry);
  }
  for (std::size_t i = 0; i < cells.module.size(); ++i) {
    const std::int64_t* bins = found[cells.module[i]]->bins;
    if (cells.channel0[i] >= bins[0] || cells.channel1[i] >= bins[1]) {
      fail(name, ": module ", cells.geometry_ids[cells.module[i]], " has ", bins[0], " x ", bins[1],
           " bins, but cell ", i, " is at (", cells.channel0[i], ", ", cells.channel1[i], ")");
    }
  }
  return table;
}

/// The drift of the charge in the three barrels, in millimetres, as fitted to event 21000.
double trackml_shift(std::uint64_t volume) {
  return volume == 8 ? 0.01809 : volume == 13 ? -0.03015 : volume == 17 ? -0.02807 : 0;
}

GeometryTable parse_detector_table(std::string_view text, const std::string& name,
                                   const CellTable& cells, bool add_shifts) {
  detail::TableReader table(text, name);
  auto wanted = detail::trackml_id_columns();
  constexpr int centre = 3, rotation = 6, half_width = 17, pitch = 19;
  for (const char* column :
       {"cx", "cy", "cz", "rotxu", "rotxv", "rotxw", "rotyu", "rotyv", "rotyw", "rotzu", "rotzv",
        "rotzw", "modulet", "moduleminhu", "modulemaxhu", "modulehv", "pitchu", "pitchv"}) {
    wanted.push_back({column});
  }
  const auto columns = table.select(wanted);
  const auto shift_column = table.find({"shiftu"});
  const auto finite = [&](int column) {
    const auto value = table.get<double>(column);
    if (!std::isfinite(value)) table.fail(detail::quote(table.text(column)) + " is not finite");
    return value;
  };

  std::unordered_map<std::uint64_t, ModuleGeometry> modules;
  while (table.next_row()) {
    const std::uint64_t id = detail::trackml_id(table, columns.data());
    ModuleGeometry module;
    for (int k = 0; k < 3; ++k) module.centre[k] = finite(columns[centre + k]);
    for (int axis = 0; axis < 2; ++axis) {
      for (int k = 0; k < 3; ++k) module.axis[axis][k] = finite(columns[rotation + 3 * k + axis]);
      module.origin[axis] = -finite(columns[half_width + axis]);
      module.pitch[axis] = finite(columns[pitch + axis]);
      if (module.pitch[axis] <= 0) table.fail("a pitch must be positive");
      module.is_measured[axis] = std::round(-2 * module.origin[axis] / module.pitch[axis]) > 1;
    }
    module.origin[0] += shift_column ? finite(*shift_column)
                        : add_shifts ? trackml_shift(id_fields[0].of(id))
                                     : 0;
    if (!modules.emplace(id, module).second) table.fail("this module is listed twice");
  }

  GeometryTable result{{}, true};
  for (const std::uint64_t id : cells.geometry_ids) {
    const auto module = modules.find(id);
    if (module == modules.end()) fail_missing(name, id);
    result.modules.push_back(module->second);
  }
  return result;
}

}  // namespace

GeometryTable parse_geometry(std::string_view text, const std::string& name, const CellTable& cells,
                             bool add_trackml_shifts) {
  std::string converted;
  const std::string_view decoded = detail::decode_text(text, converted, name);
  const auto first = decoded.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && decoded[first] == '{')
    return parse_digitization(decoded, name, cells);
  return parse_detector_table(text, name, cells, add_trackml_shifts);
}

}  // namespace quadriga::io
