#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/mrf/options.hpp>

#include "builder.hpp"
#include "text.hpp"

namespace quadriga::io {
namespace {

/// Words between blanks. A '#' starts a comment.
class Words {
 public:
  Words(std::string_view text, const std::string& name) : text_(text), name_(name) {}

  std::size_t bytes_left() const { return text_.size() - at_; }

  /// Empty at the end.
  std::string_view next() {
    const auto is_blank = [&] { return static_cast<unsigned char>(text_[at_]) <= ' '; };
    while (at_ < text_.size() && (is_blank() || text_[at_] == '#'))
      at_ = text_[at_] == '#' ? std::min(text_.find_first_of("\r\n", at_), text_.size()) : at_ + 1;
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_blank() && text_[at_] != '#') ++at_;
    return word_ = text_.substr(start, at_ - start);
  }

  template <class T>
  T number(const char* what, T low, T high) {
    std::string_view digits = next();
    if (digits.size() > 1 && digits[0] == '+') digits.remove_prefix(1);
    T value{};
    const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (status == std::errc() && end == digits.data() + digits.size() && value >= low &&
        value <= high)
      return value;
    if (low == high) refuse(what, ", ", low);
    refuse(what, " from ", low, " to ", high);
  }

  /// A number of things that the rest of the file has room to list.
  std::int64_t count(const char* what, std::int64_t low) {
    const auto value = number<std::int64_t>(what, low, INT32_MAX);
    if (static_cast<std::size_t>(value) > bytes_left() / 2)
      refuse(what, " that the file has room for");
    return value;
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... expected) const {
    std::int64_t line = 0;
    for (std::string_view before = text_.substr(0, at_); !before.empty(); ++line)
      detail::take_line(before);
    quadriga::detail::fail(name_, ": line ", std::max<std::int64_t>(line, 1), ": expected ",
                           expected..., ", but ",
                           word_.empty() ? "the file ends" : "found " + detail::quote(word_));
  }

 private:
  std::string_view text_;
  const std::string& name_;
  std::string_view word_;
  std::size_t at_ = 0;
};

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
  for (double& cost : costs) cost = -std::log(words.number("a weight", 0.0, 1e308));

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

PairwiseModel read_uai(const std::string& path) { return parse_uai(read_file(path), path); }

}  // namespace quadriga::io
