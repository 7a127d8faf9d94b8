// A workspace is a list of blocks that only grows at its end, searched first-fit from the top of
// the stack. A repeated call therefore finds each array where it was the first time.
#include <algorithm>
#include <quadriga/backends/math.hpp>
#include <quadriga/backends/memory.hpp>
#include <quadriga/detail/interrupt.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail {
namespace {
constexpr std::size_t alignment = 256;
constexpr std::size_t smallest_block = 4096;

std::size_t round_up(std::size_t bytes) { return divide_up(bytes, alignment) * alignment; }
}  // namespace

template <class Space>
Scratch<Space>::Scratch(const Space& exec, Workspace<Space>& workspace)
    : exec_(exec),
      workspace_(workspace),
      start_(workspace.cursor_),
      blocks_at_start_(workspace.blocks_.size()) {
  ++workspace_.open_scopes_;
}

template <class Space>
Scratch<Space>::~Scratch() {
  workspace_.cursor_ = start_;
  if (--workspace_.open_scopes_ > 0) return;
  // Growing inputs leave outgrown blocks behind. Drop them all: the next call takes a single one.
  const bool outgrown = blocks_at_start_ > 0 && workspace_.blocks_.size() > blocks_at_start_;
  if (outgrown && workspace_.bytes() > 3 * workspace_.peak_bytes_lent_ + 256 * smallest_block) {
    fence(exec_, "quadriga::workspace::release");
    workspace_.blocks_.clear();
  }
}

template <class Space>
void* Scratch<Space>::take_bytes(std::size_t bytes) {
  allow_interrupt();  // every stage borrows, and is ready for that to throw
  bytes = round_up(bytes);
  auto& blocks = workspace_.blocks_;
  auto cursor = workspace_.cursor_;  // committed last, so that a failed allocation changes nothing
  while (cursor.block < blocks.size() &&
         cursor.offset + bytes + alignment > blocks[cursor.block].size()) {
    ++cursor.block;
    cursor.offset = 0;
  }
  if (cursor.block == blocks.size()) {
    const std::size_t least = blocks.empty() ? workspace_.peak_bytes_lent_ : 0;
    const std::size_t size = std::max({bytes, least, smallest_block});
    blocks.emplace_back(
        Kokkos::view_alloc(exec_, Kokkos::WithoutInitializing, std::string("quadriga::workspace")),
        size + size / 64 + alignment);
    prefer_huge_pages<Space>(blocks.back().data(), blocks.back().size());
  }
  unsigned char* const block = blocks[cursor.block].data();
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  unsigned char* const array = block + (round_up(address) - address) + cursor.offset;
  cursor.offset += bytes;
  cursor.bytes_lent += bytes;
  workspace_.cursor_ = cursor;
  workspace_.peak_bytes_lent_ = std::max(workspace_.peak_bytes_lent_, cursor.bytes_lent);
  return array;
}

template <class Space>
void* Scratch<Space>::staging_bytes(std::size_t bytes) {
  auto& staging = workspace_.staging_;
  if (bytes > staging.size()) {
    fence(exec_, "quadriga::workspace::release");
    staging = {};
    // Pinning memory is slow, so leave room for transfers that vary a little.
    staging = std::decay_t<decltype(staging)>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("quadriga::staging")),
        std::max(bytes + bytes / 8, smallest_block));
  }
  return staging.data();
}

QUADRIGA_COMPILE_CLASS(class Scratch)

}  // namespace quadriga::detail
