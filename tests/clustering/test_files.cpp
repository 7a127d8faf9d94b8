// The file formats, and the command line on real data.
#include <algorithm>
#include <array>
#include <cstring>
#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <quadriga/io/table.hpp>
#include <quadriga/version.hpp>

#include "catch.hpp"
#include "columns.hpp"

namespace quadriga::test {
namespace {

std::string saved(const std::string& name, const std::string& text) {
  io::write_file(temporary_file(name), text);
  return temporary_file(name);
}

TEST_CASE("cells keep 64-bit ids and ticks, whatever the dialect") {
  for (const char* text :
       {"geometry_id,hit_id,channel0,channel1,timestamp,value\n"
        "18446744073709551615,0,1,2,9007199254740993,0.5\n7,0,3,4,-1,2\n",
        "18446744073709551615 0 1 2 9007199254740993 0.5\n7 0 3 4 -1 2",
        "\xEF\xBB\xBFToT;Y;X;T;Chip\r\n0,5;2;1;9007199254740993;18446744073709551615\r\n"
        "\r\n2;4;3;-1;7\r\n"}) {
    const io::CellTable cells = io::parse_cells(text, "f");
    CHECK(cells.geometry_ids == std::vector<std::uint64_t>{7, UINT64_MAX});
    CHECK(cells.module == std::vector<std::uint32_t>{1, 0});
    CHECK(cells.channel0 == std::vector<std::uint32_t>{1, 3});
    CHECK(cells.channel1 == std::vector<std::uint32_t>{2, 4});
    CHECK(cells.value == std::vector{0.5F, 2.0F});
    CHECK(cells.time == std::vector<std::int64_t>{9007199254740993, -1});
  }
  const io::CellTable fractions = io::parse_cells("x,y,t\n0,0,2\n1,1,0.25\n2,2,1e1\n", "f");
  CHECK(fractions.time == std::vector<std::int64_t>{200, 25, 1000});
  CHECK(fractions.ticks_per_unit == 100);
}

TEST_CASE("bad cells are refused with their line") {
  CHECK_ERROR(io::parse_cells("x,y\n1,2\n-1,2\n", "f"), "f: line 3");
  CHECK_ERROR(io::parse_cells("x,y\n1,4000000000\n", "f"), "above 2^31");
  CHECK_ERROR(io::parse_cells("x,y,value\n1,2,nan\n", "f"), "not a finite float");
  CHECK_ERROR(io::parse_cells("x,y,t\n1,2,1e30\n1,2,1e-9\n", "f"), "more than 37 digits");
  CHECK_ERROR(io::parse_cells("x,y,t\n1,2,nan\n", "f"), "is not finite");
  CHECK_ERROR(io::parse_cells("x,y,tot\n", "f"), "no row of numbers");
  CHECK_ERROR(io::parse_cells("1,2,3\n", "f"), "found 3 columns");
  CHECK_ERROR(io::parse_cells("", "f"), "is empty");
  CHECK_ERROR(io::parse_cells("x,y\n1,2\n#DIV/0!,2\n", "f"), "line 3");
  CHECK_ERROR(io::parse_cells("a,b,c,d,e\n1,2,3,4,5\n", "f"), "channel0");
  CHECK_ERROR(io::parse_cells("hit_id,ch0,ch1,value\n1,2,3,4\n", "f"), "--hits");
  const io::HitModules hits =
      io::parse_hit_modules("hit_id,volume_id,layer_id,module_id\n2,7,2,1\n", "h");
  CHECK_ERROR(io::parse_cells("hit_id,ch0,ch1,value\n1,2,3,4\n", "f", &hits),
              "not in the hits table");
}

TEST_CASE("the most specific digitization entry serves a module") {
  const auto entry = [](const std::string& selector, int bins) {
    return "{" + selector +
           R"("value": {"geometric": {"segmentation": {"binningdata": [{"bins": )" +
           std::to_string(bins) +
           R"(, "min": -4, "max": 4}, {"bins": 1, "min": -9, "max": 9}]}}}})";
  };
  const std::string text =
      R"({"entries": [)" + entry(R"("volume": 1, "layer": 2, "sensitive": 3,)", 16) + "," +
      entry(R"("volume": 1,)", 4) + "," + entry(R"("volume": 1, "layer": 2,)", 8) + "]}";
  constexpr std::uint64_t volume = 1ULL << 56, layer = 2ULL << 36;
  io::CellTable cells = io::parse_cells("x,y\n3,0\n", "f");
  cells.geometry_ids = {volume + (3 << 8), volume + layer + 3, volume + layer + (3 << 8) + 1};
  const auto modules = io::parse_geometry(text, "g", cells).modules;
  CHECK(std::vector{modules[0].pitch[0], modules[1].pitch[0], modules[2].pitch[0]} ==
        std::vector{2.0, 1.0, 0.5});
  CHECK(!modules[0].is_measured[1]);
  cells.channel0[0] = 4;
  CHECK_ERROR(io::parse_geometry(text, "g", cells), "has 4 x 1 bins");
  cells.geometry_ids.push_back(2 * volume);
  CHECK_ERROR(io::parse_geometry(text, "g", cells), "no geometry for module 144115188075855872");
  CHECK_ERROR(io::parse_geometry(text.substr(0, 99), "g", cells), "line 1");
  CHECK_ERROR(io::parse_geometry(R"({"entries": [)" + entry("", 0) + "]}", "g", cells), "entry 0");
}

TEST_CASE("the cluster command writes measurements, labels, shapes and pictures") {
  const std::string cells =
      saved("cells.csv", "chip,x,y,t,tot\n5,1,1,10,1\n5,2,2,12,3\n5,2,2,90,1\n");
  const std::string out = temporary_file("out.csv"), labels = temporary_file("labels.npy");
  const std::string shapes = temporary_file("shapes.csv"), picture = temporary_file("out.png");
  REQUIRE(run_program("cluster " + cells + " --time-window 2 -o " + out + " --labels " + labels +
                      " --shapes " + shapes)
              .status == 0);
  const auto rows = io::parse_measurements(io::read_file(out), out).rows;
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].geometry_id == 5);
  CHECK(rows[0].local[1] == 2.25);
  CHECK(rows[1].time == 90);
  CHECK(io::read_npy<std::int32_t>(labels).values == std::vector{0, 0, 1});
  CHECK(read_columns(shapes, {{"size"}, {"charge"}}) == std::vector{2.0, 4.0, 1.0, 1.0});

  const std::string mask = temporary_file("mask.npy");
  io::write_npy(mask, io::Array<float>{{2, 3}, {5, 1, 5, 0, 0, 0}});
  CHECK(run_program("cluster " + mask + " --min-value 2 --json -o " + picture).number("clusters") ==
        2);
  CHECK(run_program("cluster " + picture + " --min-value 100 --json").number("cells") == 2);

  const ProgramRun refused = run_program("cluster " + cells + " --duplicates refuse -o " + out);
  CHECK(refused.status == 2);
  CHECK(refused.err.find("cells.csv") != std::string::npos);
  CHECK(io::parse_measurements(io::read_file(out), out).rows.size() == 2);
  CHECK(run_program("cluster " + cells + " --spacepoints " + out).status == 2);
}

/// Timepix3 packets of type 0xB are pixel hits.
std::string decode_spidr(const std::string& bytes) {
  std::string text = "chip,x,y,t,tot\n";
  for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
    std::uint64_t packet = 0;
    std::memcpy(&packet, &bytes[at], 8);
    if (packet >> 60 != 0xB) continue;
    const std::uint64_t pixel = packet >> 44 & 7,
                        coarse = (packet & 0xFFFF) << 14 | (packet >> 30 & 0x3FFF);
    io::detail::append_row(text, ',', 0, (packet >> 52 & 0xFE) + pixel / 4,
                           (packet >> 45 & 0xFC) + pixel % 4, 16 * coarse - (packet >> 16 & 0xF),
                           packet >> 20 & 0x3FF);
  }
  return text;
}

void check_listed_counts(bool large_files) {
  const auto folder = data_file("clustering/");
  if (!folder) return;
  std::istringstream sources(io::read_file(*folder + "SOURCES.tsv"));
  int checked = 0;
  for (std::string line; std::getline(sources, line);) {
    std::istringstream row(line);
    std::array<std::string, 10> field;
    for (std::string& text : field) std::getline(row, text, '\t');
    const std::string& file = field[0];
    if (!std::isdigit(field[5][0]) || (std::stoi(field[5]) > 50'000) != large_files) continue;
    std::string arguments = io::extension(file) == "raw"
                                ? saved("spidr.csv", decode_spidr(io::read_file(*folder + file)))
                                : *folder + file;
    if (file.find("timepix") == 0) arguments += " --time-window 192";
    if (file.find("000-cells") != std::string::npos && file.find("trackml") == 0)
      arguments += " --hits " + *folder + "trackml/event000021000-hits.csv.gz";
    for (const int connectivity : {8, 4}) {
      std::string first_output;
      for (const std::string& backend : build_info().backends) {
        INFO(file << " on " << backend);
        const std::string out = temporary_file("counts.csv");
        std::ostringstream command;
        command << "cluster " << arguments << " --json --backend " << backend << " --connectivity "
                << connectivity << " -o " << out;
        const ProgramRun run = run_program(command.str());
        REQUIRE(run.err.empty());
        CHECK(run.number("cells") == std::stod(field[5]));
        CHECK(run.number("distinct_cells") == std::stod(field[6]));
        CHECK(run.number("modules") == std::stod(field[7]));
        CHECK(run.number("clusters") == std::stod(field[connectivity == 8 ? 8 : 9]));
        if (first_output.empty()) first_output = io::read_file(out);
        CHECK((io::read_file(out) == first_output));
      }
    }
    ++checked;
  }
  CHECK(checked == (large_files ? 3 : 8));
}

TEST_CASE("small real files give their listed counts", "[data]") { check_listed_counts(false); }
TEST_CASE("large real files give their listed counts", "[data][slow]") {
  check_listed_counts(true);
}

TEST_CASE("traccc's and ACTS' own files load", "[data]") {
  const auto folder = data_file("clustering/");
  if (!folder) return;
  const auto sample =
      io::parse_measurements(io::read_file(*folder + "traccc/mock-measurements.csv"), "f").rows;
  REQUIRE(sample.size() == 3);
  CHECK((sample[0].is_measured[0] && sample[0].is_measured[1]));
  const std::string out = temporary_file("odd.csv");
  for (const char* version : {"acts2026", "aas2024"}) {
    REQUIRE(run_program("cluster " + *folder + "odd/aas_a395b069-cells.csv -o " + out +
                        " --geometry " + *folder + "odd/odd-digi-geometric-config_" + version +
                        ".json")
                .status == 0);
  }
  const auto rows = io::parse_measurements(io::read_file(out), out).rows;
  CHECK_NEAR(rows.at(0).local[0], -16.5 + 194.5 * 0.05, 1e-12);
  CHECK(std::all_of(rows.begin(), rows.end(), [](auto row) { return row.is_measured[1]; }));
}

}  // namespace
}  // namespace quadriga::test
