#include <array>
#include <quadriga/io/planar.hpp>
#include <quadriga/mpi/delaunay.hpp>

#include "point_clouds.hpp"
#include "ranks.hpp"

using namespace quadriga;
using namespace quadriga::test;
using support::planar_points;

namespace {

using Row = std::array<std::int64_t, 3>;

template <class T>
std::vector<Row> as_rows(const std::vector<T>& corners) {
  std::vector<Row> rows(corners.size() / 3);
  for (std::size_t c = 0; c < corners.size(); ++c) rows[c / 3][c % 3] = corners[c];
  return rows;
}

template <class Space>
auto check_part(const Space& exec, const std::vector<double>& own) {
  const std::vector<double> all = gathered(own);
  const auto whole = triangulate(exec, upload(exec, all, all.size() / 2, 2), {true});
  auto part = mpi::triangulate(exec, world(), upload(exec, own, own.size() / 2, 2), {true});
  const auto ids = download(exec, part.triangles);
  std::vector<Row> rows = as_rows(ids);
  CHECK(std::is_sorted(rows.begin(), rows.end()));
  rows = gathered(rows);
  std::sort(rows.begin(), rows.end());
  CHECK(same_bits(rows, as_rows(download(exec, whole.triangles))));
  CHECK(part.global_triangles == static_cast<std::int64_t>(rows.size()));
  CHECK(part.global_distinct_points == whole.distinct_points);

  const auto local = download(exec, part.local_triangles);
  const auto xy = download(exec, part.points);
  int misplaced = 0;
  for (std::size_t c = 0; c < ids.size(); ++c)
    misplaced += xy[2 * local[c]] != all[2 * ids[c]] || xy[2 * local[c] + 1] != all[2 * ids[c] + 1];
  CHECK(misplaced == 0);
  return part;
}

}  // namespace

TEST_CASE("the parts of a triangulation are the one-process mesh") {
  on_each_space([](auto exec) {
    for (const char* shape : {"uniform", "clusters", "grid", "circle", "lines", "slanted_lines"}) {
      for (const int n : {0, 1, 3, 12, 2500}) {
        INFO(n << " " << shape);
        std::vector<double> xy = planar_points(shape, n);
        check_part(exec, share_of(xy, Shares::even, 2));
        const std::vector<double> repeated(xy.begin(), xy.begin() + n / 2 * 2);
        xy.insert(xy.end(), repeated.begin(), repeated.end());
        check_part(exec, share_of(xy, n % 2 ? Shares::all_on_last : Shares::first_empty, 2));
      }
    }
    check_part(exec, {1.0 * own_rank(), 2.0 * own_rank(), 0.5 + own_rank(), 1 + 2.0 * own_rank()});
    std::vector<double> far_grid = planar_points("grid", 900);
    for (double& value : far_grid) value = 1e9 + 0.1 * value;
    check_part(exec, share_of(far_grid, Shares::even, 2));
  });
}

TEST_CASE("so are those of points along a curve") {
  const auto own = share_of(planar_points("ellipse", 9000), Shares::even, 2);
  on_each_space([&](auto exec) { check_part(exec, own); });
}

TEST_CASE("real point sets give the one-process mesh", "[data]") {
  const auto folder = data_file("delaunay/");
  if (!folder) return;
  for (const char* name :
       {"baja_bathymetry", "us_zipcodes", "pla85900", "sweden_duplicates", "playgrounds_3857",
        "ukraine", "robustness1", "robustness2", "robustness3"}) {
    INFO(name);
    const auto own =
        share_of(io::read_planar_points(*folder + name + ".xy").values, Shares::even, 2);
    on_each_space([&](auto exec) { check_part(exec, own); });
  }
}

TEST_CASE("regions are balanced, and only border points leave them") {
  on_each_space([](auto exec) {
    constexpr int n = 20000;
    std::vector<double> xy = planar_points("uniform", n, 1 + own_rank());
    const auto scattered = check_part(exec, xy);
    CHECK(scattered.points.extent(0) < 1.25 * n);
    for (int i = 0; i < n; ++i) xy[2 * i] += own_rank();
    const auto by_region = check_part(exec, xy);
    CHECK(by_region.owned_points == n);
    CHECK(by_region.bytes_sent < 24 * n / 15);
  });
}

TEST_CASE("borders are exact for small sets of awkward points") {
  std::mt19937_64 random(8);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 120; ++trial) {
    const int side = between(1, 12), exponent = between(-140, 200), kind = trial % 4;
    const double tilt = std::ldexp(1, -between(30, 56));
    std::vector<double> xy;
    for (int left = between(1, 150); left > 0; --left) {
      double x = between(1, side), y = between(1, side);
      if (kind == 1) y += tilt * x;                                         // nearly cocircular
      if (kind == 2) x += tilt * between(0, 3), y += tilt * between(0, 3);  // nearly equal
      if (kind == 3) x = std::ldexp(x, between(-45, 45));                   // needles and flat caps
      xy.insert(xy.end(), {std::ldexp(x, exponent), std::ldexp(y, exponent)});
    }
    INFO("trial " << trial);
    const auto own = share_of(xy, all_shares[trial % 3], 2);
    on_each_space([&](auto exec) { check_part(exec, own); });
  }
}

TEST_CASE("neither distant ranks nor nearly equal points widen the exchange") {
  on_each_space([](auto exec) {
    constexpr int side = 100;
    std::vector<double> grid = planar_points("grid", side * side);
    for (std::size_t i = 0; i < grid.size(); i += 2) grid[i] += side * own_rank();
    const auto part = check_part(exec, grid);
    const int neighbours = (own_rank() > 0) + (own_rank() + 1 < rank_count());
    CHECK(part.points.extent(0) - part.owned_points <= 1.2 * side * neighbours);

    std::vector<double> twins = planar_points("uniform", 10000, 1 + own_rank());
    for (std::size_t i = 0; i < twins.size(); i += 4) {
      twins[i + 2] = std::nextafter(twins[i] += own_rank(), HUGE_VAL);
      twins[i + 3] = twins[i + 1];
    }
    CHECK(check_part(exec, twins).bytes_sent < 24 * 10000 / 10);
  });
}

TEST_CASE("a reused part has the same rows on every backend") {
  const auto own = share_of(planar_points("clusters", 9000), Shares::even, 2);
  same_on_each_space([&](auto exec) {
    mpi::MeshPart<decltype(exec)> part;
    Workspace<decltype(exec)> workspace;
    for (const auto& xy : {planar_points("grid", 50), own})
      mpi::triangulate(exec, world(), upload(exec, xy, xy.size() / 2, 2), part, {}, workspace);
    const auto fresh = mpi::triangulate(exec, world(), upload(exec, own, own.size() / 2, 2));
    CHECK(same_bits(download(exec, part.triangles), download(exec, fresh.triangles)));
    return download(exec, part.local_triangles);
  });
}

TEST_CASE("a bad point on one rank is an error on all") {
  on_each_space([](auto exec) {
    std::vector<double> xy = planar_points("uniform", 30, 1 + own_rank());
    const bool is_last = own_rank() == rank_count() - 1;
    CHECK_ERROR(
        mpi::triangulate(exec, world(), upload(exec, xy, is_last ? 20 : 30, is_last ? 3 : 2)),
        from_last_rank() + "points: expected 2 columns");
    if (is_last) xy[15] = NAN;
    CHECK_ERROR(mpi::triangulate(exec, world(), upload(exec, xy, 30, 2)),
                from_last_rank() + "points: point 7");
    try {
      mpi::triangulate(exec, world(), upload(exec, xy, 30, 2));
    } catch (const Error& error) {
      CHECK((error.code() == ErrorCode::value && error.index() == 7));
    }
  });
}

TEST_CASE("a triangulation ends on all ranks if one runs out of memory") {
  const Kokkos::DefaultExecutionSpace exec;
  const auto points = upload(exec, planar_points("uniform", 2000, 1 + own_rank()), 2000, 2);
  check_failing_allocations([&] { mpi::triangulate(exec, world(), points, {true}); });
}
