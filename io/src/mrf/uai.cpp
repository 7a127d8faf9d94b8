#include <array>
#include <cmath>
#include <quadriga/io/file.hpp>
#include <quadriga/mrf/options.hpp>

#include "builder.hpp"
#include "words.hpp"

namespace quadriga::io {
namespace {

using detail::parse_whole;
using detail::Words;

/// -ln w. A weight beyond the range of a double, such as 1e-400, still has a modest logarithm.
double read_cost(Words& words) {
  const std::string_view word = words.next();
  double weight = 0;
  if (parse_whole(word, weight) && std::isnormal(weight) && weight > 0) return -std::log(weight);
  const std::size_t mark = word.find_first_of("eE");
  int exponent = 0;
  if (!parse_whole(word.substr(0, mark), weight) || !std::isfinite(weight) || weight < 0 ||
      (mark != std::string_view::npos && !parse_whole(word.substr(mark + 1), exponent)))
    words.refuse("a weight of 0 or more");
  return weight == 0 ? HUGE_VAL : -std::log(weight) - exponent * std::log(10.0);
}

struct Scope {
  int size;
  std::array<std::int64_t, 2> variables;
};

Scope read_scope(Words& words, std::int64_t variables) {
  Scope scope{words.number("a pairwise model, with factor sizes", 0, 2), {}};
  for (int i = 0; i < scope.size; ++i)
    scope.variables[i] = words.number<std::int64_t>("a variable", 0, variables - 1);
  if (scope.size == 2 && scope.variables[0] == scope.variables[1])
    words.refuse("two different variables");
  return scope;
}

/// The last variable of the scope varies fastest.
void read_table(Words& words, const Scope& scope, detail::ModelBuilder& builder,
                std::vector<double>& costs) {
  const auto [first, second] = scope.variables;
  const std::int64_t rows = scope.size > 0 ? builder.labels_of(first) : 1;
  const std::int64_t columns = scope.size > 1 ? builder.labels_of(second) : 1;
  costs.resize(words.number("the size of the next table", rows * columns, rows * columns));
  for (double& cost : costs) cost = read_cost(words);

  if (scope.size == 0) {
    builder.add_constant(costs[0]);
  } else if (scope.size == 1) {
    for (std::int64_t a = 0; a < rows; ++a) builder.add_unary(first, a, costs[a]);
  } else if (first < second) {
    builder.add_edge(
        first, second,
        builder.add_table(rows, columns, [&](auto a, auto b) { return costs[a * columns + b]; }),
        1);
  } else {
    builder.add_edge(
        second, first,
        builder.add_table(columns, rows, [&](auto b, auto a) { return costs[a * columns + b]; }),
        1);
  }
}

}  // namespace

PairwiseModel parse_uai(std::string_view bytes, const std::string& name) {
  std::string storage;
  Words words(detail::decode_text(bytes, storage, name), name);
  std::string type(words.next());
  for (char& c : type) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (type != "MARKOV" && type != "BAYES") words.refuse("MARKOV or BAYES");

  std::vector<std::int64_t> label_counts(words.count("a number of variables", 1));
  for (auto& count : label_counts) count = words.number("a number of labels", 1, mrf::max_labels);
  detail::ModelBuilder builder(std::move(label_counts), bytes.size() / 2, name);
  std::vector<Scope> scopes(words.count("a number of factors", 0));
  for (Scope& scope : scopes) scope = read_scope(words, builder.variables());
  std::vector<double> costs;
  for (const Scope& scope : scopes) read_table(words, scope, builder, costs);
  if (!words.next().empty()) words.refuse("the end of the file after the last table");
  return builder.finish();
}

PairwiseModel read_uai(const std::string& path, const std::string& evidence) {
  PairwiseModel model = parse_uai(read_file(path), path);
  if (!evidence.empty()) apply_evidence(read_file(evidence), evidence, model);
  return model;
}

PairwiseModel read_uai(const std::string& path) { return read_uai(path, evidence_beside(path)); }

}  // namespace quadriga::io
