#include <quadriga/detail/array_ref.hpp>
#include <random>
#include <set>

#include "catch.hpp"

using namespace quadriga::detail;

TEST_CASE("two arrays overlap exactly if they have a byte in common") {
  alignas(8) static char memory[4096];
  std::mt19937 random(1);
  const auto draw = [&](auto* start) {
    const auto upto = [&](int most) { return static_cast<std::int64_t>(random() % (most + 1)); };
    using T = std::remove_pointer_t<decltype(start)>;
    const Strided<T, 2> array{start + upto(12), {upto(5), upto(4)}, {upto(12) - 3, upto(4) - 1}};
    std::set<const char*> bytes;
    for (int i = 0; i < array.extent[0] * array.extent[1] * static_cast<int>(sizeof(T)); ++i) {
      const int element = i / sizeof(T);
      const T& value = array(element / array.extent[1], element % array.extent[1]);
      bytes.insert(reinterpret_cast<const char*>(&value) + i % sizeof(T));
    }
    return std::pair(AnyArray(array), bytes);
  };
  int wrong = 0, overlapping = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    auto [a, bytes] = draw(reinterpret_cast<double*>(memory + 512));
    auto [b, others] = draw(reinterpret_cast<float*>(memory + 512));
    bytes.merge(others);  // leaves the common ones behind
    wrong += overlap(a, b) == others.empty() || overlap(b, a) == others.empty();
    overlapping += !others.empty();
  }
  CHECK(wrong == 0);
  CHECK(overlapping > 500);
}
