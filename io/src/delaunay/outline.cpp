// From a mesh back to the segments and seeds that describe it.
#include "outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace quadriga::io::detail {
namespace {

/// An edge from its lesser end, and its triangle; -1 for a segment.
using Side = std::tuple<std::int32_t, std::int32_t, std::int64_t>;

std::vector<Side> sorted_sides(const PlanarDomain& domain,
                               const std::vector<std::int32_t>& triangles) {
  std::vector<Side> sides;
  sides.reserve(triangles.size() + domain.segments.shape[0]);
  const auto add = [&](std::int32_t a, std::int32_t b, std::int64_t owner) {
    sides.emplace_back(std::min(a, b), std::max(a, b), owner);
  };
  for (std::size_t i = 0; i < triangles.size(); ++i)
    add(triangles[i], triangles[i % 3 == 2 ? i - 2 : i + 1], static_cast<std::int64_t>(i / 3));
  for (std::size_t i = 0; i < domain.segments.values.size(); i += 2)
    add(domain.segments.values[i], domain.segments.values[i + 1], -1);
  std::sort(sides.begin(), sides.end());
  return sides;
}

}  // namespace

void add_outline(PlanarDomain& domain, const std::vector<std::int32_t>& triangles,
                 const std::vector<double>& attributes) {
  const auto coordinate = [&](std::size_t t, int k, int axis) {
    return domain.points.values[2 * std::size_t{1} * triangles[3 * t + k] + axis];
  };
  const auto area = [&](std::size_t t) {
    const auto step = [&](int k, int axis) {
      return coordinate(t, k, axis) - coordinate(t, 0, axis);
    };
    return std::fabs(step(1, 0) * step(2, 1) - step(1, 1) * step(2, 0));
  };
  // A patch is named by its largest triangle, whose centroid is safely inside.
  std::vector<std::size_t> patch(triangles.size() / 3);
  std::iota(patch.begin(), patch.end(), 0);
  const auto find = [&](std::size_t t) {
    while (patch[t] != t) t = patch[t] = patch[patch[t]];
    return t;
  };

  const std::vector<Side> sides = sorted_sides(domain, triangles);
  for (std::size_t i = 0, end = 0; i < sides.size(); i = end) {
    const auto [from, to, one] = sides[i];
    while (end < sides.size() && std::get<0>(sides[end]) == from && std::get<1>(sides[end]) == to)
      ++end;
    if (one < 0) continue;
    const std::int64_t other = std::get<2>(sides[end - 1]);
    if (end - i == 2 && (attributes.empty() || attributes[one] == attributes[other])) {
      const std::size_t a = find(one), b = find(other);
      patch[a] = patch[b] = area(a) > area(b) ? a : b;
    } else {
      domain.segments.values.insert(domain.segments.values.end(), {from, to});
      ++domain.segments.shape[0];
    }
  }
  if (!domain.segment_markers.empty()) domain.segment_markers.resize(domain.segments.shape[0]);

  domain.holes = domain.regions = {{0, 2}, {}};
  domain.region_attributes.clear();
  for (std::size_t t = 0; t < patch.size(); ++t) {
    if (patch[t] != t || area(t) == 0) continue;
    for (int axis = 0; axis < 2; ++axis)
      domain.regions.values.push_back(
          (coordinate(t, 0, axis) + coordinate(t, 1, axis) + coordinate(t, 2, axis)) / 3);
    ++domain.regions.shape[0];
    if (!attributes.empty()) domain.region_attributes.push_back(attributes[t]);
  }
  domain.region_max_area.assign(domain.regions.shape[0], HUGE_VAL);
}

}  // namespace quadriga::io::detail
