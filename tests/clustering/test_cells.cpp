#include "cells.hpp"

namespace quadriga::test {
namespace {

TEST_CASE("random cells with random options agree with a flood fill", "[threads]") {
  for (unsigned seed = 0; seed < 96; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    ClusterOptions options = random_options(random);
    if (random() % 3 == 0) options.time_window = random() % 12;
    options.weighted_time = random() % 4 == 0;
    const auto count = static_cast<int>(random() % 1500);
    const auto cells = random_cells(seed, count, 1 + seed % 3, 1 + random() % 50);
    check_everywhere(seed % 5 < 2 ? sorted(cells) : cells, options);
  }
}

TEST_CASE("cells with a third channel agree with a flood fill", "[threads]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    ClusterOptions options = random_options(random);
    if (seed % 3 == 0) options.time_window = random() % 20;
    options.weighted_time = seed % 4 == 0;
    options.aggregation = static_cast<Aggregation>(random() % 3);
    const std::uint32_t side = 2 + random() % 20,
                        first_plane = seed % 5 == 0 ? (1U << 31) - side : 0;
    auto cells = random_cells(seed, seed == 1 ? 9000 : static_cast<int>(random() % 1500),
                              1 + seed % 2, side);
    for (Cell& cell : cells) cell.channel2 = first_plane + random() % side;
    const auto expected = flood_fill<VolumeMeasurement>(cells, options);
    same_on_each_space([&](auto exec) {
      Uploaded input(exec, cells);
      const auto planes = upload(exec, column(cells, &Cell::channel2));
      CHECK_ERROR(find_voxel_clusters(exec, input.cells), "have no channel2");
      const auto clusters = find_voxel_clusters(exec, input.cells.set_channel2(planes), options);
      CHECK_ERROR(find_clusters(exec, input.cells), "go to find_voxel_clusters");
      check_agreement({download(exec, clusters.labels), download(exec, clusters.measurements),
                       download(exec, clusters.time_offsets)},
                      expected);
      return download(exec, clusters.measurements);
    });
  }
}

TEST_CASE("a result that is refilled follows its input up and down in size") {
  on_each_space([](auto exec) {
    Clusters<decltype(exec)> clusters;
    Workspace<decltype(exec)> workspace;
    for (const auto& [count, side] :
         {std::pair(900, 90), {3000, 200}, {500, 50}, {9000, 100}, {0, 1}, {2900, 200}}) {
      const auto cells = sorted(random_cells(count, count, 1, side));
      const Uploaded input(exec, cells);
      find_clusters(exec, input.cells, clusters, {}, workspace);
      check_agreement({download(exec, clusters.labels), download(exec, clusters.measurements)},
                      flood_fill(cells, {}));
    }
  });
}

TEST_CASE("small modules beside a huge one are shared among threads", "[threads]") {
  auto cells = random_cells(1, 30'000, 90, 30);
  for (Cell cell : random_cells(2, 70'000, 1, 330)) {
    cell.module = 45;
    cells.push_back(cell);
  }
  ClusterOptions options;
  options.min_value = 0.1F;
  check_everywhere(sorted(cells), options);
  options.time_window = 25;
  check_everywhere(cells, options);
}

TEST_CASE("a cluster's bits depend neither on other modules nor on the order of distinct cells") {
  auto alone = sorted(random_cells(3, 2000, 1, 60));
  alone.erase(std::unique(alone.begin(), alone.end(),
                          [](Cell a, Cell b) {
                            return a.channel0 == b.channel0 && a.channel1 == b.channel1;
                          }),
              alone.end());
  for (Cell& cell : alone) cell.value = std::pow(cell.value, 9.0F);  // too wide a range to be exact
  auto mixed = random_cells(4, 3000, 5, 60);
  for (Cell& cell : mixed) ++cell.module;
  mixed.insert(mixed.end(), alone.begin(), alone.end());
  std::shuffle(mixed.begin(), mixed.end(), std::mt19937(5));
  const auto expected =
      same_on_each_space([&](auto exec) { return run(exec, alone).measurements; });
  on_each_space([&](auto exec) {
    ClusterOptions options;
    options.aggregation = Aggregation::scatter;
    auto found = run(exec, mixed, options).measurements;
    found.resize(expected.size());
    CHECK(same_bits(found, expected));
  });
}

TEST_CASE("no cells, one cell, and cells that all fall below the threshold") {
  CHECK(check_everywhere({}).measurements.empty());
  const Measurement single = check_everywhere({{7, 0, 0, 2.5F, -3}}).measurements.at(0);
  CHECK(single.centre[0] == 0.5);
  CHECK(single.variance[1] == 1.0 / 12);
  CHECK(single.time == -3);
  ClusterOptions options;
  options.min_value = 2;
  CHECK(check_everywhere({{0, 1, 1}, {0, 1, 2}}, options).labels[1] == no_cluster);
}

TEST_CASE("zero total weight gives the unweighted centre") {
  for (const std::uint32_t length : {2U, 200U}) {
    for (const float value : {0.0F, 3.0F}) {
      std::vector<Cell> cells;
      for (std::uint32_t i = 0; i < length; ++i) cells.push_back({0, i, 4, i % 2 ? value : -value});
      CHECK(check_everywhere(cells).measurements.at(0).centre[0] == length / 2.0);
    }
  }
}

TEST_CASE("the largest channels, modules and times lose nothing") {
  constexpr std::uint32_t top = 1U << 31;
  const auto near_origin = random_cells(6, 900, 2, 30);
  auto far = near_origin;
  for (Cell& cell : far) {
    cell = {cell.module * UINT32_MAX, cell.channel0 + top - 29, cell.channel1 + top - 29,
            cell.value, cell.time + (cell.module ? INT64_MAX - 99 : INT64_MIN + 99)};
  }
  far.push_back({UINT32_MAX, 0, 0});  // the sort now needs three keys
  ClusterOptions options;
  options.time_window = 20;
  const auto expected = check_everywhere(near_origin, options).measurements;
  CHECK(check_everywhere(far, options).measurements.back().variance[0] ==
        expected.back().variance[0]);

  options.time_window = INT64_MAX;
  on_each_space([&](auto exec) {
    CHECK(run(exec, {{0, 0, 0, 1, INT64_MIN}, {0, 0, 0, 1, INT64_MAX}}, options)
              .measurements.size() == 2);
    // Neither the end of a row nor that of a module touches the start of the next.
    CHECK(run(exec, {{0, top, 0}, {0, 0, 1}, {0, 0, top}, {1, 0, 0}}).measurements.size() == 4);
  });
}

TEST_CASE("a long, lopsided cluster keeps the precision of its variance", "[threads]") {
  std::vector<Cell> cells;
  for (std::uint32_t i = 0; i < 60'000; ++i) cells.push_back({0, i, i, i < 59'997 ? 0.0F : 0.1F});
  CHECK_NEAR(check_everywhere(cells).measurements.at(0).variance[0], 2.0 / 3 + 1.0 / 12, 1e-15);
}

TEST_CASE("a pixel that fires very often is one cell, or separate hits in time", "[threads]") {
  std::vector<Cell> cells{{0, 4, 5}};
  for (int i = 0; i < 60'000; ++i)
    cells.push_back({0, 5, 5, static_cast<float>(i % 7), i / 3 * 10 + i % 3});
  ClusterOptions options;
  for (const auto policy : {Duplicates::sum, Duplicates::max, Duplicates::first}) {
    options.duplicates = policy;
    CHECK(check_everywhere(cells, options).measurements.at(0).size == 2);
  }
  options.time_window = 7;
  CHECK(check_everywhere(cells, options).measurements.size() == 20'000);
  for (Cell& cell : cells) cell.value *= 0.1F;  // sums that round
  same_on_each_space([&](auto exec) { return run(exec, cells).measurements; });
}

TEST_CASE("geometry scales measurements and places those of pixel modules") {
  const ModuleGeometry pixels{{-1, 10}, {0.5, 2}, {100, 200, 300}, {{0, 1, 0}, {0, 0, -1}}};
  ModuleGeometry strips;
  strips.is_measured[1] = false;
  on_each_space([&](auto exec) {
    Uploaded input(exec, {{0, 3, 0}, {1, 2, 4, 1}, {1, 3, 5, 3}});
    const auto geometry = upload(exec, std::vector{strips, pixels});
    const auto clusters = find_clusters(exec, input.cells.set_geometry(geometry));
    const Measurement found = download(exec, clusters.measurements).at(1);
    CHECK(found.centre[0] == -1 + 3.25 * 0.5);
    CHECK_NEAR(found.variance[1], 4 * (0.1875 + 1.0 / 12), 1e-15);
    CHECK(found.covariance == 0.1875);
    const auto points = make_spacepoints(exec, input.cells, clusters);
    CHECK(download(exec, points.measurements) == std::vector{1});
    CHECK(download(exec, points.positions) == std::vector{100.0, 200.625, 279.5});

    const auto too_short = upload(exec, std::vector{strips});
    input.cells.set_geometry(too_short);
    CHECK_ERROR(find_clusters(exec, input.cells), "cell 1 (module 1,");
    CHECK_ERROR(make_spacepoints(exec, input.cells, clusters), "measurement 1 is in module 1");
  });
}

TEST_CASE("bad cells and options are refused by name") {
  on_each_space([](auto exec) {
    CHECK_ERROR(run(exec, {{0, 9, 9}, {0, 1, UINT32_MAX}, {0, 2, 2, NAN}}),
                "cell 1 (module 0, channels 1 and 4294967295");
    CHECK_ERROR(run(exec, {{0, 1, 1}, {0, 2, 2, INFINITY}}),
                "cell 1 (module 0, channels 2 and 2) has the value inf");
    CHECK_ERROR(run(exec, {{0, 1, 1}, {UINT32_MAX, UINT32_MAX, UINT32_MAX}}), "cell 1 (module");
    CHECK_ERROR(run(exec, {{0, 1, 1, 3e38F}, {0, 1, 1, 3e38F}}), "not a finite float");
    ClusterOptions options;
    options.duplicates = Duplicates::refuse;
    CHECK_ERROR(run(exec, {{0, 5, 5}, {0, 1, 1}, {0, 5, 5}, {0, 1, 1}}, options),
                "cell 2 (module 0, channels 5 and 5");
    options.periodic[0] = true;
    CHECK_ERROR(run(exec, {}, options), "periodic are for dense arrays");
    options.periodic[0] = false;
    options.time_window = -1;
    CHECK_ERROR(run(exec, {}, options), "time_window is -1");
    options.time_window = 1;
    const Uploaded two(exec, {{}, {}}), one(exec, {{}});
    CHECK_ERROR(
        find_clusters(exec, Cells(exec, one.module, one.module, one.module, one.value), options),
        "needs cells with times");
    CHECK_ERROR(find_clusters(exec, Cells(exec, two.module, two.module, one.module, two.value)),
                "channel1 has 1 entries");
  });
}

TEST_CASE("enqueued clustering leaves its count, or its refusal, in the space's memory") {
  const auto cells = random_cells(7, 3000, 4, 50);
  on_each_own_instance([&](auto exec) {
    using Space = decltype(exec);
    Clusters<Space> result;
    Workspace<Space> workspace;
    const Uploaded in_order(exec, sorted(cells)), shuffled(exec, cells);
    const Trace warm = check_warm_call(exec, [&](const Space& on) {
      enqueue_clusters(on, in_order.cells, result, {}, workspace);
    });
    if (detail::is_gpu<Space>) {
      for (const Event& fence : warm.fences) CHECK(fence.label.rfind("Kokkos::Tools", 0) == 0);
    }
    const std::pair written(0, download(exec, result.count).at(0));
    const Clustering found{download(exec, result.labels),
                           download(exec, Kokkos::subview(result.measurements, written))};
    check_agreement(found, flood_fill(sorted(cells), {}));

    enqueue_clusters(exec, shuffled.cells, result, {}, workspace);
    CHECK(download(exec, result.count).at(0) == -1);
  });
}

TEST_CASE("clustering keeps to its instance, its workspace and 48 bytes a cell") {
  const auto cells = random_cells(8, 100'000, 3, 400);
  on_each_own_instance([&](auto exec) {
    using Space = decltype(exec);
    for (const auto& list : {cells, sorted(cells)}) {
      Uploaded input(exec, list);
      const auto geometry = upload(exec, std::vector<ModuleGeometry>(3));
      input.cells.set_geometry(geometry);
      Clusters<Space> clusters;
      ClusterMembers<Space> members;
      Spacepoints<Space> points;
      Workspace<Space> workspace, for_products;
      check_warm_call(exec, [&](const Space& on) {
        find_clusters(on, input.cells, clusters, {}, workspace);
        list_members(on, clusters, members, for_products);
        make_spacepoints(on, input.cells, clusters, points, for_products);
      });
      CHECK(workspace.bytes() <= 48 * cells.size());
    }
  });
  check_two_instances([&](auto exec) { return run(exec, cells).measurements; });
}

TEST_CASE("the workspace keeps its bound for any modules and threads", "[threads]") {
  for (const auto& [count, modules] :
       {std::pair(100'000, 3), {100'000, 1}, {40'000, 7}, {210'000, 23}, {3'000, 50}}) {
    INFO(count << " cells in " << modules << " modules");
    const auto cells = random_cells(8, count, modules, 400);
    for (const auto& list : {cells, sorted(cells)}) {
      on_each_space([&](auto exec) {
        const Uploaded input(exec, list);
        Clusters<decltype(exec)> clusters;
        Workspace<decltype(exec)> workspace;
        find_clusters(exec, input.cells, clusters, {}, workspace);
        CHECK(workspace.bytes() <= 48 * list.size() + 20'000);
      });
    }
  }
}

TEST_CASE("cells may be strided, signed and double") {
  const auto cells = sorted(random_cells(9, 500, 2, 30));
  std::vector<std::int32_t> table;
  std::vector<double> values;
  for (const Cell& cell : cells) {
    for (const auto field : {cell.module, cell.channel0, cell.channel1})
      table.push_back(static_cast<std::int32_t>(field));
    values.push_back(cell.value);
  }
  on_each_space([&](auto exec) {
    const Uploaded plain(exec, cells);
    const auto expected = download(exec, find_clusters(exec, plain.cells).measurements);
    const auto value = upload(exec, values);
    in_each_layout(
        exec, table,
        [&](auto view) {
          const auto field = [&](int k) { return Kokkos::subview(view, Kokkos::ALL(), k); };
          Cells strided(exec, field(0), field(1), field(2), value);
          CHECK(same_bits(
              download(exec, find_clusters(exec, strided.set_times(plain.time)).measurements),
              expected));
        },
        cells.size(), 3);
  });
}

}  // namespace
}  // namespace quadriga::test
