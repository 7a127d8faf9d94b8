// The file formats and the command line.
#include <filesystem>
#include <map>
#include <quadriga/io/detail/opengm.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>
#include <sstream>

#include "catch.hpp"

namespace quadriga::test {
namespace {

double energy(const io::PairwiseModel& model, const std::vector<int>& x) {
  const auto labels = model.unary.shape[1];
  double sum = model.constant;
  for (std::size_t i = 0; i < x.size(); ++i) sum += model.unary.values[i * labels + x[i]];
  for (const auto& edge : model.edges)
    sum += edge.weight *
           model.tables.values[(edge.table * labels + x[edge.first]) * labels + x[edge.second]];
  return sum;
}

constexpr const char* small_uai =
    "MARKOV\n3\n2 3 2\n3\n1 0\n2 1 0\n2 1 2\n\n2\n1 0.5\n6\n1 2 3 4 5 0\n6\n1 1 1 1 1 7\n";

TEST_CASE("mrf: a UAI table has its last variable fastest, in any order of the scope") {
  const auto model = io::parse_uai(small_uai, "a.uai");
  CHECK_NEAR(energy(model, {1, 1, 0}), -std::log(0.5 * 4), 1e-12);
  CHECK_NEAR(energy(model, {0, 2, 1}), -std::log(5 * 7), 1e-12);
  CHECK(energy(model, {1, 2, 1}) == HUGE_VAL);
  CHECK(energy(model, {2, 0, 0}) == HUGE_VAL);
  const auto typed =
      io::parse_uai("\xEF\xBB\xBF# mine\r\nmarkov\r\n1\t2\r\n1 1 0 # unary\r\n2 +1e0 .5", "a.uai");
  CHECK(typed.unary.values == std::vector{0.0, -std::log(0.5)});
}

TEST_CASE("mrf: a bad UAI file is refused with its line") {
  const auto parse = [](const std::string& text) { return io::parse_uai(text, "a.uai"); };
  CHECK_ERROR(parse("MRF 1"), "a.uai: line 1: expected MARKOV or BAYES");
  CHECK_ERROR(parse("MARKOV\n2000000000\n2"),
              "line 2: expected a number of variables that the file has room for");
  CHECK_ERROR(parse("MARKOV 3 2 2 2 1\n3 0 1 2"), "line 2: expected a pairwise model");
  CHECK_ERROR(parse("MARKOV 2 2 2 1\n2 1 1"), "two different variables");
  CHECK_ERROR(parse("MARKOV 1 2 1 1 0\n3 1 1 1"), "the size of the next table, 2");
  CHECK_ERROR(parse("MARKOV 1 2 1 1 0\n2\n0,5 1"), "line 3: expected a weight");
  CHECK_ERROR(parse("MARKOV 1 2 1 1 0\n2 1 -1"), "expected a weight");
  CHECK_ERROR(parse(std::string(small_uai) + "1"), "the end of the file");
  for (std::size_t size = 0; size + 1 < std::string(small_uai).size(); ++size)
    CHECK_ERROR(parse({small_uai, size}), "a.uai: line");
}

TEST_CASE("mrf: a UAI weight beyond a double keeps its logarithm") {
  const auto costs = io::parse_uai("MARKOV 1 4 1 1 0 4 2e-400 1E+999 3e-320 0e-999", "a.uai");
  CHECK_NEAR(costs.unary.values[0], 920.340890017, 1e-8);
  CHECK_NEAR(costs.unary.values[1], -2300.282507901, 1e-8);
  CHECK_NEAR(costs.unary.values[2], 735.728617469, 1e-8);
  CHECK(costs.unary.values[3] == HUGE_VAL);
  for (const std::string weight : {"-1e-400", "1e", "1e-4x", "inf", "nan", "1e1e1"})
    CHECK_ERROR(io::parse_uai("MARKOV 1 1 1 1 0 1 " + weight, "a.uai"), "expected a weight");
}

TEST_CASE("mrf: evidence of either layout leaves its variables one label") {
  const auto given = [](const char* evidence) {
    auto model = io::parse_uai(small_uai, "a.uai");
    io::apply_evidence(evidence, "a.evid", model);
    return model.unary.values;
  };
  const double never = HUGE_VAL, half = -std::log(0.5);
  for (const char* both : {"2 0 1 1 2", "2\n 1 2\n 0 1\n", "1\r\n2 0 1 1 2\r\n", "1 2 0 1 1 2"})
    CHECK(given(both) == std::vector<double>{never, half, never, never, never, 0, 0, 0, never});
  for (const char* none : {"0", "1\n0\n"})
    CHECK(given(none) == io::parse_uai(small_uai, "a.uai").unary.values);

  for (const char* several : {"2\n1 0 1\n1 0 0", "2\n0\n1 1 0"})
    CHECK_ERROR(given(several), "expected a single sample");
  CHECK_ERROR(given("3\n1 0 1\n1 0 0\n1 1 1"), "the number of samples, 1, but found");
  CHECK_ERROR(given(""), "a.evid: line 1");
  CHECK_ERROR(given("2 0 1 1"), "a.evid: line 1");
  CHECK_ERROR(given("1 3 0"), "a variable from 0 to 2");
  CHECK_ERROR(given("1 0 2"), "a label that variable 0 can take");
  CHECK_ERROR(given("2 0 1 0 0"), "a label that variable 0 can take");
}

TEST_CASE("mrf: read_uai finds the evidence beside a model, and does not guess") {
  for (const char* name : {"seen.uai", "seen.uai.gz"}) {
    const std::string model = temporary_file(name);
    io::write_file(model, small_uai);
    CHECK(io::read_uai(model).unary.values[0] == 0);
    for (const std::string& evidence :
         {model + ".evid", temporary_file("seen.uai.evid"), temporary_file("seen.uai.evid.gz")}) {
      io::write_file(evidence, "1 0 1");
      CHECK(io::read_uai(model).unary.values[0] == HUGE_VAL);
      CHECK(io::read_uai(model, "").unary.values[0] == 0);
      std::filesystem::remove(evidence);
    }
  }
  io::write_file(temporary_file("seen.evid"), "0");
  CHECK_ERROR(io::read_uai(temporary_file("seen.uai")), "seen.evid is its evidence");
  for (const char* name : {"seen.uai.evid", "seen.uai.evid.gz"})
    io::write_file(temporary_file(name), "0");
  CHECK_ERROR(io::read_uai(temporary_file("seen.uai")), "seen.uai.evid or ");
}

TEST_CASE("mrf: a model is no grid if that would cost its floats their digits") {
  io::PairwiseModel model{
      0, {{2, 2}, {0, 0.5, 0.25, 0}}, {{1, 2, 2}, {0, 8, 1, 0}}, {{0, 1, 0, 1}}};
  CHECK(io::as_grid(model));
  model.tables.values[1] = 1e9;
  CHECK(!io::as_grid(model));
  model.tables.values[1] = 1e30;  // a hard constraint, which stays in the table
  CHECK(io::as_grid(model).value().table.values == model.tables.values);
  model.tables.values[1] = 1;
  model.edges[0].weight = 1e30;
  CHECK(!io::as_grid(model));
}

struct MemoryDatasets final : io::detail::Datasets {
  std::map<std::string, std::vector<double>> sets = {
      {"header", {2, 0, 3, 3, 3, 16033, 0, 16006, 2, 16000, 1, 1}},
      {"numbers-of-states", {3, 3, 3}},
      {"factors", {0, 1, 2, 0, 1, 1, 1, 2, 1, 2, 0, 2, 1, 2}},
      {"function-id-16006/indices", {3, 3, 3, 3}},
      {"function-id-16006/values", {1, 4, 0, -2}},
      {"function-id-16000/indices", {1, 3}},
      {"function-id-16000/values", {10, 20, 30}}};

  std::vector<std::int64_t> integers(const std::string& path) override {
    return {sets[path].begin(), sets[path].end()};
  }
  std::vector<double> reals(const std::string& path) override { return sets[path]; }
};

TEST_CASE("mrf: OpenGM functions that differ in weight become one grid table") {
  MemoryDatasets datasets;
  const auto model = io::detail::decode_opengm(datasets, "a.h5");
  CHECK(energy(model, {0, 0, 1}) == 1 - 2 + 20);
  const auto grid = io::as_grid(model);
  REQUIRE(grid);
  CHECK(grid->horizontal.values == std::vector<double>{3, -2});

  const auto spoilt = [](const char* path, int index, double value) {
    MemoryDatasets changed;
    changed.sets[path][index] = value;
    return io::detail::decode_opengm(changed, "a.h5");
  };
  CHECK_ERROR(spoilt("header", 6, 1), "type 16033 (field of experts)");
  CHECK_ERROR(spoilt("header", 3, 2e9), "factors: ends after 14 values");
  CHECK_ERROR(spoilt("factors", 4, 3), "factors[4]: a variable is 3");
  CHECK_ERROR(spoilt("factors", 0, 2), "uses function 2 of 2");
  CHECK_ERROR(spoilt("numbers-of-states", 1, 2), "has 3 labels for variable 1, which has 2");
  CHECK_ERROR(spoilt("function-id-16000/indices", 0, 3), "order is 3");
}

TEST_CASE("mrf: the command line solves arrays, and says what is wrong with others") {
  const auto file = [](const char* name, const io::Array<double>& array) {
    io::write_npy(temporary_file(name), array);
    return temporary_file(name);
  };
  const auto unary = file("unary.npy", {{1, 3, 3}, {0, 9, 9, 5, 5, 0, 9, 1, 9}});
  const auto out = temporary_file("labels.npy"), picture = temporary_file("labels.png");
  const auto run = run_program("mrf " + unary +
                               " --pairwise quadratic --lambda 2 --truncate 3 --json -o " + out);
  CHECK(run.number("energy") == 8);
  CHECK_NEAR(run.number("lower_bound"), 8, 0.01);

  const auto weights = " --weights-h " + file("h.npy", {{1, 2}, {0, 2}}) + " --weights-v " +
                       file("v.npy", {{0, 3}, {}});
  CHECK(run_program("mrf " + unary + weights + " --method anneal --json -o " + picture)
            .number("energy") == 3);
  CHECK(io::read_image(picture).values == std::vector<std::uint16_t>{0, 254, 127});
  CHECK(run_program("mrf " + unary + " --json --clamp " + file("clamp.npy", {{1, 3}, {-1, 1, -1}}))
            .number("energy") == 7);

  const auto refusal = [&](const std::string& arguments) {
    const auto failed = run_program("mrf " + arguments + " -o " + out);
    if (failed.status == 2) throw Error(failed.err);
  };
  CHECK_ERROR(refusal(file("nan.npy", {{1, 1, 2}, {0, std::nan("")}})),
              "nan.npy: mrf: unary(0, 0, 1) is nan");
  CHECK_ERROR(refusal(file("flat.npy", {{2}, {0, 1}})), "flat.npy: has 1 axes");
  CHECK_ERROR(refusal(unary + " --method best --marginals m.npy"), "--marginals does nothing");
  CHECK_ERROR(refusal("--stereo a.png b.png"), "needs --labels");
  CHECK(io::read_npy<double>(out).shape == std::vector<std::int64_t>{1, 3});
}

TEST_CASE("mrf: OpenGM's own files give their known optima", "[data]") {
  const auto folder = data_file("mrf/");
  if (!folder || !QUADRIGA_HAS_HDF5) return;
  const auto tiny = *folder + "tiny-opengm-written.h5";
  CHECK(energy(io::read_opengm(tiny), {0, 2, 2, 0, 1, 1}) == 24.5);
  CHECK(energy(io::read_opengm(tiny), {2, 1, 0, 0, 2, 1}) == 70.5);
  CHECK(run_program("mrf --json " + tiny).number("energy") == 24.5);
  for (const char* method : {"best", "anneal"})
    CHECK_NEAR(
        run_program("mrf --json " + *folder + "triplepoint4-plain-ring.h5 --method " + method)
            .number("energy"),
        484.5907, 1e-3);
  io::write_file(temporary_file("cut.h5"), io::read_file(tiny).substr(0, 9000));
  CHECK_ERROR(io::read_opengm(temporary_file("cut.h5")), "cut short");
}

TEST_CASE("mrf: on the UAI grids, marginals are right or the diagnostics object", "[data][slow]") {
  const auto folder = data_file("mrf/");
  if (!folder) return;
  const std::pair<std::string, double> optima[] = {
      {"Grids_11", -387.895}, {"Grids_12", -695.82487}, {"Grids_15", -635.45099}};
  const std::string marginals = temporary_file("marginals.npy");
  const std::string sample =
      "mrf --json --chains 8 --sweeps 2000 --allow-unmixed --marginals " + marginals + " ";
  for (const auto& [name, optimum] : optima) {
    const std::string model = *folder + name + ".uai";
    INFO(model);
    CHECK(io::as_grid(io::read_uai(model)).has_value() == (name != "Grids_11"));

    // On a spin glass seeds end up to 1.6% above the optimum, and only about one in two finds it.
    double lowest = HUGE_VAL;
    for (int seed = 0; seed < 12; ++seed) {
      INFO("seed " << seed);
      const auto best = run_program("mrf --json --threads 1 --sweeps 100 --seed " +
                                    std::to_string(seed) + " " + model);
      CHECK_NEAR(best.number("energy"), optimum, 0.03 * -optimum);
      CHECK(best.number("lower_bound") <= optimum);
      lowest = std::min(lowest, best.number("energy"));
    }
    CHECK_NEAR(lowest, optimum, 1e-3);

    const auto run = run_program(sample + model);
    const auto found = io::read_npy<double>(marginals).values;
    std::istringstream reference(io::read_file(model + ".MAR"));
    std::string word;
    reference >> word >> word;
    double worst = 0, labels = 0, first = 0, second = 0;
    for (std::size_t i = 0; reference >> labels >> first >> second; i += 2)
      worst = std::max(worst, std::abs(found.at(i) - first));
    CHECK(worst > 0);
    CHECK((worst < 0.05 || run.out.find("\"mixed\":false") != std::string::npos));
  }
}

}  // namespace
}  // namespace quadriga::test
