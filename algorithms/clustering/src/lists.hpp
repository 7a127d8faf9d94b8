#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail::clustering {

/// Makes `item` the head of a linked list that threads may share, and returns the head before it.
template <class Space, class Link>
QUADRIGA_INLINE Link push_front(Link* head, Link item) {
  if (is_concurrent<Space>) return Kokkos::atomic_exchange(head, item);
  const Link before = *head;
  *head = item;
  return before;
}

}  // namespace quadriga::detail::clustering
