// Sums the gains of regions that reach across ranks. Each rank names its part of a region at the
// region's sites in two layers: its first, and the one after its last, which is another's first.
#pragma once

#include <quadriga/detail/mpi/ranks.hpp>
#include <unordered_map>

#include "halo.hpp"

namespace quadriga::detail::mrf {

/// Sites count through all chains of the whole grid.
struct BorderSite {
  std::int64_t site, root;
  std::uint64_t gain;
};

/// Sets each gain to the sum over all parts of its region.
inline void pool_parts(Ranks& ranks, std::vector<BorderSite>& border) {
  std::vector<BorderSite> told;
  std::unordered_map<std::int64_t, bool> is_counted;
  for (const auto [site, root, gain] : border) {
    const bool was_counted = std::exchange(is_counted[root], true);
    if (site != root || gain != 0) told.push_back({site, root, was_counted ? 0 : gain});
  }
  told = ranks.concatenate(told);
  std::unordered_map<std::int64_t, std::int64_t> parents;
  const auto find = [&](std::int64_t site) {
    for (auto link = parents.find(site); link != parents.end(); link = parents.find(site))
      site = link->second;
    return site;
  };
  for (const BorderSite& part : told) {
    const std::int64_t one = find(part.site), other = find(part.root);
    if (one != other) parents[max(one, other)] = min(one, other);
  }
  std::unordered_map<std::int64_t, std::uint64_t> totals;
  for (const BorderSite& part : told) totals[find(part.root)] += part.gain;
  for (BorderSite& own : border) own.gain = totals[find(own.root)];
}

/// As SharedFusion::pool, over windows of `layer_size` sites a layer.
template <class Space>
void pool_regions(const Space& exec, Ranks& ranks, const Halo& rows, int all_layers,
                  Index layer_size, Span<const Index> roots, Span<std::uint64_t> gains,
                  Workspace<Space>& workspace) {
  const Index window = rows.height() * layer_size,
              chains = window == 0 ? 0 : static_cast<Index>(roots.size / window);
  const Index first = (rows.own_begin - rows.begin) * layer_size,
              next = (rows.own_end - rows.begin) * layer_size;
  const Index each = (rows.own_end < all_layers ? 2 : 1) * layer_size;
  const std::int64_t origin = std::int64_t{rows.begin} * layer_size,
                     outside = std::int64_t{all_layers} * layer_size - window;
  Scratch scratch(exec, workspace);
  const auto border = take<BorderSite>(scratch, chains * each);
  for_each(
      "quadriga::mpi::mrf::border", exec, border.size, KOKKOS_LAMBDA(Index k) {
        const Index chain = k / each, at = k % each;
        const Index i = chain * window + (at < layer_size ? first + at : next + at - layer_size);
        const std::int64_t shift = origin + chain * outside;
        border[k] = {i + shift, roots[i] + shift, gains[roots[i]]};
      });
  std::vector<BorderSite> on_host = to_host(exec, border);
  pool_parts(ranks, on_host);
  copy_from_host(exec, border.data, on_host.data(), border.size);
  for_each(
      "quadriga::mpi::mrf::border", exec, border.size, KOKKOS_LAMBDA(Index k) {
        Atomic<Space>::store(&gains[border[k].root - origin - k / each * outside], border[k].gain);
      });
  fence(exec, "quadriga::mpi::mrf::border");  // before `on_host` goes
}

}  // namespace quadriga::detail::mrf
