// What holds for the calls of all four algorithms alike.
#include <quadriga/clustering.hpp>
#include <quadriga/delaunay.hpp>
#include <quadriga/depth.hpp>
#include <quadriga/mrf.hpp>
#include <random>

#include "contracts.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

constexpr int side = 12, sites = side * side;
const Viewpoint viewpoint{{side, side, 8, 8, 0, 0}, {}};

std::vector<float> numbers(int count) {
  std::mt19937 random(count);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 4096) / 1024;
  return values;
}

template <class Space>
struct Inputs {
  ResultView<float**, Space> plane, cloud, image;
  ResultView<float***, Space> costs;

  explicit Inputs(const Space& exec)
      : plane(upload(exec, numbers(200), 100, 2)),
        cloud(upload(exec, numbers(900), 300, 3)),
        image(upload(exec, numbers(sites), side, side)),
        costs(upload(exec, numbers(3 * sites), side, side, 3)) {}
};

mrf::AnnealOptions few_sweeps() {
  mrf::AnnealOptions options;
  options.sweeps = 4;
  return options;
}

using Cause = std::pair<ErrorCode, std::int64_t>;

/// The index is -1 if the Error has none.
template <class Call>
Cause cause_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return {error.code(), error.index().value_or(-1)};
  }
  throw std::logic_error("no Error was thrown");
}

}  // namespace

TEST_CASE("what one space has made enters a call on any other with its memory") {
  on_each_space([](auto maker) {
    const Inputs inputs(maker);
    const auto mesh = triangulate(maker, inputs.plane);
    const auto clusters = find_image_clusters(maker, inputs.image);
    const PointMap map(maker, inputs.cloud);
    const mrf::GridModel model(maker, inputs.costs, mrf::Pairwise{});
    const auto depth = download(maker, render_depth(maker, inputs.cloud, viewpoint).depth);
    const auto labels = download(maker, mrf::anneal(maker, model, few_sweeps()).labels);
    on_each_space([&](auto exec) {
      if constexpr (std::is_same_v<Mesh<decltype(exec)>, Mesh<decltype(maker)>>) {
        CHECK(validate(exec, inputs.plane, mesh).valid);
        CHECK(list_members(exec, clusters).offsets.size() == clusters.measurements.size() + 1);
        CHECK(same_bits(download(exec, render_depth(exec, map, viewpoint).depth), depth));
        CHECK(same_bits(download(exec, mrf::anneal(exec, model, few_sweeps()).labels), labels));
      }
    });
  });
}

TEST_CASE("a supplied array gets the result") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    const Inputs inputs(exec);
    const mrf::GridModel model(exec, inputs.costs, mrf::Pairwise{});
    const std::vector<int> zeros(sites);
    Workspace<Space> workspace;

    Mesh<Space> mesh;
    const auto firsts = upload(exec, std::vector<int>(100, -1));
    supply(mesh, mesh.first_occurrence, firsts);
    triangulate(exec, inputs.plane, mesh, {}, workspace);
    CHECK(download(exec, firsts) ==
          download(exec, triangulate(exec, inputs.plane).first_occurrence));

    ImageClusters<Space> clusters;
    ClusterOptions bright;
    bright.min_value = 3;
    const auto labels = upload(exec, zeros, side, side);
    supply(clusters, clusters.labels, labels);
    find_image_clusters(exec, inputs.image, clusters, bright, workspace);
    CHECK(download(exec, labels) ==
          download(exec, find_image_clusters(exec, inputs.image, bright).labels));

    DepthImage<Space> image;
    const auto depth = upload(exec, numbers(sites), side, side);
    supply(image, image.depth, depth);
    render_depth(exec, inputs.cloud, viewpoint, image, {}, workspace);
    CHECK(download(exec, depth) ==
          download(exec, render_depth(exec, inputs.cloud, viewpoint).depth));

    mrf::Annealing<Space> annealed;
    const auto best = upload(exec, zeros, 1, side, side);
    supply(annealed, annealed.labels, best);
    mrf::anneal(exec, model, annealed, few_sweeps(), workspace);
    CHECK(download(exec, best) == download(exec, mrf::anneal(exec, model, few_sweeps()).labels));

    Viewpoint wider = viewpoint;
    ++wider.camera.width;
    CHECK_ERROR(render_depth(exec, inputs.cloud, wider, image, {}, workspace),
                "has the extent 12 on axis 1; expected 13");
    CHECK_ERROR(render_depth(exec, depth, viewpoint, image, {}, workspace), "overlap");
    CHECK_ERROR(supply(image, clusters.labels, labels), "no member");
  });
}

TEST_CASE("an Error has its kind, and the first bad index") {
  on_each_space([](auto exec) {
    const Inputs inputs(exec);
    std::vector<float> spoiled = numbers(3 * sites);
    spoiled[101] = spoiled[301] = -HUGE_VALF;
    const auto times = upload(exec, std::vector<float>(300, 9));
    const auto ids = upload(exec, std::vector<int>(spoiled.size(), 0));
    const auto values = upload(exec, spoiled);
    ClusterOptions untimed;
    untimed.time_window = 1;

    CHECK(cause_of([&] { triangulate(exec, upload(exec, spoiled, 216, 2)); }) ==
          Cause(ErrorCode::value, 50));
    CHECK(cause_of([&] { find_clusters(exec, Cells(exec, ids, ids, ids, values)); }).first ==
          ErrorCode::value);
    CHECK(cause_of([&] { deskew(exec, inputs.cloud, times, {}, inputs.cloud); }) ==
          Cause(ErrorCode::value, 0));
    CHECK(cause_of([&] {
            return mrf::GridModel(exec, upload(exec, spoiled, side, side, 3), mrf::Pairwise{});
          }) == Cause(ErrorCode::value, 101));
    CHECK(cause_of([&] { triangulate(exec, inputs.cloud); }) == Cause(ErrorCode::shape, -1));
    CHECK(cause_of([&] { find_image_clusters(exec, inputs.image, untimed); }) ==
          Cause(ErrorCode::argument, -1));
    CHECK(cause_of([&] { render_depth(exec, inputs.cloud, Viewpoint{}); }) ==
          Cause(ErrorCode::argument, -1));
    CHECK(cause_of([&] { return ScanWindow(exec, 1 << 20, 1 << 20); }) ==
          Cause(ErrorCode::limit, -1));
  });
}

TEST_CASE("a one-call form returns a finished result") {
  on_each_own_instance([](auto exec) {
    const Inputs inputs(exec);
    const mrf::GridModel model(exec, inputs.costs, mrf::Pairwise{});
    const auto mesh = triangulate(exec, inputs.plane);
    const auto waits = [](const auto& call) {
      const std::vector<Event> fences = trace(call).fences;
      return std::any_of(fences.begin(), fences.end(),
                         [](const Event& fence) { return fence.label == "quadriga::one_call"; });
    };
    if (KOKKOS_VERSION < 30500) return;  // whose fences have no labels
    CHECK(waits([&] { triangulate(exec, inputs.plane); }));
    CHECK(waits([&] { mesh_edges(exec, mesh); }));
    CHECK(waits([&] { locate(exec, inputs.plane, mesh, inputs.plane); }));
    CHECK(waits([&] { find_image_clusters(exec, inputs.image); }));
    CHECK(waits([&] { render_depth(exec, inputs.cloud, viewpoint); }));
    CHECK(waits([&] { unproject(exec, inputs.image, viewpoint); }));
    CHECK(waits([&] { mrf::anneal(exec, model, few_sweeps()); }));
  });
}
