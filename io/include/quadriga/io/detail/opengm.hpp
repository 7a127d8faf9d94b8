#pragma once

#include <quadriga/io/mrf.hpp>

namespace quadriga::io::detail {

/// The 1-D datasets of an OpenGM model, by their paths in its group. An absent one is empty.
struct Datasets {
  virtual ~Datasets() = default;
  virtual std::vector<std::int64_t> integers(const std::string& path) = 0;
  virtual std::vector<double> reals(const std::string& path) = 0;
};

PairwiseModel decode_opengm(Datasets& datasets, const std::string& name);

}  // namespace quadriga::io::detail
