// Each rank labels its slab, and passes its last plane on. The next labels that with its own first
// plane, as a volume of two: whatever is one cluster there links their pieces.
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/mpi/transport.hpp>
#include <quadriga/mpi/clustering.hpp>

#include "settings.hpp"
#include "shared_clusters.hpp"

namespace quadriga::detail::clustering {
namespace {

struct SlabShape {
  std::int64_t depth, height, width;
  std::int64_t type;
};

/// Copies the bytes of a plane into row-major order.
struct CopyPlane {
  ArrayRef<3> pixels;
  Index plane;
  Span<char> bytes;

  QUADRIGA_INLINE void operator()(std::int64_t pixel) const {
    const std::int64_t width = pixels.extent[2], size = pixels.type.bytes;
    const std::int64_t offset = pixel / width * pixels.stride[1] + pixel % width * pixels.stride[2];
    memcpy(&bytes[pixel * size], static_cast<const char*>(pixels.address(plane)) + offset * size,
           size);
  }
};

template <class Space>
struct AddMembers {
  Span<const Index> members;
  BitSet set;

  QUADRIGA_INLINE void operator()(Index k) const { set.add<Space>(members[k]); }
};

struct IsNative {
  BitSet foreign;

  QUADRIGA_INLINE bool operator()(Index cluster) const { return !foreign.has(cluster); }
};

/// The label of a cluster that is this rank's own.
struct OwnLabel {
  BitSet kept;
  Index first_label;

  QUADRIGA_INLINE Index operator()(std::int64_t cluster) const {
    return kept.has(cluster) ? first_label + kept.count_below(cluster) : no_cluster;
  }
};

struct ListSharedLabels {
  OwnLabel own_label;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(std::int64_t cluster, Index place) const {
    labels[place] = own_label(cluster);
  }
};

struct RelabelRuns {
  OwnLabel own_label;
  BitSet shared;
  Span<const Index> shared_labels;
  Span<Index> labels;

  QUADRIGA_INLINE void operator()(Index run) const {
    const Index cluster = labels[run];
    labels[run] =
        shared.has(cluster) ? shared_labels[shared.count_below(cluster)] : own_label(cluster);
  }
};

template <class Space>
class SlabCall {
 public:
  SlabCall(const Space& exec, Ranks& ranks, Workspace<Space>& workspace)
      : exec_(exec), ranks_(ranks), scratch_(exec, workspace) {}

  void run(const PixelArrays& input, mpi::VolumeClustersPart<Space>& part,
           const ClusterOptions& options) {
    const DenseRules rules = make_dense_rules(options, 3, input.maps);
    Runs shape = check_shape(input, 3, part.storage);
    ranks_.require_same("the options of find_volume_clusters", settings_of(options).digest());
    Slab slab = place_slab(shape, input.maps, rules.periodic[2]);
    part.storage.fit(exec_, part.labels, "quadriga::mpi::clustering::labels",
                     input.pixels.extent[0], input.pixels.extent[1], input.pixels.extent[2]);
    const Span<Index> image = as_span(part.labels);
    const MeasurementOutput<Space, 3> output{part.measurements, part.storage};
    part.first_id = part.global_clusters = 0;
    if (slab.whole_depth == 0 || shape.height == 0 || shape.width == 0) {
      output.resize(exec_, 0);
      return;
    }

    DenseRules within_slab = rules;
    within_slab.periodic[2] = false;
    LabelledRuns runs = find_runs(exec_, shape, input.maps, within_slab, image, scratch_);
    runs.clusters = read_back(exec_, runs.roots.size());
    const auto pieces = ranks_.gather_all(runs.clusters);
    const std::int64_t first_piece = Ranks::sum(pieces, ranks_.self());
    SharedClusters shared(ranks_, link_to_previous(runs, within_slab, pieces), first_piece,
                          first_piece + runs.clusters);
    slab.shared = set_of(shared.own(), runs.clusters);
    slab.foreign = set_of(shared.foreign(), runs.clusters);
    slab.joiner = &shared;

    if (!rules.is_weighed()) output.resize(exec_, 0);
    const BitSet kept = rules.is_weighed()
                            ? measure_runs(exec_, runs, rules, input.maps, slab, output, scratch_)
                            : select("quadriga::mpi::clustering::keep", exec_, runs.clusters,
                                     IsNative{slab.foreign}, scratch_);
    const auto counts = ranks_.gather_all(read_back(exec_, kept.size()));
    part.first_id = Ranks::sum(counts, ranks_.self());
    part.global_clusters = Ranks::sum(counts, ranks_.count());
    if (part.global_clusters > max_index)
      fail(past_limit, "clustering: the volume has ", part.global_clusters,
           " clusters, more than the limit of ", max_index);

    const OwnLabel own_label{kept, static_cast<Index>(part.first_id)};
    const auto listed = take<Index>(scratch_, static_cast<std::int64_t>(shared.own().size()));
    for_each_member("quadriga::mpi::clustering::list_shared", exec_, slab.shared,
                    ListSharedLabels{own_label, listed});
    auto labels = to_host(exec_, listed);
    shared.share_labels(labels);
    for_each("quadriga::mpi::clustering::relabel", exec_, runs.labels.size,
             RelabelRuns{own_label, slab.shared, to_space(exec_, labels, scratch_), runs.labels});
    paint_labels<Space>(exec_, runs, runs.labels, image);
    fence(exec_, "quadriga::mpi::clustering");
  }

 private:
  static constexpr int nobody = -1;

  /// Also finds the neighbours. A rank without a plane takes the shape of the others.
  Slab place_slab(Runs& shape, const MapArrays& maps, bool is_periodic) {
    const ElementType type = shape.pixels.type;
    const auto shapes =
        ranks_.gather_all(SlabShape{shape.depth, shape.height, shape.width,
                                    (type.kind * 16 + type.bytes) * 2 + maps.has_any()});
    std::vector<int> holders;
    std::int64_t depth = 0, first_plane = 0;
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      const SlabShape& own = shapes[rank];
      if (own.depth > 0) holders.push_back(rank);
      const SlabShape& first = own.depth > 0 ? shapes[holders[0]] : own;
      if (own.height != first.height || own.width != first.width || own.type != shapes[0].type)
        fail(Cause{ErrorCode::disagreement}, "the slab of rank ", rank,
             " differs from those before it in height, width, type or having maps");
      if (rank == ranks_.self()) first_plane = depth;
      depth += own.depth;
    }
    if (depth > max_volume_extent)
      fail(past_limit, "clustering: the volume has ", depth, " planes, more than the limit of ",
           max_volume_extent);
    for (std::size_t k = 0; k < holders.size(); ++k) {
      shape.height = static_cast<Index>(shapes[holders[k]].height);
      shape.width = static_cast<Index>(shapes[holders[k]].width);
      if (holders[k] != ranks_.self()) continue;
      if (k > 0 || is_periodic) previous_ = holders[(k + holders.size() - 1) % holders.size()];
      if (k + 1 < holders.size() || is_periodic) next_ = holders[(k + 1) % holders.size()];
    }
    shape.words_per_line = divide_up(shape.width, word_pixels);
    return {static_cast<Index>(first_plane), static_cast<Index>(depth)};
  }

  /// Sends to the next rank, and receives from the previous one.
  template <class T>
  void pass_on(Span<const T> outgoing, Span<T> incoming, std::int64_t item_length = 1) {
    std::vector<int> to(ranks_.count()), from(ranks_.count());
    if (next_ != nobody) to[next_] = static_cast<int>(outgoing.size / item_length);
    if (previous_ != nobody) from[previous_] = static_cast<int>(incoming.size / item_length);
    with_staging(
        exec_, ranks_, outgoing, incoming, scratch_.workspace(), [&](const T* sent, T* received) {
          ranks_.exchange(sent, to, received, from, sizeof(T) * item_length, Partners::few);
        });
  }

  /// The labels of the runs of one plane.
  Span<const Index> labels_in(const LabelledRuns& runs, Index plane) const {
    const auto before = [&](Index of) {
      return read_back(
          exec_, runs.before_word.data + std::int64_t{of} * runs.height * runs.words_per_line);
    };
    const Index first = before(plane);
    return runs.labels.subspan(first, before(plane + 1) - first);
  }

  std::vector<PieceLink> link_to_previous(const LabelledRuns& runs, DenseRules rules,
                                          const std::vector<Index>& pieces) {
    Scratch scratch(exec_, scratch_.workspace());
    const std::int64_t area = std::int64_t{runs.height} * runs.width,
                       bytes = area * runs.pixels.type.bytes;
    const auto last_plane = take<char>(scratch, next_ == nobody ? 0 : bytes);
    const auto joint_planes = take<char>(scratch, previous_ == nobody ? 0 : 2 * bytes);
    if (next_ != nobody)
      for_each<std::int64_t>("quadriga::mpi::clustering::copy_plane", exec_, area,
                             CopyPlane{runs.pixels, runs.depth - 1, last_plane});
    pass_on<char>(last_plane, joint_planes.subspan(0, joint_planes.size / 2), bytes / runs.height);

    LabelledRuns joint{};
    if (previous_ != nobody) {
      for_each<std::int64_t>("quadriga::mpi::clustering::copy_plane", exec_, area,
                             CopyPlane{runs.pixels, 0, joint_planes.subspan(bytes, bytes)});
      ArrayRef<3> pixels =
          Strided<char, 3>{joint_planes.data, {2, runs.height, runs.width}, {area, runs.width, 1}};
      pixels.type = runs.pixels.type;
      rules.is_measured = rules.drops_clusters = false;
      joint = find_runs(exec_, check_shape({pixels}, 3, {}), {}, rules, {}, scratch);
    }
    const auto received = take<Index>(scratch, previous_ == nobody ? 0 : labels_in(joint, 0).size);
    pass_on<Index>(next_ == nobody ? Span<const Index>{} : labels_in(runs, runs.depth - 1),
                   received);
    if (previous_ == nobody) return {};

    const auto joint_labels = to_host(exec_, joint.labels);
    std::vector<PieceLink> links;
    std::vector<std::int64_t> last_piece(joint_labels.size(),
                                         nobody);  // by cluster of the two planes
    auto cluster = joint_labels.begin();
    for (const auto& [labels, rank] :
         {std::pair(Span<const Index>(received), previous_), {labels_in(runs, 0), ranks_.self()}}) {
      const std::int64_t first_piece = Ranks::sum(pieces, rank);
      for (const Index label : to_host(exec_, labels)) {
        const std::int64_t piece = first_piece + label,
                           before = std::exchange(last_piece[*cluster++], piece);
        if (before != nobody && before != piece)
          links.push_back({min(before, piece), max(before, piece)});
      }
    }
    return links;
  }

  BitSet set_of(const std::vector<Index>& members, Index end) {
    const BitSet set = BitSet::borrow(scratch_, end);
    fill("quadriga::mpi::clustering::clear", exec_, set.words, 0);
    const auto listed = to_space(exec_, members, scratch_);
    for_each("quadriga::mpi::clustering::add_members", exec_, listed.size,
             AddMembers<Space>{listed, set});
    number(exec_, set, scratch_.workspace());
    return set;
  }

  const Space& exec_;
  Ranks& ranks_;
  Scratch<Space> scratch_;
  int previous_ = nobody, next_ = nobody;  ///< Among the ranks that have planes.
};

}  // namespace
}  // namespace quadriga::detail::clustering

namespace quadriga::detail {

template <class Space>
void cluster_slabs(const Space& exec, const mpi::Communicator& communicator,
                   const PixelArrays& slab, mpi::VolumeClustersPart<Space>& part,
                   const ClusterOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::clustering");
  part.bytes_sent = Ranks::run(communicator, [&](Ranks& ranks) {
    clustering::SlabCall<Space>(exec, ranks, workspace).run(slab, part, options);
  });
}

QUADRIGA_COMPILE_FUNCTION(cluster_slabs)

}  // namespace quadriga::detail
