// What all results share. A result is a struct of Views in one memory space: Mesh<Space>, say,
// names BasicMesh<Space::memory_space>, so spaces that share their memory share their results.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <any>
#include <memory>
#include <quadriga/backends/memory.hpp>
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
  struct Entry {
    std::string label;
    std::any object;
    AnyArray memory;
    std::uintptr_t place = 0;  ///< Of the member for which it was supplied.
  };

 public:
  /// Makes `view` an uninitialised array of `rows` x `inner...` (run-time extents only). If the
  /// array was long enough and not shared, it keeps its contents.
  template <class Space, class View, class... Inner>
  void fit(const Space& exec, View& view, const char* label, std::int64_t rows, Inner... inner) {
    Entry* const given = supplied_for(view);
    Entry& entry = given ? *given : own_entry<View>(label);
    View& full = std::any_cast<View&>(entry.object);
    const auto wanted = static_cast<std::size_t>(rows);
    [[maybe_unused]] int axis = 0;
    const bool same_rows = ((full.extent(++axis) == static_cast<std::size_t>(inner)) && ...);
    const bool fits = same_rows && full.extent(0) >= wanted;
    if (given && !fits && rows > 0)
      fail(bad_shape, "the array supplied for ", label, " must be ", rows,
           (std::string() + ... + (" x " + std::to_string(inner))), ", or have more rows");
    if (!given && !fits) {
      // Lengths that depend on the data wander; the slack saves most second allocations.
      const std::size_t capacity = sizeof...(Inner) == 0 ? wanted + wanted / 32 + 1024 : wanted;
      view = full = View();
      entry.memory = {};
      full = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)),
                  capacity, static_cast<std::size_t>(inner)...);
      entry.memory = Span<typename View::value_type>{full.data(), std::int64_t(full.size())};
      prefer_huge_pages<Space>(full.data(), full.size() * sizeof(*full.data()));
    }
    view = first_rows(full, wanted, std::make_index_sequence<static_cast<int>(View::rank) - 1>());
  }

  /// The memory that `fit` will give to `view` for up to `rows`. The view stays as it is, though it
  /// may be in that memory.
  template <class Space, class View>
  auto reserve(const Space& exec, const View& view, const char* label, std::int64_t rows) {
    View room = view;
    fit(exec, room, label, rows);
    return as_span(room);
  }

  bool has_supplied() const {
    return std::any_of(entries_.begin(), entries_.end(),
                       [](const auto& entry) { return entry->place != 0; });
  }

  /// Makes `fit` give `array` to `view`, a member of the result that holds this.
  template <class View>
  void supply(const View& view, const View& array) {
    const auto replaced = [&](const auto& entry) { return entry->place == place_of(view); };
    for (const auto& entry : entries_) {
      if (!replaced(entry))
        require_disjoint("the supplied array", as_span(array), entry->label.c_str(), entry->memory);
    }
    entries_.erase(std::remove_if(entries_.begin(), entries_.end(), replaced), entries_.end());
    entries_.push_back(
        std::make_shared<Entry>(Entry{"a supplied array", array, as_span(array), place_of(view)}));
  }

  /// Null if none. A copy of the result cannot be given its own, so none may be alive.
  template <class View>
  Entry* supplied_for(const View& view) const {
    for (const auto& entry : entries_) {
      if (entry->place != place_of(view)) continue;
      if (entry.use_count() == 1) return entry.get();
      fail(Cause{ErrorCode::overlap},
           "a copy of the result shares its supplied array; deep_copy what you keep");
    }
    return nullptr;
  }

  /// An object that lives as long as the result; made on first use, and anew if it is shared.
  template <class T>
  T& keep(const char* label) {
    return std::any_cast<T&>(own_entry<T>(label).object);
  }

  /// Throws if refilling the result would write over one of `inputs`.
  template <class... Arrays>
  void require_apart_from(const char* name, const Arrays&... inputs) const {
    for (const auto& entry : entries_) {
      if (entry.use_count() == 1)
        (require_disjoint("the result", entry->memory, name, inputs), ...);
    }
  }

 private:
  /// Stays the same when the result is copied or moved.
  template <class View>
  std::uintptr_t place_of(const View& member) const {
    return reinterpret_cast<std::uintptr_t>(&member) - reinterpret_cast<std::uintptr_t>(this);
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
};

}  // namespace detail

/// Makes later calls write `member`, a View of `result`, into the caller's `array` instead of
/// memory of their own. The member is then the rows of it that a call needs; if it has too few, or
/// other extents, the call throws.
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
  if constexpr (constexpr auto columns = std::extent_v<typename View::data_type>; columns > 0) {
    if (array.extent(1) != columns)
      detail::fail(detail::bad_shape, "supply: the array must have ", columns, " columns");
  }
  result.storage.supply(member, View(array));
}

}  // namespace quadriga
