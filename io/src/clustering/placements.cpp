// A plain table of where modules are.
#include <numeric>
#include <quadriga/io/cells.hpp>

#include "geometry_id.hpp"

namespace quadriga::io {

using detail::get_finite;
using quadriga::detail::fail;

GeometryTable parse_placements(std::string_view text, const std::string& name,
                               const CellTable& cells, const std::optional<GeometryTable>& geometry,
                               Columns* choices) {
  detail::TableReader table(text, name, choices);
  const detail::ColumnNames id_names{"placedid", "geometryid", "module",
                                     "moduleid", "chip",       "chipid"};
  if (!table.has(id_names))
    fail(name,
         ": found no header with geometry_id, module or chip; name that column with --columns "
         "placedid=NAME");
  const auto columns = table.select({id_names,
                                     {"cx", "x"},
                                     {"cy", "y"},
                                     {"cz", "z"},
                                     {"ux", "rotxu"},
                                     {"uy", "rotyu"},
                                     {"uz", "rotzu"},
                                     {"vx", "rotxv"},
                                     {"vy", "rotyv"},
                                     {"vz", "rotzv"}});
  constexpr int centre = 1, axes = 4;
  std::optional<int> pitches[2], origins[2];
  if (!geometry) {
    pitches[0] = table.find({"pitchu"}), pitches[1] = table.find({"pitchv"});
    origins[0] = table.find({"originu"}), origins[1] = table.find({"originv"});
    if (!pitches[0] || !pitches[1] || !origins[0] || !origins[1])
      fail(name,
           ": without --geometry for the bins, it needs the columns pitch_u, pitch_v, origin_u and "
           "origin_v");
  }

  std::vector<int> lengths(&columns[centre], &columns[axes]);
  for (const auto& column : {pitches[0], pitches[1], origins[0], origins[1]}) {
    if (column) lengths.push_back(*column);
  }
  table.require_one_unit(lengths);

  std::unordered_map<std::uint64_t, ModuleGeometry> placed;
  while (table.next_row()) {
    ModuleGeometry module;
    for (int k = 0; k < 3; ++k) module.centre[k] = get_finite(table, columns[centre + k]);
    for (int axis = 0; axis < 2; ++axis) {
      for (int k = 0; k < 3; ++k)
        module.axis[axis][k] = get_finite(table, columns[axes + 3 * axis + k]);
      if (geometry) continue;
      module.pitch[axis] = get_finite(table, *pitches[axis]);
      module.origin[axis] = get_finite(table, *origins[axis]);
      if (module.pitch[axis] <= 0) table.fail("a pitch must be positive");
    }
    const auto dot = [&](int a, int b) {
      return std::inner_product(module.axis[a], module.axis[a] + 3, module.axis[b], 0.0);
    };
    constexpr double tolerance = 0.02;  // passes axes that were typed with two decimals
    if (!(std::fabs(dot(0, 0) - 1) + std::fabs(dot(1, 1) - 1) <= 2 * tolerance &&
          std::fabs(dot(0, 1)) <= tolerance))
      table.fail("the axes u and v must have length 1, and be at right angles");
    if (!placed.emplace(table.get<std::uint64_t>(columns[0]), module).second)
      table.fail("this module is listed twice");
  }

  GeometryTable result =
      geometry.value_or(GeometryTable{std::vector<ModuleGeometry>(cells.geometry_ids.size())});
  result.is_placed = true;
  for (std::size_t k = 0; k < cells.geometry_ids.size(); ++k) {
    const auto found = placed.find(cells.geometry_ids[k]);
    if (found == placed.end()) fail(name, ": does not place module ", cells.geometry_ids[k]);
    ModuleGeometry module = found->second;
    for (int axis = 0; geometry && axis < 2; ++axis) {
      module.origin[axis] = result.modules[k].origin[axis];
      module.pitch[axis] = result.modules[k].pitch[axis];
      module.is_measured[axis] = result.modules[k].is_measured[axis];
    }
    result.modules[k] = module;
  }
  return result;
}

}  // namespace quadriga::io
