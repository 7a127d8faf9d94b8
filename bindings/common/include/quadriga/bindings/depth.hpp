// The calls of quadriga/depth.hpp. One that fills a View in C++ returns it, as the member "array".
#pragma once

#include <quadriga/bindings/context.hpp>
#include <quadriga/trajectory.hpp>

namespace quadriga::bindings {

/// A window or a map, or else points relative to an origin.
struct Source {
  Handle store;
  Array points;
  Position origin = {};
};

using SensorTrajectory = Trajectory<frame::Sensor>;

Handle make_map(Context& context, const Array& points, const Position& origin);
Handle make_window(Context& context, std::int64_t scans, std::int64_t points_per_scan);
std::int64_t push_scan(Context& context, const Handle& window, const Array& points,
                       const WorldFromSensor& pose);

std::vector<Handle> render_depth(Context& context, const Source& source,
                                 const std::vector<Viewpoint>& viewpoints,
                                 const RenderOptions& options);
Handle project(Context& context, const Source& source, const Viewpoint& viewpoint,
               const ProjectOptions& options);
/// Returns the colours, which are 0 where no image sees the point, and the views.
std::vector<Handle> colour_points(Context& context, const Source& source,
                                  const std::vector<Viewpoint>& viewpoints,
                                  const std::vector<Array>& images, const ProjectOptions& options);
Handle gather_attributes(Context& context, const Handle& image, const Array& attributes,
                         double background);
Handle unproject(Context& context, const Array& depth, const Viewpoint& viewpoint, DepthKind kind);

Handle deskew(Context& context, const Array& points, const Array& times, const Sweep& sweep);
Handle deskew_along(Context& context, const Array& points, const Array& offsets,
                    const SensorTrajectory& trajectory, double time);
Handle exclude(Context& context, const Array& points, const std::vector<Box<frame::Sensor>>& boxes);

}  // namespace quadriga::bindings
