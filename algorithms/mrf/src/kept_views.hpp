// Views of a result that a call starts from.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/result.hpp>

namespace quadriga::detail::mrf {

/// Checks a View that the caller, or an earlier run, has filled.
template <class View, class... Extents>
void check_kept(const char* name, const View& view, std::int64_t least_rows, bool or_more,
                Extents... extents) {
  int axis = 0;
  const auto rows = static_cast<std::int64_t>(view.extent(0));
  if ((rows == least_rows || (or_more && rows > least_rows)) &&
      ((view.extent(++axis) == static_cast<std::size_t>(extents)) && ...))
    return;
  fail(bad_shape, "mrf: cannot start from this result: its `", name, "` should be ", least_rows,
       ((" x " + std::to_string(extents)) + ...));
}

/// Gives `view` this many rows, of which the first `old_rows` keep their values. Afterwards it is
/// the storage's, whatever it was before.
template <class Space, class View, class... Extents>
void resize(const Space& exec, ResultStorage& storage, View& view, const char* label,
            std::int64_t old_rows, std::int64_t rows, Extents... extents) {
  const View old = old_rows > 0 ? view : View();
  storage.fit(exec, view, label, rows, extents...);
  if (old_rows == 0 || old.data() == view.data()) return;
  const auto kept = as_span(view).subspan(0, (old_rows * ... * extents));
  require_disjoint(label, kept, "the View that it starts from", as_span(old).subspan(0, kept.size));
  copy(label, exec, kept, old.data());
  fence(exec, label);  // before the old memory goes
}

}  // namespace quadriga::detail::mrf
