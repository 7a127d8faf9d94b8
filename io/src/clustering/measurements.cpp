// The measurement CSV of ACTS and traccc.
#include "decimal_times.hpp"

namespace quadriga::io {

MeasurementTable parse_measurements(std::string_view text, const std::string& name) {
  detail::TableReader table(text, name);
  std::vector<detail::ColumnNames> wanted{{"measurementid", "hitid"}};
  for (const char* column : {"geometryid", "localkey", "local0", "local1", "phi", "theta", "time",
                             "varlocal0", "varlocal1"})
    wanted.push_back({column});
  const auto columns = table.select(wanted);
  const std::optional<int> global[] = {table.find({"globalx"}), table.find({"globaly"}),
                                       table.find({"globalz"})};
  const auto event = table.find({"event"}), frame = table.find({"frame"});
  MeasurementTable measurements;
  detail::DecimalTimes times;
  while (table.width() > 0 && table.next_row()) {  // an event may have no cluster
    const std::string_view spelled = table.text(columns[2]);
    const bool is_raw = spelled.size() == 1 && spelled[0] >= 0 && spelled[0] < 8;
    const std::uint32_t key = is_raw ? spelled[0] : table.get<std::uint32_t>(columns[2]);
    MeasurementRecord row{table.get<std::uint64_t>(columns[1]),
                          {(key & 2) != 0, (key & 4) != 0},
                          {table.get<double>(columns[3]), table.get<double>(columns[4])},
                          {table.get<double>(columns[8]), table.get<double>(columns[9])}};
    for (int k = 0; k < 3; ++k) row.global[k] = global[k] ? table.get<double>(*global[k]) : NAN;
    if (event) row.event = table.get<std::uint64_t>(*event);
    if (frame) row.frame = table.get<std::uint64_t>(*frame);
    times.read(table, columns[7]);
    measurements.rows.push_back(row);
  }
  const CellTimes exact = times.to_ticks({}), rounded = times.to_rounded_ticks();
  for (std::size_t i = 0; i < measurements.rows.size(); ++i) {
    measurements.rows[i].time = rounded.time[i];
    if (exact.ticks_per_unit == 0) measurements.rows[i].exact_time = exact.spell(exact.time[i]);
  }
  measurements.ticks_per_unit = rounded.ticks_per_unit;
  return measurements;
}

std::string format_measurements(const MeasurementTable& measurements) {
  const auto& rows = measurements.rows;
  const bool has_events = !rows.empty() && rows[0].event,
             has_frames = !rows.empty() && rows[0].frame;
  std::string text =
      "measurement_id,geometry_id,local_key,local0,local1,phi,theta,time,var_local0,var_local1,"
      "var_phi,var_theta,var_time,global_x,global_y,global_z";
  text.append(has_events ? ",event" : "").append(has_frames ? ",frame" : "").append("\n");
  const auto append = [&](auto... numbers) {
    detail::append_row(text, ',', numbers...);
    text.back() = ',';
  };
  const CellTimes scale{{}, measurements.ticks_per_unit};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const MeasurementRecord& row = rows[i];
    append(i, row.geometry_id);
    // Both programs read the key as one raw byte, and would take the digit 6 for 0x36.
    text += {static_cast<char>(2 * row.is_measured[0] + 4 * row.is_measured[1]), ','};
    append(row.local[0], row.local[1], 0, 0);
    text.append(row.exact_time.empty() ? scale.spell(row.time) : row.exact_time).append(",");
    append(row.variance[0], row.variance[1], 0, 0, 0, row.global[0], row.global[1], row.global[2]);
    if (has_events) append(row.event.value_or(0));
    if (has_frames) append(row.frame.value_or(0));
    text.back() = '\n';
  }
  return text;
}

}  // namespace quadriga::io
