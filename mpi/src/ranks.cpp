#include "ranks.hpp"

#include <algorithm>
#include <numeric>

namespace quadriga::detail {
namespace {

/// Counting in items keeps MPI's 32-bit counts and offsets in range.
struct ItemType {
  MPI_Datatype type = MPI_DATATYPE_NULL;

  explicit ItemType(std::size_t bytes) {
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type);
    MPI_Type_commit(&type);
  }
  ~ItemType() { MPI_Type_free(&type); }
};

std::vector<int> offsets_of(const std::vector<int>& counts) {
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  return offsets;
}

}  // namespace

Ranks::Ranks(const mpi::Communicator& communicator) : communicator_(communicator) {
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (!initialised) fail("communicator: MPI_Init has not been called");
  if (communicator.handle == MPI_COMM_NULL) fail("communicator: it is MPI_COMM_NULL");
  MPI_Comm_rank(communicator.handle, &self_);
  MPI_Comm_size(communicator.handle, &count_);
}

void Ranks::agree_on(const std::exception_ptr& failure) {
  int first = failure ? self_ : count_;
  reduce(&first, 1, MPI_MIN);
  if (first == count_) return;

  std::string message;
  int header[2] = {};  // the message's length, and whether it is about bad input
  try {
    if (self_ == first) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    message = "rank " + std::to_string(first) + ": " + error.what();
    header[0] = static_cast<int>(message.size());
    header[1] = dynamic_cast<const Error*>(&error) != nullptr;
  }
  MPI_Bcast(header, 2, MPI_INT, first, communicator_.handle);
  message.resize(header[0]);
  MPI_Bcast(message.data(), header[0], MPI_CHAR, first, communicator_.handle);
  if (header[1]) throw Error(message);
  throw std::runtime_error(message);
}

void Ranks::require_same(const char* what, const std::vector<double>& values) {
  const auto hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  const auto all = gather_all(hash);
  const auto odd =
      std::find_if(all.begin(), all.end(), [&](auto other) { return other != all[0]; });
  if (odd != all.end()) fail(what, ": rank ", odd - all.begin(), " differs from rank 0");
}

void Ranks::gather_all_bytes(const void* own, void* all, const std::vector<int>& counts,
                             std::size_t item_bytes) {
  const ItemType item(item_bytes);
  MPI_Allgatherv(own, counts[self_], item.type, all, counts.data(), offsets_of(counts).data(),
                 item.type, communicator_.handle);
  if (count_ > 1) bytes_sent_ += static_cast<std::int64_t>(counts[self_] * item_bytes);
}

void Ranks::reduce_bytes(void* values, std::int64_t size, MPI_Datatype type, std::size_t item_bytes,
                         MPI_Op operation, int root) {
  if (count_ == 1) return;
  constexpr std::int64_t piece = std::int64_t{1} << 27;
  for (std::int64_t begin = 0; begin < size; begin += piece) {
    void* const part = static_cast<char*>(values) + begin * item_bytes;
    const auto items = static_cast<int>(std::min(piece, size - begin));
    if (root == everyone) {
      MPI_Allreduce(MPI_IN_PLACE, part, items, type, operation, communicator_.handle);
    } else {
      MPI_Reduce(self_ == root ? MPI_IN_PLACE : part, self_ == root ? part : nullptr, items, type,
                 operation, root, communicator_.handle);
    }
  }
  bytes_sent_ += static_cast<std::int64_t>(size * item_bytes);
}

std::vector<int> Ranks::incoming_counts(const std::vector<int>& outgoing) {
  std::vector<int> incoming(count_);
  MPI_Alltoall(outgoing.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, communicator_.handle);
  bytes_sent_ += (count_ - 1) * std::int64_t{sizeof(int)};
  return incoming;
}

void Ranks::exchange(const void* outgoing, const std::vector<int>& outgoing_counts, void* incoming,
                     const std::vector<int>& incoming_counts, std::size_t item_bytes) {
  const ItemType item(item_bytes);
  MPI_Alltoallv(outgoing, outgoing_counts.data(), offsets_of(outgoing_counts).data(), item.type,
                incoming, incoming_counts.data(), offsets_of(incoming_counts).data(), item.type,
                communicator_.handle);
  bytes_sent_ += (sum(outgoing_counts, count_) - outgoing_counts[self_]) *
                 static_cast<std::int64_t>(item_bytes);
}

}  // namespace quadriga::detail
