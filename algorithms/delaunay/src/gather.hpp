// Lists to which each source adds any number of items.
#pragma once

#include <quadriga/backends/atomics.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail::delaunay {

/// Its items are in the order of their sources.
template <class Item>
struct Gathered {
  Span<Item> items;
  Span<Index> begin;  ///< By source, and one more.
  bool is_over_limit = false;
};

template <class Space, class Item, class Source>
struct CountItems {
  Source source;
  Span<Index> counts;
  std::int64_t* total;
  std::int64_t limit;

  QUADRIGA_INLINE void operator()(Index i) const {
    constexpr Index many = 16;  // fewer cannot overflow the scan, and are not worth an atomic
    Index count = 0;
    if (Atomic<Space>::load(total) <= limit) source(i, [&](const Item&) { ++count; });
    counts[i] = count;
    if (count > many) Atomic<Space>::add(total, count);
  }
};

template <class Item, class Source>
struct WriteItems {
  Source source;
  Gathered<Item> list;

  QUADRIGA_INLINE void operator()(Index i) const {
    Index place = list.begin[i];
    if (place != list.begin[i + 1])
      source(i, [&](const Item& item) { list.items[place++] = item; });
  }
};

/// Calls source(i, emit) for each i to count what it emits, and again to store that. It gives up
/// soon after the count has passed `limit`. Blocks.
template <class Item, class Space, class Source>
Gathered<Item> gather(const char* label, const Space& exec, std::int64_t sources,
                      const Source& source, Scratch<Space>& scratch,
                      std::int64_t limit = max_index / 2) {
  const auto begin = take<Index>(scratch, sources + 1);
  const auto total = take<std::int64_t>(scratch, 1);
  fill(label, exec, total, 0);
  for_each(label, exec, sources, CountItems<Space, Item, Source>{source, begin, total.data, limit});
  if (read_back(exec, total.data) > limit) return {{}, {}, true};
  exclusive_scan(exec, begin, scratch.workspace());
  const Index count = read_back(exec, begin.data + sources);
  if (count < 0 || count > limit) return {{}, {}, true};
  const Gathered<Item> list{take<Item>(scratch, count), begin};
  if (count > 0) for_each(label, exec, sources, WriteItems<Item, Source>{source, list});
  return list;
}

}  // namespace quadriga::detail::delaunay
