#include <algorithm>
#include <numeric>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/detail/view_adaptors.hpp>
#include <random>

#include "spaces.hpp"

using namespace quadriga;
using namespace quadriga::detail;
using namespace quadriga::test;

namespace {

template <class Key>
void check_sort(int size, int first_bit, int end_bit) {
  std::mt19937_64 random(size);
  std::vector<Key> keys(size);
  for (Key& key : keys) key = static_cast<Key>(random());
  std::vector<Index> identity(size);
  std::iota(identity.begin(), identity.end(), 0);
  const auto digits = [&](Index i) {
    return std::uint64_t{keys[i]} << (64 - end_bit) >> (64 - end_bit + first_bit);
  };
  std::vector<Index> expected = identity;
  std::stable_sort(expected.begin(), expected.end(),
                   [&](Index a, Index b) { return digits(a) < digits(b); });
  on_each_space([&](auto exec) {
    Workspace<decltype(exec)> workspace;
    const auto key_views = std::array{upload(exec, keys), upload(exec, keys)};
    const auto value_views = std::array{upload(exec, identity), upload(exec, identity)};
    KeyValues<Key> pairs{as_span(key_views[0]), as_span(value_views[0])};
    KeyValues<Key> spare{as_span(key_views[1]), as_span(value_views[1])};
    sort_pairs(exec, pairs, spare, first_bit, end_bit, workspace);
    CHECK(same_bits(download(exec, value_views[pairs.values.data != value_views[0].data()]),
                    expected));
  });
}

}  // namespace

TEST_CASE("sort_pairs is stable on the chosen bits", "[threads]") {
  for (const int size : {0, 1, 2, 1000, 100003}) {
    check_sort<std::uint32_t>(size, 0, 32);
    check_sort<std::uint32_t>(size, 3, 7);
    check_sort<std::uint64_t>(size, 0, 64);
    check_sort<std::uint64_t>(size, 29, 54);
  }
}

TEST_CASE("exclusive_scan equals the standard one", "[threads]") {
  for (const int size : {0, 1, 77, 300007}) {
    std::mt19937 random(size);
    std::vector<Index> values(size), expected(size);
    for (Index& value : values) value = static_cast<Index>(random() % 5);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0);
    on_each_space([&](auto exec) {
      Workspace<decltype(exec)> workspace;
      const auto view = upload(exec, values);
      exclusive_scan(exec, as_span(view), workspace);
      CHECK(same_bits(download(exec, view), expected));
    });
  }
}

TEST_CASE("ordered keys sort as doubles do") {
  const double values[] = {-1e300, -1, -5e-324, 0, 5e-324, 1, 1e300};
  for (int i = 1; i < 7; ++i) CHECK(ordered_key(values[i - 1]) < ordered_key(values[i]));
  for (const double value : values) CHECK(from_ordered_key(ordered_key(value)) == value);
  CHECK(ordered_key(-0.0) == ordered_key(0.0));
}
