#include <numeric>
#include <quadriga/clustering.hpp>
#include <quadriga/components.hpp>
#include <random>

#include "contracts.hpp"

#ifdef QUADRIGA_HAS_KERNELS
#include <KokkosSparse_CrsMatrix.hpp>
#endif

namespace quadriga::test {
namespace {

struct HostGraph {
  std::vector<std::size_t> row_map{0};
  std::vector<int> entries;
};

/// Passes the lowest vertex along the edges until nothing changes.
std::vector<std::int32_t> propagate_labels(const HostGraph& graph) {
  std::vector<std::int32_t> labels(graph.row_map.size() - 1);
  std::iota(labels.begin(), labels.end(), 0);
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t v = 0; v < labels.size(); ++v) {
      for (std::size_t edge = graph.row_map[v]; edge < graph.row_map[v + 1]; ++edge) {
        std::int32_t& other = labels[graph.entries[edge]];
        changed |= other != labels[v];
        other = labels[v] = std::min(other, labels[v]);
      }
    }
  }
  for (std::int32_t v = 0, count = 0; v < static_cast<std::int32_t>(labels.size()); ++v)
    labels[v] = labels[v] == v ? count++ : labels[labels[v]];
  return labels;
}

TEST_CASE("components of random directed graphs with a hub", "[threads]") {
  for (const int vertices : {0, 1, 50, 30'000}) {
    std::mt19937 random(vertices);
    HostGraph graph;
    for (int v = 0; v < vertices; ++v) {
      const int degree = v == 7 ? vertices / 6 : static_cast<int>(random() % 5 / 3);
      for (int k = 0; k < degree; ++k)
        graph.entries.push_back(static_cast<int>(random() % vertices));
      graph.row_map.push_back(graph.entries.size());
    }
    const auto expected = propagate_labels(graph);
    on_each_own_instance([&](auto exec) {
      using Space = decltype(exec);
      const CrsGraph uploaded{upload(exec, graph.row_map), upload(exec, graph.entries)};
      Components<Space> components;
      Workspace<Space> workspace;
      check_warm_call(
          exec, [&](const Space& on) { find_components(on, uploaded, components, workspace); });
      CHECK((download(exec, components.labels) == expected));
      CHECK(list_members(exec, components).offsets.size() == components.count + std::size_t{1});
    });
  }
}

TEST_CASE("a malformed graph is refused") {
  on_each_space([](auto exec) {
    const auto run = [&](const std::vector<int>& row_map,
                         const std::vector<std::int64_t>& entries) {
      find_components(exec, CrsGraph{upload(exec, row_map), upload(exec, entries)});
    };
    CHECK_ERROR(run({0, 2, 1, 2}, {0, 1}), "row_map(2) is 1");
    CHECK_ERROR(run({1, 2}, {0, 0}), "row_map(0) is 1");
    CHECK_ERROR(run({0, 1}, {0, 0}), "row_map(1) is 1");
    CHECK_ERROR(run({0, 1, 2}, {1, 2}), "entries(1) is 2");
    CHECK_ERROR(run({0, 1, 2}, {-1, 0}), "entries(0) is -1");
    CHECK_ERROR(run({}, {0}), "no vertices");
  });
}

#ifdef QUADRIGA_HAS_KERNELS
TEST_CASE("a Kokkos Kernels matrix and its graph are graphs") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    using Matrix =
        KokkosSparse::CrsMatrix<float, int, Kokkos::Device<Space, typename Space::memory_space>,
                                void, int>;
    const Matrix matrix("matrix", 4, 4, 3, upload(exec, std::vector{1.0F, 2.0F, 3.0F}),
                        upload(exec, std::vector{0, 1, 2, 2, 3}),
                        upload(exec, std::vector{2, 1, 1}));
    CHECK(download(exec, find_components(exec, matrix).labels) == std::vector{0, 1, 0, 1});
    CHECK(find_components(exec, matrix.graph).count == 2);
  });
}
#endif

}  // namespace
}  // namespace quadriga::test
