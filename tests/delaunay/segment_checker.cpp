#include <set>

#include "checker.hpp"
#include "exact_points.hpp"

namespace quadriga::test {

std::string check_segments(const std::vector<std::int32_t>& segments, const HostMesh& mesh,
                           double tolerance) {
  const std::vector<double>& xy = mesh.vertices;
  const ExactPoints exact(xy);
  const auto point = [&](int i) { return Pair(xy[2 * i], xy[2 * i + 1]); };
  const auto is_on = [&](int s, int v) {
    const int a = segments[2 * s], b = segments[2 * s + 1];
    if (tolerance == 0)
      return exact.orientation(a, b, v) == 0 && std::min(point(a), point(b)) <= point(v) &&
             point(v) <= std::max(point(a), point(b));
    const double dx = xy[2 * b] - xy[2 * a], dy = xy[2 * b + 1] - xy[2 * a + 1];
    const double x = xy[2 * v] - xy[2 * a], y = xy[2 * v + 1] - xy[2 * a + 1];
    const double share = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    return std::hypot(x - share * dx, y - share * dy) <= tolerance;
  };

  std::vector<std::vector<std::pair<int, int>>> marked(xy.size() /
                                                       2);  // the other end, and the mark
  for (std::size_t c = 0; c < mesh.segments.size(); ++c) {
    const int s = mesh.segments[c];
    if (s < 0) continue;
    const auto [u, v] = mesh.edge_opposite(c);
    if (!is_on(s, u) || !is_on(s, v)) return "an edge is not on its segment " + std::to_string(s);
    marked[u].emplace_back(v, s), marked[v].emplace_back(u, s);
  }
  for (int s = 0; 2 * s < static_cast<int>(segments.size()); ++s) {
    std::vector<int> waiting{mesh.first_occurrence[segments[2 * s]]};
    std::set<int> reached{waiting[0]};
    while (!waiting.empty()) {
      const int u = waiting.back();
      waiting.pop_back();
      for (const auto& [v, mark] : marked[u]) {
        if (!is_on(s, v)) continue;
        if (tolerance == 0 && mark > s)
          return "segment " + std::to_string(s) + " is not the mark of its edge";
        if (reached.insert(v).second) waiting.push_back(v);
      }
    }
    if (reached.count(mesh.first_occurrence[segments[2 * s + 1]]) == 0)
      return "segment " + std::to_string(s) + " is broken";
  }
  return "";
}

}  // namespace quadriga::test
