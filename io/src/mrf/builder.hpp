// Collects the factors of a file into a PairwiseModel.
#pragma once

#include <quadriga/io/mrf.hpp>

namespace quadriga::io::detail {

class ModelBuilder {
 public:
  /// `file_values` is about how many numbers the file holds, which limits the memory it may claim.
  ModelBuilder(std::vector<std::int64_t> label_counts, std::size_t file_values, std::string name);

  std::int64_t variables() const { return static_cast<std::int64_t>(label_counts_.size()); }
  std::int64_t labels_of(std::int64_t variable) const { return label_counts_[variable]; }

  void add_constant(double cost) { model_.constant += cost; }
  void add_unary(std::int64_t variable, std::int64_t label, double cost) {
    model_.unary.values[variable * labels_ + label] += cost;
  }

  /// Stores cost(a, b) for a < rows and b < columns, and returns the table's index.
  template <class Cost>
  std::int32_t add_table(std::int64_t rows, std::int64_t columns, const Cost& cost) {
    double* const table = new_table();
    for (std::int64_t a = 0; a < rows; ++a) {
      for (std::int64_t b = 0; b < columns; ++b) table[a * labels_ + b] = cost(a, b);
    }
    return static_cast<std::int32_t>(model_.tables.shape[0] - 1);
  }

  void add_edge(std::int64_t first, std::int64_t second, std::int32_t table, double weight) {
    model_.edges.push_back(
        {static_cast<std::int32_t>(first), static_cast<std::int32_t>(second), table, weight});
  }

  PairwiseModel finish() { return std::move(model_); }

 private:
  void claim(std::int64_t values);
  double* new_table();

  std::vector<std::int64_t> label_counts_;
  std::int64_t labels_ = 2;
  std::int64_t budget_;
  std::string name_;
  PairwiseModel model_;
};

}  // namespace quadriga::io::detail
