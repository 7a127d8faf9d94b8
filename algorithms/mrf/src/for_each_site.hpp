#pragma once

#include <quadriga/detail/grained_launch.hpp>
#include <quadriga/detail/mrf/terms.hpp>

#include "tuning.hpp"

namespace quadriga::detail::mrf {

/// The grain of a launch whose iterations each cost as much as this many sites.
template <class Space>
std::int64_t grain_for(std::int64_t sites_each) {
  return max<std::int64_t>(ShapeOf<Space>::grain / max<std::int64_t>(sites_each, 1), 1);
}

template <int Run, class Body>
struct FlatRuns {
  std::int64_t count;
  Body body;

  QUADRIGA_INLINE void operator()(std::int64_t i) const {
    body(i * Run, min((i + 1) * Run, count));
  }
};

/// Calls body(begin, end) for runs of `flat_run` items that cost less than a site each.
template <class Space, class Body>
void for_each_run(const char* label, const Space& exec, std::int64_t count, const Body& body) {
  constexpr int run = ShapeOf<Space>::flat_run;
  for_each_grained<std::int64_t>(label, exec, divide_up<std::int64_t>(count, run),
                                 grain_for<Space>(run / 4), FlatRuns<run, Body>{count, body});
}

template <int Run, class Body>
struct SiteRuns {
  Sites sites;
  int chains;
  Body body;

  QUADRIGA_INLINE void operator()(Index i) const {
    const int runs = divide_up(sites.width, Run), row = i / runs, chain = row / sites.rows();
    const Place start = sites.start_of_row(chain / chains, row - chain * sites.rows());
    const int begin = (i - row * runs) * Run, end = min(begin + Run, sites.width);
    const Body own = body;  // no store can then change it
    for (int x = begin; x < end; ++x) own(start.after(x), chain);
  }
};

/// Calls body(place, chain) for each site of `chains` labellings of each model.
template <class Space, class Body>
void for_each_site(const char* label, const Space& exec, const Sites& sites, int chains,
                   const Body& body) {
  constexpr int run = ShapeOf<Space>::site_run;
  for_each_grained(label, exec, sites.models * chains * sites.rows() * divide_up(sites.width, run),
                   grain_for<Space>(min(sites.width, run)),
                   SiteRuns<run, Body>{sites, chains, body});
}

template <class Body>
struct GridEdgesAt {
  GridTerms grid;
  Body body;

  QUADRIGA_INLINE void operator()(const Place& place, int model) const {
    const Index first = model * grid.count();
    grid.for_each_edge(
        place, [&](const Edge& edge) { body(first + place.site, first + edge.neighbour, edge); });
  }
};

template <class Body>
struct GraphEdgeAt {
  GraphTerms graph;
  Body body;

  QUADRIGA_INLINE void operator()(Index id) const {
    const Arc arc{graph.ends[2 * id + 1], 2 * id};
    body(graph.ends[2 * id], arc.neighbour,
         Edge{id, arc.neighbour, graph.weight(arc), graph.table(arc), graph.pair.stride});
  }
};

/// Calls body(first site, second site, edge) for each edge. The sites count through all models.
template <class Space, class Body>
void for_each_edge(const char* label, const Space& exec, const GridTerms& grid, const Body& body) {
  for_each_site(label, exec, grid, 1, GridEdgesAt<Body>{grid, body});
}
template <class Space, class Body>
void for_each_edge(const char* label, const Space& exec, const GraphTerms& graph,
                   const Body& body) {
  for_each_grained(label, exec, graph.edges, ShapeOf<Space>::grain, GraphEdgeAt<Body>{graph, body});
}

}  // namespace quadriga::detail::mrf
