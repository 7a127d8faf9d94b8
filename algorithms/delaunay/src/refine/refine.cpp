// Ruppert's refinement with off-centres, in generations: the bad triangles that one makes are the
// jobs of the next. They are listed in the order of their parents, so the list stays in the order
// of space. Their turns go by size, smallest first, and within a size by lot.
#include <quadriga/detail/first_fault.hpp>

#include "../turns.hpp"
#include "first_jobs.hpp"
#include "generation.hpp"

namespace quadriga::detail::delaunay {

/// Makes `array` at least `size` long, and keeps its first `used` entries.
template <class T, class Space>
void grow(const Space& exec, Span<T>& array, std::int64_t size, std::int64_t used,
          Scratch<Space>& scratch) {
  if (size <= array.size) return;
  const auto larger = take<T>(scratch, max(size, 2 * array.size));
  copy("quadriga::delaunay::refine::grow", exec, larger.subspan(0, used), array.data);
  array = larger;
}

template <class Space>
struct Refinement {
  using Shape = ShapeOf<Space>;
  /// The jobs of one size are dealt into 2 to this power lots, so that those which follow each
  /// other in turn are seldom neighbours.
  static constexpr int lot_bits = 6;

  const Space& exec;
  Scratch<Space>& scratch;
  Quality quality;
  Index most_vertices;
  Generation<Space> generation;
  Progress progress;
  ClaimCounter claims = {};
  Span<Job> jobs = {};
  Span<Index> turns = {}, outcomes = {}, losers = {};
  Span<Bid> bids = {};

  Span<Triangle> used_triangles() const {
    return generation.refiner.mesh.triangles.subspan(0, Refiner::first_place(progress.vertices));
  }

  void make_room(std::int64_t more_vertices) {
    Refiner& refiner = generation.refiner;
    const std::int64_t used = progress.vertices, triangles = used_triangles().size;
    grow(exec, refiner.points, used + more_vertices, used, scratch);
    const std::int64_t room = refiner.points.size;
    grow(exec, refiner.mesh.triangles, 2 * room, triangles, scratch);
    grow(exec, refiner.mesh.segments, 6 * room, 3 * triangles, scratch);
    grow(exec, refiner.births, room, max<std::int64_t>(used - refiner.old_vertices, 0), scratch);
    refiner.mesh.points = refiner.points;
  }

  /// For the cavities of a round, which do not overlap. A tour may count a triangle twice.
  void make_room(Index more_vertices, Index more_jobs) {
    make_room(more_vertices);
    if (more_jobs > max_index - progress.offspring) fail_on_vertices(quality, "the bounds");
    grow(exec, generation.offspring, progress.offspring + more_jobs, progress.offspring, scratch);
  }

  void set_progress() {
    fill("quadriga::delaunay::refine::reset", exec, Span<Progress>{generation.progress, 1},
         progress);
  }

  void read_progress() {
    progress = read_back(exec, generation.progress);
    if (progress.vertices > most_vertices) fail_on_vertices(quality, "the bounds");
  }

  void deal_turns(Index count) {
    grow(exec, turns, 4 * std::int64_t{count}, 0, scratch);
    grow(exec, outcomes, 4 * (count + std::int64_t{1}), 0, scratch);
    const auto part = [&](Span<Index> array, std::int64_t k, Index size) {
      return array.subspan(k * size, size);
    };
    const auto pairs = [&](int k) {
      return KeyValues<std::uint32_t>{
          {reinterpret_cast<std::uint32_t*>(part(turns, k, count).data), count},
          part(turns, k + 1, count)};
    };
    auto order = pairs(0), spare = pairs(2);
    const Span<const Job> list = generation.jobs = jobs.subspan(0, count);
    const Outcomes own =
        generation.outcomes = {part(outcomes, 0, count + 1), part(outcomes, 1, count + 1),
                               part(outcomes, 2, count + 1), part(outcomes, 3, count + 1)};
    for_each(
        "quadriga::delaunay::refine::deal", exec, count, KOKKOS_LAMBDA(Index i) {
          order.keys[i] = list[i].size_class << lot_bits | turn_of(i) >> (32 - lot_bits);
          order.values[i] = i;
          own.offspring[i] = own.rank[i] = 0;
        });
    sort_pairs(exec, order, spare, 0, size_class_bits + lot_bits, scratch.workspace());
    generation.order = order.values;
  }

  void run_alone(Index count) {
    const Index highest_claim = claims.open_round(exec, used_triangles(), count) + count;
    for (Index jobs_room = count; progress.earliest < count;
         jobs_room = static_cast<Index>(min(2 * generation.offspring.size, max_index))) {
      make_room(1, jobs_room);
      generation.run_alone(
          exec, highest_claim,
          static_cast<Index>(min<std::int64_t>(generation.refiner.points.size, most_vertices + 1)));
      read_progress();
    }
  }

  void run_in_rounds(Index count) {
    const Index most = min(Shape::refinement_window(count, resident_threads(exec)), count);
    grow(exec, bids, most, 0, scratch);
    grow(exec, losers, most, 0, scratch);
    // The turns that may bid. They are few while huge cavities collide, as on a circle.
    Index reach = count;
    for (Index next_turn = 0; progress.earliest < count;) {
      const Index earliest = progress.earliest, horizon = earliest + min(reach, count - earliest);
      const Index fresh = clamp(horizon - next_turn, 0, most - progress.losers);
      const Index size = progress.losers + fresh, span = next_turn + fresh - earliest;
      const auto triangles = static_cast<Index>(used_triangles().size);
      make_room(size, 2 * (triangles + size));
      generation.run_round(exec,
                           {losers.subspan(0, progress.losers), next_turn, size, horizon,
                            claims.open_round(exec, used_triangles(), span) + span, earliest,
                            256 + 4 * (triangles / min(reach, size))},
                           bids, losers);
      next_turn += fresh;
      read_progress();
      reach = std::min<std::int64_t>(
          2 * std::int64_t{progress.barrier < count ? progress.barrier - earliest : reach}, count);
      if (progress.barrier < count) progress.barrier = INT32_MAX, set_progress();
    }
  }

  /// Ranks the new vertices, and lists the next generation. Returns its size.
  Index list_offspring(Index count, Index first_vertex) {
    const Outcomes own = generation.outcomes;
    exclusive_scan(exec, own.offspring, scratch.workspace());
    exclusive_scan(exec, own.rank, scratch.workspace());
    const Index next_count = read_back(exec, own.offspring.data + count);
    grow(exec, jobs, next_count, 0, scratch);
    const Span<Job> list = jobs, offspring = generation.offspring;
    const Span<Birth> births = generation.refiner.births;
    const Index old = generation.refiner.old_vertices;
    for_each(
        "quadriga::delaunay::refine::list", exec, count, KOKKOS_LAMBDA(Index i) {
          if (own.rank[i + 1] > own.rank[i])
            births[own.vertex[i] - old].rank = first_vertex - old + own.rank[i];
          for (Index k = own.offspring[i]; k < own.offspring[i + 1]; ++k)
            list[k] = offspring[own.first_offspring[i] + (k - own.offspring[i])];
        });
    return next_count;
  }

  void run(Index count) {
    while (count > 0) {
      const Index first_vertex = progress.vertices;
      progress = {first_vertex};
      set_progress();
      deal_turns(count);
      if (is_concurrent<Space> && count > Shape::jobs_for_one_thread) {
        run_in_rounds(count);
      } else {
        run_alone(count);
      }
      count = list_offspring(count, first_vertex);
    }
  }
};

template <class Space>
Refined refine(const Space& exec, ConstrainedMesh mesh, const ConstraintSource& constraints,
               std::int64_t most_vertices, Scratch<Space>& scratch) {
  const Region region("quadriga::delaunay::refine");
  const auto old = static_cast<Index>(mesh.triangles.size / 2 + 1);
  const Criteria criteria(constraints);
  const Survey survey = survey_mesh(exec, mesh, criteria);
  if (survey.least_triangles / 2 > old + most_vertices)
    fail_on_vertices(constraints.quality, "the bounds");

  // About 1.6 triangles come of each that the areas call for, and two of each vertex.
  const std::int64_t room =
      old + min(most_vertices, 2 * old + survey.least_triangles * 7 / 8) + 1024;
  const auto points = take<Point>(scratch, room);
  const Refiner refiner{
      {{{points, take<Triangle>(scratch, 2 * room), {}}, take<Index>(scratch, 6 * room)},
       criteria,
       old,
       take<Birth>(scratch, room),
       find_sharp_corners(exec, mesh, old, scratch)},
      points};
  copy("quadriga::delaunay::refine::copy", exec, points.subspan(0, old), mesh.points.data);
  copy_mesh(exec, mesh, refiner.mesh);
  Refinement<Space> refinement{exec,
                               scratch,
                               constraints.quality,
                               static_cast<Index>(old + most_vertices),
                               {refiner, {}, {}, {}, {}, take<Progress>(scratch, 1).data},
                               {old}};
  refinement.jobs = take<Job>(scratch, mesh.triangles.size);
  refinement.run(static_cast<Index>(
      list_first_jobs(exec, Planner(refiner), survey.bounds, refinement.jobs, scratch.workspace())
          .size));

  ConstrainedMesh refined = refinement.generation.refiner.mesh;
  refined.triangles = refinement.used_triangles();
  return {refined,
          refinement.generation.refiner.births.subspan(0, refinement.progress.vertices - old)};
}

template <class Space, int Rank>
void require_positive(const Space& exec, const char* argument, ArrayRef<Rank> areas) {
  const ArrayRef<2> table = areas;
  const std::int64_t columns = table.extent[1];
  if (table.extent[0] * columns == 0) return;
  if (const FirstFault bad = find_fault(
          "quadriga::delaunay::refine::check", exec, table.extent[0] * columns,
          KOKKOS_LAMBDA(std::int64_t i) { return !(table.real(i / columns, i % columns) > 0); }))
    fail(bad_value(bad.index), argument, ": entry ", bad.index, " is ",
         read_element<double>(exec, table, bad.index),
         ", but an area must be positive; infinity is no bound");
}

template <class Space>
bool check_quality(const Space& exec, const ConstraintSource& constraints) {
  const auto [min_angle, max_area, max_new_vertices] = constraints.quality;
  if (!(min_angle >= 0 && min_angle <= 30))
    fail(bad_argument, "min_angle: ", min_angle, " is not from 0 to 30 degrees");
  if (!(max_area > 0)) fail(bad_argument, "max_area: ", max_area, " is not positive");
  if (max_new_vertices < 0)
    fail(bad_argument, "max_new_vertices: ", max_new_vertices, " is negative");
  const std::int64_t regions = constraints.region_max_area.extent[0];
  if (regions > 0 && regions != constraints.regions.size())
    fail(bad_shape, "region_max_area: it has ", regions, " entries for ",
         constraints.regions.size(), " seeds");
  require_positive(exec, "region_max_area", constraints.region_max_area);
  const bool has_field = constraints.area_field.extent[0] > 0;
  if (has_field && constraints.area_field.extent[1] == 0)
    fail(bad_shape, "area_field: it has no columns");
  require_positive(exec, "area_field", constraints.area_field);
  const RasterGrid grid = constraints.area_grid;
  if (has_field && !(std::isfinite(grid.x + grid.y + grid.step_x + grid.step_y) &&
                     grid.step_x != 0 && grid.step_y != 0))
    fail(bad_argument, "area_grid: origin (", grid.x, ", ", grid.y, ") and steps (", grid.step_x,
         ", ", grid.step_y, ") must be finite, and the steps not 0");
  return min_angle > 0 || std::isfinite(max_area) || regions > 0 || has_field;
}

QUADRIGA_COMPILE_FUNCTION(refine)
QUADRIGA_COMPILE_FUNCTION(check_quality)

}  // namespace quadriga::detail::delaunay
