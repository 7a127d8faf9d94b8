#include <quadriga/detail/scratch.hpp>

#include "contracts.hpp"

using namespace quadriga;
using namespace quadriga::detail;
using namespace quadriga::test;

namespace {

template <class Space>
void nested_call(const Space& exec, Workspace<Space>& workspace, std::int64_t size) {
  Scratch outer(exec, workspace);
  const auto kept = detail::take<int>(outer, size);
  fill("quadriga::test::fill", exec, kept, 1);
  for (const std::int64_t inner_size : {size / 3, 2 * size, std::int64_t{5}}) {
    Scratch inner(exec, workspace);
    fill("quadriga::test::fill", exec, detail::take<int>(inner, inner_size), 2);
  }
  CHECK(read_back(exec, kept.data) + read_back(exec, kept.data + size - 1) == 2);
}

}  // namespace

TEST_CASE("a workspace is warm after one call") {
  on_each_own_instance([](auto exec) {
    Workspace<decltype(exec)> workspace;
    check_warm_call(exec, [&](auto on) { nested_call(on, workspace, 100000); });
  });
}

TEST_CASE("growing inputs do not pile up in a workspace") {
  on_each_space([](auto exec) {
    Workspace<decltype(exec)> workspace;
    for (std::int64_t size = 100000; size <= 1000000; size += 30000)
      nested_call(exec, workspace, size);
    CHECK(workspace.bytes() < std::size_t{50000000});
  });
}

TEST_CASE("a failed allocation throws and leaves the workspace usable", "[slow]") {
  on_each_space([](auto exec) {
    Workspace<decltype(exec)> workspace;
    nested_call(exec, workspace, 1000);
    {
      Scratch<decltype(exec)> scratch(exec, workspace);
      CHECK_THROWS(detail::take<char>(scratch, std::int64_t{1} << 55));
    }
    const Trace after = trace([&] { nested_call(exec, workspace, 1000); });
    CHECK(after.allocations.empty());
  });
}

TEST_CASE("the staging array carries data both ways, and is kept") {
  on_each_space([](auto exec) {
    Workspace<decltype(exec)> workspace;
    const auto round_trip = [&](int size) {
      Scratch scratch(exec, workspace);
      const auto array = detail::take<int>(scratch, size);
      const auto host = scratch.template staging<int>(size);
      fill("quadriga::test::fill", exec, array, size);
      copy_to_host(exec, host.data, array.data, size);
      ++host[size - 1];
      copy_from_host(exec, array.data, host.data, size);
      CHECK(read_back(exec, array.data + size - 1) == size + 1);
    };
    round_trip(10), round_trip(100000);
    CHECK(trace([&] { round_trip(1000), round_trip(100000); }).allocations.empty());
  });
}

TEST_CASE("a result changes its length without allocating") {
  on_each_space([](auto exec) {
    ResultStorage storage;
    ResultView<int* [3], decltype(exec)> view;
    storage.fit(exec, view, "rows", 1000);
    const auto later = trace([&] {
      storage.fit(exec, view, "rows", 10);
      CHECK(view.extent(0) == 10);
      storage.fit(exec, view, "rows", 1010);
    });
    CHECK(later.allocations.empty());
    CHECK(view.extent(0) == 1010);
  });
}
