#include <quadriga/mpi/depth.hpp>
#include <random>

#include "ranks.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

const Viewpoint viewpoint{{64, 48, 40, 40, 31.5, 23.5}, {}};

/// Few distinct depths, so that ranks tie.
std::vector<float> random_cloud(int count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> sideways(-4, 4);
  std::vector<float> xyz;
  for (int i = 0; i < count; ++i)
    xyz.insert(xyz.end(), {sideways(random), sideways(random), static_cast<float>(random() % 6)});
  return xyz;
}

}  // namespace

TEST_CASE("the reduced image is the one-process image") {
  std::vector<RenderOptions> variants(5);
  for (int k = 1; k < 5; ++k) variants[k].with_index = true;
  variants[2].splat_radius = 2;
  variants[3].splat_radius = 4;
  variants[3].splat_size = 0.2F;
  variants[4].kind = DepthKind::range;
  for (int k = 0; k < 4; ++k)
    variants.emplace_back(RenderOptions(variants[k])).occlusion_filter = {2, 0.1F};
  on_each_space([&](auto exec) {
    for (const Shares shares : all_shares) {
      for (const RenderOptions& options : variants) {
        const std::vector<float> all = random_cloud(4000), own = share_of(all, shares, 3);
        const auto whole = render_depth(exec, upload(exec, all, 4000, 3), viewpoint, options);
        const auto index = download(exec, whole.index);
        for (const mpi::Root root : {mpi::Root(), mpi::Root(rank_count() - 1)}) {
          const auto image = mpi::render_depth(
              exec, MPI_COMM_WORLD, upload(exec, own, own.size() / 3, 3), viewpoint, options, root);
          if (root && *root != own_rank()) {
            CHECK(image.depth.size() + image.index.size() == 0);
            continue;
          }
          CHECK(same_bits(download(exec, image.depth), download(exec, whole.depth)));
          CHECK(same_bits(download(exec, image.index), {index.begin(), index.end()}));
        }
      }
    }
  });
}

TEST_CASE("a bad cloud or camera on one rank is an error on all") {
  on_each_space([](auto exec) {
    const bool is_last = own_rank() == rank_count() - 1;
    const auto flat = upload(exec, random_cloud(10), is_last ? 15 : 10, is_last ? 2 : 3);
    CHECK_ERROR(mpi::render_depth(exec, MPI_COMM_WORLD, flat, viewpoint), from_last_rank());
    const auto points = upload(exec, random_cloud(10), 10, 3);
    CHECK_ERROR(mpi::render_depth(exec, MPI_COMM_WORLD, points, viewpoint, {}, 99), "root is 99");
    Viewpoint other = viewpoint;
    other.camera.width += own_rank();
    if (rank_count() > 1)
      CHECK_ERROR(mpi::render_depth(exec, MPI_COMM_WORLD, points, other), "differs");
  });
}
