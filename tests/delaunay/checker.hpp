// An exact check of a Delaunay triangulation in GMP integers. It shares no code with the library.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace quadriga::test {

struct HostMesh {
  std::vector<std::int32_t> triangles, neighbours, hull, first_occurrence;
  std::vector<std::int32_t> segments = {}, regions = {}, sources = {}, poor_triangles = {};
  std::vector<double> vertices = {};
  std::vector<std::int8_t> offsets = {};

  std::size_t size() const { return triangles.size() / 3; }
  std::pair<int, int> edge_opposite(std::size_t corner) const {
    const std::size_t first = corner - corner % 3;
    return {triangles[first + (corner + 1) % 3], triangles[first + (corner + 2) % 3]};
  }

  bool operator==(const HostMesh& other) const {
    return triangles == other.triangles && neighbours == other.neighbours && hull == other.hull &&
           first_occurrence == other.first_occurrence && segments == other.segments &&
           regions == other.regions && sources == other.sources &&
           poor_triangles == other.poor_triangles && vertices == other.vertices &&
           offsets == other.offsets;
  }
};

struct Verdict {
  std::string fault;  ///< Empty if there is none.
  std::int64_t cocircular_edges = 0;
};

/// Whether the (x, y) pairs go once around a strictly convex polygon, counter-clockwise.
bool is_strictly_convex(const std::vector<double>& xy);

/// Triangles are positive and meet their neighbours, and an edge without a segment is Delaunay.
Verdict check_edges(const std::vector<double>& xy, const HostMesh& mesh);

/// Whether marked edges join the ends of each segment, and no others are marked. They may stray
/// from it by `tolerance`; at 0, an edge must also bear the first segment that runs along it.
std::string check_segments(const std::vector<std::int32_t>& segments, const HostMesh& mesh,
                           double tolerance);

/// Ties must follow the documented rule, so only one set of triangles passes.
Verdict check_delaunay(const std::vector<double>& xy, const HostMesh& mesh);

}  // namespace quadriga::test
