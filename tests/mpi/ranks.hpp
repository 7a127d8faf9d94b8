// Every rank of a test knows the whole input, and checks its part against one process's result.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <quadriga/mpi/communicator.hpp>

#include "spaces.hpp"

namespace quadriga::test {

inline mpi::Communicator world() {
  return {MPI_COMM_WORLD, std::getenv("QUADRIGA_GPU_AWARE_MPI") != nullptr};
}

inline int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

enum class Shares { even, first_empty, all_on_last };
inline constexpr Shares all_shares[] = {Shares::even, Shares::first_empty, Shares::all_on_last};

/// This rank's consecutive part of `all`, which has `width` values to an item.
template <class T>
std::vector<T> share_of(const std::vector<T>& all, Shares shares, std::size_t width = 1) {
  const int skipped = shares == Shares::even          ? 0
                      : shares == Shares::first_empty ? std::min(1, rank_count() - 1)
                                                      : rank_count() - 1;
  const auto begin = [&](int rank) {
    return all.begin() +
           all.size() / width * std::max(rank - skipped, 0) / (rank_count() - skipped) * width;
  };
  return {begin(own_rank()), begin(own_rank() + 1)};
}

/// All ranks' values, in rank order.
template <class T>
std::vector<T> gathered(const std::vector<T>& own) {
  const int bytes = static_cast<int>(own.size() * sizeof(T));
  std::vector<int> sizes(rank_count()), offsets{0};
  MPI_Allgather(&bytes, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  for (const int size : sizes) offsets.push_back(offsets.back() + size);
  std::vector<T> all(offsets.back() / sizeof(T));
  MPI_Allgatherv(own.data(), bytes, MPI_BYTE, all.data(), sizes.data(), offsets.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  return all;
}

/// How the message of an error on the last rank begins, on every rank.
inline std::string from_last_rank() { return "rank " + std::to_string(rank_count() - 1) + ": "; }

/// Fails each allocation of call() in turn, on the last rank only. All ranks must throw each time.
template <class Call>
void check_failing_allocations(const Call& call) {
  static int countdown;
  const bool is_last = own_rank() == rank_count() - 1;
  int failures = 0;
  for (bool threw = true; threw; failures += threw) {
    countdown = is_last ? failures : -1;
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
          if (std::strncmp(label, "quadriga::", 10) == 0 && countdown-- == 0)
            throw std::bad_alloc();
        });
    threw = false;
    try {
      call();
    } catch (const std::exception& error) {
      threw = true;
      CHECK(is_last == (dynamic_cast<const std::bad_alloc*>(&error) != nullptr));
    }
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    CHECK(gathered<int>({threw}) == std::vector<int>(rank_count(), threw));
  }
  CHECK(failures > 1);
}

}  // namespace quadriga::test
