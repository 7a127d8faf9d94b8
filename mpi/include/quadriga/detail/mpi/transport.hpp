// Communication of arrays in a space's memory.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/mpi/ranks.hpp>
#include <quadriga/detail/sort.hpp>

namespace quadriga::detail {

template <class Space, class T>
Span<const T> to_space(const Space& exec, const std::vector<T>& host, Scratch<Space>& scratch) {
  const auto array = take<T>(scratch, static_cast<std::int64_t>(host.size()));
  copy_from_host(exec, array.data, host.data(), array.size);
  return array;
}

/// Calls transfer(from, to) with pointers that MPI can use, once `outgoing` is ready. The two
/// arrays may be one.
template <class Space, class T, class Transfer>
void with_staging(const Space& exec, const Ranks& ranks, Span<const T> outgoing, Span<T> incoming,
                  Workspace<Space>& workspace, const Transfer& transfer) {
  // An empty array can have the address of the next, which MPI would take for aliasing.
  if (outgoing.size == 0) outgoing.data = nullptr;
  if (incoming.size == 0) incoming.data = nullptr;
  if (is_host<Space> || ranks.gpu_aware()) {
    fence(exec, "quadriga::mpi::before_transfer");
    return transfer(outgoing.data, incoming.data);
  }
  const std::int64_t apart = outgoing.data == incoming.data ? 0 : outgoing.size;
  T* const from = Scratch(exec, workspace).template staging<T>(apart + incoming.size).data;
  T* const to = from + apart;
  // This blocks, even for nothing, so the last transfer has left the array before MPI writes to it.
  copy_to_host(exec, from, outgoing.data, outgoing.size);
  transfer(outgoing.data ? from : nullptr, to);
  copy_from_host(exec, incoming.data, to, incoming.size);
}

/// In place. With a root, only its values are the result.
template <class Space, class T>
void reduce_across(const Space& exec, Ranks& ranks, Span<T> values, MPI_Op operation,
                   Workspace<Space>& workspace, int root = Ranks::everyone) {
  if (ranks.count() == 1) return;
  if (root == Ranks::everyone) {
    return with_staging<Space, T>(exec, ranks, values, values, workspace, [&](const T*, T* to) {
      ranks.reduce(to, values.size, operation);
    });
  }
  Scratch scratch(exec, workspace);
  const auto result = take<T>(scratch, ranks.self() == root ? values.size : 0);
  with_staging<Space, T>(exec, ranks, values, result, workspace, [&](const T* from, T* to) {
    ranks.reduce_to(root, from, to, values.size, operation);
  });
  copy("quadriga::mpi::copy", exec, values.subspan(0, result.size), result.data);
}

/// A movement of items between ranks. Each receives them by sender, and in the sender's order.
struct Route {
  Span<const Index> order;  ///< The items to send, by destination.
  std::vector<int> outgoing, incoming;

  std::int64_t arrivals() const { return Ranks::sum(incoming, static_cast<int>(incoming.size())); }
};

/// `items` pairs each destination, as key, with an item's index; it is overwritten.
template <class Space>
Route plan_route(const Space& exec, Ranks& ranks, KeyValues<std::uint32_t> items,
                 Scratch<Space>& scratch) {
  auto spare = take_key_values<std::uint32_t>(scratch, items.keys.size);
  sort_pairs(exec, items, spare, 0, bit_width(ranks.count() - 1), scratch.workspace());
  const auto counts = take<int>(scratch, ranks.count());
  for_each(
      "quadriga::mpi::count_destinations", exec, counts.size, KOKKOS_LAMBDA(Index rank) {
        const auto begin = [&](std::uint32_t of) {
          return partition_point<Index>(0, items.keys.size,
                                        [&](Index i) { return items.keys[i] < of; });
        };
        counts[rank] = begin(rank + 1) - begin(rank);
      });
  Route route{items.values, to_host(exec, counts), {}};
  route.incoming = ranks.incoming_counts(route.outgoing);
  if (route.arrivals() > max_index)
    fail(past_limit, route.arrivals(), " items would arrive, too many for one rank");
  return route;
}

template <class Space, class T>
void exchange(const Space& exec, Ranks& ranks, Span<const T> outgoing,
              const std::vector<int>& outgoing_counts, Span<T> incoming,
              const std::vector<int>& incoming_counts, Workspace<Space>& workspace) {
  with_staging(exec, ranks, outgoing, incoming, workspace, [&](const T* from, T* to) {
    ranks.exchange(from, outgoing_counts, to, incoming_counts, sizeof(T));
  });
}

/// Sends item(i) for each i of the route into `arrived`.
template <class Space, class T, class Item>
void send(const Space& exec, Ranks& ranks, const Route& route, const Item& item, Span<T> arrived,
          Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const auto order = route.order;
  const auto packed = take<T>(scratch, order.size);
  for_each(
      "quadriga::mpi::pack", exec, order.size,
      KOKKOS_LAMBDA(Index i) { packed[i] = item(order[i]); });
  exchange<Space, T>(exec, ranks, packed, route.outgoing, arrived, route.incoming, workspace);
}

/// About 512 samples for each rank balance a partition to a few percent.
inline std::int64_t splitter_stride(const Ranks& ranks, std::int64_t total) {
  return total / (std::int64_t{512} * ranks.count());
}

/// Every rank gets the same sample: one of each `stride` of every rank's items.
template <class T, class Space, class Item>
std::vector<T> shared_sample(const Space& exec, Ranks& ranks, std::int64_t own, std::int64_t stride,
                             const Item& item, Workspace<Space>& workspace) {
  stride = max<std::int64_t>(stride, 1);
  Scratch scratch(exec, workspace);
  const auto sample = take<T>(scratch, divide_up(own, stride));
  for_each(
      "quadriga::mpi::sample", exec, sample.size, KOKKOS_LAMBDA(Index i) {
        // A varying offset keeps the sample off the period of a grid.
        sample[i] = item(
            static_cast<Index>(min<std::int64_t>(i * stride + i * 2654435761LL % stride, own - 1)));
      });
  return ranks.concatenate(to_host(exec, sample));
}

}  // namespace quadriga::detail
