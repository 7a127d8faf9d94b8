#include <quadriga/io/calibration.hpp>
#include <quadriga/io/cloud.hpp>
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
  variants.emplace_back(RenderOptions(variants[2])).follows_surface = true;
  variants.emplace_back(RenderOptions(variants.back())).occlusion_filter = OcclusionFilter{};
  on_each_space([&](auto exec) {
    for (const Shares shares : all_shares) {
      for (const RenderOptions& options : variants) {
        const std::vector<float> all = random_cloud(4000), own = share_of(all, shares, 3);
        const auto whole = render_depth(exec, upload(exec, all, 4000, 3), viewpoint, options);
        const auto index = download(exec, whole.index);
        for (const mpi::Root root : {mpi::Root(), mpi::Root(rank_count() - 1)}) {
          const auto image = mpi::render_depth(exec, world(), upload(exec, own, own.size() / 3, 3),
                                               viewpoint, options, root);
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

TEST_CASE("a KITTI scan gives the one-process image", "[data]") {
  const auto folder = data_file("depth/");
  if (!folder) return;
  const auto calibration = io::read_calibration(*folder + "kitti_raw_calib", {"2", false, {}, {}});
  const Viewpoint kitti{calibration.camera, {calibration.camera_from_sensor().matrix}};
  const auto all = io::read_cloud(*folder + "kitti_object/velodyne/000001.bin").points;
  const auto own = share_of(all, Shares::even, 3);
  RenderOptions options;
  options.with_index = true;
  on_each_space([&](auto exec) {
    const auto whole = render_depth(exec, upload(exec, all, all.size() / 3, 3), kitti, options);
    const auto image =
        mpi::render_depth(exec, world(), upload(exec, own, own.size() / 3, 3), kitti, options);
    const auto index = download(exec, whole.index);
    CHECK(std::count_if(index.begin(), index.end(), [](auto i) { return i != no_point; }) > 10000);
    CHECK(same_bits(download(exec, image.depth), download(exec, whole.depth)));
    CHECK(same_bits(download(exec, image.index), {index.begin(), index.end()}));
  });
}

TEST_CASE("a bad cloud or camera on one rank is an error on all") {
  on_each_space([](auto exec) {
    const bool is_last = own_rank() == rank_count() - 1;
    const auto flat = upload(exec, random_cloud(10), is_last ? 15 : 10, is_last ? 2 : 3);
    CHECK_ERROR(mpi::render_depth(exec, world(), flat, viewpoint), from_last_rank());
    const auto points = upload(exec, random_cloud(10), 10, 3);
    CHECK_ERROR(mpi::render_depth(exec, world(), points, viewpoint, {}, 99), "root is 99");
    const mpi::Root root = is_last ? mpi::Root(-1) : mpi::Root();
    CHECK_ERROR(mpi::render_depth(exec, world(), points, viewpoint, {}, root),
                from_last_rank() + "render_depth: root is -1");
    check_failing_allocations([&] { mpi::render_depth(exec, world(), points, viewpoint); });
    if (rank_count() == 1) return;
    Viewpoint wider = viewpoint, moved = viewpoint;
    wider.camera.width += is_last;
    moved.camera_from_world.matrix.rows[2][3] += is_last;
    for (const Viewpoint& other : {wider, moved})
      CHECK_ERROR(mpi::render_depth(exec, world(), points, other),
                  from_last_rank() + "differs from rank 0 in the viewpoint");
  });
}

TEST_CASE("a call keeps to its communicator, in its order, and off the caller's messages") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() % 2, -own_rank(), &half);
  int rank = 0, count = 0, token = 0;
  MPI_Comm_rank(half, &rank);
  MPI_Comm_size(half, &count);
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &pending);
  on_each_space([&](auto exec) {
    mpi::GlobalImage<decltype(exec)> image;
    Workspace<decltype(exec)> workspace;
    RenderOptions options;
    options.with_index = true;
    for (const int each : {900, 50 + own_rank() % 2}) {
      const std::vector<float> all = random_cloud(each * count);
      const std::vector<float> own(all.begin() + 3 * each * rank,
                                   all.begin() + 3 * each * (rank + 1));
      mpi::render_depth(exec, half, upload(exec, own, each, 3), viewpoint, image, options,
                        workspace);
      const auto index = download(
          exec, render_depth(exec, upload(exec, all, each * count, 3), viewpoint, options).index);
      CHECK(same_bits(download(exec, image.index), {index.begin(), index.end()}));
      CHECK(image.first_index == each * rank);
      CHECK(image.index_limit == each * count);
    }
  });
  const int sent = 77;
  MPI_Send(&sent, 1, MPI_INT, rank, 0, half);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  CHECK(token == sent);

  const Kokkos::DefaultExecutionSpace exec;
  const auto points = upload(exec, random_cloud(10), 10, 3);
  CHECK_ERROR(mpi::render_depth(exec, MPI_COMM_NULL, points, viewpoint), "MPI_COMM_NULL");
  if (rank_count() > 1) {
    const int last = rank_count() - 1, other_leader = last - (last % 2 == own_rank() % 2);
    MPI_Comm bridge = MPI_COMM_NULL;
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, other_leader, 0, &bridge);
    CHECK_ERROR(mpi::render_depth(exec, bridge, points, viewpoint), "intercommunicator");
    MPI_Comm_free(&bridge);
  }
  MPI_Comm_free(&half);
}
