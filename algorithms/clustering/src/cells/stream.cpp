// A step of a stream clusters the hits that it holds with the new ones. No later hit can come
// before the horizon, so a cluster is finished if it ends over a window before that. Those leave
// that begin before the cutoff: the horizon, or the start of the first unfinished cluster.
#include <quadriga/clustering/stream.hpp>
#include <quadriga/detail/call.hpp>
#include <tuple>

#include "checks.hpp"

namespace quadriga::detail {
namespace clustering {
namespace {

/// A stream that holds more than this looks at them again only once a quarter as many have come.
/// The time for a hit is then bounded, however small the chunks.
constexpr std::int64_t few_hits = 4096;

auto table_sizes(const CellArrays& cells) {
  return std::tuple(cells.has_geometry, cells.geometry.extent[0], cells.readout.extent[0],
                    cells.bins.extent[0], cells.edges.extent[0], cells.maps.has_pedestal,
                    cells.maps.has_noise, cells.maps.has_mask);
}

struct Disorder {
  std::int64_t latest;
  FirstFault first_late;
};

/// Appends a chunk, in a scan for the latest time so far.
template <class Space>
struct AppendHits {
  using value_type = std::int64_t;

  CellArrays chunk;
  Span<HeldHit> hits;
  std::int64_t first_place, latest_before, max_disorder;
  Disorder* disorder;

  QUADRIGA_INLINE void init(value_type& latest) const { latest = latest_before; }
  QUADRIGA_INLINE void join(Joined<value_type>& latest, const Joined<value_type>& other) const {
    if (other > latest) latest = other;
  }

  QUADRIGA_INLINE void operator()(Index i, value_type& latest, bool is_final) const {
    const std::int64_t time = chunk.time(i);
    latest = max(max(latest, latest_before), time);
    if (!is_final) return;
    hits[i] = {first_place + i,   time,
               chunk.module(i),   chunk.channel0(i),
               chunk.channel1(i), chunk.value.real<float>(i)};
    if (!is_within(time, latest, max_disorder)) disorder->first_late.report<Space>(i);
    if (i + 1 == hits.size) disorder->latest = latest;
  }
};

struct Earliest {
  std::int64_t time = INT64_MAX;

  QUADRIGA_INLINE void join(const Earliest& other) { time = min(time, other.time); }
};

/// The hits of a stream, and the clusters that they have so far.
struct ClusteredHits {
  Span<const HeldHit> hits;
  Span<const Index> labels;
  Span<const Measurement> measurements;

  QUADRIGA_INLINE std::int64_t start_of(std::int64_t hit) const {
    return labels[hit] == no_cluster ? hits[hit].time : measurements[labels[hit]].time;
  }
};

struct FindCutoff {
  ClusteredHits clustered;
  std::int64_t horizon;
  std::uint64_t window;

  QUADRIGA_INLINE void operator()(std::int64_t hit, Earliest& cutoff) const {
    const std::int64_t time = clustered.hits[hit].time;
    if (clustered.labels[hit] != no_cluster &&
        (time >= horizon || is_within(time, horizon, window)))
      cutoff.join({clustered.start_of(hit)});
  }
};

/// Of starts that are before the cutoff, or of all.
struct Cutoff {
  std::int64_t time;
  bool ends_run;

  QUADRIGA_INLINE bool passes(std::int64_t start) const { return ends_run || start < time; }
};

struct Leaves {
  ClusteredHits clustered;
  Cutoff cutoff;

  QUADRIGA_INLINE bool operator()(Index hit) const {
    return cutoff.passes(clustered.start_of(hit));
  }
};

/// Those that leave come first, and both parts keep their order.
struct PartHits {
  ClusteredHits clustered;
  BitSet leaving;
  Span<HeldHit> parted;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(Index hit) const {
    const Index before = leaving.count_below(hit);
    parted[leaving.has(hit) ? before : *leaving.size() + hit - before] = clustered.hits[hit];
    if (leaving.has(hit)) labels[before] = clustered.labels[hit];
  }
};

struct StartRange {
  std::int64_t earliest = INT64_MAX, latest = INT64_MIN;
  Index finished = 0;

  QUADRIGA_INLINE void join(const StartRange& other) {
    *this = {min(earliest, other.earliest), max(latest, other.latest), finished + other.finished};
  }
};

struct MeasureStarts {
  Span<const Measurement> measurements;
  Cutoff cutoff;

  QUADRIGA_INLINE void operator()(std::int64_t cluster, StartRange& range) const {
    const std::int64_t start = measurements[cluster].time;
    range.join({start, start, cutoff.passes(start)});
  }
};

struct PairStarts {
  Span<const Measurement> measurements;
  std::uint64_t earliest;
  KeyValues<std::uint64_t> pairs;

  QUADRIGA_INLINE void operator()(Index cluster) const {
    pairs.keys[cluster] = static_cast<std::uint64_t>(measurements[cluster].time) - earliest;
    pairs.values[cluster] = cluster;
  }
};

struct EmitClusters {
  Span<const Index> order;
  Span<const Measurement> measurements;
  Span<const double> time_offsets;
  Span<Measurement> finished;
  Span<double> finished_offsets;
  Span<Index> rows;  ///< By cluster.

  QUADRIGA_INLINE void operator()(Index row) const {
    finished[row] = measurements[order[row]];
    if (finished_offsets.size > 0) finished_offsets[row] = time_offsets[order[row]];
    rows[order[row]] = row;
  }
};

struct EmitHits {
  Span<const HeldHit> hits;
  Span<const Index> clusters, rows;
  Span<std::int64_t> places;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(Index hit) const {
    places[hit] = hits[hit].place;
    labels[hit] = clusters[hit] == no_cluster ? no_cluster : rows[clusters[hit]];
  }
};

template <class Space>
class StreamStep {
 public:
  StreamStep(const Space& exec, StreamState<Space>& state, FinishedClusters<Space>& finished,
             Workspace<Space>& workspace)
      : exec_(exec),
        state_(state),
        finished_(finished),
        scratch_(exec, workspace),
        linking_(state.options) {
    const ClusterOptions defaults;  // a cluster that is too small so far may yet grow
    linking_.min_size = defaults.min_size;
    linking_.min_charge = defaults.min_charge;
    linking_.seed_value = defaults.seed_value;
    linking_.seed_significance = defaults.seed_significance;
  }

  /// Changes the state only once nothing is left to throw.
  void push(const CellArrays& chunk) {
    const std::int64_t size = whole_patch(chunk, state_.options, 2).ranks();
    require_apart(finished_.storage, chunk);
    if (state_.pushed > 0 && table_sizes(chunk) != table_sizes(state_.tables))
      fail(bad_argument,
           "ClusterStream: this chunk has other geometry, readout, bins or maps than the one "
           "before");
    if (state_.held + size > max_cells)
      fail(past_limit, "ClusterStream: it would hold more than ", max_cells,
           " hits; does a pixel never stop firing?");
    if (size == 0) return emit({}, {}, {});
    const std::int64_t latest = append(chunk), held = state_.held + size,
                       unexamined = state_.unexamined + size;
    const bool defers = state_.held > few_hits && 4 * unexamined < held &&
                        state_.options.duplicates != Duplicates::refuse;
    if (defers) {
      cluster(chunk, linking_);  // only to find bad hits now
      emit({}, {}, {});
      state_.held = held;
    } else {
      cluster_held(chunk, held);
      const auto disorder = static_cast<std::uint64_t>(state_.max_disorder);
      const std::int64_t horizon =
          is_within(INT64_MIN, latest, disorder) ? INT64_MIN : latest - state_.max_disorder;
      const auto unfinished =
          reduce<Earliest>("quadriga::clustering::find_cutoff", exec_, held,
                           FindCutoff{clustered(held), horizon,
                                      static_cast<std::uint64_t>(*state_.options.time_window)});
      release(chunk, held, {min(horizon, unfinished.time), false});
    }
    state_.unexamined = defers ? unexamined : 0;
    state_.pushed += size;
    state_.latest = latest;
    state_.tables = chunk;
  }

  void finish() {
    if (state_.held == 0) {
      emit({}, {}, {});
    } else {
      cluster(cells_of(hits(state_.held), state_.tables), linking_);
      release(state_.tables, state_.held, {0, true});
    }
    state_.unexamined = state_.pushed = 0;
    state_.latest = INT64_MIN;
  }

 private:
  Span<HeldHit> hits(std::int64_t count) const { return {state_.room.data(), count}; }

  ClusteredHits clustered(std::int64_t count) const {
    return {hits(count), as_span(state_.clusters.labels), as_span(state_.clusters.measurements)};
  }

  static CellArrays cells_of(Span<HeldHit> hits, CellArrays tables) {
    const auto column = [&](auto* first) {
      return Strided<const std::remove_pointer_t<decltype(first)>, 1>{
          first, {hits.size}, {sizeof(HeldHit) / sizeof *first}};
    };
    tables.module = column(&hits.data->module);
    tables.channel0 = column(&hits.data->channel0);
    tables.channel1 = column(&hits.data->channel1);
    tables.value = column(&hits.data->value);
    tables.time = column(&hits.data->time);
    return tables;
  }

  void cluster(const CellArrays& cells, const ClusterOptions& options) {
    cluster_cells(exec_, cells, state_.clusters, options, true, scratch_.workspace());
  }

  void cluster_held(const CellArrays& chunk, std::int64_t held) {
    try {
      cluster(cells_of(hits(held), chunk), linking_);
    } catch (const Error& error) {
      cluster(chunk, linking_);  // which names a bad hit by its place in the chunk
      fail(Cause{error.code()}, "ClusterStream: among the ", state_.held,
           " hits held and the chunk after them, ", error.what());
    }
  }

  /// Returns the latest time.
  std::int64_t append(const CellArrays& chunk) {
    const std::int64_t size = chunk.module.extent[0], wanted = state_.held + size;
    if (wanted > static_cast<std::int64_t>(state_.room.size())) {
      ResultView<HeldHit*, Space> room(
          Kokkos::view_alloc(exec_, Kokkos::WithoutInitializing,
                             std::string("quadriga::clustering::held_hits")),
          wanted + wanted / 2);
      copy("quadriga::clustering::move_hits", exec_, Span<HeldHit>{room.data(), state_.held},
           state_.room.data());
      fence(exec_, "quadriga::clustering::move_hits");
      state_.room = room;
    }
    const auto found = take<Disorder>(scratch_, 1);
    fill("quadriga::clustering::clear", exec_, found, Disorder{});
    Kokkos::parallel_scan(
        "quadriga::clustering::append_hits",
        lightweight(Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(exec_, 0,
                                                                         static_cast<Index>(size))),
        AppendHits<Space>{chunk, hits(wanted).subspan(state_.held, size), state_.pushed,
                          state_.latest, state_.max_disorder, found.data});
    const Disorder disorder = read_back(exec_, found.data);
    if (const std::int64_t late = disorder.first_late.index; disorder.first_late)
      fail(bad_value(late), "ClusterStream: hit ", late, " of the chunk has the time ",
           read_back(exec_, chunk.time.data + late * chunk.time.stride[0]),
           ", which is more than max_disorder, ", state_.max_disorder,
           ", before a hit that came before it");
    return disorder.latest;
  }

  void release(const CellArrays& tables, std::int64_t held, Cutoff cutoff) {
    const BitSet leaving = select("quadriga::clustering::find_finished", exec_, held,
                                  Leaves{clustered(held), cutoff}, scratch_);
    const Index count = read_back(exec_, leaving.size());
    const PartHits part{clustered(held), leaving, take<HeldHit>(scratch_, held),
                        take<Index>(scratch_, held)};
    for_each("quadriga::clustering::part_hits", exec_, held, part);
    const Span<HeldHit> left = part.parted.subspan(0, count);
    Span<const Index> labels = part.labels.subspan(0, count);
    if (make_rules(state_.options, 2, tables.maps, true).drops_clusters) {
      cluster(cells_of(left, tables), state_.options);
      labels = as_span(state_.clusters.labels);
    }
    emit(left, labels, cutoff);
    copy("quadriga::clustering::keep_hits", exec_, hits(held - count), part.parted.data + count);
    state_.held = held - count;
  }

  /// The finished clusters are the first by time.
  void emit(Span<const HeldHit> left, Span<const Index> labels, Cutoff cutoff) {
    const Span<const Measurement> measurements =
        left.size > 0 ? as_span(state_.clusters.measurements) : Span<Measurement>{};
    const auto starts = reduce<StartRange>("quadriga::clustering::measure_starts", exec_,
                                           measurements.size, MeasureStarts{measurements, cutoff});
    ResultStorage& storage = finished_.storage;
    storage.fit(exec_, finished_.measurements, "quadriga::clustering::measurements",
                starts.finished);
    storage.fit(exec_, finished_.time_offsets, "quadriga::clustering::time_offsets",
                state_.options.weighted_time ? starts.finished : 0);
    storage.fit(exec_, finished_.hits, "quadriga::clustering::hits", left.size);
    storage.fit(exec_, finished_.labels, "quadriga::clustering::labels", left.size);

    auto pairs = take_key_values<std::uint64_t>(scratch_, measurements.size),
         spare = take_key_values<std::uint64_t>(scratch_, measurements.size);
    const auto earliest = static_cast<std::uint64_t>(starts.earliest);
    for_each("quadriga::clustering::pair_starts", exec_, measurements.size,
             PairStarts{measurements, earliest, pairs});
    sort_pairs(exec_, pairs, spare, 0,
               bit_width(static_cast<std::uint64_t>(starts.latest) - earliest),
               scratch_.workspace());
    for_each("quadriga::clustering::emit_clusters", exec_, starts.finished,
             EmitClusters{pairs.values, measurements, as_span(state_.clusters.time_offsets),
                          as_span(finished_.measurements), as_span(finished_.time_offsets),
                          spare.values});
    for_each(
        "quadriga::clustering::emit_hits", exec_, left.size,
        EmitHits{left, labels, spare.values, as_span(finished_.hits), as_span(finished_.labels)});
  }

  const Space& exec_;
  StreamState<Space>& state_;
  FinishedClusters<Space>& finished_;
  Scratch<Space> scratch_;
  ClusterOptions linking_;  ///< Without the thresholds on clusters.
};

}  // namespace
}  // namespace clustering

void check_stream_options(const ClusterOptions& options, std::int64_t max_disorder) {
  if (!options.time_window) fail(bad_argument, "ClusterStream: the options need a time_window");
  if (max_disorder < 0)
    fail(bad_argument, "ClusterStream: max_disorder is ", max_disorder,
         " but must not be negative");
  if (options.labels_only)
    fail(bad_argument,
         "ClusterStream: it orders clusters by their measurements, so labels_only cannot be set");
}

template <class Space>
void advance_stream(const Space& exec, StreamState<Space>& state, const CellArrays* chunk,
                    FinishedClusters<Space>& finished, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::clustering::stream");
  clustering::StreamStep<Space> step(exec, state, finished, workspace);
  chunk ? step.push(*chunk) : step.finish();
}

QUADRIGA_COMPILE_FUNCTION(advance_stream)

}  // namespace quadriga::detail
