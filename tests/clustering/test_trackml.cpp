// TrackML's spacepoints against its true hits. Its detector table omits the Lorentz shifts, which
// must be fitted; so half of the modules give the shifts, and only the others are judged.
#include <algorithm>
#include <array>
#include <map>
#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>

#include "catch.hpp"
#include "columns.hpp"

namespace quadriga::test {
namespace {

using Vector = std::array<double, 3>;

/// A cluster that is exactly one true hit. Lengths are in micrometres.
struct Match {
  std::uint64_t geometry_id;
  Vector u;                   ///< The module's axis along which charge drifts.
  Vector unshifted, shipped;  ///< From the hit to the spacepoint: with --no-shift, and by default.

  std::uint64_t volume() const { return geometry_id >> 56; }
  std::uint64_t half() const { return geometry_id % 2; }
};

std::vector<Match> match_clusters(const std::string& folder) {
  const std::string cells_file = folder + "event000021000-traccc-cells.csv.gz",
                    detector_file = folder + "detector_kaggle.csv.gz",
                    labels_file = temporary_file("labels.npy");
  const auto spacepoints = [&](const std::string& flags) {
    const std::string points_file = temporary_file("points.npy");
    REQUIRE(run_program("cluster " + cells_file + " --geometry " + detector_file + flags +
                        " --spacepoints " + points_file)
                .status == 0);
    return io::read_npy<double>(points_file).values;
  };
  const auto unshifted = spacepoints(" --no-shift"),
             shipped = spacepoints(" --labels " + labels_file);
  REQUIRE(unshifted.size() == 3 * 125'266);
  REQUIRE(shipped.size() == unshifted.size());

  constexpr int unseen = 0, several = -1;  // hit ids count the rows from 1
  const auto labels = io::read_npy<std::int32_t>(labels_file).values;
  const auto hit_of_cell = read_columns(cells_file, {{"measurementid"}});
  const io::CellTable cells = io::parse_cells(io::read_file(cells_file), cells_file);
  std::vector<int> hit_of_cluster(shipped.size() / 3, unseen);
  std::vector<std::uint32_t> module_of_cluster(hit_of_cluster.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    int& hit = hit_of_cluster[labels[i]];
    hit = hit == unseen || hit == hit_of_cell[i] ? static_cast<int>(hit_of_cell[i]) : several;
    module_of_cluster[labels[i]] = cells.module[i];
  }

  const auto truth = read_columns(folder + "event000021000-hits.csv.gz", {{"x"}, {"y"}, {"z"}});
  const auto modules =
      io::parse_geometry(io::read_file(detector_file), detector_file, cells).modules;
  std::vector<Match> matches;
  for (std::size_t c = 0; c < hit_of_cluster.size(); ++c) {
    if (hit_of_cluster[c] == several) continue;
    Match& match = matches.emplace_back();
    match.geometry_id = cells.geometry_ids[module_of_cluster[c]];
    for (int k = 0; k < 3; ++k) {
      const double hit = truth[3 * (hit_of_cluster[c] - 1) + k];
      match.u[k] = modules[module_of_cluster[c]].axis[0][k];
      match.unshifted[k] = 1000 * (unshifted[3 * c + k] - hit);
      match.shipped[k] = 1000 * (shipped[3 * c + k] - hit);
    }
  }
  return matches;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

double along_u(const Match& match, const Vector& offset) {
  return match.u[0] * offset[0] + match.u[1] * offset[1] + match.u[2] * offset[2];
}

/// The shift of each volume, from the modules of one half.
std::map<std::uint64_t, double> fit_shifts(const std::vector<Match>& matches, std::uint64_t half) {
  std::map<std::uint64_t, std::vector<double>> shortfalls;
  for (const Match& match : matches) {
    if (match.half() == half)
      shortfalls[match.volume()].push_back(-along_u(match, match.unshifted));
  }
  std::map<std::uint64_t, double> shifts;
  for (const auto& [volume, values] : shortfalls) shifts[volume] = median(values);
  return shifts;
}

TEST_CASE("TrackML spacepoints lie on the true hits, in modules that the shifts were not fitted to",
          "[data][slow]") {
  const auto folder = data_file("clustering/trackml/");
  if (!folder) return;
  const std::vector<Match> matches = match_clusters(*folder);
  CHECK(matches.size() == 124'984);

  for (const std::uint64_t fitted_half : {0, 1}) {
    INFO("fitted to half " << fitted_half);
    const auto shifts = fit_shifts(matches, fitted_half);
    std::vector<double> errors;
    double shipped_from_fitted = 0;
    for (const Match& match : matches) {
      if (match.half() == fitted_half) continue;
      Vector error{}, difference{};
      for (int k = 0; k < 3; ++k) {
        error[k] = match.unshifted[k] + shifts.at(match.volume()) * match.u[k];
        difference[k] = match.shipped[k] - error[k];
      }
      errors.push_back(std::hypot(error[0], error[1], error[2]));
      shipped_from_fitted =
          std::max(shipped_from_fitted, std::hypot(difference[0], difference[1], difference[2]));
    }
    CHECK(errors.size() > matches.size() / 3);
    CHECK(median(errors) < 0.285);
    CHECK(*std::max_element(errors.begin(), errors.end()) < 8.65);
    // The program's own shifts saw every module, so they are held to this fit and not to the hits.
    CHECK(shipped_from_fitted < 0.05);
  }
}

}  // namespace
}  // namespace quadriga::test
