// quadriga._native: each function of quadriga::bindings, with a place before its arguments. The
// package's Python files give them their keywords, defaults and documentation.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <quadriga/detail/interrupt.hpp>
#include <quadriga/version.hpp>
#include <tuple>

#include "interpreter.hpp"
#include "reader.hpp"

namespace quadriga::python {
namespace {

using namespace bindings;

/// The context of a place: of one library of arrays, on one device and stream.
struct Queue {
  Context context;
  int device;
  bool waits;  ///< For a library that has no stream to order results on.
};

Queue open_queue(int device, std::uintptr_t stream, bool waits) {
  const Visit visit;
  const Interruptible interruptible;
  void* const pointer = reinterpret_cast<void*>(stream);  // NOLINT(performance-no-int-to-ptr)
  return {{device < 0 ? Backend::host : Backend::device, device, pointer, 0}, device, waits};
}

// A loop still holds its last result while it computes the next, so two take turns.
void offer(Context& context, const Handle& result) { context.offer(result, 2); }
void offer(Context& context, const std::vector<Handle>& results) {
  for (const Handle& result : results) context.offer(result, 2 * results.size());
}
template <class T>
void offer(Context&, const T&) {}

nb::object write(const Handle& object, int device) { return nb::cast(Held{object, device}); }

nb::object write(const std::vector<Handle>& objects, int device) {
  nb::list list;
  for (const Handle& object : objects) list.append(write(object, device));
  return std::move(list);
}

template <class To, class From>
nb::object write(const Transform<To, From>& pose, int) {
  return write_pose(pose.matrix);
}

nb::object write(const Camera& c, int) {
  const std::vector distortion(c.distortion, c.distortion + coefficient_count(c.model));
  return nb::make_tuple(c.width, c.height, c.fx, c.fy, c.cx, c.cy,
                        words_of(enumerators<CameraModel>)[static_cast<int>(c.model)],
                        nb::tuple(nb::cast(distortion)), c.skew, c.xi);
}

nb::object write(const Viewpoint& view, int) {
  return nb::make_tuple(write(view.camera_from_world, 0),
                        view.at_last_row ? write(*view.at_last_row, 0) : nb::none());
}

nb::object write(std::monostate, int) { return nb::none(); }

template <class T>
nb::object write(const T& value, int) {
  return nb::cast(value, nb::rv_policy::copy);
}

template <class... Values>
std::tuple<Values...> read_all(Reader& reader, const std::vector<std::string>& names,
                               const nb::args& given) {
  if (given.size() != sizeof...(Values)) throw TypeError("wrong number of arguments");
  std::tuple<Values...> values;
  std::size_t k = 0;
  std::apply([&](auto&... value) { ((reader.read(names[k].c_str(), given[k], value), ++k), ...); },
             values);
  return values;
}

/// A call that changes an object of the caller's would leave it half changed if it were stopped.
enum class Stopping { at_any_stage, never };

/// A function that runs on a place. `names` are its arguments', for messages.
template <class Result, class... Arguments>
void expose(nb::module_& native, const char* name, Result (*function)(Context&, Arguments...),
            const char* names, Stopping stopping = Stopping::at_any_stage) {
  native.def(name, [=, words = words_of(names)](nb::handle place, const nb::args& given) {
    const Visit visit;
    const nb::object own_queue = place.attr("queue");
    Queue& queue = nb::cast<Queue&>(own_queue);
    Reader reader(place);
    const auto values = read_all<std::decay_t<Arguments>...>(reader, words, given);
    std::conditional_t<std::is_void_v<Result>, std::monostate, Result> result{};
    {
      const Interruptible interruptible;
      const Turn turn(queue.context);
      if (stopping == Stopping::never) detail::set_interrupt_check(nullptr);
      const auto call = [&](const auto&... value) { return function(queue.context, value...); };
      if constexpr (std::is_void_v<Result>) {
        std::apply(call, values);
      } else {
        result = std::apply(call, values);
      }
      offer(queue.context, result);
      if (queue.waits) queue.context.wait();
    }
    return write(result, queue.device);
  });
}

/// A function of cameras and poses, which needs no Kokkos.
template <class Result, class... Arguments>
void expose_plain(nb::module_& native, const char* name, Result (*function)(Arguments...),
                  const char* names) {
  native.def(name, [function, words = words_of(names)](const nb::args& given) {
    const Visit visit;
    Reader reader{nb::none()};
    return write(std::apply(function, read_all<std::decay_t<Arguments>...>(reader, words, given)),
                 0);
  });
}

nb::object member_of(nb::pointer_and_handle<Held> held, const char* name) {
  const auto convert = [&](const auto& value) {
    if constexpr (std::is_same_v<decltype(value), const Array&>) {
      return lend(value, held.p->device, held.h);
    } else {
      return nb::cast(value);
    }
  };
  return std::visit(convert, (*held.p->object)[name]);
}

Handle packed_member(Context& context, const Handle& object, const std::string& name) {
  return copy_of(context, std::get<Array>((*object)[name]));
}

bool has_gaps(const Held& held, const char* name) {
  const Array* const array = std::get_if<Array>(&(*held.object)[name]);
  return array && !array->is_packed();
}

void expose_delaunay(nb::module_& m) {
  expose(m, "triangulate", triangulate, "points options");
  expose(m, "trim", trim, "mesh max_edge alpha keep");
  expose(m, "validate", validate, "mesh");
  expose(m, "validate_arrays", validate_arrays, "points mesh");
  expose(m, "mesh_edges", mesh_edges, "mesh");
  expose(m, "boundary_loops", boundary_loops, "mesh");
  expose(m, "voronoi", voronoi, "mesh box");
  expose(m, "voronoi_faces", voronoi_faces, "mesh box");
  expose(m, "mesh_matrix", mesh_matrix, "mesh is_laplacian");
  expose(m, "locate", locate, "mesh queries");
  expose(m, "interpolate", interpolate, "mesh values queries method outside_value");
  expose(m, "rasterize", rasterize, "mesh values grid shape method outside_value");
}

void expose_clustering(nb::module_& m) {
  expose(m, "find_clusters", find_clusters, "cells detector options");
  expose(m, "enqueue_clusters", enqueue_clusters, "cells detector options");
  expose(m, "find_dense_clusters", find_dense_clusters, "image kind first_label options");
  expose(m, "find_components", find_components, "indptr indices");
  expose(m, "list_members", list_members, "clusters");
  expose(m, "make_spacepoints", make_spacepoints, "clusters detector");
  expose(m, "open_stream", open_stream, "max_disorder options");
  expose(m, "advance_stream", advance_stream, "stream cells detector options", Stopping::never);
}

void expose_depth(nb::module_& m) {
  expose(m, "make_map", make_map, "points origin");
  expose(m, "make_window", make_window, "scans points_per_scan");
  expose(m, "push_scan", push_scan, "window points pose", Stopping::never);
  expose(m, "render_depth", render_depth, "points viewpoint options");
  expose(m, "project", project, "points viewpoint options");
  expose(m, "colour_points", colour_points, "points viewpoint images options");
  expose(m, "gather_attributes", gather_attributes, "image attributes background");
  expose(m, "unproject", unproject, "depth viewpoint kind");
  expose(m, "deskew", deskew, "points times sweep");
  expose(m, "exclude", exclude, "points boxes");
  expose_plain(m, "equirectangular_camera", equirectangular_camera, "width height lowest highest");
  expose_plain(m, "scaled", scaled, "camera width height");
  expose_plain(m, "cropped", cropped, "camera left top width height");
  expose_plain(m, "valid_radius", valid_radius, "camera");
  expose_plain(m, "pose_from_quaternion", WorldFromSensor::from_quaternion, "xyzw translation");
}

using Track = const SensorTrajectory*;

SensorTrajectory make_trajectory(const std::vector<double>& times,
                                 const std::vector<WorldFromSensor>& poses) {
  return {times, poses};
}

WorldFromSensor pose_at(Track track, double time) { return track->at(time); }

SensorTrajectory mounted(Track track, const Transform<frame::Sensor, frame::Sensor>& mount) {
  return *track * mount;
}

Viewpoint viewpoint_at(Track track, const CameraFromSensor& mount, double time, double readout) {
  return track->viewpoint({}, mount, time, readout);
}

Handle deskew_on(Context& context, const Array& points, const Array& offsets, Track track,
                 double time) {
  return deskew_along(context, points, offsets, *track, time);
}

void expose_trajectories(nb::module_& m) {
  const nb::class_<SensorTrajectory> trajectory(m, "Trajectory");
  expose_plain(m, "make_trajectory", make_trajectory, "times poses");
  expose_plain(m, "pose_at", pose_at, "trajectory time");
  expose_plain(m, "mounted", mounted, "trajectory mount");
  expose_plain(m, "viewpoint_at", viewpoint_at, "trajectory mount time readout");
  expose(m, "deskew_along", deskew_on, "points times trajectory time");
}

void expose_mrf(nb::module_& m) {
  expose(m, "make_grid", make_grid, "unary pairwise periodic is_volume");
  expose(m, "make_graph", make_graph, "unary edges pairwise colors");
  expose(m, "set_weights", set_weights, "model weights", Stopping::never);
  expose(m, "clamp", clamp, "model clamps", Stopping::never);
  expose(m, "minimize", minimize, "model start options");
  expose(m, "sample", sample, "model start options");
  expose(m, "anneal", anneal, "model start options");
  expose(m, "energies", energies, "model labels");
  expose(m, "join_neighbours", join_neighbours, "shape neighbours periodic");
  expose(m, "stereo_costs", stereo_costs, "left right labels birchfield_tomasi squared cap");
  expose(m, "segmentation_costs", segmentation_costs, "image colors");
  expose(m, "denoising_costs", denoising_costs, "image known labels cap white");
  expose(m, "contrast_weights", contrast_weights, "image threshold weight");
}

nb::tuple describe_build() {
  const BuildInfo info = build_info();
  return nb::make_tuple(info.version, info.kokkos_version, info.compiler, info.build_type,
                        info.host_arch, nb::tuple(nb::cast(info.backends)));
}

}  // namespace
}  // namespace quadriga::python

NB_MODULE(_native, m) {
  using namespace quadriga::python;
  nb::set_leak_warnings(false);  // results may well be alive at exit
  attach_to_interpreter(m);
  const nb::class_<Queue> queue(m, "Queue");
  // A stream must outlive the instance of Kokkos on it.
  m.def(
      "open_queue",
      [](int device, std::uintptr_t stream, nb::handle, bool waits) {
        return open_queue(device, stream, waits);
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::keep_alive<0, 3>());
  nb::class_<Held>(m, "Held").def("member", member_of).def("has_gaps", has_gaps);
  expose(m, "packed_member", packed_member, "result name");
  expose(m, "release_memory", release_memory, "");
  m.def("build_info", describe_build);
  expose_delaunay(m);
  expose_clustering(m);
  expose_depth(m);
  expose_trajectories(m);
  expose_mrf(m);
}
