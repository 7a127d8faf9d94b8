// One pass binds the edges into a union-find with path halving, and one flips the clusters. A draw
// of a quick 64-bit generator serves both edges of a site.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "peers.hpp"

namespace quadriga::bench {

std::vector<double> swendsen_wang(int side, double coupling, int sweeps) {
  const int count = side * side;
  const auto threshold = static_cast<std::uint32_t>((1 - std::exp(-coupling)) * 0x1p32);
  std::uint64_t state = 88172645463325252;
  const auto xorshift = [&] {
    return state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  };
  std::vector<int> parent(count), spins(count, 0);
  const auto find = [&](int i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  std::vector<double> energies;
  for (int sweep = 0; sweep <= sweeps; ++sweep) {
    std::iota(parent.begin(), parent.end(), 0);
    int unequal = 0;
    const auto bind = [&](int i, int j, std::uint32_t random) {
      unequal += spins[i] ^ spins[j];
      if (spins[i] != spins[j] || random >= threshold) return;
      const int a = find(i), b = find(j);
      parent[std::max(a, b)] = std::min(a, b);
    };
    for (int y = 0, i = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x, ++i) {
        const std::uint64_t random = xorshift();
        bind(i, x + 1 < side ? i + 1 : i - x, static_cast<std::uint32_t>(random));
        bind(i, y + 1 < side ? i + side : x, random >> 32);
      }
    }
    if (sweep > 0) energies.push_back(coupling * unequal);
    for (int i = 0; i < count; ++i)
      spins[i] = parent[i] == i ? static_cast<int>(xorshift() >> 63) : spins[parent[i]];
  }
  return energies;
}

}  // namespace quadriga::bench
