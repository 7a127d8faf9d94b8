// The meaning of an OpenGM 2 model's datasets.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <quadriga/error.hpp>
#include <quadriga/io/detail/opengm.hpp>
#include <quadriga/mrf/options.hpp>

#include "builder.hpp"

namespace quadriga::io::detail {
namespace {

using quadriga::detail::fail;

enum Kind : std::int64_t {
  explicit_table = 16000,
  absolute = 16002,
  truncated_absolute = 16003,
  squared = 16004,
  truncated_squared = 16005,
  potts = 16006,
  potts_of_any_order = 16007,
  constant = 16008,
};

const char* name_of_refused(std::int64_t id) {
  if (id == 16001) return "sparse table";
  if (id == 16009 || id == 16010) return "single-site";
  if (id == 16011) return "generalised Potts";
  if (id == 16033) return "field of experts";
  if (id == 16100) return "Python";
  if (id >= 16165 && id <= 16167) return "learnable";
  if (id >= 15995 && id <= 15999) return "constraint";
  return "unknown";
}

/// Walks a dataset whose records have no offset table.
template <class T>
struct Records {
  std::vector<T> values;
  std::string place;
  std::size_t at = 0;

  const T* take(std::size_t count) {
    if (count > values.size() - at)
      fail(place, ": ends after ", values.size(), " values, inside a record");
    at += count;
    return values.data() + (at - count);
  }

  std::int64_t index(const char* what, std::int64_t low, std::int64_t high) {
    const std::int64_t value = *take(1);
    if (value < low || value > high)
      fail(place, "[", at - 1, "]: ", what, " is ", value, "; expected ", low, " to ", high);
    return value;
  }

  void expect_end() const {
    if (at != values.size())
      fail(place, ": has ", values.size(), " values, but the header accounts for ", at);
  }
};

struct Function {
  std::int64_t order = 2;
  std::array<std::int64_t, 2> shape = {1, 1};
  const double* values = nullptr;
  std::int32_t table = -1;  ///< Of an explicit function, once an edge uses it.
};

struct FunctionType {
  std::int64_t id;
  Records<double> values;
  std::vector<Function> functions;
};

FunctionType read_type(Datasets& datasets, std::int64_t id, std::int64_t count,
                       const std::string& name) {
  if (count == 0) return {id, {}, {}};
  if (id != explicit_table && (id < absolute || id > constant))
    fail(name, ": has functions of type ", id, " (", name_of_refused(id),
         "), which are not supported");
  const std::string group = "function-id-" + std::to_string(id);
  Records<std::int64_t> indices{datasets.integers(group + "/indices"),
                                name + ": " + group + "/indices"};
  FunctionType type{id, {datasets.reals(group + "/values"), name + ": " + group + "/values"}, {}};
  for (; count > 0; --count) {
    Function function;
    if (id == explicit_table || id >= potts_of_any_order)
      function.order = indices.index("a function's order", 0, 2);
    for (int i = 0; i < function.order; ++i)
      function.shape[i] = indices.index("a number of labels", 1, mrf::max_labels);
    const bool one_value = id == absolute || id == squared || id == constant;
    function.values = type.values.take(id == explicit_table ? function.shape[0] * function.shape[1]
                                       : one_value          ? 1
                                                            : 2);
    type.functions.push_back(function);
  }
  indices.expect_end();
  type.values.expect_end();
  return type;
}

class Factors {
 public:
  explicit Factors(ModelBuilder& builder) : builder_(builder) {}

  void add(std::int64_t id, Function& function, std::int64_t first, std::int64_t second) {
    const double* const values = function.values;
    const std::int64_t rows = function.shape[0], columns = function.shape[1];
    if (id == constant || function.order == 0 || (function.order == 1 && id != explicit_table)) {
      builder_.add_constant(values[0]);
    } else if (function.order == 1) {
      for (std::int64_t a = 0; a < rows; ++a) builder_.add_unary(first, a, values[a]);
    } else if (id == explicit_table) {
      if (function.table < 0)
        function.table =
            builder_.add_table(rows, columns, [&](auto a, auto b) { return values[a + rows * b]; });
      builder_.add_edge(first, second, function.table, 1);
    } else if (id >= potts && !std::isfinite(values[1] - values[0])) {
      if (function.table < 0)
        function.table =
            builder_.add_table(rows, columns, [&](auto a, auto b) { return values[a != b]; });
      builder_.add_edge(first, second, function.table, 1);
    } else if (id >= potts) {
      builder_.add_constant(values[0]);
      builder_.add_edge(first, second, distances(rows, columns, false, 1), values[1] - values[0]);
    } else {
      const bool truncated = id == truncated_absolute || id == truncated_squared;
      builder_.add_edge(first, second,
                        distances(rows, columns, id >= squared, truncated ? values[0] : HUGE_VAL),
                        values[truncated]);
    }
  }

 private:
  /// Functions that differ only in their weight share one table.
  std::int32_t distances(std::int64_t rows, std::int64_t columns, bool squares, double cap) {
    const auto [entry, is_new] = tables_.try_emplace({rows, columns, squares, cap});
    if (!is_new) return entry->second;
    return entry->second = builder_.add_table(rows, columns, [&](auto a, auto b) {
      return std::min(static_cast<double>(squares ? (a - b) * (a - b) : std::abs(a - b)), cap);
    });
  }

  ModelBuilder& builder_;
  std::map<std::tuple<std::int64_t, std::int64_t, bool, double>, std::int32_t> tables_;
};

}  // namespace

PairwiseModel decode_opengm(Datasets& datasets, const std::string& name) {
  Records<std::int64_t> header{datasets.integers("header"), name + ": header"};
  header.index("the major version", 2, 2);
  header.index("the minor version", 0, 0);
  const std::int64_t variables = header.index("the number of variables", 1, INT32_MAX);
  const std::int64_t factor_count = header.index("the number of factors", 0, INT32_MAX);
  std::vector<FunctionType> types;
  std::size_t file_values = 0;
  for (auto count = header.index("the number of function types", 0, 1024); count > 0; --count) {
    const std::int64_t id = *header.take(1);
    types.push_back(
        read_type(datasets, id, header.index("a number of functions", 0, INT32_MAX), name));
    const std::vector<double>& values = types.back().values.values;
    const auto bad = std::find_if(values.begin(), values.end(),
                                  [](double value) { return !(value > -HUGE_VAL); });
    if (bad != values.end())
      fail(types.back().values.place, "[", bad - values.begin(), "] is ", *bad);
    file_values += values.size();
  }
  if (header.at < header.values.size()) header.index("the value type", 0, 3);
  header.expect_end();

  Records<std::int64_t> factors{datasets.integers("factors"), name + ": factors"};
  ModelBuilder builder(datasets.integers("numbers-of-states"), file_values + factors.values.size(),
                       name);
  if (builder.variables() != variables)
    fail(name, ": the header promises ", variables, " variables, but numbers-of-states has ",
         builder.variables());
  Factors added(builder);
  for (std::int64_t factor = 0; factor < factor_count; ++factor) {
    const std::int64_t index = *factors.take(1);
    FunctionType& type =
        types[factors.index("a type slot", 0, static_cast<std::int64_t>(types.size()) - 1)];
    if (static_cast<std::size_t>(index) >= type.functions.size())
      fail(name, ": factor ", factor, " uses function ", index, " of ", type.functions.size());
    Function& function = type.functions[index];
    factors.index("a factor's order", function.order, function.order);
    std::array<std::int64_t, 2> scope = {};
    for (int i = 0; i < function.order; ++i) {
      scope[i] = factors.index("a variable", i == 0 ? 0 : scope[0] + 1, variables - 1);
      if (builder.labels_of(scope[i]) != function.shape[i])
        fail(name, ": factor ", factor, " has ", function.shape[i], " labels for variable ",
             scope[i], ", which has ", builder.labels_of(scope[i]));
    }
    added.add(type.id, function, scope[0], scope[1]);
  }
  factors.expect_end();
  return builder.finish();
}

}  // namespace quadriga::io::detail
