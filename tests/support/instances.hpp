// Separate instances of a space, as far as this Kokkos has them.
#pragma once

#include <array>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::test {

/// Whether two host threads may each drive an instance from two_instances at the same time.
template <class Space>
inline constexpr bool has_independent_instances =
    KOKKOS_VERSION >= 40400 && std::string_view(detail::SpaceTraits<Space>::name) != "threads";

template <class Space>
bool can_partition() {
  return has_independent_instances<Space> &&
         (Space().concurrency() > 1 || !detail::SpaceTraits<Space>::is_concurrent);
}

/// Two instances that share the space's resources, or the default one twice.
template <class Space>
std::array<Space, 2> two_instances() {
#if KOKKOS_VERSION >= 40400
  if (can_partition<Space>()) {
    const auto parts = Kokkos::Experimental::partition_space(Space(), 1, 1);
    return {parts[0], parts[1]};
  }
#endif
  return {};
}

}  // namespace quadriga::test
