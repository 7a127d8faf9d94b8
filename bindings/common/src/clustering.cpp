#include <quadriga/bindings/clustering.hpp>
#include <quadriga/clustering.hpp>
#include <quadriga/components.hpp>
#include <quadriga/detail/launch.hpp>

#include "arguments.hpp"

namespace quadriga::bindings {
namespace {

template <class View>
void list_measurements(Members members, const View& rows) {
  using Row = detail::ValueOf<View>;
  members.column("module", rows, &Row::module);  // the first, so also where the rows start
  members.column("size", rows, &Row::size);
  members.column("time", rows, &Row::time);
  members.column("min_channel", rows, &Row::min_channel);
  members.column("max_channel", rows, &Row::max_channel);
  members.column("centre", rows, &Row::centre);
  members.column("variance", rows, &Row::variance);
  members.column("covariance", rows, &Row::covariance);
  members.column("charge", rows, &Row::charge);
}

template <class Result>
void list_clusters(Members members, const Result& result) {
  members.array("labels", result.labels);
  members.array("time_offsets", result.time_offsets);
  list_measurements(members, result.measurements);
}

template <class Result>
void list_dense_clusters(Members members, const Result& result) {
  members.array("labels", result.labels);
  members.value("count", std::int64_t{result.count});
  list_measurements(members, result.measurements);
}

detail::MapArrays maps_of(Context& context, const ClusterRequest& request) {
  detail::MapArrays maps{{}, {}, {}, !!request.pedestal, !!request.noise, !!request.mask};
  if (request.pedestal)
    maps.pedestal = describe<3>(reals(context, "pedestal", request.pedestal, {2, 3}));
  if (request.noise) maps.noise = describe<3>(reals(context, "noise", request.noise, {2, 3}));
  if (request.mask)
    maps.mask =
        describe<3>(typed(context, "mask", request.mask, {2, 3}, {Type::boolean, Type::uint8}));
  return maps;
}

template <class Struct>
detail::Strided<const Struct, 1> table_of(Context& context, const char* name, const Array& bytes) {
  if (!bytes) return {};
  checked(context, name, bytes, 2);
  if (bytes.type != Type::uint8 || bytes.extent[1] != sizeof(Struct) || !bytes.is_packed())
    detail::fail(detail::bad_shape, name, ": expected rows of ", sizeof(Struct), " bytes");
  return {static_cast<const Struct*>(bytes.data), {bytes.extent[0]}, {1}};
}

void set_tables(Context& context, detail::CellArrays& cells, const DetectorTables& tables,
                const ClusterRequest& request) {
  cells.geometry = table_of<ModuleGeometry>(context, "geometry", tables.geometry);
  cells.has_geometry = !!tables.geometry;
  cells.readout = table_of<ModuleReadout>(context, "readout", tables.readout);
  cells.bins = table_of<ModuleBins>(context, "bins", tables.bins);
  if (tables.edges)
    cells.edges =
        strided<const double, 1>(typed(context, "edges", tables.edges, 1, {Type::float64}));
  cells.maps = maps_of(context, request);
}

detail::CellArrays arrays_of(Context& context, const CellColumns& columns,
                             const DetectorTables& tables, const ClusterRequest& request) {
  const auto address = [&](const char* name, const Array& column) {
    return strided<const std::uint32_t, 1>(
        typed(context, name, column, 1, {Type::int32, Type::uint32}));
  };
  detail::CellArrays cells{};
  cells.channel0 = address("channel0", columns.channel0);
  cells.channel1 = address("channel1", columns.channel1);
  const std::int64_t count = cells.channel0.extent[0];
  cells.module = address(
      "module", columns.module ? columns.module : constant(context, Type::uint32, count, 0));
  cells.value = describe<1>(columns.value ? reals(context, "value", columns.value, 1)
                                          : constant(context, Type::float32, count, 1));
  cells.has_channel2 = !!columns.channel2;
  if (columns.channel2) cells.channel2 = address("channel2", columns.channel2);
  cells.has_times = !!columns.time;
  if (columns.time) {
    cells.time =
        strided<const std::int64_t, 1>(typed(context, "time", columns.time, 1, {Type::int64}));
  }
  set_tables(context, cells, tables, request);
  return cells;
}

/// Without measurements, only the space's memory has the number of clusters.
template <class Space, class Result>
std::int64_t count_of(const Space& exec, const Result& result, const ClusterOptions& options) {
  return options.labels_only ? detail::read_back(exec, result.count.data())
                             : static_cast<std::int64_t>(result.measurements.size());
}

}  // namespace

Handle find_clusters(Context& context, const CellColumns& cells, const DetectorTables& tables,
                     const ClusterRequest& request) {
  const detail::CellArrays arrays = arrays_of(context, cells, tables, request);
  const auto find = [&](const auto& exec, auto& result, auto& workspace, Members members) {
    if constexpr (std::is_same_v<decltype(result), Clusters<SpaceOf<decltype(exec)>>&>) {
      detail::cluster_cells(exec, arrays, result, request, true, workspace);
    } else {
      detail::cluster_voxels(exec, arrays, result, request, workspace);
    }
    members.value("count", count_of(exec, result, request));
    list_clusters(members, result);
  };
  Handle found =
      cells.channel2 ? make<BasicVoxelClusters>(context, find) : make<BasicClusters>(context, find);
  rebase(context, found, {"labels"});
  return found;
}

Handle enqueue_clusters(Context& context, const CellColumns& cells, const DetectorTables& tables,
                        const ClusterRequest& request) {
  const detail::CellArrays arrays = arrays_of(context, cells, tables, request);
  return make<BasicClusters>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        detail::cluster_cells(exec, arrays, result, request, false, workspace);
        members.array("count", result.count);
        list_clusters(members, result);
      });
}

Handle find_dense_clusters(Context& context, const Array& pixels, DenseKind kind, int first_label,
                           const ClusterRequest& request) {
  const Array given = kind == DenseKind::image    ? checked(context, "image", pixels, 2)
                      : kind == DenseKind::frames ? checked(context, "frames", pixels, 3)
                                                  : checked(context, "volume", pixels, 3);
  const detail::PixelArrays input{describe<3>(given), maps_of(context, request), first_label};
  const auto find = [&](const auto& exec, auto& result, auto& workspace, Members members) {
    using Space = SpaceOf<decltype(exec)>;
    if constexpr (std::is_same_v<decltype(result), ImageClusters<Space>&>) {
      detail::cluster_image(exec, input, result, request, workspace);
    } else if constexpr (std::is_same_v<decltype(result), FrameClusters<Space>&>) {
      detail::cluster_frames(exec, input, result, request, workspace);
    } else {
      detail::cluster_volume(exec, input, result, request, workspace);
    }
    list_dense_clusters(members, result);
  };
  Handle found = kind == DenseKind::image    ? make<BasicImageClusters>(context, find)
                 : kind == DenseKind::frames ? make<BasicFrameClusters>(context, find)
                                             : make<BasicVolumeClusters>(context, find);
  rebase(context, found, {"min_channel", "max_channel"});
  if (kind == DenseKind::frames) rebase(context, found, {"module"});
  return found;
}

Handle find_components(Context& context, const Array& row_map, const Array& entries) {
  const auto integers = [&](const char* name, const Array& array) {
    return describe<1>(
        typed(context, name, array, 1, {Type::int32, Type::uint32, Type::uint64, Type::int64}));
  };
  const auto starts = integers("indptr", row_map), ends = integers("indices", entries);
  return make<BasicComponents>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        detail::label_graph(exec, starts, ends, result, workspace);
        members.array("labels", result.labels);
        members.value("count", std::int64_t{result.count});
      });
}

Handle list_members(Context& context, const Handle& clusters) {
  require_local(context, "clusters", clusters);
  const auto labels = span_of<const detail::Index>(array_of(clusters, "labels"));
  return make<BasicClusterMembers>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        detail::list_members(exec, labels, result, workspace);
        members.array("offsets", result.offsets);
        members.array("cells", result.cells);
      });
}

Handle make_spacepoints(Context& context, const Handle& clusters, const DetectorTables& tables) {
  const auto geometry = table_of<ModuleGeometry>(context, "geometry", tables.geometry);
  return make<BasicSpacepoints>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        using Space = SpaceOf<decltype(exec)>;
        const auto& found = unwrap<Clusters<Space>>(context, "clusters", clusters);
        detail::place_measurements<Space>(exec, detail::as_span(found.measurements), geometry,
                                          result, workspace);
        members.array("positions", result.positions);
        members.array("measurements", result.measurements);
      });
}

Handle open_stream(Context& context, std::int64_t max_disorder, const ClusterRequest& request) {
  const ClusterOptions& options = request;
  detail::check_stream_options(options, max_disorder);
  Handle stream;
  on_space(context, [&](const auto& exec, auto&) {
    stream = create<detail::StreamState<SpaceOf<decltype(exec)>>>(context, options, max_disorder);
  });
  return stream;
}

Handle advance_stream(Context& context, const Handle& stream,
                      const std::optional<CellColumns>& chunk, const DetectorTables& tables,
                      const ClusterRequest& request) {
  const auto arrays = chunk ? arrays_of(context, *chunk, tables, request) : detail::CellArrays{};
  return make<BasicFinishedClusters>(
      context, [&](const auto& exec, auto& result, auto& workspace, Members members) {
        using State = detail::StreamState<SpaceOf<decltype(exec)>>;
        State& state = unwrap<State>(context, "the stream", stream);
        // The last chunk's tables may have been conversions, which are gone.
        if (!chunk) set_tables(context, state.tables, tables, request);
        detail::advance_stream(exec, state, chunk ? &arrays : nullptr, result, workspace);
        members.array("hits", result.hits);
        members.value("count", static_cast<std::int64_t>(result.measurements.size()));
        members.value("held_hits", state.held);
        list_clusters(members, result);
      });
}

}  // namespace quadriga::bindings
