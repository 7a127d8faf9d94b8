#include <array>
#include <map>
#include <quadriga/delaunay.hpp>

#include "backend.hpp"
#include "job.hpp"

namespace quadriga::cli::delaunay {
namespace {

using support::download;

template <class Space, class T>
auto upload_table(const Space& exec, const io::Array<T>& table) {
  return support::upload(exec, table.values, table.shape[0], table.shape[1]);
}

template <class Space>
Constraints<Space> constraints_of(const Space& exec, const Flags& flags, const Job& job) {
  Constraints<Space> constraints;
  constraints.segments = upload_table(exec, job.domain.segments);
  constraints.holes = upload_table(exec, job.domain.holes);
  constraints.regions = upload_table(exec, job.domain.regions);
  constraints.cover = job.cover == "hull"       ? Cover::convex_hull
                      : job.cover == "enclosed" ? Cover::enclosed
                      : job.cover == "even-odd" ? Cover::even_odd
                                                : Cover::seeded;
  if (flags.refuses_crossings) constraints.crossings = Crossings::refuse;
  constraints.quality = {flags.min_angle, flags.max_area,
                         flags.max_new_vertices.value_or(Quality().max_new_vertices)};
  if (flags.uses_region_areas)
    constraints.region_max_area = support::upload(exec, job.domain.region_max_area);
  return constraints;
}

/// Adds the attributes of the vertices at crossings, each along the first of its two segments.
void extend_along_segments(io::Array<double>& attributes, const io::PlanarDomain& domain,
                           const std::vector<double>& xy,
                           const std::vector<std::int32_t>& sources) {
  const std::int64_t width = attributes.shape[1];
  for (std::size_t i = 0; i < sources.size(); i += 2) {
    const std::int64_t own = attributes.shape[0]++, a = domain.segments.values[2 * sources[i]],
                       b = domain.segments.values[2 * sources[i] + 1];
    const int axis = std::fabs(xy[2 * b] - xy[2 * a]) < std::fabs(xy[2 * b + 1] - xy[2 * a + 1]);
    const double share =
        (xy[2 * own + axis] - xy[2 * a + axis]) / (xy[2 * b + axis] - xy[2 * a + axis]);
    for (std::int64_t k = 0; k < width; ++k) {
      const double from = attributes.values[width * a + k], to = attributes.values[width * b + k];
      attributes.values.push_back(from + share * (to - from));
    }
  }
}

/// New vertices take theirs from the surface that the input describes: its mesh before refinement.
template <class Space>
io::Array<double> attributes_of(const Space& exec, const Job& job, const Mesh<Space>& mesh) {
  io::Array<double> known = job.domain.attributes;
  const std::int64_t width = known.shape[1], inputs = known.shape[0],
                     added = mesh.sources.extent(0);
  if (width == 0 || added == 0) return {{inputs + added, width}, known.values};
  Constraints<Space> constraints;
  constraints.segments = upload_table(exec, job.domain.segments);
  constraints.quality.max_new_vertices = detail::max_index;
  const Mesh<Space> surface =
      triangulate_constrained(exec, upload_table(exec, job.domain.points), constraints);
  extend_along_segments(known, job.domain, download(exec, surface.vertices),
                        download(exec, surface.sources));
  io::Array<double> all{{inputs + added, width}, job.domain.attributes.values};
  all.values.resize(all.shape[0] * width);
  const auto from = upload_table(exec, known), to = upload_table(exec, all);
  const std::pair<std::int64_t, std::int64_t> new_ones(inputs, inputs + added);
  for (std::int64_t k = 0; k < width; ++k)
    interpolate(exec, surface.vertices, surface, Kokkos::subview(from, Kokkos::ALL, k),
                Kokkos::subview(mesh.vertices, new_ones, Kokkos::ALL),
                Kokkos::subview(to, new_ones, k));
  return support::download_array(exec, to);
}

/// A point in each hole of the mesh: the centroid of the largest triangle that would fill it.
template <class Space>
io::Array<double> find_holes(const Space& exec, const Outcome& mesh) {
  const auto corner_after = [](std::size_t c, int steps) { return c - c % 3 + (c + steps) % 3; };
  io::Array<std::int32_t> outline{{0, 2}, {}};
  for (std::size_t c = 0; c < mesh.neighbours.size(); ++c) {
    if (mesh.neighbours[c] >= 0) continue;
    for (const int k : {1, 2}) outline.values.push_back(mesh.triangles.values[corner_after(c, k)]);
    ++outline.shape[0];
  }
  Constraints<Space> constraints;
  constraints.segments = upload_table(exec, outline), constraints.cover = Cover::enclosed;
  const auto filled = triangulate_constrained(exec, upload_table(exec, mesh.vertices), constraints);
  const auto corners = download(exec, filled.triangles), segments = download(exec, filled.segments),
             regions = download(exec, filled.regions);
  std::map<std::int32_t, std::array<double, 3>> largest;  // by region: twice the area, x and y
  for (std::size_t c = 0; c < corners.size(); ++c) {
    if (segments[c] >= 0 && outline.values[2 * segments[c]] != corners[corner_after(c, 1)])
      largest[regions[c / 3]] = {};
  }
  for (std::size_t t = 0; t < regions.size(); ++t) {
    const auto hole = largest.find(regions[t]);
    if (hole == largest.end()) continue;
    const auto at = [&](int k) { return &mesh.vertices.values[2 * corners[3 * t + k]]; };
    const double *a = at(0), *b = at(1), *c = at(2);
    hole->second =
        std::max(hole->second, {(b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]),
                                (a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3});
  }
  io::Array<double> holes{{static_cast<std::int64_t>(largest.size()), 2}, {}};
  for (const auto& hole : largest)
    holes.values.insert(holes.values.end(), {hole.second[1], hole.second[2]});
  return holes;
}

/// Its pixels' edges are at whole multiples of their size, so that neighbouring tiles line up.
template <class Space, class Points>
void draw_raster(const Space& exec, const Flags& flags, const Points& points,
                 const Mesh<Space>& mesh, Outcome& outcome) {
  const double size = flags.pixel_size;
  double low[2] = {HUGE_VAL, HUGE_VAL}, high[2] = {-HUGE_VAL, -HUGE_VAL};
  for (std::size_t i = 0; i < outcome.vertices.values.size(); ++i) {
    const double pixels = outcome.vertices.values[i] / size;
    low[i % 2] = std::min(low[i % 2], std::floor(pixels));
    high[i % 2] = std::max({high[i % 2], std::ceil(pixels), low[i % 2] + 1});
  }
  const double columns = high[0] - low[0], rows = high[1] - low[1];
  if (!(columns * rows <= 0x1p28))
    detail::fail("--pixel-size: ", size, " gives ", columns, " x ", rows,
                 " pixels, but the limit is 2^28");
  outcome.box = {low[0] * size, low[1] * size, high[0] * size, high[1] * size};
  const ResultView<double**, Space> raster("raster", static_cast<std::size_t>(rows),
                                           static_cast<std::size_t>(columns));
  InterpolationOptions options;
  if (flags.interpolation != "linear")
    options.method = flags.interpolation == "nearest" ? Interpolation::nearest
                                                      : Interpolation::natural_neighbour;
  interpolate(
      exec, points, mesh, Kokkos::subview(upload_table(exec, outcome.attributes), Kokkos::ALL, 0),
      RasterGrid{(low[0] + 0.5) * size, (high[1] - 0.5) * size, size, -size}, raster, options);
  outcome.raster = support::download_array(exec, raster);
}

template <class Memory>
void report_mesh(const Job& job, const BasicMesh<Memory>& mesh, Report& report) {
  const std::int64_t added = mesh.sources.extent(0);
  report.add_count("points", job.domain.points.shape[0]);
  if (job.left_out > 0) report.add_count("points_left_out", job.left_out);
  report.add_count("distinct_points", mesh.distinct_points - added);
  if (mesh.kind == MeshKind::delaunay) {
    report.add_count("hull_vertices", mesh.hull.extent(0));
  } else {
    report.add_count("boundary_edges", mesh.boundary_edges);
  }
  if (job.is_constrained) {
    report.add_count("segments", job.domain.segments.shape[0]);
    report.add_count("new_vertices", added);
    report.add_count("poor_triangles", mesh.poor_triangles.extent(0));
  }
  report.add_count("triangles", mesh.triangles.extent(0));
}

template <class Space>
Outcome compute_on(const Space& exec, const Flags& flags, const Job& job, const Settings& settings,
                   Report& report) {
  ResultView<double**, Space> points = upload_table(exec, job.domain.points);
  const Constraints<Space> constraints = constraints_of(exec, flags, job);
  const TriangulationOptions options{true, flags.subsets};
  Mesh<Space> mesh;
  Workspace<Space> workspace;
  Outcome outcome;
  try {
    outcome.milliseconds = median_milliseconds(settings, exec, [&] {
      if (job.periodic)
        return triangulate_periodic(exec, points, *job.periodic, mesh, options, workspace);
      if (job.is_constrained)
        return triangulate_constrained(exec, points, constraints, mesh, options, workspace);
      triangulate(exec, points, mesh, options, workspace);
    });
  } catch (const Error& error) {
    detail::fail(flags.input, ": ", error.what(),
                 error.index() && job.domain.first_index == 1
                     ? " (counting from 0, not from 1 as the file does)"
                     : "");
  }
  if (job.cover != "hull" && mesh.triangles.extent(0) == 0)
    detail::fail(
        flags.input,
        ": its segments enclose nothing outside the holes; --cover hull meshes the convex hull");
  if (mesh.vertices.extent(0) > 0) points = mesh.vertices;
  if (std::min(flags.max_edge, flags.alpha) < Flags::unbounded)
    mesh = trim(exec, points, mesh, Trimming<Space>{flags.max_edge, flags.alpha, {}});
  report.add("compute_ms", outcome.milliseconds);
  report_mesh(job, mesh, report);

  outcome.vertices = support::download_array(exec, points);
  outcome.attributes = attributes_of(exec, job, mesh);
  outcome.triangles = support::download_array(exec, mesh.triangles);
  outcome.neighbours = download(exec, mesh.neighbours),
  outcome.segments = download(exec, mesh.segments);
  outcome.regions = download(exec, mesh.regions), outcome.sources = download(exec, mesh.sources);
  outcome.offsets = download(exec, mesh.offsets), outcome.box = mesh.periodicity.box;
  if (!flags.boundary.empty()) {
    const auto loops = boundary_loops(exec, points, mesh);
    outcome.loop_offsets = download(exec, loops.offsets),
    outcome.loop_vertices = download(exec, loops.vertices);
  }
  if (!flags.subsegments.empty()) outcome.holes = find_holes(exec, outcome);
  if (flags.pixel_size > 0) draw_raster(exec, flags, points, mesh, outcome);
  return outcome;
}

}  // namespace

Outcome compute(const Flags& flags, const Job& job, const Settings& settings, Report& report) {
  Outcome outcome;
  on_backend(settings,
             [&](auto exec) { outcome = compute_on(exec, flags, job, settings, report); });
  return outcome;
}

}  // namespace quadriga::cli::delaunay
