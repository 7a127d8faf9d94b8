// Images, stacks of frames and volumes.
#include "cells.hpp"
#include "dense.hpp"

namespace quadriga::test {
namespace {

template <class Row, class Space, class Pixels>
ClusteringOf<Row> run_dense(const Space& exec, const Pixels& pixels,
                            const ClusterOptions& options) {
  const auto collect = [&](const auto& clusters) {
    const auto labels = download(exec, clusters.labels);
    CHECK(clusters.count ==
          1 + (labels.empty() ? -1 : *std::max_element(labels.begin(), labels.end())));
    return ClusteringOf<Row>{labels, download(exec, clusters.measurements)};
  };
  if constexpr (axes_of<Row> == 3) {
    return collect(find_volume_clusters(exec, pixels, options));
  } else {
    return collect(find_frame_clusters(exec, pixels, options));
  }
}

/// On each space, and in each layout.
template <class Row, class Pixel>
void check_dense(const Dense<Pixel>& dense, const ClusterOptions& options = {}) {
  const auto expected = flood_fill_dense<Row>(dense, options);
  same_on_each_space([&](auto exec) {
    std::vector<Row> rows;
    in_each_layout(
        exec, dense.values,
        [&](auto view) {
          const auto found = run_dense<Row>(exec, view, options);
          check_agreement(found, expected);
          CHECK((rows.empty() || same_bits(rows, found.measurements)));
          rows = found.measurements;
        },
        dense.depth, dense.height, dense.width);
    return rows;
  });
}

TEST_CASE("frames and volumes with random options agree with a flood fill", "[threads]") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    const bool is_volume = seed % 2 == 0;
    ClusterOptions options = random_options(random);
    options.equal_values = random() % 3 == 0;
    for (int axis = 0; seed % 3 == 0 && axis < 2 + is_volume; ++axis)
      options.periodic[axis] = random() % 3 > 0;
    const int width = std::array{1, 2, 13, 63, 64, 65, 128, 150, 300}[random() % 9];
    const auto depth = static_cast<int>(1 + random() % (is_volume ? 7 : 2)),
               height = static_cast<int>(1 + random() % (is_volume ? 12 : 40));
    const auto dense = random_dense<std::uint8_t>(
        random, depth, height, width, std::array{3, 15, 30, 45, 60, 100}[random() % 6],
        std::array{1, 3, 255}[random() % 3], random() % 2 == 0);
    is_volume ? check_dense<VolumeMeasurement>(dense, options)
              : check_dense<Measurement>(dense, options);
  }
}

TEST_CASE("arrays that many threads share agree with a flood fill", "[threads]") {
  std::mt19937 random(1);
  ClusterOptions options;
  check_dense<Measurement>(random_dense<std::uint8_t>(random, 1, 700, 200, 55, 200), options);
  options.periodic[0] = options.periodic[1] = options.periodic[2] = true;
  check_dense<VolumeMeasurement>(random_dense<std::uint8_t>(random, 70, 67, 9, 10, 1), options);
  Dense<std::uint8_t> stripes{1, 70, 256, {}};  // more large clusters than a tile has room for
  for (int i = 0; i < 70 * 256; ++i) stripes.values.push_back(i % 2);
  check_dense<Measurement>(stripes);
}

TEST_CASE("pixels may have any type, sign and range") {
  std::mt19937 random(2);
  ClusterOptions options;
  const auto check_type = [&](auto zero) {
    auto dense = random_dense<decltype(zero)>(random, 1, 20, 130, 60, 4, true);
    for (auto& value : dense.values) value = value == 4 ? -value : value;
    options.equal_values = !options.equal_values;
    for (const float min_value : {-HUGE_VALF, -1.5F, 1.5F, 1e6F}) {
      options.min_value = min_value;
      if (std::is_signed_v<decltype(zero)> || sizeof zero <= 2)
        check_dense<Measurement>(dense, options);
    }
  };
  check_type(std::int8_t()), check_type(std::int16_t()), check_type(std::uint16_t());
  check_type(std::int32_t()), check_type(float()), check_type(std::int64_t()), check_type(double());
  check_dense<Measurement>(Dense<float>{1, 2, 3, {1, NAN, 2, 0, 0, 0.5F}});
  check_dense<VolumeMeasurement>(Dense<float>{2, 0, 5, {}});
  Dense<float> cancelling{1, 1, 200, {}};
  for (int i = 0; i < 200; ++i) cancelling.values.push_back(i % 2 == 0 ? 3 : -3);
  check_dense<Measurement>(cancelling);
}

TEST_CASE("labels that a float cannot tell apart are not equal") {
  ClusterOptions options;
  options.equal_values = true;
  on_each_space([&](auto exec) {
    const auto check = [&](auto top) {
      const auto image =
          upload(exec, std::vector{top, top - 1, top - 1, top - 2, top, top - 1}, 2, 3);
      CHECK(download(exec, find_image_clusters(exec, image, options).labels) ==
            std::vector{0, 1, 1, 2, 0, 1});
    };
    check(UINT32_MAX), check(UINT64_MAX), check(0x1p40);
  });
}

TEST_CASE("an image has the bits of its cells") {
  std::mt19937 random(3);
  auto dense = random_dense<float>(random, 1, 90, 131, 45, 1000);
  std::vector<Cell> cells;
  for (std::uint32_t i = 0; i < dense.values.size(); ++i) {
    dense.values[i] = std::pow(dense.values[i], 3.3F);  // too wide a range to be exact
    if (dense.values[i] != 0) cells.push_back({0, i % 131, i / 131, dense.values[i]});
  }
  on_each_space([&](auto exec) {
    const auto clusters = find_image_clusters(exec, upload(exec, dense.values, 90, 131));
    CHECK(same_bits(download(exec, clusters.measurements), run(exec, cells).measurements));
  });
}

TEST_CASE("a cluster across periodic ends is measured in one piece") {
  ClusterOptions options;
  options.periodic[0] = true;
  on_each_space([&](auto exec) {
    const auto clusters =
        find_image_clusters(exec, upload(exec, std::vector{1, 1, 0, 0, 0, 1}, 1, 6), options);
    const Measurement found = download(exec, clusters.measurements).at(0);
    CHECK(std::vector{found.min_channel[0], found.max_channel[0]} == std::vector{5U, 7U});
    CHECK(found.centre[0] == 0.5);
  });
}

TEST_CASE(
    "a warm call keeps to its instance and to 4 bytes a pixel, and members are listed in order") {
  std::mt19937 random(4);
  const auto dense = random_dense<std::uint8_t>(random, 1, 256, 512, 50, 1);
  const auto labels = flood_fill_dense<Measurement>(dense, {}).labels;
  std::vector<std::int32_t> members;
  for (std::int32_t i = 0; i < 256 * 512; ++i) {
    if (labels[i] != no_cluster) members.push_back(i);
  }
  std::stable_sort(members.begin(), members.end(),
                   [&](auto a, auto b) { return labels[a] < labels[b]; });
  on_each_own_instance([&](auto exec) {
    using Space = decltype(exec);
    ImageClusters<Space> clusters;
    Workspace<Space> workspace;
    const auto image = upload(exec, dense.values, 256, 512);
    check_warm_call(
        exec, [&](const Space& on) { find_image_clusters(on, image, clusters, {}, workspace); });
    CHECK(workspace.bytes() <= 4 * labels.size());
    const auto listed = list_members(exec, clusters);
    CHECK((download(exec, listed.cells) == members));
    CHECK(download(exec, listed.offsets).at(1) == std::count(labels.begin(), labels.end(), 0));
    CHECK(download(exec, list_members(exec, Clusters<Space>{}).offsets) == std::vector{0});
  });
}

TEST_CASE("bad pixels, shapes and options are refused by name") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    const auto volume = upload(exec, std::vector{1.0, 0.0, 0.0, 1e39, 0.0, HUGE_VAL}, 3, 1, 2);
    CHECK_ERROR(find_volume_clusters(exec, volume),
                "pixel (1, 0, 1) of the image has the value 1e+39");
    ClusterOptions options;
    options.labels_only = true;
    CHECK(find_volume_clusters(exec, volume, options).count == 1);
    options.periodic[2] = true;
    CHECK_ERROR(find_frame_clusters(exec, volume, options), "only a volume has a third axis");
    const Kokkos::View<const double***, Kokkos::LayoutStride, typename Space::memory_space> huge(
        volume.data(), Kokkos::LayoutStride(1 << 20, 1, 1 << 20, 1, 1 << 20, 1));
    CHECK_ERROR(find_volume_clusters(exec, huge), "the limits are");
  });
}

}  // namespace
}  // namespace quadriga::test
