#include <quadriga/io/cells.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/mpi/clustering.hpp>
#include <random>

#include "ranks.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

constexpr std::uint32_t known_modules = 200;

struct Hit {
  std::uint32_t module, channel0, channel1;
  float value;
  std::int64_t time;
};

std::vector<Hit> random_hits(int count, std::uint32_t first_module, std::uint32_t modules) {
  std::mt19937 random(count + first_module);
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  std::vector<Hit> hits(count);
  for (Hit& hit : hits)
    hit = {first_module + below(modules), below(20), below(20), static_cast<float>(below(99)) / 7,
           below(50)};
  return hits;
}

template <class Space, class Cluster>
auto with_cells(const Space& exec, const std::vector<Hit>& hits, const Cluster& cluster) {
  const auto column = [&](auto member) {
    std::vector<std::decay_t<decltype(hits[0].*member)>> values(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) values[i] = hits[i].*member;
    return upload(exec, values);
  };
  std::vector<ModuleGeometry> table(known_modules);
  for (std::size_t m = 0; m < table.size(); ++m)
    table[m].pitch[0] = 0.1 * static_cast<double>(m + 1);
  const auto module = column(&Hit::module), channel0 = column(&Hit::channel0),
             channel1 = column(&Hit::channel1);
  const auto value = column(&Hit::value);
  const auto time = column(&Hit::time);
  const auto geometry = upload(exec, table);
  auto result = cluster(
      Cells(exec, module, channel0, channel1, value).set_times(time).set_geometry(geometry));
  exec.fence();
  return result;
}

template <class Space>
mpi::ClustersPart<Space> across_ranks(const Space& exec, const std::vector<Hit>& own,
                                      const ClusterOptions& options) {
  return with_cells(exec, own, [&](const auto& cells) {
    return mpi::find_clusters(exec, world(), cells, options);
  });
}

template <class Space>
void check_is_part(const Space& exec, const mpi::ClustersPart<Space>& part,
                   const Clusters<Space>& whole) {
  const auto labels = download(exec, whole.labels);
  CHECK(same_bits(gathered(download(exec, part.labels)), {labels.begin(), labels.end()}));
  const auto all = download(exec, whole.measurements),
             measurements = download(exec, part.measurements);
  CHECK(part.global_clusters == static_cast<std::int64_t>(all.size()));
  CHECK(gathered(measurements).size() == all.size());
  if (whole.time_offsets.size() > 0 && part.time_offsets.size() > 0)
    CHECK(download(exec, part.time_offsets)[0] ==
          download(exec, whole.time_offsets).at(part.first_id));
  const auto first = all.begin() + std::min<std::size_t>(part.first_id, all.size());
  CHECK(same_bits(measurements,
                  {first, first + std::min<std::size_t>(measurements.size(), all.end() - first)}));
}

template <class Space>
mpi::ClustersPart<Space> check_part(const Space& exec, const std::vector<Hit>& own,
                                    const ClusterOptions& options) {
  const auto whole = with_cells(
      exec, gathered(own), [&](const auto& cells) { return find_clusters(exec, cells, options); });
  auto part = across_ranks(exec, own, options);
  check_is_part(exec, part, whole);
  return part;
}

}  // namespace

TEST_CASE("the parts of a clustering are the one-process result") {
  ClusterOptions timed;
  timed.time_window = 9;
  timed.duplicates = Duplicates::first;
  timed.min_size = 2;
  timed.seed_value = 5;
  timed.weighted_time = true;
  on_each_space([&](auto exec) {
    for (const Shares shares : all_shares) {
      for (const int count : {0, 2, 6000}) {
        check_part(exec, share_of(random_hits(count, 0, 60), shares), {});
        check_part(exec, share_of(random_hits(count, 7, 2), shares), timed);
      }
    }
  });
}

TEST_CASE("a TrackML event has its known clusters across ranks", "[data]") {
  const auto path = data_file("clustering/trackml/event000021000-traccc-cells.csv.gz");
  if (!path) return;
  const io::CellTable event = io::parse_cells(io::read_file(*path), *path);
  on_each_space([&](auto exec) {
    const auto cluster = [&](const auto& select, const auto& call) {
      const auto module = upload(exec, select(event.module)),
                 channel0 = upload(exec, select(event.channel0)),
                 channel1 = upload(exec, select(event.channel1));
      const auto value = upload(exec, select(event.value));
      return call(Cells(exec, module, channel0, channel1, value));
    };
    const auto whole = cluster([](const auto& all) { return all; },
                               [&](const auto& cells) { return find_clusters(exec, cells); });
    const auto part =
        cluster([](const auto& all) { return share_of(all, Shares::even); },
                [&](const auto& cells) { return mpi::find_clusters(exec, world(), cells); });
    CHECK(part.global_clusters == 125'266);
    check_is_part(exec, part, whole);
  });
}

TEST_CASE("cells that are distributed by module stay where they are") {
  on_each_space([](auto exec) {
    const std::uint32_t modules = known_modules / rank_count();
    const std::uint32_t descending = modules * (rank_count() - 1 - own_rank());
    CHECK(check_part(exec, random_hits(own_rank() == 1 ? 0 : 3000, descending, modules), {})
              .bytes_sent < 200);
  });
}

TEST_CASE("a bad cell or option on one rank is an error on all") {
  on_each_space([](auto exec) {
    std::vector<Hit> hits = random_hits(100, 0, 10);
    ClusterOptions options;
    options.min_size = 1 + own_rank();
    if (rank_count() > 1)
      CHECK_ERROR(across_ranks(exec, hits, options), "rank 1: differs from rank 0 in the options");
    if (own_rank() == 0) hits[5].module = 999;
    CHECK_ERROR(across_ranks(exec, hits, {}), "module 999");
  });
}

TEST_CASE("an empty rank does not hide that others share the last module") {
  const Kokkos::DefaultExecutionSpace exec;
  const std::size_t count = own_rank() == 1 ? 0 : 1;
  const auto all = [&](auto value) { return upload(exec, std::vector(count, value)); };
  const auto module = all(UINT32_MAX), column = all(5U), row = all(own_rank() / 2U);
  const auto value = all(1.0F);
  const auto part = mpi::find_clusters(exec, world(), Cells(exec, module, column, row, value));
  CHECK(part.global_clusters == 1);
  CHECK(download(exec, part.labels) == std::vector<std::int64_t>(count, 0));
}

TEST_CASE("a clustering ends on all ranks if one has another geometry or no memory") {
  const Kokkos::DefaultExecutionSpace exec;
  with_cells(exec, random_hits(3000, 0, 10), [&](auto cells) {
    check_failing_allocations([&] { mpi::find_clusters(exec, world(), cells); });
    std::vector<ModuleGeometry> table(10);
    table[9].axis[1][2] = own_rank() == 1;
    const auto geometry = upload(exec, table);
    if (rank_count() > 1)
      CHECK_ERROR(mpi::find_clusters(exec, world(), cells.set_geometry(geometry)),
                  "rank 1: differs from rank 0 in the geometry");
    return 0;
  });
}
