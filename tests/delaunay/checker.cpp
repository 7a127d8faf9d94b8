#include "checker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "exact_points.hpp"

namespace quadriga::test {
namespace {

/// Andrew's monotone chain, keeping collinear points. `sorted` must not all lie on a line.
std::vector<int> convex_hull(const ExactPoints& exact, std::vector<int> sorted) {
  std::vector<int> hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const int p : sorted) {
      while (hull.size() >= start + 2 && exact.orientation(hull.end()[-2], hull.back(), p) < 0)
        hull.pop_back();
      hull.push_back(p);
    }
    hull.pop_back();
    std::reverse(sorted.begin(), sorted.end());
  }
  return hull;
}

}  // namespace

bool is_strictly_convex(const std::vector<double>& xy) {
  const ExactPoints exact(xy);
  const int count = static_cast<int>(xy.size() / 2);
  const auto at = [&](int i) { return Pair{xy[2 * (i % count)], xy[2 * (i % count) + 1]}; };
  int low_points = 0;
  for (int i = 0; i < count; ++i) {
    if (exact.orientation(i, (i + 1) % count, (i + 2) % count) <= 0) return false;
    low_points += at(i + 1) < at(i) && at(i + 1) < at(i + 2);
  }
  return low_points == 1;
}

Verdict check_edges(const std::vector<double>& xy, const HostMesh& mesh) {
  const auto point = [&](int i) { return Pair(xy[2 * i], xy[2 * i + 1]); };
  const ExactPoints exact(xy);
  Verdict verdict;
  for (int t = 0; 3 * t < static_cast<int>(mesh.triangles.size()); ++t) {
    for (int k = 0; k < 3; ++k) {
      const auto vertex = [&](int row, int i) { return mesh.triangles.at(3 * row + i % 3); };
      const int c = vertex(t, k), a = vertex(t, k + 1), b = vertex(t, k + 2);
      const int across = mesh.neighbours[3 * t + k];
      const auto fault = [&](const char* what) {
        return Verdict{"triangle " + std::to_string(t) + ": " + what};
      };
      if (mesh.first_occurrence.at(c) != c) return fault("a duplicate is a vertex");
      if (k == 0 && exact.orientation(a, b, c) <= 0) return fault("not counter-clockwise");
      if (across < 0) continue;
      int j = 0;
      while (j < 3 && (vertex(across, j + 1) != b || vertex(across, j + 2) != a)) ++j;
      if (j == 3 || mesh.neighbours[3 * across + j] != t) return fault("wrong neighbour");
      const int segment = mesh.segments.empty() ? -1 : mesh.segments[3 * t + k];
      if (segment >= 0 && mesh.segments[3 * across + j] != segment)
        return fault("a one-sided segment");
      if (across < t || segment >= 0) continue;
      const int d = vertex(across, j), side = exact.in_circle(a, b, c, d);
      if (side > 0) return fault("its circle is not empty");
      if (side == 0 && std::max(point(a), point(b)) > std::max(point(c), point(d)))
        return fault("a tied edge ends at the greatest of the four points");
      verdict.cocircular_edges += side == 0;
    }
  }
  return verdict;
}

Verdict check_delaunay(const std::vector<double>& xy, const HostMesh& mesh) {
  const auto point = [&](int i) { return Pair(xy[2 * i], xy[2 * i + 1]); };
  std::map<Pair, int> first;
  std::vector<int> first_occurrence(xy.size() / 2), sorted;
  for (int i = 0; i < static_cast<int>(first_occurrence.size()); ++i)
    first_occurrence[i] = first.emplace(point(i), i).first->second;
  if (mesh.first_occurrence != first_occurrence) return {"wrong first occurrences"};
  sorted.reserve(first.size());
  for (const auto& entry : first) sorted.push_back(entry.second);

  const ExactPoints exact(xy);
  if (std::all_of(sorted.begin(), sorted.end(),
                  [&](int p) { return exact.orientation(sorted.front(), sorted.back(), p) == 0; }))
    return {mesh.triangles.empty() && mesh.hull == sorted ? "" : "wrong mesh of collinear points"};

  const std::vector<int> hull = convex_hull(exact, sorted);
  if (mesh.hull != hull) return {"wrong hull"};
  if (mesh.triangles.size() != 3 * (2 * sorted.size() - 2 - hull.size()) ||
      mesh.neighbours.size() != mesh.triangles.size())
    return {"wrong number of triangles"};
  std::set<std::pair<int, int>> open_edges;
  for (std::size_t i = 0; i < hull.size(); ++i)
    open_edges.emplace(hull[i], hull[(i + 1) % hull.size()]);

  // Positive triangles that pair up inside and end at the hull cover it exactly once.
  Verdict verdict = check_edges(xy, mesh);
  if (!verdict.fault.empty()) return verdict;
  for (std::size_t c = 0; c < mesh.neighbours.size(); ++c) {
    if (mesh.neighbours[c] < 0 && open_edges.erase(mesh.edge_opposite(c)) == 0)
      return {"an open edge is not on the hull"};
  }
  if (!open_edges.empty()) return {"a hull edge has no triangle"};
  return verdict;
}

}  // namespace quadriga::test
