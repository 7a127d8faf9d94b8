#include <quadriga/mpi/clustering.hpp>

#include "../clustering/cells.hpp"
#include "../clustering/dense.hpp"
#include "ranks.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

template <class Space, class Pixel>
auto own_slab(const Space& exec, const Dense<Pixel>& volume, Shares shares) {
  const std::size_t area = std::size_t{1} * volume.height * volume.width;
  const auto own = share_of(volume.values, shares, area);
  return upload(exec, own, own.size() / area, volume.height, volume.width);
}

}  // namespace

TEST_CASE("slabs give the labels and the bits of one process") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    ClusterOptions options = random_options(random);
    options.equal_values = seed % 4 == 0;
    for (bool& is_periodic : options.periodic) is_periodic = random() % 2 == 0;
    const auto depth = static_cast<int>(seed % 5 == 0 ? seed / 5 : 9 + random() % 20);
    auto volume = random_dense<std::int16_t>(random, depth, 7, seed % 2 == 0 ? 70 : 9,
                                             5 + random() % 25, 3, seed % 3 == 0);
    for (auto& value : volume.values) value = static_cast<std::int16_t>(value == 1 ? -2 : value);
    on_each_space([&](auto exec) {
      const auto whole = find_volume_clusters(
          exec, upload(exec, volume.values, depth, volume.height, volume.width), options);
      const auto part = mpi::find_volume_clusters(
          exec, world(), own_slab(exec, volume, seed % 7 < 3 ? all_shares[seed % 7] : Shares::even),
          options);
      CHECK(part.global_clusters == whole.count);
      CHECK((gathered(download(exec, part.labels)) == download(exec, whole.labels)));
      CHECK(same_bits(gathered(download(exec, part.measurements)),
                      download(exec, whole.measurements)));
      const auto rows = gathered(std::vector{static_cast<std::int64_t>(part.measurements.size())});
      if (!options.labels_only)
        CHECK(part.first_id ==
              std::accumulate(rows.begin(), rows.begin() + own_rank(), std::int64_t{0}));
    });
  }
}

TEST_CASE("slabs end on all ranks if one has another shape, a bad voxel or no memory") {
  const Kokkos::DefaultExecutionSpace exec;
  const bool is_last = own_rank() == rank_count() - 1;
  std::vector<float> voxels(12, 1);
  const auto slab = upload(exec, voxels, 2, 2, 3);
  check_failing_allocations([&] { mpi::find_volume_clusters(exec, world(), slab); });
  if (rank_count() > 1)
    CHECK_ERROR(
        mpi::find_volume_clusters(exec, world(), upload(exec, voxels, 2, 2 + is_last, 3 - is_last)),
        "in height, width");
  if (is_last) voxels[4] = HUGE_VALF;
  CHECK_ERROR(mpi::find_volume_clusters(exec, world(), upload(exec, voxels, 2, 2, 3)),
              from_last_rank() + "clustering: pixel (0, 1, 1)");
}
