#include <numeric>
#include <quadriga/clustering.hpp>
#include <quadriga/components.hpp>
#include <random>

#include "contracts.hpp"
#include "flood_fill.hpp"

#ifdef QUADRIGA_HAS_KERNELS
#include <KokkosSparse_CrsMatrix.hpp>
#endif

namespace quadriga::test {
namespace {

template <class Pixel>
std::vector<Pixel> random_image(int pixels, unsigned percent) {
  std::mt19937 random(percent);
  std::vector<Pixel> image(pixels);
  for (Pixel& pixel : image)
    pixel = static_cast<Pixel>(random() % 100 < percent ? 1 + random() % 255 : 0);
  return image;
}

template <class Pixel>
Clustering flood_fill_image(const std::vector<Pixel>& image, std::uint32_t width,
                            const ClusterOptions& options) {
  std::vector<Cell> cells;
  for (std::uint32_t i = 0; i < image.size(); ++i) {
    if (image[i] > 0) cells.push_back({0, i % width, i / width, static_cast<float>(image[i])});
  }
  const Clustering sparse = flood_fill(cells, options);
  Clustering dense{std::vector<std::int32_t>(image.size(), no_cluster), sparse.measurements};
  for (std::size_t i = 0; i < cells.size(); ++i)
    dense.labels[cells[i].channel1 * width + cells[i].channel0] = sparse.labels[i];
  return dense;
}

template <class Pixel>
void check_image(const std::vector<Pixel>& image, int height, int width,
                 const ClusterOptions& options = {}) {
  const Clustering expected = flood_fill_image(image, width, options);
  same_on_each_space([&](auto exec) {
    const auto clusters = find_image_clusters(exec, upload(exec, image, height, width), options);
    const Clustering found{download(exec, clusters.labels), download(exec, clusters.measurements)};
    check_agreement(found, expected);
    return found.measurements;
  });
}

TEST_CASE("images of each type and density agree with a flood fill", "[threads]") {
  ClusterOptions options;
  for (const unsigned percent : {0, 2, 42, 60, 100}) {
    options.connectivity = percent == 60 ? Connectivity::four : Connectivity::eight;
    check_image(random_image<std::uint8_t>(90 * 131, percent), 90, 131, options);
  }
  check_image(random_image<std::uint8_t>(400 * 320, 45), 400, 320);
  options.min_value = 100;
  options.min_size = 2;
  check_image(random_image<std::uint8_t>(9 * 128, 70), 9, 128, options);
  check_image(random_image<std::uint16_t>(200, 70), 200, 1, options);
  check_image(random_image<std::int32_t>(200, 70), 1, 200, options);
  check_image(random_image<double>(30 * 64, 70), 30, 64, options);
  check_image(std::vector<float>{1, NAN, 2, 0, 0, 0.5F}, 2, 3);
  check_image(std::vector<float>{}, 0, 5);
}

TEST_CASE("images come in any layout, and their members are listed in order") {
  const auto image = random_image<std::uint8_t>(40 * 70, 35);
  const Clustering expected = flood_fill_image(image, 70, {});
  std::vector<std::int32_t> cells, offsets{0};
  for (std::size_t cluster = 0; cluster < expected.measurements.size(); ++cluster) {
    for (std::size_t i = 0; i < image.size(); ++i) {
      if (expected.labels[i] == static_cast<std::int32_t>(cluster))
        cells.push_back(static_cast<std::int32_t>(i));
    }
    offsets.push_back(static_cast<std::int32_t>(cells.size()));
  }
  on_each_own_instance([&](auto exec) {
    using Space = decltype(exec);
    ImageClusters<Space> clusters;
    Workspace<Space> workspace;
    in_each_layout(
        exec, image,
        [&](auto view) {
          check_warm_call(exec, [&](const Space& on) {
            find_image_clusters(on, view, clusters, {}, workspace);
          });
          CHECK(download(exec, clusters.labels) == expected.labels);
        },
        40, 70);
    const auto members = list_members(exec, clusters);
    CHECK(download(exec, members.offsets) == offsets);
    CHECK(download(exec, members.cells) == cells);
    CHECK(download(exec, list_members(exec, Clusters<Space>{}).offsets) == std::vector{0});
  });
}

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
