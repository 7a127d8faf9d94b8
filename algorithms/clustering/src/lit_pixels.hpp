// Turns an image into sorted cells, and their labels into an image. A segment is up to 64 pixels
// of one row, with a bit for each.
#pragma once

#include <quadriga/detail/clustering_inputs.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scan.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail::clustering {

constexpr std::int64_t max_pixels = 2'000'000'000;

struct Segments {
  static constexpr Index length = 64;

  ArrayRef<2> image;
  Index per_row;
  Span<std::uint64_t> lit;
  Span<Index> first_cell;  ///< With a last entry for the total.

  QUADRIGA_INLINE Index row(Index segment) const { return segment / per_row; }
  QUADRIGA_INLINE Index first_column(Index segment) const { return segment % per_row * length; }
  QUADRIGA_INLINE Index pixels(Index segment) const {
    return min(length, static_cast<Index>(image.extent[1]) - first_column(segment));
  }

  /// Returns visit(address of the segment's first pixel, as its own type).
  template <class Visitor>
  QUADRIGA_INLINE auto with_pixels(Index segment, const Visitor& visit) const {
    return image.visit<std::uint8_t, std::uint16_t, std::int32_t, float, double>(
        [&](const auto& pixels) { return visit(&pixels(row(segment), first_column(segment))); });
  }
};

/// A bit for each of the 64 bytes that is not zero, eight at a time.
template <int Alignment>
QUADRIGA_INLINE std::uint64_t nonzero_bytes(const void* bytes) {
  constexpr std::uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
  std::uint64_t words[8], lit = 0;
  memcpy(words, __builtin_assume_aligned(bytes, Alignment), sizeof words);
  QUADRIGA_UNROLL
  for (int k = 0; k < 8; ++k) {
    const std::uint64_t high_bits = (((words[k] & low_bits) + low_bits) | words[k]) & ~low_bits;
    lit |= high_bits * 0x0002040810204081 >> 56 << 8 * k;
  }
  return lit;
}

template <class Shape>
struct MarkLitPixels {
  Segments segments;
  float min_value;

  template <class Pixel>
  QUADRIGA_INLINE std::uint64_t mark(const Pixel* pixels, Index count) const {
    const std::int64_t stride = segments.image.stride[1];
    constexpr int alignment = Shape::word_alignment;
    if (sizeof(Pixel) == 1 && min_value <= 1 && stride == 1 && count == Segments::length &&
        reinterpret_cast<std::uintptr_t>(pixels) % alignment == 0) {
      return nonzero_bytes<alignment>(pixels);
    }
    std::uint64_t lit = 0;
    for (Index k = 0; k < count; ++k) {
      const auto value = static_cast<float>(pixels[k * stride]);
      lit |= static_cast<std::uint64_t>((value >= min_value) & (value != 0)) << k;
    }
    return lit;
  }

  QUADRIGA_INLINE void operator()(Index segment) const {
    const std::uint64_t lit = segments.with_pixels(
        segment, [&](const auto* pixels) { return mark(pixels, segments.pixels(segment)); });
    segments.lit[segment] = lit;
    segments.first_cell[segment] = popcount(lit);
  }
};

template <class Shape, class Space>
Segments mark_lit_pixels(const Space& exec, const ArrayRef<2>& image, float min_value,
                         Scratch<Space>& scratch) {
  const auto per_row =
      static_cast<Index>(divide_up<std::int64_t>(image.extent[1], Segments::length));
  const std::int64_t count = per_row * image.extent[0];
  const Segments segments{image, per_row, take<std::uint64_t>(scratch, count),
                          take<Index>(scratch, count + 1)};
  for_each("quadriga::clustering::mark_pixels", exec, count,
           MarkLitPixels<Shape>{segments, min_value});
  exclusive_scan(exec, segments.first_cell, scratch.workspace());
  return segments;
}

struct ListLitPixels {
  Segments segments;
  Span<std::uint32_t> module, columns, rows;  // the one module serves all cells
  Span<float> values;

  int lane_bits;  ///< 4 if 16 threads share a segment, to store side by side; else 0.

  QUADRIGA_INLINE void operator()(std::int64_t thread) const {
    if (thread == 0) module[0] = 0;
    const auto segment = static_cast<Index>(thread >> lane_bits);
    const std::uint64_t lit = segments.lit[segment];
    const std::uint64_t own =
        lane_bits == 0 ? lit : lit & std::uint64_t{0x0001000100010001} << thread % 16;
    if (own == 0) return;
    segments.with_pixels(segment, [&](const auto* pixels) {
      for (std::uint64_t rest = own; rest != 0; rest &= rest - 1) {
        const Index k = lowest_bit(rest);
        const Index cell =
            segments.first_cell[segment] + popcount(lit & ((std::uint64_t{1} << k) - 1));
        columns[cell] = segments.first_column(segment) + k;
        rows[cell] = segments.row(segment);
        values[cell] = static_cast<float>(pixels[k * segments.image.stride[1]]);
      }
    });
  }
};

template <class Shape, class Space>
CellArrays list_lit_pixels(const Space& exec, const Segments& segments, Index count,
                           Scratch<Space>& scratch) {
  const ListLitPixels list{segments,
                           take<std::uint32_t>(scratch, 1),
                           take<std::uint32_t>(scratch, count),
                           take<std::uint32_t>(scratch, count),
                           take<float>(scratch, count),
                           Shape::segment_lanes == 16 && count > 2 * segments.lit.size ? 4 : 0};
  for_each<std::int64_t>("quadriga::clustering::list_pixels", exec,
                         segments.lit.size << list.lane_bits, list);
  CellArrays cells;
  cells.module = {list.module.data, {count}, {0}};
  cells.channel0 = {list.columns.data, {count}, {1}};
  cells.channel1 = {list.rows.data, {count}, {1}};
  cells.value = list.values;
  return cells;
}

/// A thread that has a segment to itself clears it, and then visits its bits.
template <class Shape>
struct PaintLabels {
  static constexpr Index lanes = Shape::segment_lanes;
  Segments segments;
  Span<const Index> cell_labels;
  Span<Index> image;

  QUADRIGA_INLINE void operator()(std::int64_t thread) const {
    const auto segment = static_cast<Index>(thread / lanes);
    const Index count = segments.pixels(segment);
    const Span<Index> labels = image.subspan(
        segments.row(segment) * segments.image.extent[1] + segments.first_column(segment), count);
    std::uint64_t lit = segments.lit[segment];
    Index cell = segments.first_cell[segment];
    if constexpr (lanes > 1) {
      for (auto k = static_cast<Index>(thread % lanes); k < count; k += lanes) {
        const Index before = popcount(lit & ((std::uint64_t{1} << k) - 1));
        labels[k] = lit >> k & 1 ? cell_labels[cell + before] : no_cluster;
      }
    } else {
      if (count == Segments::length) {  // a constant length is a few vector stores
        for (Index k = 0; k < Segments::length; ++k) labels[k] = no_cluster;
      } else {
        for (Index k = 0; k < count; ++k) labels[k] = no_cluster;
      }
      for (; lit != 0; lit &= lit - 1) labels[lowest_bit(lit)] = cell_labels[cell++];
    }
  }
};

}  // namespace quadriga::detail::clustering
