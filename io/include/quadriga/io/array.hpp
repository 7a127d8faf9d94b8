#pragma once

#include <cstdint>
#include <vector>

namespace quadriga::io {

/// A row-major array in host memory.
template <class T>
struct Array {
  std::vector<std::int64_t> shape;
  std::vector<T> values;
};

}  // namespace quadriga::io
