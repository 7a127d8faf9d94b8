// Cells, hits, measurements, both formats of module geometry, and placements.
#include <quadriga/error.hpp>
#include <quadriga/io/cells.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = quadriga::io;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto attempt = [](auto parse) {
    try {
      parse();
    } catch (const quadriga::Error&) {
      // Refusal is the right answer to most inputs.
    }
  };
  const io::HitModules hits{{1, 5}, {2, 6}};
  io::CellTable cells;
  cells.geometry_ids = {std::uint64_t{16} << 56};
  cells.module = cells.channel0 = cells.channel1 = {0};
  cells.value = {1};
  attempt([&] { io::parse_cells(text, "fuzz", &hits); });
  attempt([&] { io::parse_cells(text, "fuzz", nullptr, nullptr, "2.5e-8"); });
  attempt([&] { io::parse_hit_modules(text, "fuzz"); });
  attempt([&] { io::format_measurements(io::parse_measurements(text, "fuzz")); });
  attempt([&] { io::parse_geometry(text, "fuzz", cells); });
  attempt([&] { io::parse_placements(text, "fuzz", cells, {}); });
  return 0;
}
