// What the solvers need of a model. Grids, graphs and bands of a grid across ranks implement it.
// Labellings are contiguous: (chains, sites), or (models, sites) when minimising.
#pragma once

#include <cstddef>
#include <quadriga/detail/mrf/exact_sum.hpp>
#include <quadriga/detail/mrf/terms.hpp>
#include <quadriga/detail/scratch.hpp>
#include <quadriga/mrf/results.hpp>

namespace quadriga::detail::mrf {

struct Sweep {
  int index = 0;
  double temperature = 0;
  std::uint64_t seed = 0;
  int chains = 1;  ///< For each model.
  Scan scan = Scan::rows_and_columns;
  int segment = 0;
};

/// Where this process's share lies in the whole problem. Random numbers are keyed on the whole.
struct Placement {
  int first_row = 0;
  int first_chain = 0;
  bool shares_chains = false;  ///< Then it may have none.
};

/// Counts each term of an energy by its distance from an origin, but as no more than `cap`.
struct Distances {
  enum Origin { zero, own_minimum };
  Origin origin;
  double cap;
};

template <class Space>
class Field {
 public:
  Field(const Space& exec, Workspace<Space>& workspace, const Sites& sites, const Scales& scales)
      : exec(exec), workspace(workspace), sites(sites), scales(scales) {}
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;
  virtual ~Field() = default;

  /// Labels each line, or node, as if it had no neighbours and `unary` were its costs.
  virtual void solve_apart(const float* unary, Span<Index> labels, int chains) = 0;
  virtual void sweep(Span<Index> labels, const Sweep& sweep) = 0;
  /// Adds each chain's energy to its sum; with `how`, each term is counted so.
  virtual void add_energies(Span<const Index> labels, Span<ExactSum> sums,
                            const Distances* how) = 0;
  /// The labellings that follow are new ones, of this many chains: no more than before.
  virtual void restart(int /*chains*/) {}
  /// Turns sums over this process's sites into sums over all.
  virtual void pool(Span<ExactSum> /*sums*/) {}

  /// The number of floats in the dual problem's state.
  virtual std::int64_t dual_size() const = 0;
  /// Raises each model's lower bound, and adds it to its sum. Iteration 0 sets the state up.
  virtual void tighten(Span<float> dual, int iteration, Span<ExactSum> bounds) = 0;
  /// The labelling that the dual state suggests.
  virtual void decode(Span<float> dual, Span<Index> labels) = 0;
  /// Makes `candidate` take from `rival` each connected region in which the rival is no worse.
  virtual void fuse(Span<Index> candidate, Span<const Index> rival) = 0;

  Space exec;
  Workspace<Space>& workspace;
  Sites sites;
  Scales scales;
  Placement placement;
  /// Called once a run of chains has checked its input, before the first use of the field.
  std::function<void()> on_start = [] {};
};

template <class Space>
class GridField : public Field<Space> {
 public:
  GridField(const Space& exec, Workspace<Space>& workspace, const GridData& grid);

  void solve_apart(const float* unary, Span<Index> labels, int chains) override;
  void sweep(Span<Index> labels, const Sweep& sweep) override;
  void add_energies(Span<const Index> labels, Span<ExactSum> sums, const Distances* how) override;
  std::int64_t dual_size() const override;
  void tighten(Span<float> dual, int iteration, Span<ExactSum> bounds) override;
  void decode(Span<float> dual, Span<Index> labels) override;
  void fuse(Span<Index> candidate, Span<const Index> rival) override;

 protected:
  /// The grid may be a window on a taller one, of which only some rows are this process's to label.
  struct Window {
    int first_row;  ///< In the whole grid.
    int whole_height;
    int own_begin;  ///< In the window.
    int own_end;
  };

  /// Draws the lines of one parity, or those of their segments that meet the own rows.
  void half_sweep(Span<Index> labels, const Sweep& sweep, int parity);

  const GridData& grid_;
  Window window_;
  Scratch<Space> scratch_;

 private:
  Span<float> factors_;  ///< Of an unweighted edge, laid out like its costs.
  double factors_temperature_ = 0;
};

template <class Space>
class GraphField final : public Field<Space> {
 public:
  GraphField(const Space& exec, Workspace<Space>& workspace, const GraphData& graph)
      : Field<Space>(exec, workspace, graph.terms, graph.scales), graph_(graph) {}

  void solve_apart(const float* unary, Span<Index> labels, int chains) override;
  void sweep(Span<Index> labels, const Sweep& sweep) override;
  void add_energies(Span<const Index> labels, Span<ExactSum> sums, const Distances* how) override;
  std::int64_t dual_size() const override;
  void tighten(Span<float> dual, int iteration, Span<ExactSum> bounds) override;
  void decode(Span<float> dual, Span<Index> labels) override;
  void fuse(Span<Index> candidate, Span<const Index> rival) override;

 private:
  const GraphData& graph_;
};

template <class Space>
GridField<Space> field_of(const Space& exec, const GridData& grid, Workspace<Space>& workspace) {
  return {exec, workspace, grid};
}
template <class Space>
GraphField<Space> field_of(const Space& exec, const GraphData& graph, Workspace<Space>& workspace) {
  return {exec, workspace, graph};
}

template <class Space>
struct Solvers {
  static void run(Field<Space>& field, Samples<Space>& samples, const SampleOptions& options);
  /// Completes the diagnostics of a run with marginals. run() does, unless ranks share chains.
  static void scout(Field<Space>& field, Samples<Space>& samples, const SampleOptions& options);
  static void run(Field<Space>& field, Annealing<Space>& result, const AnnealOptions& options);
  static void run(Field<Space>& field, Minimum<Space>& result, const MinimizeOptions& options);
  static std::vector<double> energies(Field<Space>& field, const Strided<const Index, 3>& labels);
};

/// Draw i of a chain is trace[i * stride + chain]. An energy that never changes counts as mixed if
/// it `may_be_flat`; otherwise it could be a frozen chain's, and nothing can be told.
Diagnostics diagnose(const double* trace, int draws, int chains, std::size_t stride,
                     bool may_be_flat = false);

/// Sites that ignore each other cannot freeze. With marginals, frozen chains show in their labels.
inline bool may_be_flat(const Scales& scales, const SampleOptions& options) {
  return !scales.coupled || options.marginals;
}

}  // namespace quadriga::detail::mrf
