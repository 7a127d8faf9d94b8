#pragma once

#include <quadriga/detail/mrf/inputs.hpp>

namespace quadriga::mrf {

/// The energy sum_i unary(i, x_i) + sum_e table_e(x_first(e), x_second(e)) on any graph. Like a
/// GridModel, it holds a checked copy of its inputs.
template <class Space>
class GraphModel {
 public:
  GraphModel() = default;

  /// `unary` is (nodes, labels); give a node fewer labels with infinite costs. `edges` is (edges,
  /// 2). `tables` is (edges, labels, labels), or (labels, labels) for all. `colors` gives
  /// neighbours different numbers, as color_graph() of <quadriga/sparse/mrf.hpp> does. Blocks.
  template <class Unary, class Edges, class Tables, class Colors>
  GraphModel(const Space& exec, const Unary& unary, const Edges& edges, const Tables& tables,
             const Colors& colors) {
    static_assert(detail::is_view_of<Space, Unary, 2, float, double>() &&
                      detail::mrf::is_one_or_batch<Space, Tables, 2, float, double>(),
                  "quadriga::mrf::GraphModel: unary (rank 2) and tables (rank 2 or 3) must be "
                  "Views of float or double that the space can reach");
    static_assert(detail::is_view_of<Space, Edges, 2, std::int32_t>() &&
                      detail::is_view_of<Space, Colors, 1, std::int32_t>(),
                  "quadriga::mrf::GraphModel: edges (rank 2) and colors (rank 1) must be Views of "
                  "int32_t that the space can reach");
    detail::mrf::Inputs<Space>::assign(exec, data_, detail::mrf::as_reals<4>(unary),
                                       detail::as_input(edges), detail::mrf::as_reals<3>(tables),
                                       detail::as_input(colors));
  }

  int nodes() const { return data_.terms.width; }
  int labels() const { return data_.terms.labels; }

 private:
  friend struct detail::mrf::Access;
  detail::mrf::GraphData<Space> data_;
};

}  // namespace quadriga::mrf
