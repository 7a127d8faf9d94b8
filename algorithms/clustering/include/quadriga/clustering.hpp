// Connected components of detector cells and images, with a measurement for each.
#pragma once

#include <quadriga/detail/clustering_inputs.hpp>

namespace quadriga {

/// The cells to cluster, as rank-1 Views of one length. It does not keep them alive.
template <class Space>
class Cells {
 public:
  /// Modules are indices, not detector identifiers; channels are at most 2^31. Values must be
  /// finite, and are rounded to float.
  template <class Modules, class Channels0, class Channels1, class Values>
  Cells(const Space&, const Modules& module, const Channels0& channel0, const Channels1& channel1,
        const Values& value) {
    arrays_.module = address_part(module);
    arrays_.channel0 = address_part(channel0);
    arrays_.channel1 = address_part(channel1);
    static_assert(detail::is_view_of<Space, Values, 1, float, double>(),
                  "quadriga: cell values must be a rank-1 View of float or double that the "
                  "execution space can read");
    arrays_.value = detail::describe(value);
  }

  /// Gives each cell a time, in ticks.
  template <class Times>
  Cells& set_times(const Times& time) {
    static_assert(detail::is_view_of<Space, Times, 1, std::int64_t>(),
                  "quadriga: cell times must be a rank-1 View of int64_t that the execution space "
                  "can read");
    arrays_.time = detail::as_input(time);
    arrays_.has_times = true;
    return *this;
  }

  /// Gives the table that modules index. Without one, pitch is 1 and the origin 0.
  template <class Geometry>
  Cells& set_geometry(const Geometry& geometry) {
    static_assert(detail::is_view_of<Space, Geometry, 1, ModuleGeometry>(),
                  "quadriga: the geometry must be a rank-1 View of ModuleGeometry that the "
                  "execution space can read");
    arrays_.geometry = detail::as_input(geometry);
    arrays_.has_geometry = true;
    return *this;
  }

  /// Gives each module of the geometry its own threshold, kind of centre and variances.
  template <class Readout>
  Cells& set_readout(const Readout& readout) {
    static_assert(detail::is_view_of<Space, Readout, 1, ModuleReadout>(),
                  "quadriga: the readout must be a rank-1 View of ModuleReadout that the execution "
                  "space can read");
    arrays_.readout = detail::as_input(readout);
    return *this;
  }

  template <class Caller>
  const detail::CellArrays& arrays(const Caller&) const {
    detail::require_same_memory<Caller, Space>();
    return arrays_;
  }

 private:
  template <class View>
  static auto address_part(const View& view) {
    static_assert(detail::is_view_of<Space, View, 1, std::uint32_t, std::int32_t>(),
                  "quadriga: modules and channels must be rank-1 Views of uint32_t or int32_t that "
                  "the execution space can read");
    return detail::as_unsigned<std::uint32_t>(view);
  }

  detail::CellArrays arrays_;
};

/// Clusters are numbered by their smallest cell: by module, then channel1, channel0 and time.
template <class Memory>
struct BasicClusters {
  ResultView<std::int32_t*, Memory> labels;  ///< For each input cell; or no_cluster.
  ResultView<Measurement*, Memory> measurements;
  ResultView<std::int32_t*, Memory> count;  ///< One element: the number of clusters.
  detail::ResultStorage storage;
};
template <class Space>
using Clusters = BasicClusters<typename Space::memory_space>;

/// As Clusters, with a pixel's column as channel0 and its row as channel1.
template <class Memory>
struct BasicImageClusters {
  ResultView<std::int32_t**, Memory> labels;  ///< (height, width); or no_cluster.
  ResultView<Measurement*, Memory> measurements;
  detail::ResultStorage storage;
};
template <class Space>
using ImageClusters = BasicImageClusters<typename Space::memory_space>;

/// The members of cluster c are cells[offsets[c] .. offsets[c + 1]), in increasing order.
template <class Memory>
struct BasicClusterMembers {
  ResultView<std::int32_t*, Memory> offsets;
  ResultView<std::int32_t*, Memory> cells;  ///< Positions in the (row-major) labels.
  detail::ResultStorage storage;
};
template <class Space>
using ClusterMembers = BasicClusterMembers<typename Space::memory_space>;

template <class Memory>
struct BasicSpacepoints {
  ResultView<double* [3], Memory> positions;
  ResultView<std::int32_t*, Memory> measurements;  ///< The one behind each spacepoint.
  detail::ResultStorage storage;
};
template <class Space>
using Spacepoints = BasicSpacepoints<typename Space::memory_space>;

namespace detail {

template <class Space>
void cluster_cells(const Space& exec, const CellArrays& cells, Clusters<Space>& result,
                   const ClusterOptions& options, bool may_wait, Workspace<Space>& workspace);
template <class Space>
void cluster_pixels(const Space& exec, const ArrayRef<2>& image, ImageClusters<Space>& result,
                    const ClusterOptions& options, Workspace<Space>& workspace);

template <class Space>
void list_members(const Space& exec, Span<const Index> labels, ClusterMembers<Space>& members,
                  Workspace<Space>& workspace);

template <class Space>
void place_measurements(const Space& exec, Span<const Measurement> measurements,
                        Strided<const ModuleGeometry, 1> geometry, Spacepoints<Space>& result,
                        Workspace<Space>& workspace);
}  // namespace detail

/// Finds and measures the clusters of cells in any order; sorted cells are faster. Waits once for
/// the number of clusters (unsorted: three times); the result is ready in the order of `exec`.
template <class Space, class Maker>
void find_clusters(const Space& exec, const Cells<Maker>& cells, Clusters<Space>& result,
                   const ClusterOptions& options, Workspace<Space>& workspace) {
  detail::cluster_cells(exec, cells.arrays(exec), result, options, true, workspace);
}

template <class Space, class Maker>
Clusters<Space> find_clusters(const Space& exec, const Cells<Maker>& cells,
                              const ClusterOptions& options = {}) {
  return detail::in_one_call<Clusters<Space>>(exec, [&](auto& result, auto& workspace) {
    find_clusters(exec, cells, result, options, workspace);
  });
}

/// As find_clusters for sorted cells, but never waits for a device. `result.measurements` gets a
/// row for each cell, of which the first `result.count(0)` are written. That count is -1 if the
/// cells were unsorted or bad: find_clusters then sorts them or says what is wrong.
template <class Space, class Maker>
void enqueue_clusters(const Space& exec, const Cells<Maker>& cells, Clusters<Space>& result,
                      const ClusterOptions& options, Workspace<Space>& workspace) {
  detail::cluster_cells(exec, cells.arrays(exec), result, options, false, workspace);
}

/// Clusters the pixels of a (height, width) View that are neither 0, NaN nor below
/// `options.min_value`. Waits twice, for the numbers of such pixels and of clusters.
template <class Space, class Image>
void find_image_clusters(const Space& exec, const Image& image, ImageClusters<Space>& result,
                         const ClusterOptions& options, Workspace<Space>& workspace) {
  static_assert(detail::is_view_of<Space, Image, 2, bool, std::uint8_t, std::uint16_t, std::int32_t,
                                   float, double>(),
                "quadriga: an image must be a (height, width) View of bool, uint8_t, uint16_t, "
                "int32_t, float or double that the execution space can read");
  detail::cluster_pixels(exec, detail::describe(image), result, options, workspace);
}

template <class Space, class Image>
ImageClusters<Space> find_image_clusters(const Space& exec, const Image& image,
                                         const ClusterOptions& options = {}) {
  return detail::in_one_call<ImageClusters<Space>>(exec, [&](auto& result, auto& workspace) {
    find_image_clusters(exec, image, result, options, workspace);
  });
}

/// Lists the cells of each cluster of a Clusters, ImageClusters or Components. Waits for the sizes.
template <class Space, class Labelled>
void list_members(const Space& exec, const Labelled& clusters, ClusterMembers<Space>& members,
                  Workspace<Space>& workspace) {
  detail::require_same_memory<Space, decltype(clusters.labels)>();
  detail::list_members<Space>(exec, detail::as_span(clusters.labels), members, workspace);
}

template <class Space, class Labelled>
ClusterMembers<Space> list_members(const Space& exec, const Labelled& clusters) {
  return detail::in_one_call<ClusterMembers<Space>>(exec, [&](auto& members, auto& workspace) {
    list_members(exec, clusters, members, workspace);
  });
}

/// Places the two-dimensional measurements of find_clusters in the detector, by the geometry of
/// `cells`. Waits for their number.
template <class Space, class Maker>
void make_spacepoints(const Space& exec, const Cells<Maker>& cells, const Clusters<Space>& clusters,
                      Spacepoints<Space>& result, Workspace<Space>& workspace) {
  detail::place_measurements<Space>(exec, detail::as_span(clusters.measurements),
                                    cells.arrays(exec).geometry, result, workspace);
}

template <class Space, class Maker>
Spacepoints<Space> make_spacepoints(const Space& exec, const Cells<Maker>& cells,
                                    const Clusters<Space>& clusters) {
  return detail::in_one_call<Spacepoints<Space>>(exec, [&](auto& result, auto& workspace) {
    make_spacepoints(exec, cells, clusters, result, workspace);
  });
}

}  // namespace quadriga
