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
    using Maker = std::decay_t<decltype(maker)>;
    const Inputs inputs(maker);
    const auto mesh = triangulate(maker, inputs.plane);
    const auto clusters = find_image_clusters(maker, inputs.image);
    const PointMap map(maker, inputs.cloud);
    const mrf::GridModel model(maker, inputs.costs, mrf::Pairwise{});
    const auto depth = download(maker, render_depth(maker, inputs.cloud, viewpoint).depth);
    const auto labels = download(maker, mrf::anneal(maker, model, few_sweeps()).labels);
    on_each_space([&](auto exec) {
      if constexpr (std::is_same_v<Mesh<decltype(exec)>, Mesh<Maker>>) {
        CHECK(validate(exec, inputs.plane, mesh).valid);
        CHECK(list_members(exec, clusters).offsets.size() == clusters.measurements.size() + 1);
        CHECK(same_bits(download(exec, render_depth(exec, map, viewpoint).depth), depth));
        CHECK(same_bits(download(exec, mrf::anneal(exec, model, few_sweeps()).labels), labels));

        ScanWindow window(maker, 2, 300);
        window.push(exec, inputs.cloud, {});
        CHECK(same_bits(download(exec, render_depth(maker, window, viewpoint).depth), depth));
        mrf::GridModel<Maker> changed;
        changed.assign(exec, inputs.costs, mrf::Pairwise{});
        changed.set_weights(exec, upload(exec, std::vector<float>(sites - side, 1), side, side - 1),
                            upload(exec, std::vector<float>(sites - side, 1), side - 1, side));
        changed.clamp(exec, upload(exec, labels, side, side));
        CHECK(same_bits(download(exec, mrf::anneal(maker, changed, few_sweeps()).labels), labels));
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
    CHECK_ERROR(render_depth(exec, inputs.cloud, wider, image, {}, workspace), "must be 12 x 13");
    CHECK_ERROR(render_depth(exec, depth, viewpoint, image, {}, workspace), "overlap");
    CHECK_ERROR(supply(image, clusters.labels, labels), "no member");
  });
}

TEST_CASE("a supplied array may have rows to spare, and no other shape") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    const Inputs inputs(exec);
    const auto expected = triangulate(exec, inputs.plane);
    Workspace<Space> workspace;
    Mesh<Space> mesh;
    const ResultView<int**, Space> triangles("triangles", 200, 3);
    supply(mesh, mesh.triangles, triangles);
    supply(mesh, mesh.hull, ResultView<int*, Space>("hull", expected.hull.size()));
    triangulate(exec, inputs.plane, mesh, {}, workspace);
    CHECK(mesh.triangles.data() == triangles.data());
    CHECK(download(exec, mesh.triangles) == download(exec, expected.triangles));
    CHECK(download(exec, mesh.hull) == download(exec, expected.hull));

    CHECK_ERROR(supply(mesh, mesh.triangles, ResultView<int**, Space>("wide", 200, 4)),
                "3 columns");
    supply(mesh, mesh.hull, ResultView<int*, Space>("short", 2));
    CHECK_ERROR(triangulate(exec, inputs.plane, mesh, {}, workspace), "or have more rows");
  });
}

TEST_CASE("a supplied array overwrites no input, no other output and no copy") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    const Inputs inputs(exec);
    Workspace<Space> workspace;
    auto mesh = triangulate(exec, inputs.plane);
    CHECK_ERROR(supply(mesh, mesh.neighbours, mesh.triangles), "overlap");

    Locations<Space> found;
    supply(found, found.triangles, mesh.first_occurrence);
    CHECK_ERROR(locate(exec, inputs.plane, mesh, inputs.plane, found, workspace), "overlap");
    VoronoiCells<Space> cells;
    supply(cells, cells.offsets, mesh.hull);
    CHECK_ERROR(voronoi(exec, inputs.plane, mesh, {0, 0, 4, 4}, cells, workspace), "overlap");
    MeshEdges<Space> edges;
    supply(edges, edges.vertices, ResultView<int**, Space>(mesh.triangles.data(), 10, 2));
    CHECK_ERROR(mesh_edges(exec, mesh, edges, workspace), "overlap");
    const auto clusters = find_image_clusters(exec, inputs.image);
    ClusterMembers<Space> members;
    supply(members, members.cells, ResultView<int*, Space>(clusters.labels.data(), sites));
    CHECK_ERROR(list_members(exec, clusters, members, workspace), "overlap");
    std::vector<DepthImage<Space>> images(2);
    const ResultView<int**, Space> index("index", side, side);
    for (auto& image : images) supply(image, image.index, index);
    RenderOptions indexed;
    indexed.with_index = true;
    CHECK_ERROR(
        render_depth(exec, inputs.cloud, std::vector(2, viewpoint), images, indexed, workspace),
        "overlap");

    supply(found, found.triangles, ResultView<int*, Space>("own", 100));
    locate(exec, inputs.plane, mesh, inputs.plane, found, workspace);
    std::optional copy = found;
    CHECK_ERROR(locate(exec, inputs.plane, mesh, inputs.plane, found, workspace), "a copy");
    CHECK_ERROR(locate(exec, inputs.plane, mesh, inputs.plane, *copy, workspace), "a copy");
    copy.reset();
    CHECK_NOTHROW(locate(exec, inputs.plane, mesh, inputs.plane, found, workspace));
  });
}

TEST_CASE("a run stops in supplied arrays, and resumes into others") {
  on_each_space([](auto exec) {
    using Space = decltype(exec);
    const mrf::GridModel model(exec, Inputs(exec).costs, mrf::Pairwise{});
    mrf::SampleOptions options;
    options.sweeps = 8;
    options.chains = 2;
    options.marginals = true;
    const auto expected = mrf::sample(exec, model, options);

    Workspace<Space> workspace;
    mrf::Samples<Space> samples;
    const auto supply_anew = [&] {
      supply(samples, samples.energies, ResultView<double**, Space>("energies", 9, 2));
      supply(samples, samples.chains, ResultView<int***, Space>("chains", 2, side, side));
      supply(samples, samples.visits, ResultView<int****, Space>("visits", 2, side, side, 3));
    };
    supply_anew();
    options.progress_interval = 4;
    options.progress = [](const mrf::Progress&) { return false; };
    mrf::sample(exec, model, samples, options, workspace);
    REQUIRE(samples.sweeps == 4);
    supply_anew();
    options.progress = {};
    options.start = mrf::Start::resume;
    mrf::sample(exec, model, samples, options, workspace);
    CHECK(download(exec, samples.energies) == download(exec, expected.energies));
    CHECK(download(exec, samples.marginals) == download(exec, expected.marginals));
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
    std::vector<float> pixels(sites, 0);
    pixels[1] = 1, pixels[41] = HUGE_VALF;
    CHECK(cause_of([&] { find_image_clusters(exec, upload(exec, pixels, side, side)); }) ==
          Cause(ErrorCode::value, 41));
    ClusterOptions strict;
    strict.duplicates = Duplicates::refuse;
    CHECK(cause_of([&] { find_clusters(exec, Cells(exec, ids, ids, ids, values), strict); }) ==
          Cause(ErrorCode::value, 1));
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
