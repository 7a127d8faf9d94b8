// The C interface against the C++ calls, in a program that has started Kokkos itself.
#include <quadriga/quadriga.h>

#include <quadriga/clustering.hpp>
#include <quadriga/delaunay.hpp>
#include <quadriga/depth.hpp>
#include <quadriga/mrf.hpp>
#include <random>

#include "contracts.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

using Space = Kokkos::DefaultExecutionSpace;

/// A workspace on the default space, and a result.
template <class Result>
struct Session {
  explicit Session(void* stream = nullptr) {
    const quadriga_settings settings{detail::is_gpu<Space> ? QUADRIGA_DEVICE : QUADRIGA_HOST, 0,
                                     stream};
    REQUIRE(quadriga_workspace_create(&settings, &workspace) == QUADRIGA_OK);
  }
  ~Session() {
    quadriga_workspace_destroy(workspace);
    quadriga_free(&result.storage);
  }

  /// Makes the call twice, and checks that the second time allocates nothing.
  template <class Call>
  void warm(const Call& call) {
    const quadriga_status status = call(workspace, &result);
    INFO(quadriga_message());
    REQUIRE(status == QUADRIGA_OK);
    CHECK(trace([&] { CHECK(call(workspace, &result) == QUADRIGA_OK); }).allocations.empty());
  }

  quadriga_workspace* workspace = nullptr;
  Result result{};
};

template <class T, class... Extents>
auto random_view(double most, Extents... extents) {
  static std::mt19937 random(19);
  std::vector<T> values((std::size_t{1} * ... * extents));
  for (T& value : values) value = static_cast<T>(most * 0x1p-32 * random());
  return upload(Space(), values, extents...);
}

template <class View>
quadriga_array array_of(const View& view, quadriga_type type) {
  const std::int64_t extents[] = {std::int64_t(view.extent(0)), std::int64_t(view.extent(1)),
                                  std::int64_t(view.extent(2))};
  return quadriga_tensor(view.data(), type, detail::rank_of<View>, extents);
}

template <class View>
bool holds(const void* data, const View& expected) {
  const detail::Span<const char> wanted{reinterpret_cast<const char*>(expected.data()),
                                        std::int64_t(expected.size() * sizeof(*expected.data()))};
  return data && wanted.size > 0 &&
         detail::to_host(Space(), wanted) ==
             detail::to_host(Space(),
                             detail::Span<const char>{static_cast<const char*>(data), wanted.size});
}

}  // namespace

TEST_CASE("C gives the bits of C++: meshes") {
  const auto points = random_view<double>(1, 3000, 2);
  const auto segments = upload(Space(), std::vector<std::int32_t>{0, 1, 2, 3, 4, 5}, 3, 2);
  quadriga_domain domain{};
  domain.points = array_of(points, QUADRIGA_DOUBLE);
  quadriga_mesh_options options = quadriga_mesh_defaults();
  Session<quadriga_mesh> c;
  const auto check = [&](const Mesh<Space>& expected) {
    REQUIRE(quadriga_triangulate(c.workspace, &domain, &options, &c.result) == QUADRIGA_OK);
    REQUIRE(c.result.triangle_count == std::int64_t(expected.triangles.extent(0)));
    CHECK(holds(c.result.triangles, expected.triangles));
    CHECK(holds(c.result.neighbours, expected.neighbours));
    CHECK((c.result.vertices ? holds(c.result.vertices, expected.vertices)
                             : holds(c.result.hull, expected.hull)));
  };
  c.warm([&](auto* workspace, auto* mesh) {
    return quadriga_triangulate(workspace, &domain, nullptr, mesh);
  });
  check(triangulate(Space(), points));

  options.periodic[0] = true;
  options.box[2] = options.box[3] = 1;
  check(triangulate_periodic(Space(), points, {{0, 0, 1, 1}, true, false}));

  options = quadriga_mesh_defaults();
  domain.segments = array_of(segments, QUADRIGA_INT32);
  Constraints<Space> constraints;
  constraints.segments = segments;
  options.min_angle = constraints.quality.min_angle = 22;
  options.max_area = constraints.quality.max_area = 1e-3;
  check(triangulate_constrained(Space(), points, constraints));
}

TEST_CASE("C gives the bits of C++: clusters") {
  ClusterOptions options;
  quadriga_cluster_options chosen = quadriga_cluster_defaults();
  options.connectivity = Connectivity::four, chosen.connectivity = 4;
  options.min_value = chosen.min_value = 6;
  options.min_size = chosen.min_size = 2;
  options.variance = VarianceModel::per_cell, chosen.per_cell_variance = true;
  Session<quadriga_clusters> c;

  const auto image = random_view<float>(10, 90, 70);
  const quadriga_array pixels = array_of(image, QUADRIGA_FLOAT);
  c.warm([&](auto* workspace, auto* found) {
    return quadriga_find_dense_clusters(workspace, &pixels, nullptr, &chosen, found);
  });
  const auto dense = find_image_clusters(Space(), image, options);
  REQUIRE(c.result.count == dense.count);
  CHECK(holds(c.result.labels, dense.labels));
  CHECK(holds(c.result.measurements, dense.measurements));

  const auto module = random_view<std::int32_t>(2, 4000), x = random_view<std::int32_t>(60, 4000),
             y = random_view<std::int32_t>(60, 4000);
  const auto value = random_view<double>(20, 4000);
  const auto geometry = upload(Space(), std::vector<ModuleGeometry>{{}, {{-3, 2}, {0.05, 0.4}}});
  const quadriga_cells cells{array_of(x, QUADRIGA_INT32),
                             array_of(y, QUADRIGA_INT32),
                             {},
                             array_of(value, QUADRIGA_DOUBLE),
                             array_of(module, QUADRIGA_INT32),
                             {},
                             reinterpret_cast<quadriga_module_geometry*>(geometry.data()),
                             2};
  c.warm([&](auto* workspace, auto* found) {
    return quadriga_find_clusters(workspace, &cells, nullptr, &chosen, found);
  });
  const auto sparse =
      find_clusters(Space(), Cells(Space(), module, x, y, value).set_geometry(geometry), options);
  REQUIRE(c.result.count == std::int64_t(sparse.measurements.size()));
  CHECK(holds(c.result.labels, sparse.labels));
  CHECK(holds(c.result.measurements, sparse.measurements));
}

TEST_CASE("C gives the bits of C++: depth images") {
  const auto cloud = random_view<float>(9, 20000, 4);
  const quadriga_array points = array_of(cloud, QUADRIGA_FLOAT);
  const quadriga_camera camera{80, 60, 50, 51, 9, 8, QUADRIGA_FISHEYE, {0.02}, 0.1, 0};
  const std::array<double, 12> pose{0, -1, 0, 7, 1, 0, 0, 0, 0, 0, 1, 2};
  quadriga_render_options chosen = quadriga_render_defaults();
  RenderOptions options;
  options.kind = DepthKind::range, chosen.as_range = true;
  options.with_index = chosen.with_index = true;
  options.splat_radius = chosen.splat_radius = 1;
  options.occlusion_filter.emplace(), chosen.filters_occlusion = true;
  chosen.origin[2] = 3;
  const auto expected = render_depth(
      Space(), Cloud(Space(), cloud, {0, 0, 3}),
      {{80, 60, 50, 51, 9, 8, CameraModel::fisheye, {0.02}, 0.1}, CameraFromWorld::from_rows(pose)},
      options);

  const Space instance = two_instances<Space>()[1];
  void* stream = nullptr;
#ifdef KOKKOS_ENABLE_CUDA
  stream = instance.cuda_stream();
#endif
  Session<quadriga_depth_image> c(stream);
  c.warm([&](auto* workspace, auto* image) {
    return quadriga_render_depth(workspace, &points, &camera, pose.data(), nullptr, &chosen, image);
  });
  instance.fence();
  CHECK(holds(c.result.depth, expected.depth));
  CHECK(holds(c.result.index, expected.index));
}

TEST_CASE("C gives the bits of C++: minima") {
  const auto unary = random_view<float>(9, 20, 30, 4);
  const auto across = random_view<double>(2, 20, 30), down = random_view<double>(2, 19, 30);
  mrf::GridModel model(Space(), unary, mrf::Pairwise{mrf::Pairwise::linear, 2, 2}, {true});
  model.set_weights(Space(), across, down);
  const auto expected = mrf::minimize(Space(), model);

  quadriga_mrf given{};
  given.unary = array_of(unary, QUADRIGA_FLOAT);
  given.weights[0] = array_of(across, QUADRIGA_DOUBLE);
  given.weights[1] = array_of(down, QUADRIGA_DOUBLE);
  given.pairwise = {QUADRIGA_LINEAR, 2, 2};
  given.periodic[0] = true;
  Session<quadriga_minimum> c;
  c.warm([&](auto* workspace, auto* best) {
    return quadriga_minimize(workspace, &given, nullptr, best);
  });
  CHECK(holds(c.result.labels, expected.labels));
  CHECK(c.result.energy == expected.energy[0]);
  CHECK(c.result.lower_bound == expected.lower_bound[0]);
  CHECK(c.result.stopped == static_cast<int>(expected.stopped));

  int calls = 0;
  quadriga_minimize_options options = quadriga_minimize_defaults();
  options.gap = 0;
  options.progress = [](void* count, int, double, double) {
    return ++*static_cast<int*>(count) < 0;
  };
  options.user_data = &calls;
  REQUIRE(quadriga_minimize(c.workspace, &given, &options, &c.result) == QUADRIGA_OK);
  CHECK(calls == 1);
  CHECK(c.result.stopped == QUADRIGA_STOP_CALLBACK);
}

TEST_CASE("a C call that fails says why, and empties its result") {
  const std::vector<double> coordinates{0, 0, 1, 0, 0, 1, NAN, 0};
  const auto points = upload(Space(), coordinates);
  Session<quadriga_mesh> c;
  const auto status_for = [&](const quadriga_array& array, const char* words) {
    quadriga_domain domain{};
    domain.points = array;
    const quadriga_status status = quadriga_triangulate(c.workspace, &domain, nullptr, &c.result);
    INFO(quadriga_message());
    CHECK(std::string(quadriga_message()).find(words) != std::string::npos);
    CHECK((status == QUADRIGA_OK) == (c.result.triangles && c.result.storage));
    return status;
  };
  const quadriga_array good = quadriga_matrix(points.data(), QUADRIGA_DOUBLE, 3, 2);
  CHECK(status_for(good, "") == QUADRIGA_OK);
  CHECK(status_for(quadriga_matrix(points.data(), QUADRIGA_DOUBLE, 4, 2), "nan") ==
        QUADRIGA_BAD_VALUE);
  CHECK(quadriga_bad_index() == 3);
  CHECK(status_for(quadriga_matrix(points.data(), QUADRIGA_DOUBLE, 2, 3), "columns") ==
        QUADRIGA_BAD_SHAPE);
  CHECK(status_for(quadriga_matrix(points.data(), QUADRIGA_DOUBLE, -1, 2), "negative") ==
        QUADRIGA_BAD_SHAPE);
  CHECK(status_for(quadriga_matrix(nullptr, QUADRIGA_DOUBLE, 3, 2), "null") ==
        QUADRIGA_BAD_ARGUMENT);
  CHECK(status_for({}, "missing") == QUADRIGA_BAD_ARGUMENT);
  CHECK(status_for({points.data(), 99, 2, {3, 2}, {2, 1}}, "type") == QUADRIGA_BAD_ARGUMENT);
  if (detail::is_gpu<Space>)
    CHECK(status_for(quadriga_matrix(coordinates.data(), QUADRIGA_DOUBLE, 3, 2), "host") ==
          QUADRIGA_BAD_ARGUMENT);
  CHECK(status_for(good, "") == QUADRIGA_OK);
  CHECK(quadriga_message() == std::string());
  CHECK(quadriga_triangulate(nullptr, nullptr, nullptr, nullptr) == QUADRIGA_BAD_ARGUMENT);

  quadriga_workspace* other = c.workspace;
  const quadriga_settings unknown{7, 0, nullptr};
  CHECK(quadriga_workspace_create(&unknown, &other) == QUADRIGA_BAD_ARGUMENT);
  CHECK(!other);
}

TEST_CASE("C can be called from a thread that Kokkos does not know") {
  const std::uint8_t row[] = {1, 0, 1, 1, 0, 1};
  const quadriga_array pixels = quadriga_matrix(row, QUADRIGA_UINT8, 1, 6);
  quadriga_clusters found{};
  std::thread([&] {
    quadriga_workspace* workspace = nullptr;
    quadriga_workspace_create(nullptr, &workspace);
    quadriga_find_dense_clusters(workspace, &pixels, nullptr, nullptr, &found);
    quadriga_workspace_destroy(workspace);
  }).join();
  REQUIRE(found.count == 3);
  CHECK(found.measurements[1].size == 2);
  quadriga_free(&found.storage);
}
