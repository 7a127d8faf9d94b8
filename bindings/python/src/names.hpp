// What Python calls the members of structs, and the values of enums. A struct is read from a dict
// by these names, or from a tuple in this order.
#pragma once

#include <quadriga/bindings/clustering.hpp>
#include <quadriga/bindings/delaunay.hpp>
#include <quadriga/bindings/depth.hpp>
#include <quadriga/bindings/mrf.hpp>

namespace quadriga::python {

/// The names of the enumerators, in their order and with a space between them.
template <class Enum>
inline constexpr const char* enumerators = nullptr;

#define QUADRIGA_ENUMERATORS(Enum, names) \
  template <>                             \
  inline constexpr const char* enumerators<Enum> = names;

QUADRIGA_ENUMERATORS(bindings::MeshCover, "convex_hull enclosed even_odd seeded")
QUADRIGA_ENUMERATORS(bindings::MeshCrossings, "split refuse")
QUADRIGA_ENUMERATORS(bindings::MeshInterpolation, "linear natural_neighbour nearest")
QUADRIGA_ENUMERATORS(bindings::DenseKind, "image frames volume")
QUADRIGA_ENUMERATORS(Connectivity, "8 4 along_channel0 along_channel1 6 18 26")
QUADRIGA_ENUMERATORS(Duplicates, "sum max first refuse")
QUADRIGA_ENUMERATORS(VarianceModel, "spread per_cell")
QUADRIGA_ENUMERATORS(Aggregation, "automatic gather scatter")
QUADRIGA_ENUMERATORS(CameraModel, "pinhole radial_tangential fisheye equirectangular unified")
QUADRIGA_ENUMERATORS(DepthKind, "z range")
QUADRIGA_ENUMERATORS(ThreadImages, "automatic shared one_each")
QUADRIGA_ENUMERATORS(mrf::Pairwise::Distance, "potts linear quadratic")
QUADRIGA_ENUMERATORS(mrf::Scan, "rows rows_and_columns")
QUADRIGA_ENUMERATORS(mrf::Start, "scanline random")
QUADRIGA_ENUMERATORS(mrf::Sampler, "automatic scanline clusters tempering")
#undef QUADRIGA_ENUMERATORS

/// Calls visit(name, member) for each member.
template <class Struct>
struct Fields;

#define QUADRIGA_FIELDS(Struct, ...)                \
  template <>                                       \
  struct Fields<Struct> {                           \
    template <class Visitor>                        \
    static void list(Struct& own, Visitor& visit) { \
      __VA_ARGS__;                                  \
    }                                               \
  };
#define F(member) visit(#member, own.member)

QUADRIGA_FIELDS(Rectangle, F(min_x), F(min_y), F(max_x), F(max_y))
QUADRIGA_FIELDS(RasterGrid, F(x), F(y), F(step_x), F(step_y))
QUADRIGA_FIELDS(bindings::MeshOfPoints, F(mesh), F(points))
QUADRIGA_FIELDS(bindings::MeshArrays, F(triangles), F(neighbours), F(hull), F(first_occurrence))
QUADRIGA_FIELDS(bindings::MeshRequest, F(canonical_order), F(subsets), F(segments), F(holes),
                F(regions), F(region_max_area), F(area_field), F(area_grid), F(cover), F(crossings),
                F(min_angle), F(max_area), F(max_new_vertices), F(periodic), F(box))

QUADRIGA_FIELDS(bindings::CellColumns, F(module), F(channel0), F(channel1), F(channel2), F(value),
                F(time))
QUADRIGA_FIELDS(bindings::DetectorTables, F(geometry), F(readout), F(bins), F(edges))
QUADRIGA_FIELDS(bindings::ClusterRequest, F(connectivity), F(labels_only), F(time_window),
                F(duplicates), F(min_value), F(min_size), F(min_charge), F(binary_weights),
                F(variance), F(aggregation), F(seed_value), F(min_significance),
                F(seed_significance), F(weighted_time), F(equal_values), F(periodic), F(pedestal),
                F(noise), F(mask))

QUADRIGA_FIELDS(Camera, F(width), F(height), F(fx), F(fy), F(cx), F(cy), F(model), F(distortion),
                F(skew), F(xi))
QUADRIGA_FIELDS(Viewpoint, F(camera), F(camera_from_world), F(at_last_row))
QUADRIGA_FIELDS(OcclusionFilter, F(radius), F(margin))
QUADRIGA_FIELDS(RenderOptions, F(kind), F(min_depth), F(max_depth), F(with_index), F(splat_radius),
                F(splat_size), F(occlusion_filter), F(thread_images), F(follows_surface))
QUADRIGA_FIELDS(ProjectOptions, F(kind), F(min_depth), F(max_depth), F(occlusion_filter))
QUADRIGA_FIELDS(Sweep, F(start_time), F(end_time), F(start), F(end))
QUADRIGA_FIELDS(Box<frame::Sensor>, F(pose), F(size))
QUADRIGA_FIELDS(bindings::Source, F(store), F(points), F(origin))

QUADRIGA_FIELDS(mrf::Pairwise, F(distance), visit("weight", own.lambda), F(truncate))
QUADRIGA_FIELDS(bindings::PairCosts, visit("pairwise", own.form), visit("pairwise", own.table))
QUADRIGA_FIELDS(bindings::NodeCosts, visit("unary", own.costs), F(starts), F(labels))
QUADRIGA_FIELDS(bindings::StartingPoint, visit("initial", own.labels), visit("resume", own.resumed))
QUADRIGA_FIELDS(mrf::ChainOptions, F(sweeps), F(chains), F(seed), F(scan), F(segment), F(progress),
                F(progress_interval))
QUADRIGA_FIELDS(mrf::SampleOptions, Fields<mrf::ChainOptions>::list(own, visit), F(temperature),
                F(start), F(burn_in), F(keep_every), F(marginals), F(sampler))
QUADRIGA_FIELDS(mrf::AnnealOptions, Fields<mrf::ChainOptions>::list(own, visit), F(temperature),
                F(decay), F(start))
QUADRIGA_FIELDS(mrf::MinimizeOptions, F(gap), F(absolute_gap), F(sweeps), F(seconds), F(seed),
                F(progress), F(extra_sweeps))
#undef F
#undef QUADRIGA_FIELDS

}  // namespace quadriga::python
