// Copies a caller's costs into a model, and finds their first fault and their size on the way.
#pragma once

#include <algorithm>
#include <quadriga/backends/lanes.hpp>
#include <quadriga/backends/memory.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/mrf/inputs.hpp>

namespace quadriga::detail::mrf {

/// An array of a model, by its label. Asking again for the same size gives the same memory,
/// unless a copy of the model shares it.
template <class T, class Space>
Span<T> model_array(const Space& exec, ResultStorage& storage, const char* label,
                    std::int64_t size) {
  ResultView<T*, Space> view;
  storage.fit(exec, view, label, size);
  return as_span(view);
}

template <class Space, class T>
Span<const T> keep(const Space& exec, ResultStorage& storage, const char* label,
                   const std::vector<T>& values) {
  const auto array = model_array<T>(exec, storage, label, values.size());
  copy_from_host(exec, array.data, values.data(), array.size);
  return array;
}

/// What a pass over an input has found.
struct Survey {
  FirstFault fault;
  Bounds<1> values;

  QUADRIGA_INLINE void join(const Survey& other) {
    fault.join(other.fault), values.join(other.values);
  }
};

inline float largest_magnitude(const Bounds<1>& values) {
  return static_cast<float>(std::max({0.0, -values.low[0], values.high[0]}));
}

/// Throws for the element at a row-major `index`. Omits leading axes of extent 1 if `rank` allows.
template <class Space, class... Parts>
[[noreturn]] void fail_at(const Space& exec, const char* name, int rank, const AnyArray& array,
                          std::int64_t index, const Parts&... parts) {
  std::string place;
  std::int64_t rest = index;
  for (int axis = 4; axis-- > 0; rest /= array.extent[axis]) {
    if (axis >= 4 - rank || array.extent[axis] > 1)
      place.insert(0, std::to_string(rest % array.extent[axis]) + (axis < 3 ? ", " : ""));
  }
  fail(bad_value(index), "mrf: ", name, "(", place, ") is ",
       read_element<double>(exec, array, index), parts...);
}

QUADRIGA_INLINE bool is_valid_cost(double cost) { return cost > -infinite_cost; }

QUADRIGA_INLINE float stored_cost(double cost) {
  return static_cast<float>(cost) < static_cast<float>(infinite_cost) ? static_cast<float>(cost)
                                                                      : hard_cost;
}

inline constexpr const char* valid_costs = "; a cost must be above -1e15, or +infinity";

struct CopyCosts {
  ArrayRef<4> costs;
  Span<float> copy;
  int height, width, rows, labels;

  QUADRIGA_INLINE void operator()(Index i, Survey& found) const {
    const int x = i % width, y = i / width % height, model = i / width / height;
    const std::int64_t first = std::int64_t{i} * rows * labels;
    float lowest = hard_cost, highest = -hard_cost;
    for (int row = 0; row < rows; ++row) {
      for (int a = 0; a < labels; ++a) {
        const double cost = costs.real(model, y, x + row, a);
        if (!is_valid_cost(cost)) return found.fault.note(first + row * labels + a);
        const float stored = copy[first + row * labels + a] = stored_cost(cost);
        lowest = min(lowest, stored);
        highest = is_hard(stored) ? highest : max(highest, stored);
      }
    }
    if (is_hard(lowest)) return found.fault.note(first);
    found.values.add({lowest}), found.values.add({highest});
  }
};

/// Copies vectors of costs, one for each index of the leading axes, each with some finite entry.
/// With `tables`, the last two axes together form a vector. Returns the largest finite magnitude.
template <class Space>
float copy_costs(const Space& exec, const char* name, int rank, const ArrayRef<4>& costs,
                 bool tables, Span<float> copy) {
  const auto& extents = costs.extent;
  const auto height = static_cast<int>(extents[1]), labels = static_cast<int>(extents[3]);
  const int rows = tables ? labels : 1, width = tables ? 1 : static_cast<int>(extents[2]);
  const std::int64_t count = extents[0] * height * width;
  const Survey survey = reduce<Survey>("quadriga::mrf::copy_costs", exec, count,
                                       CopyCosts{costs, copy, height, width, rows, labels});
  if (!survey.fault) return largest_magnitude(survey.values);
  const bool is_valid = is_valid_cost(read_element<double>(exec, costs, survey.fault.index));
  fail_at(exec, name, rank, costs, survey.fault.index,
          is_valid ? ", as are its other labels; at least one must be finite" : valid_costs);
}

/// With zeros behind the costs, as far as a SIMD load reaches past the last site.
template <class Space>
Span<float> unary_array(const Space& exec, ResultStorage& storage, std::int64_t size) {
  const auto array =
      model_array<float>(exec, storage, "quadriga::mrf::unary", size + lane_overreach);
  prefer_huge_pages<Space>(array.data, size * sizeof(float));
  fill("quadriga::mrf::copy_costs", exec, array.subspan(size, lane_overreach), 0);
  return array;
}

/// Checks that `array` has the `wanted` extents in x, y and z: for all models, or for each.
inline void check_planes(const std::string& name, const ArrayRef<3>& array, const Sites& sites,
                         const std::array<int, 3>& wanted) {
  sites.require_some();
  const auto [planes, rows, columns] = array.extent;
  const auto [width, height, depth] = wanted;
  if (sites.axes == 3) {
    if (planes == depth && rows == height && columns == width) return;
    fail(bad_shape, "mrf: ", name, " are ", planes, " x ", rows, " x ", columns, "; expected ",
         depth, " x ", height, " x ", width);
  }
  if (rows != height || columns != width)
    fail(bad_shape, "mrf: ", name, " are ", rows, " x ", columns, "; expected ", height, " x ",
         width);
  if (planes != 1 && planes != sites.models)
    fail(bad_shape, "mrf: ", name, " are for ", planes, " models; expected 1 or ", sites.models);
}

inline void check_periodic(const Sites& sites, Periodic periodic) {
  const bool asked[] = {periodic.x, periodic.y, periodic.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (asked[axis] && sites.extent(axis) < 2)
      fail(bad_shape, "mrf: ", "xyz"[axis], " is periodic, but has 1 site; expected 2 or more");
  }
}

/// Checks the shape, copies the costs and returns their largest finite magnitude. The caller's
/// array has `rank` axes, or one more for a batch; 4 make a volume.
template <class Space>
float copy_unary(const Space& exec, ResultStorage& storage, const ArrayRef<4>& unary, int rank,
                 int most_labels, Sites& sites) {
  const auto [planes, height, width, labels] = unary.extent;
  if (labels < 2 || labels > most_labels)
    fail(labels < 2 ? bad_shape : past_limit, "mrf: unary has ", labels, " labels; expected 2 to ",
         most_labels);
  const double count =
      static_cast<double>(planes) * static_cast<double>(height) * static_cast<double>(width);
  if (count < 1 || count > max_sites)
    fail(count < 1 ? bad_shape : past_limit, "mrf: unary has ", planes, " x ", height, " x ", width,
         " sites; expected 1 to ", max_sites);
  const Span<float> copy = unary_array(exec, storage, planes * height * width * labels);
  const float magnitude = copy_costs(exec, "unary", rank, unary, false, copy);
  sites = {copy.data, static_cast<int>(planes), static_cast<int>(height), static_cast<int>(width),
           static_cast<int>(labels)};
  if (rank == 4) sites.depth = std::exchange(sites.models, 1), sites.axes = 3;
  return magnitude;
}

}  // namespace quadriga::detail::mrf
