// What is derived from finished clusters on request: lists of members, and spacepoints.
#include <quadriga/clustering/products.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>

namespace quadriga::detail {

template <class Space>
void list_members(const Space& exec, Span<const Index> labels, ClusterMembers<Space>& members,
                  Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::members");
  if (labels.size >= max_index)
    fail(past_limit, "list_members: ", labels.size, " labels are more than the limit of ",
         max_index - 1);
  members.storage.require_apart_from("the labels", labels);
  Scratch scratch(exec, workspace);
  const BitSet labelled = select(
      "quadriga::clustering::flag_members", exec, labels.size,
      KOKKOS_LAMBDA(Index i) { return labels[i] != no_cluster; }, scratch);
  const Index count = read_back(exec, labelled.size());

  auto pairs = take_key_values<std::uint32_t>(scratch, count),
       spare = take_key_values<std::uint32_t>(scratch, count);
  for_each_member(
      "quadriga::clustering::pair_members", exec, labelled, KOKKOS_LAMBDA(Index i, Index place) {
        pairs.keys[place] = labels[i];
        pairs.values[place] = i;
      });
  sort_pairs(exec, pairs, spare, 0, bit_width(count), workspace);
  const std::int64_t clusters = count == 0 ? 0 : read_back(exec, pairs.keys.data + count - 1) + 1;

  members.storage.fit(exec, members.offsets, "quadriga::clustering::offsets", clusters + 1);
  members.storage.fit(exec, members.cells, "quadriga::clustering::members", count);
  const Span<Index> offsets = as_span(members.offsets), cells = as_span(members.cells);
  for_each(
      "quadriga::clustering::write_members", exec, count + 1, KOKKOS_LAMBDA(Index i) {
        if (i == count) {
          offsets[clusters] = count;
          return;
        }
        cells[i] = pairs.values[i];
        if (i == 0 || pairs.keys[i] != pairs.keys[i - 1]) offsets[pairs.keys[i]] = i;
      });
}

template <class Space>
void place_measurements(const Space& exec, Span<const Measurement> measurements,
                        Strided<const ModuleGeometry, 1> geometry, Spacepoints<Space>& result,
                        Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::spacepoints");
  result.storage.require_apart_from("the measurements or their geometry", measurements, geometry);
  Scratch scratch(exec, workspace);
  const FirstFault bad = find_fault(
      "quadriga::clustering::check_modules", exec, measurements.size,
      KOKKOS_LAMBDA(Index i) { return measurements[i].module >= geometry.extent[0]; });
  if (bad) {
    fail(bad_value(bad.index), "make_spacepoints: measurement ", bad.index, " is in module ",
         read_back(exec, measurements.data + bad.index).module, ", but the geometry has ",
         geometry.extent[0], " modules");
  }
  const BitSet placed = select(
      "quadriga::clustering::flag_spacepoints", exec, measurements.size,
      KOKKOS_LAMBDA(Index i) {
        const ModuleGeometry& module = geometry(measurements[i].module);
        return module.is_measured[0] && module.is_measured[1];
      },
      scratch);
  const Index count = read_back(exec, placed.size());

  result.storage.fit(exec, result.positions, "quadriga::clustering::positions", count);
  result.storage.fit(exec, result.measurements, "quadriga::clustering::origins", count);
  const Span<double> positions = as_span(result.positions);
  const Span<Index> origins = as_span(result.measurements);
  for_each_member(
      "quadriga::clustering::place", exec, placed, KOKKOS_LAMBDA(Index i, std::int64_t place) {
        const double* local = measurements[i].centre;
        const ModuleGeometry& module = geometry(measurements[i].module);
        for (int k = 0; k < 3; ++k) {
          positions[3 * place + k] =
              fma(local[0], module.axis[0][k], fma(local[1], module.axis[1][k], module.centre[k]));
        }
        origins[place] = i;
      });
}

QUADRIGA_COMPILE_FUNCTION(list_members)
QUADRIGA_COMPILE_FUNCTION(place_measurements)

}  // namespace quadriga::detail
