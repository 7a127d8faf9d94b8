// The communication of one call, on host memory. Collectives cannot meet the caller's messages.
#pragma once

#include <cstdint>
#include <exception>
#include <quadriga/error.hpp>
#include <quadriga/mpi/communicator.hpp>
#include <string>
#include <vector>

namespace quadriga::detail {

template <class T>
MPI_Datatype mpi_type() {
  static_assert(std::is_same_v<T, double> || (std::is_integral_v<T> && sizeof(T) >= 4));
  if (std::is_same_v<T, double>) return MPI_DOUBLE;
  if (std::is_signed_v<T>) return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
  return sizeof(T) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
}

class Ranks {
 public:
  static constexpr int everyone = -1;

  explicit Ranks(const mpi::Communicator& communicator);

  int self() const { return self_; }
  int count() const { return count_; }
  bool gpu_aware() const { return communicator_.gpu_aware; }
  /// What this rank has handed to MPI for others; a collective counts its contribution once.
  std::int64_t bytes_sent() const { return bytes_sent_; }

  /// Runs local work. If it throws on any rank, all throw the error of the lowest such rank.
  template <class Work>
  void together(Work&& work) {
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    agree_on(failure);
  }

  /// Throws on all ranks unless they pass the same values.
  void require_same(const char* what, const std::vector<double>& values);

  template <class T>
  std::vector<T> gather_all(const T& value) {
    std::vector<T> all(count_);
    gather_all_bytes(&value, all.data(), std::vector<int>(count_, 1), sizeof(T));
    return all;
  }

  /// Each rank's values, in rank order.
  template <class T>
  std::vector<T> concatenate(const std::vector<T>& values) {
    const std::vector<int> counts = gather_all(static_cast<int>(values.size()));
    std::vector<T> all(sum(counts, count_));
    gather_all_bytes(values.data(), all.data(), counts, sizeof(T));
    return all;
  }

  /// In place. With a root, only its values are the result.
  template <class T>
  void reduce(T* values, std::int64_t size, MPI_Op operation, int root = everyone) {
    reduce_bytes(values, size, mpi_type<T>(), sizeof(T), operation, root);
  }

  /// How many items each rank has for this one, given how many this one has for each.
  std::vector<int> incoming_counts(const std::vector<int>& outgoing);

  /// Items are grouped by rank on both sides.
  void exchange(const void* outgoing, const std::vector<int>& outgoing_counts, void* incoming,
                const std::vector<int>& incoming_counts, std::size_t item_bytes);

  /// The sum of the first `end` counts.
  template <class T>
  static std::int64_t sum(const std::vector<T>& counts, int end) {
    std::int64_t total = 0;
    for (int rank = 0; rank < end; ++rank) total += counts[rank];
    return total;
  }

 private:
  void agree_on(const std::exception_ptr& failure);
  void gather_all_bytes(const void* own, void* all, const std::vector<int>& counts,
                        std::size_t item_bytes);
  void reduce_bytes(void* values, std::int64_t size, MPI_Datatype type, std::size_t item_bytes,
                    MPI_Op operation, int root);

  mpi::Communicator communicator_;

  int self_ = 0;
  int count_ = 0;
  std::int64_t bytes_sent_ = 0;
};

}  // namespace quadriga::detail
