// Draws a map, leaving out the chunks that cannot change the image. A sample of the chunks goes
// first and ever larger ones follow, each tested against what is drawn so far: a pixel that many
// chunks reach is soon near its final depth, and turns nearly all the rest away.

#include "draw.hpp"

namespace quadriga::detail::depth {

namespace {

template <class Space, class Word, class Model>
struct ListVisibleChunks {
  /// Reading more pixels than this would cost as much as drawing the chunk.
  static constexpr Index largest_test = 512;

  Span<const Bounds<3>> boxes;
  Optics optics;
  const ScanPose* pose;
  ZBuffer<Word> buffer;
  Index first;
  Index spacing;  ///< This pass takes the multiples of `spacing`...
  bool is_first;  ///< ...that, unless it is the first, are not multiples of four times that.
  Index* list;
  Index* listed;

  QUADRIGA_INLINE bool may_show(const Bounds<3>& box) const {
    if (box.low[0] > box.high[0]) return false;
    Interval side[3];
    double size = 0, rounding = 0;
    for (int i = 0; i < 3; ++i) {
      const double* row = pose->camera_from_points.rows[i];
      side[i] = row[3];
      for (int j = 0; j < 3; ++j) {
        side[i].low += row[j] * (row[j] < 0 ? box.high[j] : box.low[j]);
        side[i].high += row[j] * (row[j] < 0 ? box.low[j] : box.high[j]);
      }
      size += max(side[i].high, -side[i].low);
      rounding += 0x1p-40 * fabs(row[3]);
    }
    // Far more than the rounding errors here, and than those of a depth in floats.
    double slack = 0x1p-19 * size + rounding;
    // Nothing moves further than this in the frame of a rolling shutter.
    slack +=
        optics.readout.shift.length() * (1 + optics.readout.angle) + optics.readout.angle * size;
    if (!(slack + size < 1e30)) return true;
    for (Interval& interval : side) interval = {interval.low - slack, interval.high + slack};

    const FloatOptics& limits = optics.floats;
    const double nearest =
        limits.is_range
            ? Vector{side[0].least_size(), side[1].least_size(), side[2].least_size()}.length()
            : side[2].low;
    const double farthest = limits.is_range ? size + 3 * slack : side[2].high;
    if (nearest > limits.max_depth || farthest < limits.min_depth) return false;

    // Only what is within the farthest radius can reach the canvas.
    const auto [point, square] =
        Model::ideal(optics.lens, Point3<Interval>{side[0], side[1], side[2]});
    const double reach = min(optics.farthest, 1e9) * (1 + 1e-9);
    if (square.low > reach * reach && optics.farthest < 1e9) return false;
    const Point2<Interval> held{Model::field == Field::panorama ? point.x : point.x.within(reach),
                                point.y.within(reach)};
    const auto& k = optics.lens.k;
    const Point2<Interval> image =
        to_pixels<Model::terms>(k, distorted<Model::terms>(k, held, square.within(reach * reach)));
    const auto pixels = [&](Interval range) {
      constexpr double margin = 1e-5;
      return Interval(floor(range.low + 0.5 - margin), floor(range.high + 0.5 + margin)) +
             limits.canvas.border;
    };
    Interval columns = pixels(image.x);
    if (optics.wraps && columns.high >= optics.width() + limits.canvas.border) columns.low = 0;
    const Interval rows = pixels(image.y);
    if (optics.farthest >= 1e9 || !is_finite(columns.low + columns.high + rows.low + rows.high))
      return true;
    return may_win(columns, rows, static_cast<float>(max<double>(nearest, limits.min_depth)));
  }

  /// Whether some pixel of the rectangle is not yet nearer than `depth`.
  QUADRIGA_INLINE bool may_win(Interval columns, Interval rows, float depth) const {
    const Canvas& canvas = optics.floats.canvas;
    if (columns.high < 0 || rows.high < 0 || columns.low >= canvas.width ||
        rows.low >= canvas.height)
      return false;
    const auto left = static_cast<Index>(max(columns.low, 0.0)),
               top = static_cast<Index>(max(rows.low, 0.0));
    const auto right = static_cast<Index>(min(columns.high, canvas.width - 1.0));
    const auto bottom = static_cast<Index>(min(rows.high, canvas.height - 1.0));
    if ((right - left + 1) * (bottom - top + 1) > largest_test) return true;
    for (Index row = top; row <= bottom; ++row) {
      Word farthest = 0;
      for (Index column = left; column <= right; ++column)
        farthest = max(farthest, buffer.words[row * canvas.width + column]);
      if (farthest >= ZBuffer<Word>::pack(depth, 0)) return true;
    }
    return false;
  }

  QUADRIGA_INLINE void operator()(Index k) const {
    k += first;
    if (!is_first && k % 4 == 0) return;
    if (may_show(boxes[k * spacing])) list[Atomic<Space>::add(listed, 1)] = k * spacing;
  }
};

}  // namespace

template <class Space, class Word>
void draw_map(const Space& exec, Painter painter, const Optics& optics, const Target<Word>& target,
              Span<const Bounds<3>> boxes, Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  constexpr int passes = 4;
  // Long passes go in slices, so that the list takes no more memory than an image.
  const auto chunks = static_cast<Index>(boxes.size);
  const Index slice = min(chunks, max(optics.floats.canvas.size() / 8 * 7, 1 << 16));
  const auto list = take<Index>(scratch, slice);
  const auto lengths = take<Index>(scratch, passes * divide_up(chunks, slice));
  fill("quadriga::depth::clear_lists", exec, lengths, 0);
  Index* listed = lengths.data;
  for (int pass = 0; pass < passes; ++pass) {
    const Index spacing = 1 << 2 * (passes - 1 - pass), samples = divide_up(chunks, spacing);
    for (Index first = 0; first < samples; first += slice, ++listed) {
      painter.batches.bound = min(slice, samples - first);
      painter.batches.list = list.data;
      painter.batches.listed = listed;
      visit_model(optics.lens.form, [&](auto model) {
        for_each("quadriga::depth::cull", exec, painter.batches.bound,
                 ListVisibleChunks<Space, Word, decltype(model)>{
                     boxes, optics, target.camera.poses.data, target.buffer, first, spacing,
                     pass == 0, list.data, listed});
      });
      draw<Space, Word>(exec, painter, optics, {&target, 1}, ThreadImages::shared, workspace);
    }
  }
}

#define QUADRIGA_DRAW_MAP(Space, Word) \
  template decltype(draw_map<Space, Word>) draw_map<Space, Word>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_DRAW_MAP, std::uint32_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_DRAW_MAP, std::uint64_t)

}  // namespace quadriga::detail::depth
