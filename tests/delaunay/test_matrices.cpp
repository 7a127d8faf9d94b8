#include <algorithm>
#include <map>
#include <quadriga/io/planar.hpp>
#include <quadriga/sparse/delaunay.hpp>

#include "domains.hpp"

using namespace quadriga;
using namespace quadriga::test;

namespace {

using Entries = std::map<std::pair<int, int>, double>;

template <class Space>
Entries entries_of(const Space& exec, const MeshMatrix<Space>& matrix) {
  const auto begin = download(exec, matrix.graph.row_map),
             columns = download(exec, matrix.graph.entries);
  const auto values = download(exec, matrix.values);
  Entries entries;
  bool sorted = true;
  for (int row = 0; row < matrix.numRows(); ++row) {
    sorted &= std::is_sorted(columns.begin() + begin[row], columns.begin() + begin[row + 1]);
    for (int e = begin[row]; e < begin[row + 1]; ++e) entries[{row, columns[e]}] = values[e];
  }
  CHECK(sorted);
  CHECK(entries.size() == values.size());
  return entries;
}

/// Element by element, from the gradients of the hat functions.
Entries assemble_stiffness(const std::vector<double>& xy, const std::vector<int>& corners) {
  Entries entries;
  for (int v = 0; v < static_cast<int>(xy.size() / 2); ++v) entries[{v, v}] = 0;
  for (std::size_t t = 0; t < corners.size(); t += 3) {
    const auto edge = [&](int k, int axis) {
      return xy[2 * corners[t + (k + 2) % 3] + axis] - xy[2 * corners[t + (k + 1) % 3] + axis];
    };
    const double area = (edge(0, 0) * edge(1, 1) - edge(0, 1) * edge(1, 0)) / 2;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j)
        entries[{corners[t + i], corners[t + j]}] +=
            (edge(i, 0) * edge(j, 0) + edge(i, 1) * edge(j, 1)) / (4 * area);
    }
  }
  return entries;
}

}  // namespace

TEST_CASE("the Laplacian is the stiffness matrix, and the adjacency its pattern") {
  // A wheel's hub has a row that is sorted apart.
  std::vector<double> xy = planar_points("gaussian", 500);
  for (int i = 0; i < 90; ++i) xy.insert(xy.end(), {20 + std::cos(2.4 * i), std::sin(2.4 * i)});
  xy.insert(xy.end(), {20, 0});
  xy.insert(xy.end(), {xy[6], xy[7]});
  same_on_each_space([&](auto exec) {
    const auto points = upload_points(exec, xy);
    const auto mesh = triangulate(exec, points);
    const auto matrix = cotangent_laplacian(exec, points, mesh);
    const Entries laplacian = entries_of(exec, matrix);
    const Entries expected = assemble_stiffness(xy, download(exec, mesh.triangles));
    REQUIRE(laplacian.size() == expected.size());
    Entries pattern;
    double error = 0, asymmetry = 0;
    for (const auto& [at, value] : expected) {
      error = std::max(error, std::fabs(laplacian.at(at) - value) / (1 + std::fabs(value)));
      asymmetry += std::fabs(laplacian.at(at) - laplacian.at({at.second, at.first}));
      if (at.first != at.second) pattern[at] = 1;
    }
    CHECK(error < 1e-11);
    CHECK(asymmetry == 0);
    CHECK((entries_of(exec, vertex_adjacency(exec, mesh)) == pattern));
    return download(exec, matrix.values);
  });
}

TEST_CASE("the slivers along a turned square add nothing to its Laplacian") {
  constexpr int side = 21;
  const auto check = [](const auto& xy, double tolerance) {
    same_on_each_space([&](auto exec) {
      const auto points = upload(exec, xy, side * side, 2);
      const auto mesh = triangulate(exec, points);
      const auto matrix = cotangent_laplacian(exec, points, mesh);
      double error = 0;  // against the five-point stencil, halved along the sides
      for (const auto& [at, value] : entries_of(exec, matrix)) {
        const auto length = [](int i) { return i == 0 || i == side - 1 ? 0.5 : 1; };
        const int step = std::abs(at.first - at.second);
        const double wide = length(at.first % side), high = length(at.first / side);
        const double expected = step == 0      ? 4 * wide * high
                                : step == 1    ? -high
                                : step == side ? -wide
                                               : 0;
        error = std::max(error, std::fabs(value - expected));
      }
      CHECK(error < tolerance);
      return download(exec, matrix.values);
    });
  };
  for (const double angle : {0.01, 0.3, 0.7854, 2.0}) {
    INFO("angle " << angle);
    for (const double shift : {0.0, -0.4, 0.37}) check(turned_square(side, angle, shift), 1e-12);
    check(turned_square(side, angle, 5e6), 1e-6);
    std::vector<double> recentred = turned_square(side, angle, 4e5);
    for (double& value : recentred) value -= 4e5;
    check(recentred, 1e-7);
    check(turned_square<float>(side, angle, -0.4), 1e-4);
  }
  check(io::read_planar_points(case_file("delaunay/turned_square_21.csv")).values, 1e-12);
}

TEST_CASE("the Laplacian has a plane's energy on a plate with holes, and closes on a torus") {
  on_each_space([&](auto exec) {
    // Calls visit(row, column, value), and checks that no column repeats.
    const auto each_entry = [&](const auto& matrix, const auto& visit) {
      const auto begin = download(exec, matrix.graph.row_map),
                 columns = download(exec, matrix.graph.entries);
      const auto values = download(exec, matrix.values);
      REQUIRE(begin.back() == static_cast<int>(columns.size()));
      for (int row = 0; row < matrix.numRows(); ++row) {
        for (int i = begin[row]; i < begin[row + 1]; ++i) {
          REQUIRE((i == begin[row] || columns[i - 1] < columns[i]));
          visit(row, columns[i], values[i]);
        }
      }
    };
    const auto plate = mesh_of(exec, support::perforated_plate(2, 12), Cover::enclosed, {30, 0.01});
    const HostMesh host = download_mesh(exec, plate);
    double energy = 0;
    each_entry(cotangent_laplacian(exec, plate.vertices, plate),
               [&](int row, int column, double value) {
                 energy += host.vertices[2 * row] * value * host.vertices[2 * column];
               });
    CHECK_NEAR(energy, area_of(host), 1e-12);

    // On a square lattice it is the five-point stencil, folded if the torus is small.
    for (const int side : {1, 2, 5}) {
      std::vector<double> xy;
      for (int i = 0; i < side * side; ++i)
        xy.insert(xy.end(), {1.0 * (i % side), std::floor(1.0 * i / side)});
      const auto points = upload_points(exec, xy);
      const auto torus = triangulate_periodic(exec, points, {{0, 0, 1.0 * side, 1.0 * side}});
      each_entry(cotangent_laplacian(exec, points, torus), [&](int row, int column, double value) {
        const int x = (row % side - column % side + side) % side,
                  y = (row / side - column / side + side) % side;
        const auto steps = [&](int d) { return (d == 1 % side) + (d == side - 1); };
        CHECK(value == 4 * (row == column) - (y == 0) * steps(x) - (x == 0) * steps(y));
      });
      each_entry(vertex_adjacency(exec, torus), [&](int, int, double value) { CHECK(value == 1); });
    }
  });
}
