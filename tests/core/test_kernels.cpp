// What kernels are built from: groups, reductions, bit sets and Morton codes.
#include <numeric>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/morton.hpp>
#include <quadriga/detail/ordered_sums.hpp>
#include <random>

#include "spaces.hpp"

using namespace quadriga;
using namespace quadriga::detail;
using namespace quadriga::test;

namespace {

constexpr int items = 45, answers = 5;

std::vector<int> random_values(int count, unsigned below) {
  std::mt19937 random(count);
  std::vector<int> values(count);
  for (int& value : values) value = static_cast<int>(random() % below);
  return values;
}

/// Each group asks one question of each collective about its own `items` values.
struct Ask {
  Span<const int> values;
  Span<std::uint32_t> found;

  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, std::int64_t task) const {
    const Span<const int> own = values.subspan(task * items, items);
    auto* const reversed = static_cast<int*>(group.scratch);
    float least = 1e9F;
    std::uint32_t sum = 0, odd = 0, mixed = 0, weighted = 0;
    typename Group::template PerLane<int> first;
    group.sync();
    group.each(items, [&](int i) {
      least = detail::min(least, static_cast<float>(own[i]));
      sum += own[i];
      reversed[items - 1 - i] = own[i];
    });
    group.each_lane([&](int lane) { first[lane] = own[lane], odd |= (own[lane] & 1U) << lane; });
    auto swapped = group.shuffle(first, 3);
    group.each_lane([&](int lane) { mixed += lane * swapped[lane]; });
    group.sync();
    group.each(items, [&](int i) { weighted += i * reversed[i]; });
    const std::uint32_t all[answers] = {static_cast<std::uint32_t>(group.minimum(least)),
                                        group.sum(sum), group.vote(odd), group.sum(mixed),
                                        group.sum(weighted)};
    for (int k = 0; k < answers && group.leads(); ++k) found[task * answers + k] = all[k];
  }
};

template <int Width>
void check_groups() {
  constexpr int tasks = 200;
  const std::vector<int> values = random_values(tasks * items, 1000);
  std::vector<std::uint32_t> expected;
  for (auto own = values.begin(); own != values.end(); own += items) {
    std::uint32_t odd = 0, mixed = 0, weighted = 0;
    for (int lane = 0; lane < Width; ++lane)
      odd |= (own[lane] & 1U) << lane, mixed += lane * own[lane ^ 3];
    for (int i = 0; i < items; ++i) weighted += i * own[items - 1 - i];
    expected.insert(
        expected.end(),
        {static_cast<std::uint32_t>(*std::min_element(own, own + items)),
         static_cast<std::uint32_t>(std::accumulate(own, own + items, 0)), odd, mixed, weighted});
  }
  on_each_space([&](auto exec) {
    const auto input = upload(exec, values);
    const auto found = upload(exec, std::vector<std::uint32_t>(expected.size()));
    for_each_group<Width>("ask", exec, tasks, Ask{as_span(input), as_span(found)}, 192);
    CHECK(same_bits(download(exec, found), expected));
  });
}

struct SumInverses {
  double* sum;
  template <class Group>
  QUADRIGA_INLINE void operator()(const Group& group, std::int64_t) const {
    const double total = sum_in_order(group, 1000, [](int i) { return 1.0 / (i + 1); });
    if (group.leads()) *sum = total;
  }
};

struct IsZero {
  Span<const int> values;
  QUADRIGA_INLINE bool operator()(std::int64_t i) const { return values[i] == 0; }
};

struct List {
  Span<int> members;
  QUADRIGA_INLINE void operator()(std::int64_t i, Index place) const {
    members[place] = static_cast<int>(i);
  }
};

}  // namespace

TEST_CASE("groups of each width agree with plain loops", "[threads]") {
  check_groups<4>();
  check_groups<8>();
  check_groups<16>();
  check_groups<32>();
}

TEST_CASE("an ordered sum is a tree over the lanes' sums") {
  double lanes[32] = {};
  for (int i = 0; i < 1000; ++i) lanes[i % 32] += 1.0 / (i + 1);
  for (int half = 16; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  }
  on_each_space([&](auto exec) {
    const auto sum = upload(exec, std::vector<double>(1));
    for_each_group<32>("sum", exec, 1, SumInverses{sum.data()});
    CHECK(download(exec, sum)[0] == lanes[0]);
  });
}

TEST_CASE("a selection lists its members in order, and the first is the first fault", "[threads]") {
  for (const int size : {0, 1, 31, 32, 33, 64, 100003}) {
    for (const unsigned one_in : {1U, 3U, 5000U}) {
      const std::vector<int> values = random_values(size, one_in);
      std::vector<int> expected;
      for (int i = 0; i < size; ++i) {
        if (values[i] == 0) expected.push_back(i);
      }
      on_each_space([&](auto exec) {
        Workspace<decltype(exec)> workspace;
        Scratch scratch(exec, workspace);
        const auto input = upload(exec, values);
        const BitSet set = select("select", exec, size, IsZero{as_span(input)}, scratch);
        const auto members = upload(exec, std::vector<int>(read_back(exec, set.size())));
        for_each_member("list", exec, set, List{as_span(members)});
        CHECK(same_bits(download(exec, members), expected));
        const FirstFault first = find_fault("find", exec, size, IsZero{as_span(input)});
        CHECK((first ? first.index : -1) == (expected.empty() ? -1 : expected[0]));
      });
    }
  }
}

TEST_CASE("a Morton code interleaves the bits of the cell") {
  constexpr std::uint64_t last = (1 << 21) - 1;
  Bounds<3> box;
  box.add({0, 0, 0});
  box.add({last, 1, 1});
  const std::vector<int> cells = random_values(3000, last);
  for (std::size_t i = 0; i < cells.size(); i += 3) {
    std::uint64_t expected = 0;
    for (int bit = 0; bit < 63; ++bit)
      expected |= (std::uint64_t{1} & cells[i + bit % 3] >> bit / 3) << bit;
    REQUIRE(morton_code<21>(box, {cells[i] + 0.5, cells[i + 1] + 0.5, cells[i + 2] + 0.5}) ==
            expected);
  }
  CHECK(morton_code<21>(box, {-5, -HUGE_VAL, 0}) == 0);
  CHECK(morton_code<21>(box, {NAN, HUGE_VAL, 1e30}) == UINT64_MAX >> 1);
}
