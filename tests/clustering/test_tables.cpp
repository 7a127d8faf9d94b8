// Which columns of a table of cells mean what, and times in any unit.
#include <filesystem>
#include <numeric>
#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>
#include <random>

#include "catch.hpp"

namespace quadriga::test {
namespace {

std::string on_case(const std::string& name, const std::string& flags = "") {
  return "cluster " + case_file("clustering/" + name) + " --json " + flags;
}

double clusters_of(const std::string& name, const std::string& flags = "") {
  return run_program(on_case(name, flags)).number("clusters");
}

std::size_t modules_of(const std::string& text, const char* choices = nullptr) {
  io::Columns columns = choices ? io::Columns(choices) : io::Columns();
  return io::parse_cells(text, "f", nullptr, &columns).geometry_ids.size();
}

TEST_CASE("events, frames and chips keep clusters apart") {
  const std::string out = temporary_file("frames.csv"), shapes = temporary_file("shapes.csv");
  CHECK(clusters_of("frames.csv", "-o " + out + " --shapes " + shapes) == 3);
  CHECK(io::parse_measurements(io::read_file(out), out).rows.at(2).frame == 2U);
  CHECK(io::read_file(shapes).find("covariance,frame\n0,0,1,10,5,5,5,5,0,0\n") !=
        std::string::npos);
  CHECK(clusters_of("frames.csv", "--columns ignore=frame") == 1);
  CHECK(clusters_of("chipid.csv", "--time-window 5") == 2);
  CHECK(clusters_of("two_labels.npy") == 1);
  CHECK(modules_of("Event_ID,frame,chip,x,y\n0,0,0,1,1\n0,1,0,1,1\n1,0,0,1,1\n0,0,0,2,2\n") == 3);
  CHECK(modules_of("volume_id,layer_id,module_id,ch0,ch1\n7,2,1,0,0\n7,4,1,0,0\n") == 2);
}

TEST_CASE("a column that could part or weigh cells is not passed over") {
  CHECK_REFUSAL(on_case("unknown_module.csv"), "the columns sensor, energy; say --columns");
  const ProgramRun run =
      run_program(on_case("unknown_module.csv", "--columns module=sensor,value=energy"));
  CHECK(run.number("clusters") == 3);
  CHECK(run.out.find(R"("channel0=col","channel1=row","module=sensor","value=energy")") !=
        std::string::npos);
  CHECK(clusters_of("unknown_module.csv", "--columns module=none,value=none") == 1);
  CHECK(clusters_of("tp.csv") == 2);
  for (const std::string name : {"evtNo", "iframe", "asic", "zpos", "col"})
    CHECK_ERROR(modules_of(name + ",chip,x,y,tot\n0,0,5,5,1\n"), "or ignore=" + name);
  CHECK(modules_of(",x,y,tot\n0,5,5,1\n1,5,6,1\n") == 1);

  io::Array<float> hits{{10, 3}, std::vector<float>(30)};
  std::iota(hits.values.begin(), hits.values.end(), 1.0F);
  io::write_npy(temporary_file("hits.npy"), hits);
  CHECK_REFUSAL("cluster " + temporary_file("hits.npy"), "or a list of hits; say --mask");
  CHECK(run_program("cluster --mask --json " + temporary_file("hits.npy")).number("clusters") == 1);

  const std::string layered = "layer,chip,x,y,tot\n0,0,1,1,1\n1,0,1,1,1\n";
  CHECK_ERROR(modules_of(layered), "'layer' seems to keep cells apart");
  CHECK(modules_of(layered, "frame=layer") == 2);
  CHECK(modules_of(layered, "ignore=layer") == 1);
  CHECK_ERROR(modules_of("module,chip_id,x,y,tot\n0,0,1,1,1\n"), "'chip_id' seems to keep");
  CHECK(modules_of("7 1 1\n8 1 1\n", "module=1,channel0=2,channel1=3") == 2);
}

TEST_CASE("times and windows keep all their digits") {
  CHECK(clusters_of("seconds.csv", "--time-window 1e-7") == 2);
  CHECK(clusters_of("seconds.csv", "--time-window 2.5e-8") == 2);
  CHECK(clusters_of("seconds.csv", "--time-window 2.4999e-8") == 3);
  CHECK(clusters_of("seconds.csv", "--time-window 0") == 3);
  CHECK(clusters_of("seconds.csv", "--time-window 1e60") == 1);
  CHECK(clusters_of("ft.csv", "--time-window 0.5") == 2);
  CHECK(clusters_of("ft.csv", "--time-window 0.8") == 1);
  const std::string out = temporary_file("times.csv");
  CHECK(clusters_of("ten_seconds_ns.csv", "--time-window 100 -o " + out) == 1);
  CHECK(io::read_file(out).find(",10000000001.5625,") != std::string::npos);
  CHECK_REFUSAL(on_case("ft.csv", "--time-window -1"), "is not a number from 0 up");
  CHECK_REFUSAL(on_case("frames.csv", "--time-window 1"), "--time-window needs times");

  const io::CellTable wide =
      io::parse_cells("x,y,t\n0,0,-2.5000000000000002e-08\n0,0,1.7e9\n0,0,0\n0,0,1200\n", "f",
                      nullptr, nullptr, "1");
  std::string spelled;
  for (const std::int64_t tick : wide.time) spelled += wide.spell(tick) + " ";
  CHECK(spelled == "-0.000000025000000000000002 1700000000 0 1200 ");
}

TEST_CASE("times with more digits than ticks have still link exactly") {
  std::mt19937 random(1);
  std::vector<std::int64_t> counts(300);  // of 10^-20, after one of two whole seconds
  std::string text = "x,y,t\n";
  for (std::int64_t& count : counts) {
    const std::int64_t second = random() % 2, fraction = 1000 + random() % 400;
    text += "0,0," + std::to_string(second) + ".0000000000000000" + std::to_string(fraction) + "\n";
    count = (second << 40) + fraction;
  }
  for (const int window : {0, 1, 7, 150, 9000}) {
    const io::CellTable cells =
        io::parse_cells(text, "f", nullptr, nullptr, std::to_string(window) + "e-20");
    REQUIRE(cells.ticks_per_unit == 0);
    int wrong = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      for (std::size_t j = 0; j < counts.size(); ++j) {
        const std::int64_t ticks = cells.time[i] - cells.time[j], exact = counts[i] - counts[j];
        wrong += (ticks < 0) != (exact < 0) || (ticks <= *cells.time_window) != (exact <= window);
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("measurement files of 1.0 still read") {
  const std::string header =
      "measurement_id,geometry_id,local_key,local0,local1,phi,theta,time,var_local0,var_local1,"
      "var_phi,var_theta,var_time\n";
  CHECK(io::parse_measurements(header, "f").rows.empty());
  const auto table =
      io::parse_measurements(header + "0,5,2,1.5,2.5,0,0,1e-06,0.25,0.5,0,0,0\n", "f");
  const io::MeasurementRecord& row = table.rows.at(0);
  CHECK((row.is_measured[0] && !row.is_measured[1] && row.local[1] == 2.5));
  CHECK(row.time * 1'000'000 == table.ticks_per_unit);
}

TEST_CASE("the cluster command checks all its outputs and flags before it writes") {
  const std::string out = temporary_file("never.csv"), first = "-o " + out;
  CHECK_REFUSAL(on_case("hits.csv", first + " --shapes " + out), "would replace the output of");
  CHECK_REFUSAL(on_case("hits.csv", first + " --labels l.png"), "the extension must be csv|npy");
  CHECK_REFUSAL(on_case("hits.csv", first + " --shapes s.npy"), "the extension must be csv");
  CHECK_REFUSAL(on_case("hits.csv", first + " --labels none/l.csv"), "folder does not exist");
  CHECK_REFUSAL(on_case("hits.csv", first + " --no-shift"), "goes with --geometry");
  CHECK_REFUSAL(on_case("two_labels.npy", first + " --duplicates max"), "this is an image");
  CHECK_REFUSAL(on_case("two_labels.npy", first + " --columns value=v"), "no input is a table");

  const std::string full = temporary_file("full.csv");
  std::filesystem::create_symlink("/dev/full", full);
  CHECK(run_program(on_case("hits.csv", first + " --shapes " + full)).status == 1);
  CHECK(!std::filesystem::exists(out));
}

TEST_CASE("a signal leaves no temporary file") {
  const std::string folder = temporary_file("signal"), pipe = temporary_file("pipe.csv");
  std::filesystem::create_directory(folder);
  // Nobody reads the pipe, so the program waits there with its first output pending.
  const std::string stop =
      " & until ls -A " + folder + " | grep -q .; do sleep 0.05; done; kill $!; wait $!";
  const ProgramRun run =
      run_program(on_case("hits.csv", "-o " + folder + "/m.csv --shapes " + pipe + stop),
                  "mkfifo " + pipe + ";");
  CHECK(run.status == 128 + 15);
  CHECK(std::filesystem::is_empty(folder));
}

}  // namespace
}  // namespace quadriga::test
