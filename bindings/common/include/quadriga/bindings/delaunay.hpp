// The calls of quadriga/delaunay.hpp. One that fills a View in C++ returns it, as the member
// "array".
#pragma once

#include <array>
#include <quadriga/bindings/context.hpp>
#include <quadriga/delaunay/shapes.hpp>

namespace quadriga::bindings {

// As Cover, Crossings and Interpolation, whose headers need Kokkos.
enum class MeshCover { convex_hull, enclosed, even_odd, seeded };
enum class MeshCrossings { split, refuse };
enum class MeshInterpolation { linear, natural_neighbour, nearest };

/// The members of TriangulationOptions, Constraints and Quality. Those that are set choose the
/// call.
struct MeshRequest {
  bool canonical_order = false;
  std::int64_t subsets = 0;

  Array segments, holes, regions, region_max_area, area_field;
  RasterGrid area_grid;
  MeshCover cover = MeshCover::convex_hull;
  MeshCrossings crossings = MeshCrossings::split;
  std::optional<double> min_angle, max_area;
  std::optional<std::int64_t> max_new_vertices;

  bool periodic[2] = {};
  std::optional<Rectangle> box;
};

/// Without points, the mesh's own vertices serve.
struct MeshOfPoints {
  Handle mesh;
  Array points;
};

/// A mesh that something else has made.
struct MeshArrays {
  Array triangles, neighbours, hull, first_occurrence;
};

Handle triangulate(Context& context, const Array& points, const MeshRequest& request);
Handle trim(Context& context, const MeshOfPoints& mesh, double max_edge, double alpha,
            const Array& keep);

/// These return the first fault, or nothing.
std::string validate(Context& context, const MeshOfPoints& mesh);
std::string validate_arrays(Context& context, const Array& points, const MeshArrays& mesh);

Handle mesh_edges(Context& context, const MeshOfPoints& mesh);
Handle boundary_loops(Context& context, const MeshOfPoints& mesh);
Handle voronoi(Context& context, const MeshOfPoints& mesh, const Rectangle& box);
Handle voronoi_faces(Context& context, const MeshOfPoints& mesh, const Rectangle& box);
/// The cotangent Laplacian, or else the adjacency, in compressed rows.
Handle mesh_matrix(Context& context, const MeshOfPoints& mesh, bool is_laplacian);

Handle locate(Context& context, const MeshOfPoints& mesh, const Array& queries);
Handle interpolate(Context& context, const MeshOfPoints& mesh, const Array& values,
                   const Array& queries, MeshInterpolation method, double outside_value);
Handle rasterize(Context& context, const MeshOfPoints& mesh, const Array& values,
                 const RasterGrid& grid, const std::array<std::int32_t, 2>& shape,
                 MeshInterpolation method, double outside_value);

}  // namespace quadriga::bindings
