// The communication of one call, on host memory. It cannot meet the caller's messages.
//
// Before each transfer, and when the call ends, the ranks agree that none has failed. So a rank may
// throw anywhere: it joins the agreement at which the others are waiting, and they throw too.
#pragma once

#include <cstdint>
#include <exception>
#include <numeric>
#include <quadriga/error.hpp>
#include <quadriga/mpi/communicator.hpp>
#include <string>
#include <vector>

namespace quadriga::detail {

/// No unsigned type: MPICH 4.0 compares those as signed.
template <class T>
MPI_Datatype mpi_type() {
  static_assert(std::is_same_v<T, double> ||
                (std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) >= 4));
  if (std::is_same_v<T, double>) return MPI_DOUBLE;
  return sizeof(T) == 4 ? MPI_INT32_T : MPI_INT64_T;
}

/// With how many other ranks each has items to exchange.
enum class Partners { many, few };

class Ranks {
 public:
  static constexpr int everyone = -1;

  /// Calls work(ranks), and returns the bytes that this rank handed to MPI for others; a collective
  /// counts its contribution once. If any rank throws, all throw the error of the lowest such rank,
  /// except that a rank keeps an exception of its own that is not an Error.
  template <class Work>
  static std::int64_t run(const mpi::Communicator& communicator, const Work& work) {
    Ranks ranks(communicator);
    try {
      work(ranks);
    } catch (...) {
      if (ranks.is_over_) throw;
      ranks.agree(std::current_exception());
    }
    ranks.agree();
    return ranks.bytes_sent_;
  }

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  int self() const { return self_; }
  int count() const { return count_; }
  bool gpu_aware() const { return communicator_.gpu_aware; }

  /// Throws if any rank has failed.
  void agree(const std::exception_ptr& failure = {});

  /// Throws unless all ranks pass the same digest.
  void require_same(const char* what, std::uint64_t digest);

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

  /// In place, for all ranks.
  template <class T>
  void reduce(T* values, std::int64_t size, MPI_Op operation) {
    reduce_bytes(nullptr, values, size, mpi_type<T>(), sizeof(T), operation, everyone);
  }

  /// For `root` alone, and not in place, which crashes MPICH 4.0 unless the root is 0.
  template <class T>
  void reduce_to(int root, const T* values, T* result, std::int64_t size, MPI_Op operation) {
    reduce_bytes(values, result, size, mpi_type<T>(), sizeof(T), operation, root);
  }

  /// How many items each rank has for this one, given how many this one has for each.
  std::vector<int> incoming_counts(const std::vector<int>& outgoing);

  /// Items are grouped by rank on both sides.
  void exchange(const void* outgoing, const std::vector<int>& outgoing_counts, void* incoming,
                const std::vector<int>& incoming_counts, std::size_t item_bytes,
                Partners partners = Partners::many);

  /// The sum of the first `end` counts.
  template <class T>
  static std::int64_t sum(const std::vector<T>& counts, int end) {
    return std::accumulate(counts.begin(), counts.begin() + end, std::int64_t{0});
  }

 private:
  explicit Ranks(const mpi::Communicator& communicator);
  ~Ranks();

  void check(int code);
  void gather_all_bytes(const void* own, void* all, const std::vector<int>& counts,
                        std::size_t item_bytes);
  void reduce_bytes(const void* values, void* result, std::int64_t size, MPI_Datatype type,
                    std::size_t item_bytes, MPI_Op operation, int root);

  mpi::Communicator communicator_;
  MPI_Comm duplicate_ = MPI_COMM_NULL;  // for point-to-point messages, made on first use
  int self_ = 0;
  int count_ = 0;
  std::int64_t bytes_sent_ = 0;
  bool is_over_ = false;  // all know of a failure, or MPI itself has failed
};

}  // namespace quadriga::detail
