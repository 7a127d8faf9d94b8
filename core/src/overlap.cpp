// Count a's elements up from its lowest, and b's down from its highest. They meet if the steps that
// both take add up to the distance between those two, give or take an element.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <quadriga/detail/array_ref.hpp>
#include <quadriga/error.hpp>

namespace quadriga::detail {
namespace {

struct Axis {
  std::int64_t stride = 0, steps = 0;
};

/// Whether steps along these axes, longest first, can add up to a distance in [low, high].
bool can_reach(const Axis* axis, const Axis* end, std::int64_t low, std::int64_t high) {
  if (axis == end || axis->stride == 0) return low <= 0 && 0 <= high;
  std::int64_t beyond = 0, divisor = axis->stride;
  for (const Axis* later = axis + 1; later != end; ++later) {
    beyond += later->stride * later->steps;
    divisor = std::gcd(divisor, later->stride);
  }
  if (high < 0 || high / divisor * divisor < low) return false;
  const std::int64_t last = std::min(axis->steps, high / axis->stride);
  for (auto step = std::max<std::int64_t>(low - beyond, 0) / axis->stride; step <= last; ++step) {
    if (can_reach(axis + 1, end, low - step * axis->stride, high - step * axis->stride))
      return true;
  }
  return false;
}

}  // namespace

bool overlap(const AnyArray& a, const AnyArray& b) {
  constexpr int rank = 4;
  if (!a.data || !b.data) return false;
  if (a.memory != b.memory && std::min(a.memory, b.memory) != MemoryKind::of_the_call) return false;
  std::array<Axis, 2 * rank> axes;
  auto distance = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(b.data) -
                                            reinterpret_cast<std::uintptr_t>(a.data));
  for (int k = 0; k < rank; ++k) {
    if (a.extent[k] == 0 || b.extent[k] == 0) return false;
    // Along an axis that runs backwards, as NumPy's may, the first element is the highest.
    distance += std::max<std::int64_t>(b.stride[k], 0) * b.type.bytes * (b.extent[k] - 1) -
                std::min<std::int64_t>(a.stride[k], 0) * a.type.bytes * (a.extent[k] - 1);
    for (const AnyArray* array : {&a, &b}) {
      const std::int64_t stride = std::abs(array->stride[k]) * array->type.bytes;
      if (array->extent[k] == 1 || stride == 0) continue;
      // Equal strides share an axis, which spares the search a loop over one of them.
      Axis& axis = *std::find_if(axes.begin(), axes.end(), [&](const Axis& known) {
        return known.stride == stride || known.stride == 0;
      });
      axis = {stride, axis.steps + array->extent[k] - 1};
    }
  }
  std::sort(axes.begin(), axes.end(), [](Axis x, Axis y) { return x.stride > y.stride; });
  return can_reach(axes.data(), axes.data() + axes.size(), distance - (a.type.bytes - 1),
                   distance + (b.type.bytes - 1));
}

void require_disjoint(const char* output_name, const AnyArray& output, const char* other_name,
                      const AnyArray& other) {
  if (overlap(output, other))
    fail(Cause{ErrorCode::overlap}, output_name, " and ", other_name,
         " overlap in memory; the output needs its own");
}

}  // namespace quadriga::detail
