// What the operating system should know about large host allocations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <quadriga/backends/spaces.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace quadriga::detail {

/// Asks for huge pages, which spare scattered accesses most of their TLB misses. Only a hint.
template <class Space>
void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (is_gpu<Space> || bytes < 2 * huge_page) return;
  const std::size_t skipped = huge_page - reinterpret_cast<std::uintptr_t>(data) % huge_page;
  madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / huge_page * huge_page,
          MADV_HUGEPAGE);
#endif
}

}  // namespace quadriga::detail
