#include "digitization.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "geometry_id.hpp"

namespace quadriga::io::detail {
namespace {

using nlohmann::json;
using quadriga::detail::fail;

struct Digitizer {
  ModuleGeometry geometry{{0, 0}, {0, 0}};
  ModuleReadout readout;
  std::int64_t bins[2] = {1, 1};
  ModuleBins uneven;
};

/// Appends them to `edges`. The pitch becomes their mean.
void read_edges(const json& data, std::size_t axis, const std::string& place, Digitizer& result,
                std::vector<double>& edges) {
  const std::vector<double> own = data.at(data.contains("edges") ? "edges" : "boundaries");
  if (data.contains("boundaries") && data.at("boundaries") != own)
    fail(place, ": an axis has edges and boundaries that differ");
  if (own.size() < 2 ||
      std::adjacent_find(own.begin(), own.end(), std::greater_equal()) != own.end())
    fail(place, ": the boundaries of an axis must be two or more, and rise");
  result.bins[axis] = result.uneven.count[axis] = static_cast<std::uint32_t>(own.size() - 1);
  if (data.contains("bins") && data.at("bins") != result.bins[axis])
    fail(place, ": an axis has ", data.at("bins"), " bins but ", own.size(), " boundaries");
  result.uneven.first_edge[axis] = static_cast<std::uint32_t>(edges.size());
  result.geometry.origin[axis] = own.front();
  result.geometry.pitch[axis] = (own.back() - own.front()) / result.uneven.count[axis];
  edges.insert(edges.end(), own.begin(), own.end());
}

void read_bins(const json& axes, const std::string& place, Digitizer& result,
               std::vector<double>& edges) {
  if (!axes.is_array() || axes.empty() || axes.size() > 2)
    fail(place, ": binningdata must list one or two axes");
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const json& data = axes[i];
    const std::string direction = data.value("value", "");
    const std::size_t axis = direction == "binY" || direction == "AxisY"   ? 1
                             : direction == "binX" || direction == "AxisX" ? 0
                                                                           : i;
    const std::string type = data.value("type", "equidistant");
    if ((type != "equidistant" && type != "arbitrary") || data.contains("subdata"))
      fail(place,
           ": bins must be equidistant or arbitrary, and without subdata; list all their "
           "boundaries");
    if (type == "arbitrary") {
      read_edges(data, axis, place, result, edges);
      continue;
    }
    const double low = data.at("min"), high = data.at("max"), bins = data.at("bins");
    if (!(bins >= 1 && bins <= 0x1p31 && bins == std::floor(bins) && low < high))
      fail(place, ": an axis needs a whole, positive number of bins, and min below max");
    result.bins[axis] = static_cast<std::int64_t>(bins);
    result.geometry.origin[axis] = low;
    result.geometry.pitch[axis] = (high - low) / bins;
  }
}

int read_axis(const json& index, const std::string& place) {
  for (const int axis : {0, 1}) {
    if (index == axis) return axis;
  }
  fail(place, ": an index must be 0 or 1, for local0 or local1");
}

/// An axis that the list leaves out has the variance of one cell, if all its cells have the same.
void read_variances(const json& list, const std::string& place, Digitizer& result) {
  ModuleReadout& readout = result.readout;
  for (int axis = 0; axis < 2; ++axis) {
    readout.widths[axis] = result.uneven.count[axis] == 0 ? 1 : 0;
    readout.variance[axis][0] = result.geometry.pitch[axis] * result.geometry.pitch[axis] / 12;
  }
  for (const json& entry : list) {
    const int axis = read_axis(entry.at("index"), place);
    const std::vector<double> rms = entry.at("rms");
    if (rms.empty() || rms.size() > ModuleReadout::max_widths)
      fail(place, ": rms must list 1 to ", ModuleReadout::max_widths, " widths, not ", rms.size());
    readout.widths[axis] = static_cast<std::uint8_t>(rms.size());
    for (std::size_t k = 0; k < rms.size(); ++k) readout.variance[axis][k] = rms[k] * rms[k];
  }
}

Digitizer read_digitizer(const json& geometric, const std::string& place,
                         std::vector<double>& edges) {
  Digitizer result;
  read_bins(geometric.at("segmentation").at("binningdata"), place, result, edges);
  bool* const is_measured = result.geometry.is_measured;
  for (int axis = 0; axis < 2; ++axis)
    is_measured[axis] = !geometric.contains("indices") && result.bins[axis] > 1;
  for (const json& index : geometric.value("indices", json::array()))
    is_measured[read_axis(index, place)] = true;
  if (!is_measured[0] && !is_measured[1]) fail(place, ": measures neither local0 nor local1");
  result.readout.is_digital = geometric.value("digital", false);
  if (geometric.contains("threshold"))  // a cell must exceed it
    result.readout.min_value = std::nextafter(geometric.at("threshold").get<float>(), HUGE_VALF);
  if (geometric.contains("variances")) read_variances(geometric.at("variances"), place, result);
  return result;
}

/// The index of the entry with each id. A field that an entry does not name is 0.
using Hierarchy = std::map<std::uint64_t, std::size_t>;

void add_entry(Hierarchy& hierarchy, const json& entry, const std::string& place) {
  std::uint64_t id = 0;
  for (const IdField& field : id_fields) {
    const json value = entry.value(field.name, json(0U));
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() >> field.bits != 0)
      fail(place, ": ", field.name, " must be a whole number of ", field.bits, " bits");
    id |= value.get<std::uint64_t>() << field.shift;
  }
  if (!hierarchy.emplace(id, hierarchy.size()).second)
    fail(place, ": an earlier entry selects the same modules");
}

/// Drops the id's fields one by one, from the most specific. So only trailing zeros are wildcards:
/// volume 8 with sensitive 3 is that module of layer 0 alone.
std::optional<std::size_t> find_entry(const Hierarchy& hierarchy, std::uint64_t id) {
  for (auto field = id_fields.rbegin();; ++field) {
    if (const auto entry = hierarchy.find(id); entry != hierarchy.end()) return entry->second;
    if (field == id_fields.rend()) return std::nullopt;
    id -= field->of(id) << field->shift;
  }
}

/// Entries that no cell uses may hold anything.
std::vector<Digitizer> read_digitizers(std::string_view text, const std::string& name,
                                       const std::vector<std::uint64_t>& ids,
                                       std::vector<double>& edges) {
  std::string place = name;
  try {
    const json document = json::parse(text, [&](int depth, json::parse_event_t, json&) {
      if (depth > 64) fail(name, ": the JSON is nested more than 64 deep");
      return true;
    });
    const json& entries = document.at("entries");
    Hierarchy hierarchy;
    for (const json& entry : entries)
      add_entry(hierarchy, entry, place = name + ": entry " + std::to_string(hierarchy.size()));
    std::map<std::size_t, Digitizer> used;
    std::vector<Digitizer> digitizers;
    for (const std::uint64_t id : ids) {
      const auto index = find_entry(hierarchy, id);
      if (!index) fail_on_missing_module(name, id);
      if (used.count(*index) == 0) {
        place = name + ": entry " + std::to_string(*index);
        used[*index] = read_digitizer(entries.at(*index).at("value").at("geometric"), place, edges);
      }
      digitizers.push_back(used[*index]);
    }
    return digitizers;
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    fail(place, ": ",
         cause.substr(cause.find(' ') + 1, cause.find("; last read") - cause.find(' ') - 1));
  }
}

}  // namespace

GeometryTable parse_digitization(std::string_view text, const std::string& name,
                                 const CellTable& cells) {
  GeometryTable table;
  const std::vector<Digitizer> digitizers =
      read_digitizers(text, name, cells.geometry_ids, table.edges);
  for (std::size_t i = 0; i < cells.module.size(); ++i) {
    const std::int64_t* bins = digitizers[cells.module[i]].bins;
    if (cells.channel0[i] >= bins[0] || cells.channel1[i] >= bins[1]) {
      fail(name, ": module ", cells.geometry_ids[cells.module[i]], " has ", bins[0], " x ", bins[1],
           " bins, but cell ", i, " is at (", cells.channel0[i], ", ", cells.channel1[i], ")");
    }
  }
  for (const Digitizer& digitizer : digitizers) {
    table.modules.push_back(digitizer.geometry);
    table.readouts.push_back(digitizer.readout);
    if (!table.edges.empty()) table.bins.push_back(digitizer.uneven);
  }
  return table;
}

}  // namespace quadriga::io::detail
