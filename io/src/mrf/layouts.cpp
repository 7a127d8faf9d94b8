// Rearranges a model from a file for the grid solver, or for the general one.
#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/mrf.hpp>
#include <quadriga/mrf/options.hpp>

namespace quadriga::io {
namespace {

struct Table {
  const double* values;
  std::int64_t labels;

  double operator()(std::int64_t a, std::int64_t b) const { return values[a * labels + b]; }

  /// What is left of an entry once row 0 and column 0 have moved to the unary costs.
  double interaction(std::int64_t i) const {
    return values[i] - values[i / labels * labels] - values[i % labels] + values[0];
  }

  std::int64_t strongest_interaction() const {
    std::int64_t strongest = 0;
    for (std::int64_t i = 0; i < labels * labels; ++i) {
      if (std::abs(interaction(i)) > std::abs(interaction(strongest))) strongest = i;
    }
    return strongest;
  }
};

bool is_finite(double cost) { return std::abs(cost) < mrf::infinite_cost; }

/// The largest term that may join the model's costs: a float that holds it still resolves their
/// median to 13 bits.
double largest_movable(const PairwiseModel& model) {
  std::vector<double> sizes;
  for (const auto* costs : {&model.unary.values, &model.tables.values}) {
    for (const double cost : *costs) {
      if (cost != 0 && is_finite(cost)) sizes.push_back(std::abs(cost));
    }
  }
  if (sizes.empty()) return HUGE_VAL;
  const auto median = sizes.begin() + static_cast<std::ptrdiff_t>((sizes.size() - 1) / 2);
  std::nth_element(sizes.begin(), median, sizes.end());
  return 1024 * *median;
}

/// The m for which table - m * base is a sum of unary terms.
std::optional<double> multiple_of(const Table& table, const Table& base, std::int64_t pivot,
                                  double movable) {
  const double multiple = pivot == 0 ? 0 : table.interaction(pivot) / base.interaction(pivot);
  for (std::int64_t i = 0; i < table.labels * table.labels; ++i) {
    const double error = std::abs(table.interaction(i) - multiple * base.interaction(i));
    if (!(error <= 1e-7 * std::min(std::abs(table.interaction(pivot)), movable)))
      return std::nullopt;
  }
  return multiple;
}

/// For each edge, the w that makes its costs w times the table `base`, if all have one.
std::optional<std::vector<double>> weights_on(const PairwiseModel& model, const Table& base) {
  const std::int64_t size = base.labels * base.labels;
  const auto by_size = [](double a, double b) { return std::abs(a) < std::abs(b); };
  const std::int64_t pivot =
      std::max_element(base.values, base.values + size, by_size) - base.values;
  const double largest = std::abs(base.values[pivot]);
  std::vector<double> multiples, weights;
  for (auto table = model.tables.values.begin(); table != model.tables.values.end();
       table += size) {
    const bool same = std::equal(base.values, base.values + size, table);
    if (!same && (largest == 0 || !is_finite(largest))) return std::nullopt;
    const double multiple = same ? 1 : table[pivot] / base.values[pivot];
    const auto agree = [&](double own, double theirs) {
      return std::abs(theirs - multiple * own) <= 1e-7 * std::abs(theirs);
    };
    if (!same && !std::equal(base.values, base.values + size, table, agree)) return std::nullopt;
    multiples.push_back(multiple);
  }
  for (const auto& edge : model.edges) {
    weights.push_back(edge.weight * multiples[edge.table]);
    const bool bears = is_finite(largest) ? is_finite(weights.back() * std::max(largest, 1.0))
                                          : weights.back() == 1;
    if (!bears) return std::nullopt;
  }
  return weights;
}

}  // namespace

std::optional<std::int64_t> grid_width(const PairwiseModel& model) {
  const std::int64_t variables = model.unary.shape[0];
  std::int64_t width = variables;
  for (const auto& edge : model.edges) {
    if (edge.second - edge.first > 1) width = edge.second - edge.first;
  }
  const auto fits = [&](const PairwiseModel::Edge& edge) {
    return edge.second - edge.first == width ||
           (edge.second - edge.first == 1 && edge.second % width != 0);
  };
  if (variables % width != 0 || !std::all_of(model.edges.begin(), model.edges.end(), fits))
    return std::nullopt;
  return width;
}

std::optional<GridArrays> as_grid(const PairwiseModel& model) {
  const auto found_width = grid_width(model);
  if (!found_width) return std::nullopt;
  const std::int64_t width = *found_width, height = model.unary.shape[0] / width;
  const std::int64_t labels = model.unary.shape[1], size = labels * labels,
                     tables = model.tables.shape[0];
  const auto table_at = [&](std::int64_t i) {
    return Table{&model.tables.values[i * size], labels};
  };

  GridArrays grid{{{height, width, labels}, model.unary.values},
                  {{labels, labels}, std::vector<double>(size)},
                  {{height, width - 1}, std::vector<double>(height * (width - 1))},
                  {{height - 1, width}, std::vector<double>((height - 1) * width)}};
  const Table base{grid.table.values.data(), labels};
  const double movable = largest_movable(model);
  const bool finite =
      std::all_of(model.tables.values.begin(), model.tables.values.end(), is_finite);
  if (labels == 2 && finite) grid.table.values[1] = grid.table.values[2] = 1;
  for (std::int64_t i = 0; i < tables && (finite ? base.strongest_interaction() == 0 : i == 0); ++i)
    std::copy_n(table_at(i).values, size, grid.table.values.begin());

  const std::int64_t pivot = base.strongest_interaction();
  std::vector<double> multiples;
  for (std::int64_t i = 0; i < tables; ++i) {
    const bool same = std::equal(base.values, base.values + size, table_at(i).values);
    const auto multiple = same     ? 1
                          : finite ? multiple_of(table_at(i), base, pivot, movable)
                                   : std::nullopt;
    if (!multiple) return std::nullopt;
    multiples.push_back(*multiple);
  }
  for (const auto& edge : model.edges) {
    const double multiple = multiples[edge.table];
    const bool down = edge.second - edge.first == width;
    (down ? grid.vertical.values[edge.first]
          : grid.horizontal.values[edge.first - edge.first / width]) += edge.weight * multiple;
    const auto rest = [&](std::int64_t a, std::int64_t b) {
      return edge.weight * (table_at(edge.table)(a, b) - multiple * base(a, b));
    };
    for (std::int64_t a = 0; a < labels && finite; ++a) {
      if (!(std::abs(rest(a, 0)) <= movable && std::abs(rest(0, a)) <= movable))
        return std::nullopt;
      grid.unary.values[edge.first * labels + a] += rest(a, 0);
      grid.unary.values[edge.second * labels + a] += rest(0, a) - rest(0, 0);
    }
  }
  double largest = 1;
  for (const double cost : grid.table.values) {
    if (is_finite(cost)) largest = std::max(largest, std::abs(cost));
  }
  for (const auto* weights : {&grid.horizontal.values, &grid.vertical.values}) {
    for (const double weight : *weights) {
      if (!is_finite(weight * largest)) return std::nullopt;
    }
  }
  const auto all_ones = [](const Array<double>& weights) {
    return std::all_of(weights.values.begin(), weights.values.end(),
                       [](double w) { return w == 1; });
  };
  if (all_ones(grid.horizontal) && all_ones(grid.vertical)) grid.horizontal = grid.vertical = {};
  return grid;
}

GraphArrays as_graph(const PairwiseModel& model, const std::string& name) {
  const std::int64_t labels = model.unary.shape[1], size = labels * labels;
  const auto edges = static_cast<std::int64_t>(model.edges.size());
  GraphArrays graph{{{edges, 2}, {}}, {{edges, labels, labels}, {}}, {}};
  for (const auto& edge : model.edges)
    graph.edges.values.insert(graph.edges.values.end(), {edge.first, edge.second});
  if (edges == 0) return graph;
  const double* const base = &model.tables.values[model.edges[0].table * size];
  if (auto weights = weights_on(model, {base, labels})) {
    graph.tables = {{1, labels, labels}, {base, base + size}};
    if (std::count(weights->begin(), weights->end(), 1.0) < edges)
      graph.weights = {{edges}, std::move(*weights)};
    return graph;
  }
  if (edges * size > std::max<std::int64_t>(1 << 27, 4 * model.tables.shape[0] * size))
    quadriga::detail::fail(name,
                           ": its tables are no multiples of one, and a table for each of its ",
                           edges, " edges would take over 1 GB");
  for (std::int64_t i = 0; i < edges; ++i) {
    const auto& edge = model.edges[i];
    for (std::int64_t j = 0; j < size; ++j) {
      const double cost = model.tables.values[edge.table * size + j];
      graph.tables.values.push_back(cost == 0 || edge.weight == 0 ? 0 : edge.weight * cost);
    }
  }
  return graph;
}

}  // namespace quadriga::io
