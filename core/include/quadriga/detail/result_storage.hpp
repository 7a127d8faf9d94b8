#pragma once

#include <Kokkos_Core.hpp>
#include <any>
#include <cstdint>
#include <list>
#include <string>
#include <utility>

namespace quadriga::detail {

/// The type of every View in a result: row-major on all backends, so that the bytes are the same.
template <class Data, class Space>
using ResultView = Kokkos::View<Data, Kokkos::LayoutRight, typename Space::memory_space>;

/// The full allocations behind a result's Views. With it a reused result can change its length
/// from call to call without allocating.
class ResultStorage {
 public:
  /// Makes `view` an uninitialised array of `rows` x `inner...` (run-time extents only).
  template <class Space, class View, class... Inner>
  void fit(const Space& exec, View& view, const char* label, std::int64_t rows, Inner... inner) {
    View& full = keep<View>(label);
    const auto wanted = static_cast<std::size_t>(rows);
    [[maybe_unused]] int axis = 0;
    const bool same_rows = ((full.extent(++axis) == static_cast<std::size_t>(inner)) && ...);
    if (!same_rows || full.extent(0) < wanted) {
      // Lengths that depend on the data wander; the slack saves most second allocations.
      const std::size_t capacity = sizeof...(Inner) == 0 ? wanted + wanted / 32 : wanted;
      view = full = View();
      full = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)),
                  capacity, static_cast<std::size_t>(inner)...);
    }
    view = first_rows(full, wanted, std::make_index_sequence<static_cast<int>(View::rank) - 1>());
  }

  /// An object that lives as long as the result; made on first use.
  template <class T>
  T& keep(const char* label) {
    for (auto& [name, object] : kept_) {
      if (auto* found = std::any_cast<T>(&object); found && name == label) return *found;
    }
    return std::any_cast<T&>(kept_.emplace_back(label, T()).second);
  }

 private:
  template <class View, std::size_t... Axes>
  static View first_rows(const View& full, std::size_t rows, std::index_sequence<Axes...>) {
    return Kokkos::subview(full, std::pair<std::size_t, std::size_t>(0, rows),
                           (static_cast<void>(Axes), Kokkos::ALL())...);
  }

  std::list<std::pair<std::string, std::any>> kept_;
};

}  // namespace quadriga::detail
