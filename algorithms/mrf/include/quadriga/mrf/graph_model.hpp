#pragma once

#include <quadriga/detail/mrf/inputs.hpp>

namespace quadriga::mrf {

/// The energy sum_i unary(i, x_i) + sum_e table_e(x_first(e), x_second(e)) on any graph. Like a
/// GridModel, it holds a checked copy of its inputs.
template <class Space>
class GraphModel {
 public:
  using memory_space = typename Space::memory_space;

  GraphModel() = default;

  /// `unary` is (nodes, labels); give a node fewer labels with infinite costs. `edges` is (edges,
  /// 2). `tables` is (edges, labels, labels), or (labels, labels) for all. `colors` gives
  /// neighbours different numbers, as color_graph() of <quadriga/sparse/mrf.hpp> does. Blocks.
  template <class Unary, class Edges, class Tables, class Colors>
  GraphModel(const Space& exec, const Unary& unary, const Edges& edges, const Tables& tables,
             const Colors& colors) {
    using namespace detail::mrf;
    GraphInputs<Space>::assign(exec, data_, as_reals<Space, 2>(unary), as_indices<Space, 2>(edges),
                               as_reals<Space, 3, 2>(tables), as_indices<Space, 1>(colors));
  }

  int nodes() const { return data_.terms.width; }
  int labels() const { return data_.terms.labels; }

 private:
  friend struct detail::mrf::Access;
  detail::mrf::GraphData data_;
};

}  // namespace quadriga::mrf
