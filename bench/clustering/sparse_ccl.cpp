// The sequential baseline: SparseCCL (Hennequin, Couturier, Gligorov and Lacassagne) on each
// module, then Welford's weighted mean and variance in float, as in traccc's host code. It
// allocates nothing once warm, and computes neither boxes, covariances nor merged duplicates.
#include <algorithm>
#include <cmath>

#include "inputs.hpp"
#include "partition_digest.hpp"

namespace quadriga::bench {
namespace {

class SparseCcl {
 public:
  void run(const CellInput& input) {
    const io::CellTable& cells = input.cells;
    labels_.resize(cells.module.size());
    clusters_.clear();
    const auto size = static_cast<int>(labels_.size());
    for (int begin = 0, end = 0; begin < size; begin = end) {
      while (end < size && cells.module[end] == cells.module[begin]) ++end;
      link(cells, begin, end);
      const std::size_t first_cluster = clusters_.size();
      accumulate(cells, begin, end);
      for (std::size_t c = first_cluster; c < clusters_.size(); ++c)
        finish(clusters_[c], input.geometry[cells.module[begin]]);
    }
  }

  /// Sorted cells give the clusters in our order. The deviation is the worst of a centre, in
  /// standard deviations, or of a variance, relative to ours.
  Counters compare_with(const std::vector<Measurement>& ours) const {
    double worst = 0;
    const auto note = [&](double error) { worst = std::max(worst, std::isnan(error) ? 1 : error); };
    for (std::size_t c = 0; c < std::min(ours.size(), clusters_.size()); ++c) {
      for (int axis = 0; axis < 2; ++axis) {
        const double variance = ours[c].variance[axis];
        note(std::abs(clusters_[c].mean[axis] - ours[c].centre[axis]) / std::sqrt(variance));
        note(std::abs(clusters_[c].variance[axis] / variance - 1));
      }
    }
    return {{"check", clusters_.size()},
            {"digest", partition_digest(labels_.data(), labels_.size(), no_cluster)},
            {"deviation", worst},
            {"tolerance", 0.01}};  // for sums of up to 100,000 floats
  }

 private:
  struct Cluster {
    std::uint32_t module;
    float weight, mean[2], variance[2];
  };

  int find(int cell) const {
    while (labels_[cell] != cell) cell = labels_[cell];
    return cell;
  }

  void link(const io::CellTable& cells, int begin, int end) {
    for (int i = begin, start = begin; i < end; ++i) {
      int root = labels_[i] = i;
      for (int j = start; j < i; ++j) {
        if (cells.channel1[i] - cells.channel1[j] > 1) {
          ++start;
        } else if (cells.channel0[i] - cells.channel0[j] + 1 <= 2) {
          const int other = find(j);
          labels_[std::max(root, other)] = std::min(root, other);
          root = std::min(root, other);
        }
      }
    }
  }

  void accumulate(const io::CellTable& cells, int begin, int end) {
    for (int i = begin; i < end; ++i) {
      if (labels_[i] == i) {
        labels_[i] = static_cast<int>(clusters_.size());
        clusters_.push_back({cells.module[i], 0, {}, {}});
      } else {
        labels_[i] = labels_[labels_[i]];
      }
      Cluster& cluster = clusters_[labels_[i]];
      const float weight = cells.value[i];
      const float position[] = {static_cast<float>(cells.channel0[i]),
                                static_cast<float>(cells.channel1[i])};
      cluster.weight += weight;
      const float share = weight / cluster.weight;
      for (int axis = 0; axis < 2; ++axis) {
        const float before = position[axis] - cluster.mean[axis];
        cluster.mean[axis] += share * before;
        cluster.variance[axis] += weight * before * (position[axis] - cluster.mean[axis]);
      }
    }
  }

  static void finish(Cluster& cluster, const ModuleGeometry& module) {
    for (int axis = 0; axis < 2; ++axis) {
      const auto pitch = static_cast<float>(module.pitch[axis]);
      cluster.mean[axis] =
          static_cast<float>(module.origin[axis]) + (cluster.mean[axis] + 0.5F) * pitch;
      cluster.variance[axis] =
          (cluster.variance[axis] / cluster.weight + 1.0F / 12) * pitch * pitch;
    }
  }

  std::vector<int> labels_;
  std::vector<Cluster> clusters_;
};

const Registration registration([] {
  for (const CellCase& cell_case : cell_cases()) {
    if (!cell_case.has_peer) continue;
    add(cell_case.which, "sparseccl", [&cell_case] {
      const auto peer = std::make_shared<SparseCcl>();
      const auto input = input_of(cell_case);
      return Trial{[=] { peer->run(*input); },
                   [=] { return peer->compare_with(our_measurements(*input)); }};
    });
  }
});

}  // namespace
}  // namespace quadriga::bench
