// How the stages are laid over the threads.
#pragma once

#include "distill.hpp"
#include "link.hpp"
#include "measure.hpp"
#include "number.hpp"

namespace quadriga::detail::clustering {

template <class Space>
using Measurements = ResultView<Measurement*, Space>;

/// Where the clusters of a call go.
template <class Space>
struct Output {
  Measurements<Space>& measurements;
  ResultStorage& storage;
  Index* count;  ///< In the space's memory; may be null.

  Span<Measurement> resize(const Space& exec, Index rows) const {
    storage.fit(exec, measurements, "quadriga::clustering::measurements", rows);
    return as_span(measurements);
  }
};

/// Every stage but the measuring, with all threads on one patch.
template <class Shape, class Space>
void connect_shared(const Space& exec, Patch& patch, Index* count, Scratch<Space>& scratch) {
  patch.borrow_arrays(scratch, patch.ranks());
  patch.root_cells = BitSet::borrow(scratch, patch.ranks());
  distill<Shape>(exec, patch, scratch);
  {
    Scratch while_linking(exec, scratch.workspace());
    patch.partners = take<Index>(while_linking, patch.ranks());
    link<Shape>(exec, patch);
  }
  patch.roots = take<Index>(scratch, patch.ranks());
  aggregate<Shape>(exec, patch);
  number_and_label<Shape>(exec, patch, count, scratch.workspace());
}

/// The stages of a thread's own patch, up to the number of its clusters.
template <class Shape>
void connect_alone(const Patch& patch) {
  DistillInOrder(patch).run();
  link<Shape>(OneThread{}, patch);
  aggregate<Shape>(OneThread{}, patch);
  drop_alone(patch);
}

/// The rest, once the patch has its first label.
template <class Shape>
void finish_alone(const Patch& patch, Span<Measurement> measurements) {
  measure<Shape>(OneThread{}, patch, patch.tally->clusters, measurements);
  label_alone(patch);
}

/// All cells are one patch. Unless `may_wait`, the tally stays where it is.
template <class Shape, class Space>
Tally cluster_at_once(const Space& exec, Patch patch, const Output<Space>& output, bool may_wait,
                      Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  connect_shared<Shape>(exec, patch, output.count, scratch);
  const Tally tally = may_wait ? read_back(exec, patch.tally) : Tally{};
  const Index rows = may_wait ? tally.clusters : patch.ranks();
  if (tally.is_sound()) measure<Shape>(exec, patch, rows, output.resize(exec, rows));
  return tally;
}

/// Cuts the cells between modules into patches that fit a core's cache, and gives one to each
/// thread, wave after wave. Memory then sees little but the input and the output.
template <class Shape, class Space>
class Waves {
 public:
  Waves(const Space& exec, const Patch& whole, Workspace<Space>& workspace)
      : exec_(exec), whole_(whole), workspace_(workspace), threads_(exec.concurrency()) {}

  Tally run(const Output<Space>& output) {
    const Index size = whole_.ranks();
    measurements_ = output.resize(exec_, size);  // pages that stay unused cost nothing
    Scratch scratch(exec_, workspace_);
    const Span<Index> cuts = find_cuts(scratch);
    const Span<Patch> wave = take<Patch>(scratch, min<std::int64_t>(threads_, cuts.size));
    const Index fair_share = max(size / threads_, 4 * patch_size);
    Index waiting = 0;
    for (Index cut = 0, begin = 0; begin < size && !total_.is_unsorted; ++cut) {
      if (cuts[cut] <= begin) continue;
      Patch patch = whole_;
      patch.first_rank = begin;
      patch.end_rank = begin = cuts[cut];
      const bool is_oversized = patch.ranks() > fair_share;
      if (!is_oversized) {
        patch.rules.gather_limit = patch.rules.gather_limit_alone;
        wave[waiting++] = patch;
      }
      if (is_oversized || waiting == wave.size || begin == size)
        run_wave(wave.subspan(0, std::exchange(waiting, 0)));
      if (is_oversized) run_shared(patch);
    }
    if (output.count) *output.count = total_.is_sound() ? total_.clusters : -1;
    return total_;
  }

 private:
  static constexpr Index patch_size = Shape::patch_size;

  Span<Index> find_cuts(Scratch<Space>& scratch) {
    const CellReader& input = whole_.input;
    const Index workers = clamp(input.size / 2048, 1, threads_);
    const EvenSplit even{input.size, divide_up(input.size, workers * patch_size) * workers};
    usual_capacity_ = even.count > workers ? even.end(0) + even.end(0) / 8 : 0;
    const auto cuts = take<Index>(scratch, even.count);
    for_each("quadriga::clustering::cut", exec_, even.count, [&](Index cut) {
      cuts[cut] = input.end_of_module(static_cast<Index>(even.end(cut) - 1));
    });
    fence(exec_, "quadriga::clustering::cut");
    return cuts;
  }

  void run_wave(Span<Patch> wave) {
    Scratch scratch(exec_, workspace_);
    // Equal capacities bring each thread back to the memory that it has in its cache.
    for (Index k = 0; k < wave.size; ++k) {
      const auto capacity = max<std::int64_t>(usual_capacity_, wave[k].ranks());
      wave[k].borrow_arrays(scratch, capacity);
      wave[k].roots = take<Index>(scratch, capacity);
      wave[k].root_labels = wave[k].partners =
          take<Index>(scratch, capacity);  // never live at once
    }
    for_each("quadriga::clustering::connect", exec_, wave.size,
             [&](Index k) { connect_alone<Shape>(wave[k]); });
    fence(exec_, "quadriga::clustering::connect");
    for (Index k = 0; k < wave.size; ++k) wave[k].first_label = add_up(*wave[k].tally);
    if (!total_.is_sound()) return;
    for_each("quadriga::clustering::measure", exec_, wave.size,
             [&](Index k) { finish_alone<Shape>(wave[k], measurements_); });
    fence(exec_, "quadriga::clustering::measure");
  }

  void run_shared([[maybe_unused]] Patch patch) {
    if constexpr (is_concurrent<Space>) {
      Scratch scratch(exec_, workspace_);
      patch.first_label = total_.clusters;
      connect_shared<Shape>(exec_, patch, nullptr, scratch);
      const Tally tally = read_back(exec_, patch.tally);
      add_up(tally);
      const CellReader& input = patch.input;
      total_.is_unsorted |=
          patch.end_rank < input.size &&
          !input.are_in_order(input.source(patch.end_rank - 1), input.source(patch.end_rank));
      if (total_.is_sound()) measure<Shape>(exec_, patch, tally.clusters, measurements_);
    }
  }

  /// Returns the label of the patch's first cluster.
  Index add_up(const Tally& tally) {
    total_.is_unsorted |= tally.is_unsorted;
    total_.first_invalid.join(tally.first_invalid);
    total_.first_duplicate.join(tally.first_duplicate);
    return std::exchange(total_.clusters, total_.clusters + tally.clusters);
  }

  const Space& exec_;
  const Patch& whole_;
  Workspace<Space>& workspace_;
  Index threads_;
  std::int64_t usual_capacity_ = 0;
  Span<Measurement> measurements_;
  Tally total_;
};

/// Clusters cells that may prove unsorted or bad, which the tally then says.
template <class Shape, class Space>
Tally cluster_sorted(const Space& exec, const Patch& whole, const Output<Space>& output,
                     bool may_wait, Workspace<Space>& workspace) {
  if constexpr (Shape::patch_size == 0) {
    return cluster_at_once<Shape>(exec, whole, output, may_wait, workspace);
  } else {
    const Tally tally = Waves<Shape, Space>(exec, whole, workspace).run(output);
    if (may_wait) output.resize(exec, tally.clusters);
    return tally;
  }
}

}  // namespace quadriga::detail::clustering
