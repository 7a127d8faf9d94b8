// The command gives the right answer, or refuses and writes nothing.
#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>
#include <quadriga/io/npy.hpp>

#include "catch.hpp"

namespace quadriga::test {
namespace {

std::string input(const std::string& name) { return case_file("mrf/" + name); }

std::string saved(const char* name, const io::Array<double>& array) {
  io::write_npy(temporary_file(name), array);
  return temporary_file(name);
}

ProgramRun solved(const std::string& arguments) {
  ProgramRun run = run_program("mrf --json " + arguments);
  INFO(arguments << ": " << run.err);
  REQUIRE(run.status == 0);
  CHECK(run.err.empty());
  return run;
}

/// Throws the program's complaint.
void refusal(const std::string& arguments) {
  const std::string output = temporary_file("refused.npy");
  const ProgramRun run = run_program("mrf " + arguments + " -o " + output);
  CHECK(!std::filesystem::exists(output));
  if (run.status == 2) throw Error(run.err);
}

bool says(const ProgramRun& run, const std::string& text) {
  return run.out.find(text) != std::string::npos;
}

std::string weighted(const std::string& name) {
  return input(name + "_u.npy") + " --weights-h " + input(name + "_h.npy") + " --weights-v " +
         input(name + "_v.npy");
}

TEST_CASE("mrf: the command solves a model with a heavy edge, and says why it stopped") {
  const auto best = solved(weighted("heavy") + " --gap 0 --sweeps 300");
  CHECK_NEAR(best.number("energy"), 8320.23, 0.01);
  for (const char* seed : {"0", "1", "2"}) {
    const auto annealed = solved(weighted("heavy") + " --method anneal --seed " + seed);
    CHECK(annealed.number("energy") >= best.number("energy"));
    // Seeds end up to 0.1% above.
    CHECK(annealed.number("energy") <= 1.002 * best.number("energy"));
    CHECK(says(annealed, R"("stopped":"sweeps")"));
  }
  CHECK(says(solved(weighted("heavy")), R"("stopped":"gap")"));
  CHECK(says(solved(weighted("seeds") + " --clamp " + input("seeds_c.npy") + " --time-limit 0"),
             R"("stopped":"time")"));
}

TEST_CASE("mrf: the command keeps the digits of costs under a large constant") {
  const auto unary = saved("raised.npy", {{1, 2, 2}, {1e9 + 0.5, 1e9, 1e9 + 0.25, 1e9 + 3}});
  CHECK(solved(unary).number("energy") == 2e9 + 0.75);
}

TEST_CASE("mrf: the command is exact where labels spread from seeds, and on a path") {
  const auto cut = solved(weighted("seeds") + " --clamp " + input("seeds_c.npy"));
  CHECK(cut.number("energy") == 1421);  // by max-flow
  CHECK(cut.number("lower_bound") == 1421);
  CHECK_NEAR(solved(input("path.uai")).number("energy"), 1, 1e-6);
}

TEST_CASE("mrf: the command takes volumes, rings, diagonals and graphs") {
  const std::string output = temporary_file("labels.npy");
  const auto check = [&](const std::string& arguments, double energy,
                         const io::Array<double>& labels) {
    CHECK_NEAR(solved(arguments + " -o " + output).number("energy"), energy, 1e-6);
    CHECK(io::read_npy<double>(output).shape == labels.shape);
    CHECK(io::read_npy<double>(output).values == labels.values);
  };
  const std::vector<double> costs{0, 9, 0, 0.5, 9, 0};
  const std::string volume = saved("volume.npy", {{3, 1, 1, 2}, costs});
  check(volume, 1, {{3, 1, 1}, {0, 0, 1}});
  check(volume + " --weights-h " + saved("h.npy", {{3, 1, 0}, {}}) + " --weights-v " +
            saved("v.npy", {{3, 0, 1}, {}}) + " --weights-d " + saved("d.npy", {{2, 1, 1}, {1, 3}}),
        1.5, {{3, 1, 1}, {0, 1, 1}});
  std::vector<double> dot(18, 0);
  for (int i = 0; i < 9; ++i) dot[2 * i + (i == 0 ? 0 : 1)] = 9;
  const std::string grid = saved("dot.npy", {{3, 3, 2}, dot});
  const io::Array<double> corner{{3, 3}, {1, 0, 0, 0, 0, 0, 0, 0, 0}};
  check(grid + " --periodic", 4, corner);
  check(grid + " --neighbours 8", 2 + std::sqrt(0.5), corner);

  const std::string graph = saved("nodes.npy", {{3, 2}, costs}) + " --edges " +
                            saved("edges.npy", {{3, 2}, {0, 1, 1, 2, 2, 0}});
  check(graph + " --weights " + saved("w.npy", {{3}, {1, 3, 2}}), 3.5, {{3}, {0, 1, 1}});
  check(graph + " --clamp " + saved("clamp.npy", {{3}, {1, -1, -1}}), 9.5, {{3}, {1, 1, 1}});
  check(graph + " --start " + saved("start.npy", {{3}, {1, 1, 0}}), 2, {{3}, {0, 0, 1}});
  check(graph + " --candidates " + saved("views.npy", {{3, 2}, {60000, -1, 5, 60000, 5, 60000}}),
        0.5, {{3}, {60000, 60000, 60000}});
  CHECK_ERROR(refusal(temporary_file("nodes.npy")), "--edges");
  CHECK_ERROR(refusal(graph + " --clamp " + temporary_file("edges.npy")), "is 3 x 2; expected 3");
}

TEST_CASE("mrf: the command refuses a gap that stays wide, unless the user sets the limit") {
  // Three edges of a square attract and one repels: the least energy is 0, and the bound -1.
  const std::string weights = " --weights-h " + saved("square_h.npy", {{2, 1}, {1, 1}}) +
                              " --weights-v " + saved("square_v.npy", {{1, 2}, {1, -1}});
  for (const double constant : {0.0, 1000.0, -1e9}) {
    const std::string square =
        saved("square.npy", {{2, 2, 2}, std::vector<double>(8, constant)}) + weights;
    CHECK_ERROR(refusal(square), "may be far from the minimum");
    for (const char* limit : {" --sweeps 40", " --gap 1", " --time-limit 0"})
      CHECK(solved(square + limit).number("energy") == 4 * constant);
  }
}

TEST_CASE("mrf: the command refuses labels that break a hard constraint") {
  const double never = HUGE_VAL;
  const std::string torn = saved("torn.npy", {{1, 2, 2}, {0, never, never, 0}}) + " --table " +
                           saved("tied.npy", {{2, 2}, {0, never, never, 0}});
  CHECK_ERROR(refusal(torn), "no labelling meets all hard constraints");
  for (const char* method : {"anneal", "sample"})
    CHECK_ERROR(refusal(torn + " --method " + method), "still break a hard constraint");
}

TEST_CASE("mrf: the command applies evidence, and names its file") {
  const std::string marginals = temporary_file("marginals.npy");
  const std::string command = input("evidence.uai") + " --marginals " + marginals;
  const auto chance_of_one = [&](int variable) {
    return io::read_npy<double>(marginals).values.at(2 * variable + 1);
  };
  CHECK(says(solved(command), "evidence.uai.evid"));
  CHECK(chance_of_one(0) == 1);
  CHECK_NEAR(chance_of_one(1), 1 / (1 + std::exp(-3)), 0.02);
  CHECK(says(solved(command + " --no-evidence"), R"("evidence":null)"));
  CHECK_NEAR(chance_of_one(0), 0.5, 0.05);
  io::write_file(temporary_file("other.txt"), "1 1 0\n");
  solved(command + " --evidence " + temporary_file("other.txt"));
  CHECK(chance_of_one(1) == 0);
}

TEST_CASE("mrf: the command writes marginals only of chains that have mixed") {
  const std::string path = temporary_file("phases.npy"), marginals = " --marginals " + path;
  if (QUADRIGA_HAS_HDF5) {
    const std::string clique =
        input("clique.h5") + " --sweeps 200 --burn-in 20 --sampler scanline" + marginals;
    CHECK_ERROR(refusal(clique), "stays in another phase");
    CHECK(!std::filesystem::exists(path));
    CHECK(says(solved(clique + " --allow-unmixed"), R"("mixed":false)"));
    CHECK(std::filesystem::exists(path));
  }
  for (const std::string& flags :
       {marginals, marginals + " --chains 2", std::string(" --method sample")})
    CHECK(says(solved(input("flat.npy") + " --lambda 0" + flags), R"("mixed":true)"));
}

TEST_CASE("mrf: the command reads extreme weights, and compressed models") {
  CHECK_NEAR(solved(input("tiny.uai")).number("energy"), -std::log(0.9), 1e-4);
  if (!QUADRIGA_HAS_HDF5) return;
  CHECK(solved(input("potts_big.h5")).number("energy") == 2);
  CHECK(solved(input("potts.h5.gz")).number("energy") == 1);
}

TEST_CASE("mrf: denoising spreads the labels over the image's format") {
  const std::string output = temporary_file("denoised.npy");
  const auto worst_error = [&](const std::string& image, const std::string& flags,
                               double labels_per_sample) {
    solved("--denoise " + image + flags + " -o " + output);
    const auto samples = io::read_image(image).values;
    const auto labels = io::read_npy<double>(output).values;
    double worst = 0;
    for (std::size_t i = 0; i < samples.size(); ++i)
      worst = std::max(worst, std::abs(labels.at(i) - samples[i] * labels_per_sample));
    return worst;
  };
  CHECK(worst_error(input("ramp16.png"), " --lambda 0", 255 / 65535.0) <= 0.5);
  CHECK(worst_error(input("ramp16.png"), " --lambda 0 --white 60000", 255 / 60000.0) <= 0.5);
  CHECK(worst_error(input("ramp8.png"), " --lambda 0", 1) == 0);
  CHECK(worst_error(input("ramp8.png"), " --lambda 0 --labels 16", 15 / 255.0) <= 0.5);
  // Smoothing pulls the ramp's ends in.
  CHECK(worst_error(input("ramp16.png"), "", 255 / 65535.0) < 40);
  CHECK(worst_error(input("ramp8.png"), " --labels 16", 15 / 255.0) < 1.5);
  io::write_file(temporary_file("half.pbm"), "P1 4 2 0 0 1 1 0 0 1 1");
  CHECK(worst_error(temporary_file("half.pbm"), "", 255) == 0);
  CHECK_ERROR(refusal("--denoise " + input("ramp8.png") + " --white 15"), "above --white 15");
}

TEST_CASE("mrf: a denoised PNG has the scale of its image") {
  const std::string image = temporary_file("two.png"), output = temporary_file("denoised.png");
  io::write_png(image, io::Array<std::uint8_t>{{1, 2}, {0, 255}});
  for (const std::string labels : {"2", "129", "512"}) {
    solved(std::string("--denoise ")
               .append(image)
               .append(" --lambda 0 -o ")
               .append(output)
               .append(" --labels ") +
           labels);
    CHECK(io::read_image(output).values == std::vector<std::uint16_t>{0, 255});
  }
  CHECK_ERROR(refusal("--segment " + image + " --colors " + saved("colors.npy", {{2, 1}, {0, 1}})),
              "in the image's scale");
}

TEST_CASE("mrf: one chain proves no mixing, and no output replaces the evidence") {
  const std::string model = temporary_file("linked.uai"), link = temporary_file("link.npy");
  io::write_file(model, io::read_file(input("evidence.uai")));
  io::write_file(model + ".evid", "1 0 1");
  CHECK_ERROR(refusal(model + " --chains 1 --marginals " + temporary_file("m.npy")),
              "--chains 2 or more");
  std::filesystem::create_symlink(model + ".evid", link);
  CHECK_REFUSAL("mrf " + model + " -o " + link, "would replace the input");
  CHECK(io::read_file(link) == "1 0 1");
}

TEST_CASE("mrf: the command refuses what it cannot do, and flags that would do nothing") {
  const std::string deep = input("ramp16.png"), shallow = input("ramp8.png");
  CHECK_ERROR(refusal("--labels 2 --stereo " + deep + " " + deep), "pass --cap");
  CHECK_ERROR(refusal("--labels 2 --stereo " + deep + " " + shallow), "give both one depth");
  for (const std::string flags :
       {"--truncate 2", "--white 9", "--labels 4", "--no-evidence", "--allow-unmixed", "--chains 2",
        "--gap 0 --method anneal", "--decay 0.5 --temperature 0 --method anneal",
        "--truncate 2 --pairwise linear --lambda 0", "--contrast-weight 3"})
    CHECK_ERROR(refusal(input("flat.npy") + " " + flags),
                "quadriga: " + flags.substr(0, flags.find(' ')) + " ");

  CHECK_ERROR(refusal(input("path.uai") + " --method anneal --block 4"), "--block needs a grid");
}

}  // namespace
}  // namespace quadriga::test
