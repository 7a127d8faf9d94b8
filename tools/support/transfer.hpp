// Between host vectors and Views, for the command line, the tests and the benchmarks.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/io/array.hpp>
#include <quadriga/result.hpp>
#include <vector>

namespace quadriga::support {

template <class T, int Rank>
struct Pointers {
  using type = typename Pointers<T*, Rank - 1>::type;
};
template <class T>
struct Pointers<T, 0> {
  using type = T;
};

/// A row-major View on `Space` that holds `values`: 1-D without extents.
template <class Space, class T, class... Extents>
auto upload(const Space& exec, const std::vector<T>& values, Extents... extents) {
  if constexpr (sizeof...(Extents) == 0) {
    return upload(exec, values, values.size());
  } else {
    ResultView<typename Pointers<T, sizeof...(Extents)>::type, Space> view(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("uploaded")),
        static_cast<std::size_t>(extents)...);
    if (view.size() != values.size()) throw std::logic_error("upload: the extents do not fit");
    detail::copy_from_host(exec, view.data(), values.data(), view.size());
    detail::fence(exec, "upload");
    return view;
  }
}

/// The elements of a row-major View on `Space`.
template <class Space, class View>
auto download(const Space& exec, const View& view) {
  static_assert(static_cast<int>(View::rank) < 2 ||
                std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>);
  std::vector<typename View::non_const_value_type> values(view.size());
  detail::copy_to_host(exec, values.data(), view.data(), view.size());
  return values;
}

template <class Space, class View>
auto download_array(const Space& exec, const View& view) {
  io::Array<typename View::non_const_value_type> array{{}, download(exec, view)};
  for (int axis = 0; axis < static_cast<int>(View::rank); ++axis)
    array.shape.push_back(static_cast<std::int64_t>(view.extent(axis)));
  return array;
}

}  // namespace quadriga::support
