// What all results share. A result is a struct of Views in one memory space: Mesh<Space>, say,
// names BasicMesh<Space::memory_space>, so the spaces that share their memory share their results
// too.
#pragma once

#include <Kokkos_Core.hpp>
#include <any>
#include <map>
#include <memory>
#include <quadriga/detail/view_adaptors.hpp>
#include <quadriga/error.hpp>
#include <quadriga/workspace.hpp>
#include <string>
#include <utility>
#include <vector>

namespace quadriga {

/// The type of every View in a result: row-major on all backends, so that the bytes are the same.
template <class Data, class Space>
using ResultView = Kokkos::View<Data, Kokkos::LayoutRight, typename Space::memory_space>;

namespace detail {

/// The full allocations behind a result's Views. With it a reused result can change its length
/// from call to call without allocating. Copies of a result share an allocation until one of them
/// is refilled: that one then gets its own.
class ResultStorage {
 public:
  /// Makes `view` an uninitialised array of `rows` x `inner...` (run-time extents only). If the
  /// array was long enough and not shared, it keeps its contents.
  template <class Space, class View, class... Inner>
  void fit(const Space& exec, View& view, const char* label, std::int64_t rows, Inner... inner) {
    if (const auto given = supplied_.find(place_of(view)); given != supplied_.end())
      return use_supplied(given->second, view, label, {rows, static_cast<std::int64_t>(inner)...});
    Entry& entry = own_entry<View>(label);
    View& full = std::any_cast<View&>(entry.object);
    const auto wanted = static_cast<std::size_t>(rows);
    [[maybe_unused]] int axis = 0;
    const bool same_rows = ((full.extent(++axis) == static_cast<std::size_t>(inner)) && ...);
    if (!same_rows || full.extent(0) < wanted) {
      // Lengths that depend on the data wander; the slack saves most second allocations.
      const std::size_t capacity = sizeof...(Inner) == 0 ? wanted + wanted / 32 : wanted;
      view = full = View();
      entry.memory = {};
      full = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)),
                  capacity, static_cast<std::size_t>(inner)...);
      entry.memory = Span<typename View::value_type>{full.data(), std::int64_t(full.size())};
    }
    view = first_rows(full, wanted, std::make_index_sequence<static_cast<int>(View::rank) - 1>());
  }

  /// Makes `fit` give `array` to `view`, a member of the result that holds this.
  template <class View>
  void supply(View& view, const View& array) {
    for (const auto& [place, other] : supplied_) {
      if (place != place_of(view))
        require_disjoint(other.label.c_str(), other.memory, "another", as_span(array));
    }
    supplied_[place_of(view)] = {"a supplied array", array, as_span(array)};
    view = array;
  }

  /// An object that lives as long as the result; made on first use, and anew if it is shared.
  template <class T>
  T& keep(const char* label) {
    return std::any_cast<T&>(own_entry<T>(label).object);
  }

  /// Throws if refilling the result would write over `input`.
  void require_apart_from(const char* name, const AnyArray& input) const {
    for (const auto& entry : entries_) {
      if (entry.use_count() == 1) require_disjoint("the result", entry->memory, name, input);
    }
    for (const auto& [place, given] : supplied_)
      require_disjoint(given.label.c_str(), given.memory, name, input);
  }

 private:
  struct Entry {
    std::string label;
    std::any object;
    AnyArray memory;
  };

  /// Stays the same when the result is copied or moved.
  template <class View>
  std::uintptr_t place_of(const View& member) const {
    return reinterpret_cast<std::uintptr_t>(&member) - reinterpret_cast<std::uintptr_t>(this);
  }

  template <class View>
  static void use_supplied(const Entry& given, View& view, const char* label,
                           std::initializer_list<std::int64_t> extents) {
    const View& array = std::any_cast<const View&>(given.object);
    const bool is_unused = *extents.begin() == 0;
    for (std::size_t axis = 0; axis < extents.size() && !is_unused; ++axis) {
      if (static_cast<std::int64_t>(array.extent(axis)) != extents.begin()[axis])
        fail(bad_shape, "the array supplied for ", label, " has the extent ", array.extent(axis),
             " on axis ", axis, "; expected ", extents.begin()[axis]);
    }
    view = is_unused ? View() : array;
  }

  template <class T>
  Entry& own_entry(const char* label) {
    const auto fresh = [&] { return std::make_shared<Entry>(Entry{label, T(), {}}); };
    for (auto& entry : entries_) {
      if (entry->label != label || !std::any_cast<T>(&entry->object)) continue;
      if (entry.use_count() > 1) entry = fresh();
      return *entry;
    }
    return *entries_.emplace_back(fresh());
  }

  template <class View, std::size_t... Axes>
  static View first_rows(const View& full, std::size_t rows, std::index_sequence<Axes...>) {
    return Kokkos::subview(full, std::pair<std::size_t, std::size_t>(0, rows),
                           (static_cast<void>(Axes), Kokkos::ALL())...);
  }

  std::vector<std::shared_ptr<Entry>> entries_;
  std::map<std::uintptr_t, Entry> supplied_;
};

}  // namespace detail

/// Makes later calls write `member`, a View of `result`, into the caller's `array` instead of
/// memory of their own. A call throws unless `array` has just the extents that it needs.
template <class Result, class View, class Array>
void supply(Result& result, View& member, const Array& array) {
  static_assert(
      std::is_same_v<typename Array::memory_space, typename View::memory_space> &&
          (detail::rank_of<View> == 1 ||
           std::is_same_v<typename Array::array_layout, Kokkos::LayoutRight>),
      "quadriga: a supplied array must be a LayoutRight View in the result's memory space");
  const auto offset =
      reinterpret_cast<std::uintptr_t>(&member) - reinterpret_cast<std::uintptr_t>(&result);
  if (offset >= sizeof result)
    detail::fail(detail::bad_argument, "supply: the View is no member of the result");
  if (!array.span_is_contiguous())
    detail::fail(detail::bad_shape, "supply: the array has gaps between its elements");
  result.storage.supply(member, View(array));
}

}  // namespace quadriga
