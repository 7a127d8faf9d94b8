// One run of `quadriga delaunay`: its flags, what it has read, and what it has made.
#pragma once

#include <limits>
#include <quadriga/delaunay/shapes.hpp>
#include <quadriga/io/triangle_files.hpp>

#include "command.hpp"

namespace quadriga::cli::delaunay {

struct Flags {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  std::string input, segments, holes;
  io::Columns columns;
  std::vector<int> classes;
  std::optional<int> floats_per_point;

  std::int64_t subsets = 0;
  std::string cover;
  bool refuses_crossings = false, uses_region_areas = false;
  double min_angle = 0, max_area = unbounded;
  std::optional<std::int64_t> max_new_vertices;
  std::string periodic;
  std::vector<double> box;
  double max_edge = unbounded, alpha = unbounded;
  double pixel_size = 0;
  std::string interpolation = "linear";

  std::string output, vertices, subsegments, regions, offsets, boundary;
};

struct Job {
  /// A table's or a cloud's heights are its one attribute.
  io::PlanarDomain domain;
  std::int64_t left_out = 0;
  std::string cover = "hull";
  bool is_constrained = false;
  std::optional<PeriodicBox> periodic = {};
};

/// The arrays of the Mesh, and what follows from them.
struct Outcome {
  io::Array<double> vertices, attributes, holes;
  io::Array<std::int32_t> triangles;
  std::vector<std::int32_t> neighbours, segments, regions, sources, loop_offsets, loop_vertices;
  std::vector<std::int8_t> offsets;
  Rectangle box;  ///< Of a periodic mesh, or of the raster.
  io::Array<double> raster;
  double milliseconds = 0;
};

/// Checks the flags against each other, and then reads.
Job read_job(Flags& flags, const Settings& settings);
Outcome compute(const Flags& flags, const Job& job, const Settings& settings, Report& report);
void write_outputs(const Flags& flags, const Job& job, const Outcome& mesh);

}  // namespace quadriga::cli::delaunay
