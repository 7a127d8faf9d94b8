// Module geometry from TrackML's detector table.
#include <cmath>
#include <quadriga/error.hpp>

#include "digitization.hpp"
#include "geometry_id.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

using detail::id_fields;
using quadriga::detail::fail;

/// The drift of the charge in the three barrels, in millimetres, as fitted to event 21000.
double trackml_shift(std::uint64_t volume) {
  return volume == 8 ? 0.01809 : volume == 13 ? -0.03015 : volume == 17 ? -0.02807 : 0;
}

GeometryTable parse_detector_table(std::string_view text, const std::string& name,
                                   const CellTable& cells, bool add_shifts, Columns* choices) {
  detail::TableReader table(text, name, choices);
  auto wanted = detail::trackml_id_columns();
  constexpr int centre = 3, rotation = 6, half_width = 17, pitch = 19;
  for (const char* column :
       {"cx", "cy", "cz", "rotxu", "rotxv", "rotxw", "rotyu", "rotyv", "rotyw", "rotzu", "rotzv",
        "rotzw", "modulet", "moduleminhu", "modulemaxhu", "modulehv", "pitchu", "pitchv"}) {
    wanted.push_back({column});
  }
  const auto columns = table.select(wanted);
  const auto shift_column = table.find({"shiftu"});
  const auto finite = [&](int column) { return detail::get_finite(table, column); };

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
    module.origin[0] += !add_shifts    ? 0
                        : shift_column ? finite(*shift_column)
                                       : trackml_shift(id_fields[0].of(id));
    if (!modules.emplace(id, module).second) table.fail("this module is listed twice");
  }

  GeometryTable result{{}, true};
  for (const std::uint64_t id : cells.geometry_ids) {
    const auto module = modules.find(id);
    if (module == modules.end()) detail::fail_on_missing_module(name, id);
    result.modules.push_back(module->second);
  }
  return result;
}

}  // namespace

GeometryTable parse_geometry(std::string_view text, const std::string& name, const CellTable& cells,
                             bool add_trackml_shifts, Columns* columns) {
  std::string converted;
  const std::string_view decoded = detail::decode_text(text, converted, name);
  const auto first = decoded.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || decoded[first] != '{')
    return parse_detector_table(text, name, cells, add_trackml_shifts, columns);
  if (!add_trackml_shifts) fail(name, ": --no-shift is for TrackML's detector table");
  return detail::parse_digitization(decoded, name, cells);
}

}  // namespace quadriga::io
