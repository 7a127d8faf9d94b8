#include <cmath>

#include "job.hpp"
#include "point_clouds.hpp"

namespace quadriga::cli::delaunay {
namespace {

class DelaunayCommand : public Command {
 public:
  Description describe() const override {
    return {"delaunay", "Triangulate points, or mesh a domain, in the plane",
            "quadriga delaunay plate.poly --min-angle 30 -o mesh.vtk"};
  }

  void declare(Arguments& arguments) override {
    declare_inputs(arguments);
    declare_mesh(arguments);
    declare_outputs(arguments);
  }

  void run(const Settings& settings, Report& report) override {
    const Job job = read_job(flags_, settings);
    write_outputs(flags_, job, compute(flags_, job, settings, report));
  }

  DemoResult demo(const Settings& settings, const std::string& picture) override {
    Report unused;
    flags_.output = picture;
    if (const Job job = galaxy(5000); !picture.empty())
      write_outputs(flags_, job, compute(flags_, job, settings, unused));
    return {"500,000 points (5,000 drawn)",
            compute(flags_, galaxy(500000), settings, unused).milliseconds};
  }

 private:
  static constexpr double least_size = 1e-300, greatest_size = 1e300;

  void declare_inputs(Arguments& arguments) {
    arguments
        .add_input(
            "INPUT", &flags_.input,
            "x, y and perhaps z in a table or npy; a cloud; or Triangle's .poly, .node or .ele")
        .required();
    arguments.add_input("--segments", &flags_.segments,
                        "Pairs of points, from 0, that edges must join: npy or a table");
    arguments.add_input("--holes", &flags_.holes,
                        "A point in each region to leave out: npy or a table");
    arguments.add_columns(&flags_.columns, "x, y and z; from and to");
    arguments.add("--classes", &flags_.classes, "The LAS classes to keep; 2 is the ground")
        .value_name("C,...");
    arguments.add("--floats-per-point", &flags_.floats_per_point, "Of a .bin scan").in_range(3, 64);
  }

  void declare_mesh(Arguments& arguments) {
    arguments
        .add("--cover", &flags_.cover, "What to mesh (default: enclosed for a .poly, else hull)")
        .one_of({"hull", "enclosed", "even-odd", "seeded"});
    arguments.add_flag("--refuse-crossings", &flags_.refuses_crossings,
                       "Segments that cross are an error, not split");
    arguments.add("--min-angle", &flags_.min_angle, "Add vertices until no angle is smaller")
        .in_range(0, 30)
        .value_name("DEG");
    arguments.add("--max-area", &flags_.max_area, "Add vertices until no triangle is larger")
        .in_range(least_size, greatest_size);
    arguments.add_flag("--region-areas", &flags_.uses_region_areas,
                       "Also meet the areas that a .poly gives its regions");
    arguments
        .add("--max-new-vertices", &flags_.max_new_vertices, "More are an error (default: 2^25)")
        .in_range(0, 1e18);
    arguments.add("--periodic", &flags_.periodic, "Join opposite sides of --box")
        .one_of({"x", "y", "xy"});
    arguments.add("--box", &flags_.box, "The periodic domain").value_name("X0,Y0,X1,Y1");
    arguments.add("--max-edge", &flags_.max_edge, "Remove triangles with a longer edge")
        .in_range(least_size, greatest_size);
    arguments.add("--alpha", &flags_.alpha, "Remove triangles with a larger circumradius")
        .in_range(least_size, greatest_size);
    arguments.add("--subsets", &flags_.subsets, "How many subsets (default: one for 64 points)")
        .in_range(1, 1e9);
  }

  void declare_outputs(Arguments& arguments) {
    arguments.add_output("-o,--output", &flags_.output,
                         {"npy", "csv", "ply", "obj", "vtk", "png", "ele", "asc"},
                         "The triangles, or a raster of heights");
    arguments.add("--pixel-size", &flags_.pixel_size, "Of the raster, in the points' unit")
        .in_range(least_size, greatest_size);
    arguments.add("--interpolation", &flags_.interpolation, "Of the raster (default: linear)")
        .one_of({"linear", "natural", "nearest"});
    arguments.add_output("--vertices", &flags_.vertices, {"npy", "node"},
                         "The input's points and then the new ones");
    arguments.add_output("--subsegments", &flags_.subsegments, {"poly"},
                         "The edges on segments and on the boundary");
    arguments.add_output("--regions", &flags_.regions, {"npy"}, "Each triangle's region");
    arguments.add_output("--offsets", &flags_.offsets, {"npy"}, "Each corner's shift in periods");
    arguments.add_output("--boundary", &flags_.boundary, {"csv"}, "The boundary's loops");
  }

  /// Four spiral arms.
  static Job galaxy(std::int64_t count) {
    std::vector<double> xy = support::planar_points("gaussian", count);
    for (std::int64_t i = 0; i < count; ++i) {
      const double radius = (i + 0.5) / count, angle = 3.5 * radius + M_PI / 2 * (i % 4);
      const double spread = i % 7 == 0 ? 0.07 : 0.012 + 0.02 * radius;
      xy[2 * i] = 1.5 * (radius * std::cos(angle) + spread * xy[2 * i]);
      xy[2 * i + 1] = radius * std::sin(angle) + spread * xy[2 * i + 1];
    }
    Job job;
    job.domain.points = {{count, 2}, xy};
    return job;
  }

  Flags flags_;
};

const Registration<DelaunayCommand> registration;

}  // namespace
}  // namespace quadriga::cli::delaunay
