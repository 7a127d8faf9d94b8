// Hits with times: in one call, and as a stream.
#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>

#include "cells.hpp"

namespace quadriga::test {
namespace {

/// About `rate` hits a tick, each up to `disorder` ticks late.
std::vector<Cell> random_hits(unsigned seed, int count, std::uint32_t side, double rate,
                              int disorder) {
  std::vector<Cell> hits = random_cells(seed, count, 1 + seed % 3, side);
  std::mt19937 random(seed);
  for (int i = 0; i < count; ++i)
    hits[i].time = static_cast<std::int64_t>(i / rate) -
                   static_cast<std::int64_t>(random() % (disorder + 1)) - 50;
  return hits;
}

TEST_CASE("hits have the same clusters in order of time, nearly so, and of address", "[threads]") {
  for (unsigned seed = 0; seed < 36; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    ClusterOptions options = random_options(random);
    options.time_window = random() % 30;
    options.weighted_time = seed % 3 == 0;
    // Windows from empty to longer than a mask, a strip, and what looking back is used for.
    const double rate = std::array{0.05, 1.0, 4.0, 25.0, 200.0, 0.5}[seed % 6];
    const auto hits = random_hits(seed, seed % 7 == 0 ? 9000 : 2500, 1 + random() % 40, rate, 20);
    const Clustering ordered = check_everywhere(in_time_order(hits), options);
    on_each_space([&](auto exec) {
      check_agreement(run(exec, hits, options), flood_fill(hits, options));
      CHECK(same_bits(run(exec, sorted(hits), options).measurements, ordered.measurements));
    });
  }
}

TEST_CASE("many duplicates of a hit round as they do in order of address") {
  auto hits = random_hits(1, 4000, 30, 0.3, 0);
  for (int i = 0; i < 600; ++i) hits.push_back({0, 7, 7, 0.1F * static_cast<float>(i % 13), 100});
  std::shuffle(hits.begin(), hits.end(), std::mt19937(1));
  ClusterOptions options;
  options.time_window = 3;
  on_each_space([&](auto exec) {
    CHECK(same_bits(run(exec, in_time_order(hits), options).measurements,
                    run(exec, sorted(hits), options).measurements));
    ClusterOptions strict = options;
    strict.duplicates = Duplicates::refuse;
    CHECK_ERROR(run(exec, {{0, 1, 1, 1, 5}, {0, 9, 9, 1, 5}, {0, 1, 1, 1, 5}}, strict),
                "cell 2 (module 0");
    CHECK_ERROR(run(exec, {{0, 1, 1, 1, 5}, {0, 0, 0, NAN, 6}}, options), "cell 1 (module 0");
  });
}

struct Streamed : Clustering {
  std::int64_t most_held = 0;
};

template <class Space>
Streamed stream(const Space& exec, const std::vector<Cell>& hits, const ClusterOptions& options,
                std::int64_t disorder, std::size_t chunk) {
  Streamed result{{std::vector<std::int32_t>(hits.size(), -2), {}}};
  ClusterStream stream(exec, options, disorder);
  FinishedClusters<Space> finished;
  Workspace<Space> workspace;
  const auto collect = [&] {
    const auto places = download(exec, finished.hits);
    const auto labels = download(exec, finished.labels);
    const auto before = static_cast<std::int32_t>(result.measurements.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      result.labels.at(places[i]) = labels[i] == no_cluster ? no_cluster : before + labels[i];
    for (const Measurement& row : download(exec, finished.measurements))
      result.measurements.push_back(row);
    for (const double offset : download(exec, finished.time_offsets))
      result.time_offsets.push_back(offset);
    result.most_held = std::max(result.most_held, stream.held_hits());
  };
  for (auto first = hits.begin(); first != hits.end();) {
    const auto end = first + std::min<std::ptrdiff_t>(chunk, hits.end() - first);
    const Uploaded input(exec, {std::exchange(first, end), end});
    stream.push(exec, input.cells, finished, workspace);
    collect();
  }
  stream.finish(exec, finished, workspace);
  collect();
  CHECK(stream.held_hits() == 0);
  return result;
}

/// Returns the most hits that the stream held.
template <class Space>
std::int64_t check_stream(const Space& exec, const std::vector<Cell>& hits,
                          const ClusterOptions& options, std::int64_t disorder, std::size_t chunk) {
  const Clustering whole = run(exec, hits, options);
  std::vector<std::int32_t> order(whole.measurements.size()), places(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) {
    return whole.measurements[a].time < whole.measurements[b].time;
  });
  Clustering expected;
  for (const std::int32_t cluster : order) {
    places[cluster] = static_cast<std::int32_t>(expected.measurements.size());
    expected.measurements.push_back(whole.measurements[cluster]);
    if (options.weighted_time) expected.time_offsets.push_back(whole.time_offsets[cluster]);
  }
  for (const std::int32_t label : whole.labels)
    expected.labels.push_back(label == no_cluster ? label : places[label]);
  const Streamed found = stream(exec, hits, options, disorder, chunk);
  CHECK((found.labels == expected.labels));
  CHECK(same_bits(found.measurements, expected.measurements));
  CHECK(same_bits(found.time_offsets, expected.time_offsets));
  return found.most_held;
}

TEST_CASE("a stream gives one call's clusters in order of time, whatever the chunks", "[threads]") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    ClusterOptions options = random_options(random);
    options.labels_only = false;
    options.time_window = random() % 9;
    options.weighted_time = seed % 2 == 0;
    const int disorder = std::array{0, 3, 40}[seed % 3],
              chunk = std::array{1, 37, 500, 9999}[seed % 4];
    const auto hits = random_hits(seed, chunk == 1 ? 60 : 1200, 4 + random() % 20, 1.5, disorder);
    on_each_space([&](auto exec) { check_stream(exec, hits, options, disorder, chunk); });
  }
}

TEST_CASE("a stream holds no more as the run goes on, unless a cluster never ends") {
  ClusterOptions options;
  options.time_window = 5;
  auto hits = random_hits(3, 20'000, 64, 1, 30);
  on_each_space([&](auto exec) { CHECK(check_stream(exec, hits, options, 30, 256) < 100); });
  for (std::size_t i = 0; i < 12'000; i += 4)
    hits[i] = {0, 70, 70, 1, static_cast<std::int64_t>(i) - 50};
  on_each_space([&](auto exec) { CHECK(check_stream(exec, hits, options, 30, 256) < 16'000); });
}

TEST_CASE("a late or bad hit is refused, and the stream goes on") {
  ClusterOptions options;
  options.time_window = 2;
  on_each_space([&](auto exec) {
    CHECK_ERROR(ClusterStream(exec, {}, 0), "need a time_window");
    CHECK_ERROR(ClusterStream(exec, options, -1), "max_disorder is -1");
    ClusterStream stream(exec, options, 10);
    const auto push = [&](const std::vector<Cell>& hits) {
      return stream.push(exec, Uploaded(exec, hits).cells).measurements.size();
    };
    CHECK(push({{0, 1, 1, 1, INT64_MIN}}) == 0);
    CHECK(push({{0, 1, 1, 1, 100}, {0, 5, 5, 1, 90}}) == 1);
    CHECK_ERROR(push({{0, 1, 2, 1, 99}, {0, 1, 1, 1, 89}}), "hit 1 of the chunk has the time 89");
    CHECK_ERROR(push({{0, 1, 2, 1, 200}, {0, 1, 1, 1, 189}}), "hit 1 of the chunk");
    CHECK_ERROR(push({{0, 1, 2, NAN, 300}}), "cell 0 (module 0");
    const auto geometry = upload(exec, std::vector<ModuleGeometry>(1));
    CHECK_ERROR(
        stream.push(
            exec, Uploaded(exec, std::vector<Cell>{{0, 1, 2, 1, 99}}).cells.set_geometry(geometry)),
        "has other geometry");
    CHECK(push({}) + push({{0, 1, 2, 3, 101}}) == 0);
    const auto rest = stream.finish(exec);
    CHECK(download(exec, rest.hits) == std::vector<std::int64_t>{1, 2, 3});
    CHECK(download(exec, rest.labels) == std::vector{1, 0, 1});
    CHECK(push({{0, 1, 1, 1, 0}, {0, 1, 1, 1, INT64_MAX}}) == 1);
    CHECK(stream.finish(exec).measurements.size() == 1);
  });
}

TEST_CASE("a Timepix3 run streams in its order of readout", "[data]") {
  const auto path = data_file("clustering/timepix3/ornl_background.hits.csv.gz");
  if (!path) return;
  const io::CellTable table = io::parse_cells(io::read_file(*path), *path);
  std::vector<Cell> hits;
  std::int64_t latest = INT64_MIN, disorder = 0;
  for (std::size_t i = 0; i < table.time.size(); ++i) {
    hits.push_back(
        {table.module[i], table.channel0[i], table.channel1[i], table.value[i], table.time[i]});
    latest = std::max(latest, table.time[i]);
    disorder = std::max(disorder, latest - table.time[i]);
  }
  ClusterOptions options;
  options.time_window = 192;
  on_each_space([&](auto exec) {
    check_stream(exec, hits, options, disorder, 16'384);
    CHECK(stream(exec, hits, options, disorder, 1000).measurements.size() == 89'304);
  });
}

}  // namespace
}  // namespace quadriga::test
