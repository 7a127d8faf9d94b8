// Launches the line kernels of a grid.
#include "for_each_line.hpp"
#include "labellings.hpp"
#include "line_dual.hpp"
#include "line_sampler.hpp"

namespace quadriga::detail::mrf {

struct GridEdges : GridTerms {
  template <class Visit>
  QUADRIGA_INLINE void for_each_edge(int model, int x, int y, const Visit& visit) const {
    const int site = y * width + x;
    const auto weight = [&](Axis axis) {
      return weights[axis] ? weights[axis][model * count() + site] : 1;
    };
    const auto cost = [&](int a, int b) { return pair.rows[a * pair.stride + b]; };
    if (x + 1 < width) visit(site + 1, weight(along_rows), cost);
    if (y + 1 < height) visit(site + width, weight(along_columns), cost);
  }

  template <class Cost>
  QUADRIGA_INLINE double least(float weight, const Cost&) const {
    return double{weight} * (weight < 0 ? pair.highest : pair.lowest);
  }
};

namespace {

/// Moves the cuts from one half-sweep to the next, and keeps the segments that meet [begin, end).
Segments cut_lines(const Sweep& sweep, int parity, int origin, int begin, int end) {
  const int period = sweep.segment + 1;
  const int held = integer_below(period, philox(sweep.seed, parity, ~0U, sweep.index, 0).word[0]);
  const int first = begin - (origin + begin + period - 1 - held) % period;
  return {first, period, divide_up(end - first, period)};
}

}  // namespace

template <class Space, class Domain>
void draw_blocks(const char* label, Field<Space>& field, const LineSampler<Domain>& sampler) {
  const Blocks& blocks = sampler.blocks;
  const int labels = sampler.sites.labels;
  const std::int64_t longest = min(blocks.segments.period - 1, blocks.lines.length);
  for_each_line(label, field.exec,
                {sampler.line_count(), blocks.segments.count, labels,
                 messenger_size(sampler.costs, labels), longest * labels, blocks.lines.along == 1},
                field.workspace, sampler);
}

template <class Space>
void tabulate(const Space& exec, const Products<false>& domain, Span<const float> costs,
              Span<float> factors) {
  for_each(
      "quadriga::mrf::tabulate", exec, costs.size,
      KOKKOS_LAMBDA(Index i) { factors[i] = domain.factor(1.0F, costs[i]); });
}

template <class Space>
GridField<Space>::GridField(const Space& exec, Workspace<Space>& workspace, const GridData& grid)
    : Field<Space>(exec, workspace, grid.terms, grid.scales),
      grid_(grid),
      window_{0, grid.terms.height, 0, grid.terms.height},
      scratch_(exec, workspace),
      factors_(take<float>(scratch_, grid.table.size)) {}

template <class Space>
void GridField<Space>::solve_apart(const float* unary, Span<Index> labels, int chains) {
  GridTerms grid = grid_.terms;
  grid.unary = unary;
  fill("quadriga::mrf::solve_rows", this->exec, labels, 0);  // read, though to no effect
  const Blocks blocks{Lines(grid, along_rows),
                      Segments::whole(grid.width),
                      window_.own_begin,
                      1,
                      window_.own_end - window_.own_begin,
                      chains,
                      true};
  draw_blocks("quadriga::mrf::solve_rows", *this,
              LineSampler<MinSums>{{grid.pair}, grid, grid.pair, blocks, {}, labels.data});
}

template <class Space>
void GridField<Space>::sweep(Span<Index> labels, const Sweep& sweep) {
  half_sweep(labels, sweep, 1);
  half_sweep(labels, sweep, 0);
}

template <class Space>
void GridField<Space>::half_sweep(Span<Index> labels, const Sweep& sweep, int parity) {
  const GridTerms& grid = grid_.terms;
  const auto [first_row, whole_height, own_begin, own_end] = window_;
  if (own_begin == own_end) return;
  const bool rows = sweep.scan == Scan::rows || sweep.index % 2 == 0;
  const Lines lines(grid, rows ? along_rows : along_columns);
  const Stream stream{sweep.seed, sweep.index, this->placement.first_chain, rows ? first_row : 0,
                      rows ? 0 : first_row};
  const int first_line = rows ? own_begin + (first_row + own_begin + parity) % 2 : parity;
  const bool whole = sweep.segment == 0 || sweep.segment >= (rows ? grid.width : whole_height);
  const Segments segments = whole  ? Segments::whole(lines.length)
                            : rows ? cut_lines(sweep, parity, 0, 0, grid.width)
                                   : cut_lines(sweep, parity, first_row, own_begin, own_end);
  const int selected = divide_up((rows ? own_end : grid.width) - first_line, 2);
  const Blocks blocks{lines, segments, first_line, 2, selected, sweep.chains, false};
  const auto draw = [&](const char* label, const auto& domain) {
    using Domain = std::decay_t<decltype(domain)>;
    draw_blocks(label, *this,
                LineSampler<Domain>{domain, grid, grid.pair, blocks, stream, labels.data});
  };

  if (sweep.temperature == 0) return draw("quadriga::mrf::sweep::min_sums", MinSums{grid.pair});
  const auto bits_per_cost = static_cast<float>(log2_of_e / sweep.temperature);
  const double range_bits =
      (double{grid.pair.highest} - grid.pair.lowest) * grid_.scales.weight * bits_per_cost;
  if (range_bits > Products<false>::max_range_bits || is_hard(grid.pair.highest))
    return draw("quadriga::mrf::sweep::log_sums", LogSums{{grid.pair}, bits_per_cost});
  const int cutoff = -static_cast<int>(2 * range_bits) - 30;
  const float least_belief = std::ldexp(1.0F, Products<false>::belief_bits + cutoff);
  const Products<false> products{grid.pair, bits_per_cost, static_cast<float>(cutoff),
                                 least_belief};
  if (grid.weights[along_rows]) return draw("quadriga::mrf::sweep::products", products);

  if (std::exchange(factors_temperature_, sweep.temperature) != sweep.temperature)
    tabulate(this->exec, products, grid_.table, factors_);
  PairTable factors = grid.pair;
  factors.rows = factors_.data + (grid.pair.rows - grid_.table.data);
  factors.columns = factors_.data + (grid.pair.columns - grid_.table.data);
  draw("quadriga::mrf::sweep::products",
       Products<true>{factors, bits_per_cost, products.cutoff, least_belief});
}

template <class Space>
void GridField<Space>::add_energies(Span<const Index> labels, Span<ExactSum> sums,
                                    const Distances* how) {
  add_terms_of_rows(this->exec, GridEdges{grid_.terms}, how, window_.own_begin,
                    window_.own_end - window_.own_begin, labels, sums);
}

// The dual state is two shares: that of the next lines to move, and the rows' before momentum.
template <class Space>
std::int64_t GridField<Space>::dual_size() const {
  const GridTerms& grid = grid_.terms;
  return 2 * (std::int64_t{grid.models} * grid.count() * grid.labels + 2 * lane_overreach);
}

template <class Space>
void GridField<Space>::tighten(Span<float> dual, int iteration, Span<ExactSum> bounds) {
  const GridTerms& grid = grid_.terms;
  const Scales& scales = grid_.scales;
  const float max_slack = 64 * (scales.unary + scales.pair_range * scales.weight);
  for (const Axis axis : {along_rows, along_columns}) {
    const Lines lines(grid, axis);
    Scratch scratch(this->exec, this->workspace);
    const Span<double> minima = take<double>(scratch, grid.models * lines.count);
    const bool first = iteration == 0;
    const LineDual ascent{{grid.pair},
                          grid,
                          lines,
                          iteration % 2 == 1,
                          max_slack,
                          !first,
                          first && axis == along_rows ? grid.unary : dual.data,
                          dual.data,
                          axis == along_columns ? dual.data + dual.size / 2 : nullptr,
                          minima.data};
    for_each_line("quadriga::mrf::tighten", this->exec,
                  {ascent.line_count(), 1, grid.labels, messenger_size(grid.pair, grid.labels),
                   std::int64_t{2} * lines.length * grid.labels, false},
                  this->workspace, ascent);
    add_terms(this->exec, minima, bounds);
  }
}

template <class Space>
void GridField<Space>::decode(Span<float> dual, Span<Index> labels) {
  solve_apart(dual.data + dual.size / 2, labels, 1);
}

template <class Space>
void GridField<Space>::fuse(Span<Index> candidate, Span<const Index> rival) {
  fuse_labellings(*this, GridEdges{grid_.terms}, candidate, rival);
}

QUADRIGA_COMPILE_CLASS(class GridField)

}  // namespace quadriga::detail::mrf
