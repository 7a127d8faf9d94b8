#include "builder.hpp"

#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/mrf/options.hpp>

namespace quadriga::io::detail {

using quadriga::detail::fail;

ModelBuilder::ModelBuilder(std::vector<std::int64_t> label_counts, std::size_t file_values,
                           std::string name)
    : label_counts_(std::move(label_counts)),
      budget_((std::int64_t{1} << 23) + 64 * static_cast<std::int64_t>(file_values)),
      name_(std::move(name)) {
  if (variables() < 1 || variables() > INT32_MAX / 2)
    fail(name_, ": has ", variables(), " variables; expected 1 to 2^30");
  for (std::int64_t i = 0; i < variables(); ++i) {
    if (labels_of(i) < 1 || labels_of(i) > mrf::max_labels)
      fail(name_, ": variable ", i, " has ", labels_of(i), " labels; expected 1 to ",
           mrf::max_labels);
    labels_ = std::max(labels_, labels_of(i));
  }
  claim(variables() * labels_);
  model_.unary = {{variables(), labels_}, std::vector<double>(variables() * labels_, HUGE_VAL)};
  for (std::int64_t i = 0; i < variables(); ++i)
    std::fill_n(&model_.unary.values[i * labels_], labels_of(i), 0);
  model_.tables.shape = {0, labels_, labels_};
}

void ModelBuilder::claim(std::int64_t values) {
  budget_ -= values;
  if (budget_ < 0)
    fail(name_, ": tables of ", labels_,
         " labels for every variable would take over 64 times the file's numbers");
}

double* ModelBuilder::new_table() {
  claim(labels_ * labels_);
  const std::size_t start = model_.tables.values.size();
  model_.tables.values.resize(start + labels_ * labels_);
  ++model_.tables.shape[0];
  return &model_.tables.values[start];
}

}  // namespace quadriga::io::detail
