#include <algorithm>
#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/planar.hpp>

#include "flag_rules.hpp"
#include "job.hpp"

#include "paths.hpp"

namespace quadriga::cli::delaunay {
namespace {

using detail::fail;

bool is_among(const std::string& word, std::initializer_list<const char*> words) {
  return std::count(words.begin(), words.end(), word) > 0;
}

void check_flags(Flags& flags, const Settings& settings) {
  const auto needs = [&](const char* flag, bool holds, const char* what) {
    FlagRules{settings}.only_if(holds, {flag}, std::string("needs ") + what);
  };
  const std::string type = io::extension(flags.input), format = io::extension(flags.output);
  const bool is_periodic = settings.is_given("--periodic"),
             has_regions = is_among(type, {"poly", "ele"});
  const bool has_segments = has_regions || settings.is_given("--segments");
  for (const char* flag :
       {"--segments", "--holes", "--min-angle", "--max-area", "--max-new-vertices"})
    needs(flag, !is_periodic, "a mesh that is not --periodic");
  needs("--periodic", !has_regions, "points, not a domain with segments");
  needs("--periodic", settings.is_given("--box"), "--box");
  needs("--box", is_periodic, "--periodic");
  needs("--offsets", is_periodic, "--periodic");
  needs("--segments", !has_regions, "points: a .poly or an .ele has its own");
  for (const char* flag : {"--holes", "--cover", "--refuse-crossings", "--regions"})
    needs(flag, has_segments, "segments");
  needs("--subsegments", !is_periodic, "a mesh that is not --periodic");
  needs("--periodic", format != "ele" && io::extension(flags.vertices) != "node",
        "npy with --offsets, or a mesh format; Triangle's files have no periods");
  needs("--region-areas", type == "poly", "a .poly file");
  needs("--classes", type == "las", "a LAS file");
  needs("--floats-per-point", type == "bin", "a .bin scan");
  needs("--pixel-size", format == "asc", "a raster: -o FILE.asc");
  needs("--interpolation", format == "asc", "a raster: -o FILE.asc");
  if (format == "asc" && !settings.is_given("--pixel-size")) fail("a raster needs --pixel-size");
  if (format == "ele" && flags.vertices.empty()) {
    std::filesystem::path node = flags.output;
    if (io::is_gzip_name(flags.output)) node.replace_extension();
    flags.vertices = node.replace_extension("node").string();
    check_outputs({{"the .node beside --output", flags.vertices, {"node"}}}, {flags.input});
  }
}

void take_points(io::PlanarDomain& domain, const io::Array<double>& table) {
  const std::int64_t count = table.shape[0], width = table.shape[1];
  domain.points = {{count, 2}, {}}, domain.attributes = {{count, width - 2}, {}};
  for (std::size_t i = 0; i < table.values.size(); ++i)
    (i % width < 2 ? domain.points : domain.attributes).values.push_back(table.values[i]);
}

void read_points(Flags& flags, Job& job) {
  const std::string format = io::extension(flags.output);
  if (is_among(io::extension(flags.input), {"poly", "node", "ele"})) {
    job.domain = io::read_triangle_file(flags.input);
  } else if (io::is_cloud_name(flags.input)) {
    io::CloudOptions options{flags.floats_per_point};
    options.classes = flags.classes;
    const io::TerrainPoints terrain = io::read_terrain(flags.input, options);
    take_points(job.domain, terrain.points);
    job.left_out = terrain.left_out;
  } else {
    const bool keeps_heights = is_among(format, {"ply", "obj", "vtk", "asc"}) ||
                               io::extension(flags.vertices) == "node" ||
                               !flags.subsegments.empty();
    take_points(job.domain, io::read_planar_points(
                                flags.input, keeps_heights ? io::Heights::keep : io::Heights::drop,
                                &flags.columns));
  }
  if (format == "asc" && job.domain.attributes.shape[1] == 0)
    fail(flags.input, ": has no heights for a raster");
  const bool lacks_vertices =
      flags.vertices.empty() && (is_among(format, {"npy", "csv"}) || !flags.boundary.empty());
  if (job.left_out > 0 && (lacks_vertices || !flags.segments.empty()))
    fail(flags.input, ": ", job.left_out,
         " of its points are left out, so indices are not its rows; ",
         lacks_vertices ? "write the others with --vertices"
                        : "write the others with --vertices, and give segments for those");
}

void read_segments(Flags& flags, io::PlanarDomain& domain) {
  const io::Array<std::int64_t> segments = io::read_segments(flags.segments, &flags.columns);
  domain.segments.shape = segments.shape;
  for (const std::int64_t end : segments.values) {
    if (end < 0 || end >= domain.points.shape[0])
      fail(flags.segments, ": segment ", domain.segments.values.size() / 2, " ends at point ", end,
           ", but there are ", domain.points.shape[0], ", numbered from 0");
    domain.segments.values.push_back(static_cast<std::int32_t>(end));
  }
}

}  // namespace

Job read_job(Flags& flags, const Settings& settings) {
  check_flags(flags, settings);
  Job job;
  if (!flags.periodic.empty()) {
    const std::vector<double>& box = flags.box;
    if (box.size() != 4) fail("--box: expected X0,Y0,X1,Y1");
    job.periodic = {{box[0], box[1], box[2], box[3]}, flags.periodic != "y", flags.periodic != "x"};
  }
  read_points(flags, job);
  if (!flags.segments.empty()) read_segments(flags, job.domain);
  if (!flags.holes.empty()) {
    const io::Array<double> holes = io::read_planar_points(flags.holes);
    job.domain.holes.shape[0] += holes.shape[0];
    job.domain.holes.values.insert(job.domain.holes.values.end(), holes.values.begin(),
                                   holes.values.end());
  }
  flags.columns.require_applied();

  const std::string type = io::extension(flags.input);
  job.cover = !flags.cover.empty() ? flags.cover
              : type == "poly"     ? "enclosed"
              : type == "ele"      ? "seeded"
                                   : "hull";
  if (job.cover == "seeded" && job.domain.regions.shape[0] == 0)
    fail(flags.input, ": has no region's seed, so nothing is meshed");
  job.is_constrained = is_among(type, {"poly", "ele"}) || !flags.segments.empty() ||
                       flags.min_angle > 0 || flags.max_area < Flags::unbounded;
  return job;
}

}  // namespace quadriga::cli::delaunay
