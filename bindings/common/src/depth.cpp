#include <cmath>
#include <cstring>
#include <quadriga/bindings/depth.hpp>
#include <quadriga/depth.hpp>

#include "arguments.hpp"

namespace quadriga::bindings {

/// A window or a map, in any space.
struct Store : Object {
  const detail::PointStore* points = nullptr;
};

namespace {

detail::PointArray points_of(Context& context, const Array& points) {
  return describe<2>(reals(context, "points", points, 2));
}

detail::PointSource source_of(Context& context, const Source& source) {
  if (!source.store) return {points_of(context, source.points), source.origin, {}, {}, {}};
  require_local(context, "points", source.store);
  return dynamic_cast<const Store&>(*source.store).points->source();
}

/// The strides of a View must be positive.
Array forwards(Context& context, const Array& array) {
  return array.stride[0] > 0 && array.stride[1] > 0 ? array : packed(context, array);
}

template <class T, class Space>
auto view_of(const Space&, const Array& table) {
  const auto stride = [&](int axis) { return std::max<std::int64_t>(table.stride[axis], 1); };
  return Kokkos::View<const T**, Kokkos::LayoutStride, typename Space::memory_space>(
      static_cast<const T*>(table.data),
      Kokkos::LayoutStride(table.extent[0], stride(0), table.extent[1], stride(1)));
}

/// Calls use(exec, view), for what takes its points only as a View.
template <class Use>
void with_view(Context& context, const Array& points, const Use& use) {
  const Array array = forwards(context, reals(context, "points", points, 2));
  on_space(context, [&](const auto& exec, auto&) {
    array.type == Type::float32 ? use(exec, view_of<float>(exec, array))
                                : use(exec, view_of<double>(exec, array));
  });
}

template <class T, class... Arguments>
Handle create_store(Context& context, const Arguments&... arguments) {
  const auto store = create<T, Store>(context, arguments...);
  store->points = &store->value;
  return store;
}

/// Calls move(exec, from, to, workspace). Columns after the third are copied.
template <class Move>
Handle moved_points(Context& context, const Array& points, const Move& move) {
  const Array from = reals(context, "points", points, 2);
  Handle moved = from.extent[1] > 3
                     ? copy_of(context, from)
                     : new_array(context, from.type, {from.extent[0], from.extent[1]});
  on_space(context, [&](const auto& exec, auto& workspace) {
    move(exec, describe<2>(from), describe<2>(array_of(moved)), workspace);
  });
  return moved;
}

/// Attributes are only copied, so one kernel serves all types of a width.
template <class Word>
void gather_words(Context& context, const Handle& image, const Array& table, const Array& output,
                  const void* background) {
  Word word;
  std::memcpy(&word, background, sizeof word);
  on_space(context, [&](const auto& exec, auto&) {
    using Space = SpaceOf<decltype(exec)>;
    const ResultView<Word***, Space> pixels(static_cast<Word*>(output.data), output.extent[0],
                                            output.extent[1], table.extent[1]);
    quadriga::gather_attributes(exec, unwrap<DepthImage<Space>>(context, "image", image),
                                view_of<Word>(exec, table), pixels, word);
  });
}

template <class T>
T background_as(double value) {
  using Limits = std::numeric_limits<T>;
  if (Limits::is_integer && !(value == std::floor(value) && value >= double(Limits::lowest()) &&
                              value < std::ldexp(1, Limits::digits)))
    detail::fail(detail::bad_argument, "background: the attributes' type cannot hold ", value);
  return static_cast<T>(value);
}

}  // namespace

Handle make_map(Context& context, const Array& points, const Position& origin) {
  Handle map;
  with_view(context, points, [&](const auto& exec, const auto& view) {
    map = create_store<PointMap<SpaceOf<decltype(exec)>>>(context, exec, view, origin);
  });
  return map;
}

Handle make_window(Context& context, std::int64_t scans, std::int64_t points_per_scan) {
  Handle window;
  on_space(context, [&](const auto& exec, auto&) {
    window =
        create_store<ScanWindow<SpaceOf<decltype(exec)>>>(context, exec, scans, points_per_scan);
  });
  return window;
}

std::int64_t push_scan(Context& context, const Handle& window, const Array& points,
                       const WorldFromSensor& pose) {
  std::int64_t first = 0;
  with_view(context, points, [&](const auto& exec, const auto& view) {
    using Window = ScanWindow<SpaceOf<decltype(exec)>>;
    first = unwrap<Window, Store>(context, "the window", window).push(exec, view, pose);
  });
  return first;
}

std::vector<Handle> render_depth(Context& context, const Source& source,
                                 const std::vector<Viewpoint>& viewpoints,
                                 const RenderOptions& options) {
  const detail::PointSource points = source_of(context, source);
  std::vector<Handle> results(viewpoints.size());
  on_space(context, [&](const auto& exec, auto& workspace) {
    using Image = DepthImage<SpaceOf<decltype(exec)>>;
    std::vector<Image> images;  // the library wants them side by side
    for (Handle& result : results) {
      result = refillable<Image>(context);
      images.push_back(std::exchange(unwrap<Image>(context, "image", result), {}));
    }
    detail::render(exec, points, {viewpoints.data(), static_cast<std::int64_t>(viewpoints.size())},
                   images.data(), options, workspace);
    for (std::size_t k = 0; k < results.size(); ++k) {
      Members members(*results[k]);
      members.array("depth", images[k].depth);
      members.array("index", images[k].index);
      unwrap<Image>(context, "image", results[k]) = std::move(images[k]);
    }
  });
  for (const Handle& result : results) rebase(context, result, {"index"});
  return results;
}

Handle project(Context& context, const Source& source, const Viewpoint& viewpoint,
               const ProjectOptions& options) {
  const detail::PointSource points = source_of(context, source);
  return make<BasicProjectedPoints>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        detail::project_points(exec, points, viewpoint, result, options, workspace);
        members.array("positions", result.positions);
        members.array("pixels", result.pixels);
        members.array("depths", result.depths);
        members.array("is_visible", result.is_visible, Type::boolean);
      });
}

std::vector<Handle> colour_points(Context& context, const Source& source,
                                  const std::vector<Viewpoint>& viewpoints,
                                  const std::vector<Array>& images, const ProjectOptions& options) {
  const detail::PointSource points = source_of(context, source);
  if (images.empty()) detail::fail(detail::bad_argument, "colour_points: there are no images");
  std::vector<detail::ArrayRef<3>> arrays;
  for (const Array& image : images) {
    arrays.push_back(describe<3>(with_channels(checked(context, "images", image, {2, 3}), 3)));
    if (image.type != images[0].type) throw TypeError("images: all must have one type");
  }
  std::vector<std::int64_t> extents{points.points.extent[0]};
  if (images[0].rank == 3) extents.push_back(images[0].extent[2]);
  const Handle colours = new_array(context, images[0].type, extents);
  set_to_zero(context, array_of(colours));
  const auto table = describe<2>(with_channels(array_of(colours), 2));
  const auto paint = [&](const auto& exec, auto& result, auto& workspace, Members members) {
    detail::colour_points(exec, points, viewpoints, arrays, table, result, options, workspace);
    members.array("views", result.views);
  };
  return {colours, make<BasicColouredPoints>(context, paint)};
}

Handle gather_attributes(Context& context, const Handle& image, const Array& attributes,
                         double background) {
  const Array table =
      forwards(context, with_channels(checked(context, "attributes", attributes, {1, 2}), 2));
  const Array& depth = array_of(image, "depth");
  std::vector<std::int64_t> extents{depth.extent[0], depth.extent[1]};
  if (attributes.rank == 2) extents.push_back(table.extent[1]);
  Handle gathered = new_array(context, table.type, extents);
  visit_type(table.type, [&](auto like) {
    const auto value = background_as<decltype(like)>(background);
    const auto gather = sizeof value == 1   ? gather_words<std::uint8_t>
                        : sizeof value == 2 ? gather_words<std::uint16_t>
                        : sizeof value == 4 ? gather_words<std::uint32_t>
                                            : gather_words<std::uint64_t>;
    gather(context, image, table, array_of(gathered), &value);
  });
  return gathered;
}

Handle unproject(Context& context, const Array& depth, const Viewpoint& viewpoint, DepthKind kind) {
  const auto image = describe<2>(reals(context, "depth", depth, 2));
  return make<BasicUnprojectedPoints>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        detail::unproject(exec, image, viewpoint, result, kind, workspace);
        members.array("points", result.points);
        members.array("pixels", result.pixels);
      });
}

Handle deskew(Context& context, const Array& points, const Array& times, const Sweep& sweep) {
  const auto when = describe<1>(reals(context, "times", times, 1));
  return moved_points(context, points,
                      [&](const auto& exec, const auto& from, const auto& to, auto&) {
                        detail::deskew(exec, from, when, sweep, to);
                      });
}

Handle deskew_along(Context& context, const Array& points, const Array& offsets,
                    const SensorTrajectory& trajectory, double time) {
  const auto when = describe<1>(reals(context, "times", offsets, 1));
  return moved_points(
      context, points, [&](const auto& exec, const auto& from, const auto& to, auto& workspace) {
        detail::deskew_along(exec, from, when, trajectory.track(), time, to, workspace);
      });
}

Handle exclude(Context& context, const Array& points,
               const std::vector<Box<frame::Sensor>>& boxes) {
  std::vector<detail::PlacedBox> placed(boxes.size());
  for (std::size_t k = 0; k < boxes.size(); ++k) placed[k] = {boxes[k].pose.matrix, boxes[k].size};
  return moved_points(context, points,
                      [&](const auto& exec, const auto& from, const auto& to, auto&) {
                        detail::exclude_boxes(exec, from, placed, to);
                      });
}

}  // namespace quadriga::bindings
