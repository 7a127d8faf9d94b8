#include <algorithm>
#include <climits>
#include <quadriga/detail/mpi/ranks.hpp>

namespace quadriga::detail {
namespace {

/// Counting in items keeps MPI's 32-bit counts and offsets in range.
struct ItemType {
  MPI_Datatype type = MPI_DATATYPE_NULL;

  explicit ItemType(std::size_t bytes) {
    if (bytes > INT_MAX) fail(past_limit, "a row of ", bytes, " bytes is too long to send");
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

/// What the other ranks learn of an exception, beside its message.
struct Verdict {
  std::int64_t message_size = 0;
  std::int64_t code = -1;  ///< Of an Error.
  std::int64_t index = -1;
};

std::pair<Verdict, std::string> judge(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return {{0, static_cast<std::int64_t>(error.code()), error.index().value_or(-1)}, error.what()};
  } catch (const std::exception& error) {
    return {{}, error.what()};
  } catch (...) {
    return {{}, "an exception of an unknown type"};
  }
}

}  // namespace

Ranks::Ranks(const mpi::Communicator& communicator) : communicator_(communicator) {
  int initialised = 0, finalised = 0, joins_two_groups = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  if (!initialised) fail(bad_argument, "communicator: MPI_Init has not been called");
  if (finalised) fail(bad_argument, "communicator: MPI_Finalize has been called");
  if (communicator.handle == MPI_COMM_NULL) fail(bad_argument, "communicator: it is MPI_COMM_NULL");
  check(MPI_Comm_test_inter(communicator.handle, &joins_two_groups));
  if (joins_two_groups)
    fail(bad_argument, "communicator: it is an intercommunicator; merge it first");
  MPI_Comm_rank(communicator.handle, &self_);
  MPI_Comm_size(communicator.handle, &count_);
}

Ranks::~Ranks() {
  if (duplicate_ != MPI_COMM_NULL) MPI_Comm_free(&duplicate_);
}

/// MPI returns errors only if the caller has asked it to; by default it aborts.
void Ranks::check(int code) {
  if (code == MPI_SUCCESS) return;
  is_over_ = true;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(code, text, &length);
  throw std::runtime_error(std::string("MPI failed: ") + text);
}

void Ranks::agree(const std::exception_ptr& failure) {
  int first = failure ? self_ : count_;
  check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator_.handle));
  if (first == count_) return;

  is_over_ = true;
  auto [verdict, message] = failure ? judge(failure) : std::pair<Verdict, std::string>();
  const bool keeps_own = failure && verdict.code < 0;
  message.insert(0, "rank " + std::to_string(first) + ": ");
  verdict.message_size = static_cast<std::int64_t>(message.size());
  check(MPI_Bcast(&verdict, sizeof verdict, MPI_BYTE, first, communicator_.handle));
  message.resize(verdict.message_size);
  check(MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR, first,
                  communicator_.handle));
  if (keeps_own) std::rethrow_exception(failure);
  if (verdict.code < 0) throw std::runtime_error(message);
  throw Error(message, static_cast<ErrorCode>(verdict.code),
              verdict.index < 0 ? std::nullopt : std::optional(verdict.index));
}

void Ranks::require_same(const char* what, std::uint64_t digest) {
  const auto all = gather_all(digest);
  const auto odd =
      std::find_if(all.begin(), all.end(), [&](auto other) { return other != all[0]; });
  if (odd == all.end()) return;
  is_over_ = true;
  fail(Cause{ErrorCode::disagreement}, "rank ", odd - all.begin(), ": differs from rank 0 in ",
       what);
}

void Ranks::gather_all_bytes(const void* own, void* all, const std::vector<int>& counts,
                             std::size_t item_bytes) {
  const ItemType item(item_bytes);
  const std::vector<int> offsets = offsets_of(counts);
  agree();
  check(MPI_Allgatherv(own, counts[self_], item.type, all, counts.data(), offsets.data(), item.type,
                       communicator_.handle));
  if (count_ > 1) bytes_sent_ += static_cast<std::int64_t>(counts[self_] * item_bytes);
}

void Ranks::reduce_bytes(const void* values, void* result, std::int64_t size, MPI_Datatype type,
                         std::size_t item_bytes, MPI_Op operation, int root) {
  if (count_ == 1) return;
  agree();
  constexpr std::int64_t piece = std::int64_t{1} << 27;
  for (std::int64_t begin = 0; begin < size; begin += piece) {
    const bool receives = root == everyone || root == self_;
    void* const part = receives ? static_cast<char*>(result) + begin * item_bytes : nullptr;
    const auto items = static_cast<int>(std::min(piece, size - begin));
    if (root == everyone) {
      check(MPI_Allreduce(MPI_IN_PLACE, part, items, type, operation, communicator_.handle));
    } else {
      check(MPI_Reduce(static_cast<const char*>(values) + begin * item_bytes, part, items, type,
                       operation, root, communicator_.handle));
    }
  }
  bytes_sent_ += static_cast<std::int64_t>(size * item_bytes);
}

std::vector<int> Ranks::incoming_counts(const std::vector<int>& outgoing) {
  std::vector<int> incoming(count_);
  agree();
  check(
      MPI_Alltoall(outgoing.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, communicator_.handle));
  bytes_sent_ += (count_ - 1) * std::int64_t{sizeof(int)};
  return incoming;
}

void Ranks::exchange(const void* outgoing, const std::vector<int>& outgoing_counts, void* incoming,
                     const std::vector<int>& incoming_counts, std::size_t item_bytes,
                     Partners partners) {
  const ItemType item(item_bytes);
  const std::vector<int> from = offsets_of(outgoing_counts), to = offsets_of(incoming_counts);
  std::vector<MPI_Request> requests;
  requests.reserve(partners == Partners::few ? 2 * count_ : 0);
  agree();
  if (partners == Partners::many) {
    check(MPI_Alltoallv(outgoing, outgoing_counts.data(), from.data(), item.type, incoming,
                        incoming_counts.data(), to.data(), item.type, communicator_.handle));
  } else {
    // MPI_Alltoallv may send every other rank a message, even an empty one.
    if (duplicate_ == MPI_COMM_NULL) check(MPI_Comm_dup(communicator_.handle, &duplicate_));
    for (int rank = 0; rank < count_; ++rank) {
      if (incoming_counts[rank] > 0)
        check(MPI_Irecv(static_cast<char*>(incoming) + to[rank] * item_bytes, incoming_counts[rank],
                        item.type, rank, 0, duplicate_, &requests.emplace_back()));
      if (outgoing_counts[rank] > 0)
        check(MPI_Isend(static_cast<const char*>(outgoing) + from[rank] * item_bytes,
                        outgoing_counts[rank], item.type, rank, 0, duplicate_,
                        &requests.emplace_back()));
    }
    check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
  }
  bytes_sent_ += (sum(outgoing_counts, count_) - outgoing_counts[self_]) *
                 static_cast<std::int64_t>(item_bytes);
}

}  // namespace quadriga::detail
