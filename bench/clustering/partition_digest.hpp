#pragma once

#include <vector>

#include "digest.hpp"

namespace quadriga::bench {

/// Stands for which items share a label, however the labels are numbered: each item is paired with
/// the first of its cluster. Items labelled `background` are left out.
inline double partition_digest(const std::int32_t* labels, std::size_t size,
                               std::int32_t background) {
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> first_with_label;
  SetDigest digest;
  for (std::uint32_t item = 0; item < size; ++item) {
    if (labels[item] == background) continue;
    const auto label = static_cast<std::size_t>(labels[item]);
    if (label >= first_with_label.size()) first_with_label.resize(label + 1, unseen);
    if (first_with_label[label] == unseen) first_with_label[label] = item;
    digest.add(std::uint64_t{item} << 32 | first_with_label[label]);
  }
  return digest.value();
}

}  // namespace quadriga::bench
