// The edges of a grid with diagonals: each site owns those to the sites after it in its cube.
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/mrf/neighbours.hpp>

#include "checked_copy.hpp"

namespace quadriga::detail::mrf {

struct Stencil {
  int extent[3];
  bool periodic[3];
  int axes;
  int most_steps;  ///< The axes on which two neighbours may differ.

  /// Calls visit(neighbour, the axes on which it differs).
  template <class Visit>
  QUADRIGA_INLINE void for_each_later(Index site, const Visit& visit) const {
    constexpr int centre = 13, end_of_slice = 18, end_of_cube = 27;
    for (int cell = centre + 1; cell < (axes == 2 ? end_of_slice : end_of_cube); ++cell) {
      Index neighbour = 0;
      int steps = 0;
      bool exists = true;
      for (int axis = 0, stride = 1, rest = cell; axis < 3; stride *= extent[axis++], rest /= 3) {
        const int at = site / stride % extent[axis] + rest % 3 - 1;
        exists = exists && (periodic[axis] || (at >= 0 && at < extent[axis]));
        neighbour += (at + extent[axis]) % extent[axis] * stride;
        steps += rest % 3 != 1;
      }
      if (exists && steps <= most_steps) visit(neighbour, steps);
    }
  }
};

template <class Space>
Neighbours<Space> join_neighbours(const Space& exec, int axes, int depth, int height, int width,
                                  int neighbours, Periodic periodic) {
  const char* const label = "quadriga::mrf::neighbours";
  const Call call(exec, label);
  if (axes == 2) expect(neighbours == 4 || neighbours == 8, "neighbours", neighbours, "4 or 8");
  if (axes == 3)
    expect(neighbours == 6 || neighbours == 18 || neighbours == 26, "neighbours", neighbours,
           "6, 18 or 26");
  const std::int64_t most = max_sites / (neighbours / 2);
  if (const bool empty = std::min({depth, height, width}) < 1;
      empty || 1.0 * depth * height * width > static_cast<double>(most))
    fail(empty ? bad_shape : past_limit, "mrf: there are ", depth, " x ", height, " x ", width,
         " sites; expected 1 to ", most, " with ", neighbours, " neighbours");
  check_periodic({nullptr, 1, height, width, 0, depth, axes}, periodic);
  const Stencil stencil{{width, height, depth},
                        {periodic.x, periodic.y, periodic.z},
                        axes,
                        neighbours <= 6    ? 1
                        : neighbours <= 18 ? 2
                                           : 3};

  const Index sites = depth * height * width;
  Workspace<Space> workspace;
  Scratch scratch(exec, workspace);
  const Span<Index> starts = take<Index>(scratch, sites + 1);
  for_each(
      label, exec, sites, KOKKOS_LAMBDA(Index site) {
        starts[site] = 0;
        stencil.for_each_later(site, [&](Index, int) { ++starts[site]; });
      });
  exclusive_scan(exec, starts, workspace);
  const Index count = read_back(exec, &starts[sites]);
  const auto room = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label));
  Neighbours<Space> found{ResultView<Index**, Space>(room, count, 2),
                          ResultView<float*, Space>(room, count)};
  const Span<Index> ends = as_span(found.edges);
  const Span<float> weights = as_span(found.weights);
  for_each(
      label, exec, sites, KOKKOS_LAMBDA(Index site) {
        Index edge = starts[site];
        stencil.for_each_later(site, [&](Index neighbour, int steps) {
          ends[2 * edge] = site;
          ends[2 * edge + 1] = neighbour;
          weights[edge++] = static_cast<float>(1 / sqrt(1.0 * steps));
        });
      });
  fence(exec, label);
  return found;
}

QUADRIGA_COMPILE_FUNCTION(join_neighbours)

}  // namespace quadriga::detail::mrf
