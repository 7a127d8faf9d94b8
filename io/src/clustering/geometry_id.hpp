// What the tables of modules share, first of all the bit fields of ACTS' GeometryIdentifier.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <quadriga/error.hpp>
#include <quadriga/io/table.hpp>

#include "text.hpp"

namespace quadriga::io::detail {

struct IdField {
  const char* name;
  int shift;
  int bits;

  std::uint64_t of(std::uint64_t id) const {
    return id >> shift & ((std::uint64_t{1} << bits) - 1);
  }
};

/// From the most general to the most specific.
inline constexpr std::array<IdField, 6> id_fields{{{"volume", 56, 8},
                                                   {"boundary", 48, 8},
                                                   {"layer", 36, 12},
                                                   {"approach", 28, 8},
                                                   {"sensitive", 8, 20},
                                                   {"extra", 0, 8}}};

[[noreturn]] inline void fail_on_missing_module(const std::string& name, std::uint64_t id) {
  quadriga::detail::fail(name, ": has no geometry for module ", id, " (volume ",
                         id_fields[0].of(id), ", layer ", id_fields[2].of(id), ")");
}

inline double get_finite(TableReader& table, int column) {
  const auto value = table.get<double>(column);
  if (!std::isfinite(value)) table.fail(quote(table.text(column)) + " is not finite");
  return value;
}

inline std::vector<ColumnNames> trackml_id_columns() {
  return {{"volumeid"}, {"layerid"}, {"moduleid"}};
}

/// Packs three columns as traccc's TrackML files do: the module in the lowest 28 bits.
inline std::uint64_t trackml_id(TableReader& table, const int* columns) {
  const auto volume = table.get<std::uint64_t>(columns[0]);
  const auto layer = table.get<std::uint64_t>(columns[1]);
  const auto module = table.get<std::uint64_t>(columns[2]);
  if (volume >> 8 || layer >> 12 || module >> 28)
    table.fail("volume, layer and module do not fit in 8, 12 and 28 bits");
  return volume << 56 | layer << 36 | module;
}

}  // namespace quadriga::io::detail
