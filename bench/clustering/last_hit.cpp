// The sequential baseline for hits in order of time: a table of each pixel's last hit, a
// union-find, and then each cluster's size, charge and centre in float. It allocates nothing once
// warm. It numbers the clusters as it meets them, and computes neither boxes, variances nor merged
// duplicates.
#include <algorithm>

#include "inputs.hpp"
#include "partition_digest.hpp"

namespace quadriga::bench {
namespace {

class LastHit {
 public:
  void run(const CellInput& input) {
    const io::CellTable& cells = input.cells;
    last_.assign(input.geometry.size() * pitch * pitch, -1);
    labels_.resize(cells.module.size());
    const auto size = static_cast<int>(labels_.size());
    for (int i = 0; i < size; ++i) {
      int* const own =
          &last_[(cells.module[i] * pitch + cells.channel1[i] + 1) * pitch + cells.channel0[i] + 1];
      int root = labels_[i] = i;
      for (const int step :
           {-pitch - 1, -pitch, -pitch + 1, -1, 0, 1, pitch - 1, pitch, pitch + 1}) {
        if (own[step] < 0 || cells.time[i] - cells.time[own[step]] > *input.time_window) continue;
        const int other = find(own[step]);
        labels_[std::max(root, other)] = std::min(root, other);
        root = std::min(root, other);
      }
      *own = i;
    }
    clusters_.clear();
    for (int i = 0; i < size; ++i) {
      if (labels_[i] == i) {
        labels_[i] = static_cast<int>(clusters_.size());
        clusters_.push_back({cells.time[i], cells.module[i], 0, 0, {}});
      } else {
        labels_[i] = labels_[labels_[i]];
      }
      Cluster& cluster = clusters_[labels_[i]];
      ++cluster.size;
      cluster.charge += cells.value[i];
      cluster.centre[0] += cells.value[i] * static_cast<float>(cells.channel0[i]);
      cluster.centre[1] += cells.value[i] * static_cast<float>(cells.channel1[i]);
    }
    for (Cluster& cluster : clusters_) {
      for (float& centre : cluster.centre) centre /= cluster.charge;
    }
  }

  Counters counters() const {
    return {{"check", clusters_.size()},
            {"digest", partition_digest(labels_.data(), labels_.size(), no_cluster)}};
  }

 private:
  static constexpr int pitch = 258;  ///< A chip, with a border.

  struct Cluster {
    std::int64_t time;
    std::uint32_t module;
    int size;
    float charge, centre[2];
  };

  int find(int hit) {
    while (labels_[hit] != hit) hit = labels_[hit] = labels_[labels_[hit]];
    return hit;
  }

  std::vector<int> last_, labels_;
  std::vector<Cluster> clusters_;
};

const Registration registration([] {
  for (const CellCase& cell_case : cell_cases()) {
    if (!cell_case.is_timed) continue;
    add(cell_case.which, "last_hit", [&cell_case] {
      const auto peer = std::make_shared<LastHit>();
      const auto input = input_of(cell_case);
      return Trial{[=] { peer->run(*input); }, [=] { return peer->counters(); }};
    });
  }
});

}  // namespace
}  // namespace quadriga::bench
