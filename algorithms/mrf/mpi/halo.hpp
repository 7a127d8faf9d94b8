#pragma once

#include <quadriga/detail/mpi/transport.hpp>
#include <quadriga/detail/mrf/inputs.hpp>

#include "../src/tuning.hpp"

namespace quadriga::detail::mrf {

/// A rank's window on the rows of a grid: its own, and `depth` more on each side, which may belong
/// to several ranks. An array over a window is (planes, rows, row_size). A volume's
/// slices count as rows here.
class Halo {
 public:
  Halo(const Ranks& ranks, const std::vector<int>& first_rows, int depth)
      : own_begin(first_rows[ranks.self()]), own_end(first_rows[ranks.self() + 1]) {
    const auto window_of = [&](int rank) {
      const int first = first_rows[rank], last = first_rows[rank + 1];
      if (first == last) return std::pair(first, last);
      return std::pair(first - min(depth, first), last + min(depth, first_rows.back() - last));
    };
    std::tie(begin, end) = window_of(ranks.self());
    for (int rank = 0; rank < ranks.count(); ++rank) {
      const auto [first, last] = window_of(rank);
      const bool other = rank != ranks.self();
      sent_from_.push_back(max(first, own_begin));
      sent_.push_back(other ? max(min(last, own_end) - sent_from_.back(), 0) : 0);
      received_.push_back(
          other ? max(min(first_rows[rank + 1], end) - max(first_rows[rank], begin), 0) : 0);
    }
  }

  int own() const { return own_end - own_begin; }
  int height() const { return end - begin; }

  Sites own_sites(Sites window) const {
    window.unary = window.costs((own_begin - begin) * window.stride(window.axes - 1));
    (window.axes == 3 ? window.depth : window.height) = own();
    return window;
  }

  /// Copies an array over the own rows into one over the window, and back.
  template <class Space, class T>
  void place(const Space& exec, Span<const T> rows, Span<T> window, int planes) const {
    if (own() == 0) return;
    const std::int64_t size = rows.size / planes, row_size = size / own();
    copy_planes(exec, rows.data, size, window.data + (own_begin - begin) * row_size,
                height() * row_size, planes, size);
  }
  template <class Space, class T>
  void crop(const Space& exec, Span<T> window, Span<T> rows, int planes) const {
    if (own() == 0) return;
    const std::int64_t size = rows.size / planes, row_size = size / own();
    copy_planes(exec, window.data + (own_begin - begin) * row_size, height() * row_size, rows.data,
                size, planes, size);
  }

  /// Fetches the other ranks' rows of `window`.
  template <class Space, class T>
  void refresh(const Space& exec, Ranks& ranks, Span<T> window, int planes, std::int64_t row_size,
               Workspace<Space>& workspace) const {
    if (ranks.count() == 1 || row_size == 0) return;
    Scratch scratch(exec, workspace);
    const std::int64_t item = planes * row_size, plane_size = height() * row_size;
    const auto outgoing = take<T>(scratch, Ranks::sum(sent_, ranks.count()) * item);
    const auto incoming = take<T>(scratch, (height() - own()) * item);
    T* packed = outgoing.data;
    for (int rank = 0; rank < ranks.count(); packed += sent_[rank++] * item) {
      if (const std::int64_t size = sent_[rank] * row_size; size > 0)
        copy_planes(exec, window.data + (sent_from_[rank] - begin) * row_size, plane_size, packed,
                    size, planes, size);
    }
    with_staging<Space, T>(exec, ranks, outgoing, incoming, workspace, [&](const T* from, T* to) {
      ranks.exchange(from, sent_, to, received_, item * sizeof(T), Partners::few);
    });
    packed = incoming.data;
    for (int rank = 0, row = 0; rank < ranks.count(); packed += received_[rank++] * item) {
      const std::int64_t size = received_[rank] * row_size;
      copy_planes(exec, packed, size, window.data + row * row_size, plane_size, planes, size);
      row += rank == ranks.self() ? own() : received_[rank];
    }
  }

  /// The window of an array(layer, y, x) of which this rank has its first `rows` own layers.
  template <class T, class Space>
  Strided<const T, 3> extend(const Space& exec, Ranks& ranks, const ArrayRef<3>& array,
                             std::int64_t rows, int layer_height, int layer_width,
                             Scratch<Space>& scratch) const {
    const int size = layer_height * layer_width;
    const auto window = take<T>(scratch, height() * size);
    const auto inner = window.subspan((own_begin - begin) * size, own() * size);
    for_each(
        "quadriga::mpi::mrf::pack", exec, inner.size, KOKKOS_LAMBDA(Index i) {
          const int layer = i / size, y = i % size / layer_width, x = i % layer_width;
          inner[i] = layer >= rows      ? 0
                     : array.holds<T>() ? array.as<T>()(layer, y, x)
                                        : array.real<T>(layer, y, x);
        });
    refresh(exec, ranks, window, 1, size, scratch.workspace());
    return {window.data, {height(), layer_height, layer_width}, {size, layer_width, 1}};
  }

  template <class Space, class T>
  static void copy_planes(const Space& exec, const T* from, std::int64_t from_stride, T* to,
                          std::int64_t to_stride, int planes, std::int64_t size) {
    constexpr std::int64_t run = ShapeOf<Space>::copy_run;
    const std::int64_t runs = divide_up(size, run);
    for_each<std::int64_t>(
        "quadriga::mpi::mrf::copy_rows", exec, planes * runs, KOKKOS_LAMBDA(std::int64_t i) {
          const std::int64_t plane = i / runs, first = i % runs * run,
                             last = min(first + run, size);
          for (std::int64_t j = first; j < last; ++j)
            to[plane * to_stride + j] = from[plane * from_stride + j];
        });
  }

  int begin, own_begin, own_end, end;  ///< In the whole grid.

 private:
  std::vector<int> sent_from_, sent_, received_;  // rows, for each rank
};

}  // namespace quadriga::detail::mrf
