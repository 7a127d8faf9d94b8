#include <quadriga/delaunay.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/planar.hpp>

#include "backend.hpp"
#include "point_clouds.hpp"

namespace quadriga::cli {
namespace {

class DelaunayCommand : public Command {
 public:
  Description describe() const override {
    return {"delaunay", "Triangulate points in the plane",
            "quadriga delaunay survey.csv -o triangles.npy"};
  }

  void declare(Arguments& arguments) override {
    arguments.add_input("POINTS", &input_, "A table of x, y and perhaps z, or such an npy array")
        .required();
    arguments.add_output("-o,--output", &output_, {"npy", "csv", "ply", "obj", "vtk", "png"},
                         "The triangles");
    arguments.add_columns(&columns_, "x, y and z");
    arguments.add("--subsets", &options_.subsets, "How many subsets (default: one for 64 points)")
        .in_range(1, 1e9);
  }

  void run(const Settings& settings, Report& report) override {
    const std::string format = io::extension(output_);
    const bool has_vertices = format == "ply" || format == "obj" || format == "vtk";
    const auto points = io::read_planar_points(
        input_, has_vertices ? io::Heights::keep : io::Heights::drop, &columns_);
    columns_.require_applied();
    triangulate_points(settings, points, output_, report);
  }

  DemoResult demo(const Settings& settings, const std::string& picture) override {
    Report unused;
    if (!picture.empty()) triangulate_points(settings, galaxy(5000), picture, unused);
    return {"500,000 points (5,000 drawn)",
            triangulate_points(settings, galaxy(500000), "", unused)};
  }

 private:
  /// Four spiral arms.
  static io::Array<double> galaxy(std::int64_t count) {
    std::vector<double> xy = support::planar_points("gaussian", count);
    for (std::int64_t i = 0; i < count; ++i) {
      const double radius = (i + 0.5) / count, angle = 3.5 * radius + M_PI / 2 * (i % 4);
      const double spread = i % 7 == 0 ? 0.07 : 0.012 + 0.02 * radius;
      xy[2 * i] = 1.5 * (radius * std::cos(angle) + spread * xy[2 * i]);
      xy[2 * i + 1] = radius * std::sin(angle) + spread * xy[2 * i + 1];
    }
    return {{count, 2}, xy};
  }

  double triangulate_points(const Settings& settings, const io::Array<double>& input,
                            const std::string& output, Report& report) const {
    double milliseconds = 0;
    on_backend(settings, [&](auto exec) {
      const auto points =
          Kokkos::subview(support::upload(exec, input.values, input.shape[0], input.shape[1]),
                          Kokkos::ALL, std::pair(0, 2));
      Mesh<decltype(exec)> mesh;
      Workspace<decltype(exec)> workspace;
      try {
        milliseconds = median_milliseconds(
            settings, exec, [&] { triangulate(exec, points, mesh, options_, workspace); });
      } catch (const Error& error) {
        detail::fail(input_, ": ", error.what());
      }
      if (!output.empty())
        io::write_mesh(output, input, support::download_array(exec, mesh.triangles));
      report.add("compute_ms", milliseconds);
      report.add_count("points", points.extent(0));
      report.add_count("distinct_points", mesh.distinct_points);
      report.add_count("hull_vertices", mesh.hull.extent(0));
      report.add_count("triangles", mesh.triangles.extent(0));
    });
    return milliseconds;
  }

  std::string input_;
  std::string output_;
  io::Columns columns_;
  TriangulationOptions options_{true, 0};
};

const Registration<DelaunayCommand> registration;

}  // namespace
}  // namespace quadriga::cli
