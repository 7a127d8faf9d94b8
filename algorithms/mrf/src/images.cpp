#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/mrf/images.hpp>

namespace quadriga::detail::mrf {
namespace {

template <class Array>
void check_size(const char* name, const Array& array, std::int64_t height, std::int64_t width) {
  if (array.extent[0] != height || array.extent[1] != width)
    fail(bad_shape, "mrf: ", name, " is ", array.extent[0], " x ", array.extent[1], "; expected ",
         height, " x ", width);
}

void check_channels(const char* name, std::int64_t channels, std::int64_t expected) {
  if (channels != expected)
    fail(bad_shape, "mrf: ", name, " has ", channels, " channels; expected ", expected);
}

}  // namespace

/// Calls body(y, x) for each entry of the first two axes.
template <class Space, class Array, class Body>
void for_each_pixel(const char* label, const Space& exec, const Array& array, const Body& body) {
  const std::int64_t count = array.extent[0] * array.extent[1];
  if (count > max_sites)
    fail(past_limit, "mrf: the image has ", count, " pixels; expected at most ", max_sites);
  const auto width = static_cast<Index>(array.extent[1]);
  for_each(
      label, exec, count, KOKKOS_LAMBDA(Index i) { body(i / width, i % width); });
}

/// A sample, and the range of the image's interpolation within half a pixel of it.
struct Interval {
  float value, low, high;

  template <class Sample>
  QUADRIGA_INLINE static Interval around(const Strided<const Sample, 3>& image, int y, int x,
                                         int channel) {
    const Sample centre = image(y, x, channel);
    const auto halfway = [&](int neighbour) {
      const auto mean = (centre + image(y, neighbour, channel)) / 2;  // in the samples' arithmetic
      return static_cast<float>(mean);
    };
    const float left = halfway(max(x - 1, 0)),
                right = halfway(min(x + 1, static_cast<int>(image.extent[1]) - 1));
    const auto value = static_cast<float>(centre);
    return {value, min(value, min(left, right)), max(value, max(left, right))};
  }

  QUADRIGA_INLINE float distance_to(float other) const {
    return max(max(other - high, low - other), 0.0F);
  }
};

template <class Space, class Sample>
void Images<Space, Sample>::stereo(const Space& exec, const Image& left, const Image& right,
                                   const Costs& costs, const StereoOptions& options) {
  const Call call(exec, "quadriga::mrf::stereo_costs");
  check_size("the right image", right, left.extent[0], left.extent[1]);
  check_channels("the right image", right.extent[2], left.extent[2]);
  check_size("costs", costs, left.extent[0], left.extent[1]);
  require_disjoint("mrf: costs", costs, "the left image", left);
  require_disjoint("mrf: costs", costs, "the right image", right);
  for_each_pixel(
      "quadriga::mrf::stereo_costs", exec, costs, KOKKOS_LAMBDA(int y, int x) {
        for (int d = 0; d < costs.extent[2]; ++d) {
          float sum = d > x ? options.cap : 0;
          for (int c = 0; c < left.extent[2] && d <= x; ++c) {
            float difference =
                fabs(static_cast<float>(left(y, x, c)) - static_cast<float>(right(y, x - d, c)));
            if (options.difference == StereoOptions::birchfield_tomasi) {
              const Interval here = Interval::around(left, y, x, c),
                             there = Interval::around(right, y, x - d, c);
              difference = min(here.distance_to(there.value), there.distance_to(here.value));
            }
            sum += options.squared ? difference * difference : difference;
          }
          costs(y, x, d) = min(sum, options.cap);
        }
      });
}

template <class Space, class Sample>
void Images<Space, Sample>::segmentation(const Space& exec, const Image& image,
                                         const ArrayRef<2>& colors, const Costs& costs) {
  const Call call(exec, "quadriga::mrf::segmentation_costs");
  check_size("colors", colors, costs.extent[2], image.extent[2]);
  check_size("costs", costs, image.extent[0], image.extent[1]);
  require_disjoint("mrf: costs", costs, "the image", image);
  require_disjoint("mrf: costs", costs, "colors", colors);
  for_each_pixel(
      "quadriga::mrf::segmentation_costs", exec, costs, KOKKOS_LAMBDA(int y, int x) {
        for (int label = 0; label < costs.extent[2]; ++label) {
          double squares = 0;
          for (int c = 0; c < image.extent[2]; ++c) {
            const double difference = image(y, x, c) - colors.real(label, c);
            squares += difference * difference;
          }
          costs(y, x, label) = static_cast<float>(sqrt(squares));
        }
      });
}

/// Throws if a known pixel lies beyond the labels, where it would only saturate them. Blocks.
template <class Space, class Image>
void check_greys(const Space& exec, const Image& image, const Image& known, std::int64_t labels) {
  const std::int64_t width = image.extent[1], count = image.extent[0] * width;
  const auto last = static_cast<float>(labels - 1);
  const FirstFault fault = find_fault(
      "quadriga::mrf::check_greys", exec, count, KOKKOS_LAMBDA(std::int64_t i) {
        const auto grey = static_cast<float>(image(i / width, i % width, 0));
        const bool missing = known.data && known(i / width, i % width, 0) == 0;
        return !missing && !(grey >= 0 && grey <= last);
      });
  if (!fault) return;
  const std::int64_t y = fault.index / width, x = fault.index % width;
  fail(bad_value(fault.index), "mrf: image(", y, ", ", x, ") is ",
       +read_back(exec, &image(y, x, 0)), ", but the labels are 0 to ", last,
       "; pass `white`, the sample that the last stands for");
}

template <class Space, class Sample>
void Images<Space, Sample>::denoising(const Space& exec, const Image& image, const Image* mask,
                                      const Costs& costs, float cap, std::optional<float> white) {
  const Call call(exec, "quadriga::mrf::denoising_costs");
  check_channels("the image", image.extent[2], 1);
  check_size("costs", costs, image.extent[0], image.extent[1]);
  if (mask) check_size("the mask", *mask, image.extent[0], image.extent[1]);
  if (mask) check_channels("the mask", mask->extent[2], 1);
  const Image known = mask ? *mask : Image();
  require_disjoint("mrf: costs", costs, "the image", image);
  require_disjoint("mrf: costs", costs, "the mask", known);
  if (white) expect(std::isfinite(*white) && *white > 0, "white", *white, "a positive number");
  const std::int64_t labels = costs.extent[2];
  const bool all_samples_fit = std::is_same_v<Sample, std::uint8_t> && labels > UINT8_MAX;
  if (!white && !all_samples_fit) check_greys(exec, image, known, labels);
  const double labels_per_sample = white ? static_cast<double>(labels - 1) / *white : 1;
  for_each_pixel(
      "quadriga::mrf::denoising_costs", exec, costs, KOKKOS_LAMBDA(int y, int x) {
        const bool missing = known.data && known(y, x, 0) == 0;
        const auto grey = static_cast<float>(image(y, x, 0) * labels_per_sample);
        for (int label = 0; label < costs.extent[2]; ++label) {
          const float difference = grey - static_cast<float>(label);
          costs(y, x, label) = missing ? 0 : min(difference * difference, cap);
        }
      });
}

template <class Space, class Sample>
void Images<Space, Sample>::contrast(const Space& exec, const Image& image, float threshold,
                                     float weight, const Plane& horizontal, const Plane& vertical) {
  const Call call(exec, "quadriga::mrf::contrast_weights");
  check_size("horizontal", horizontal, image.extent[0], image.extent[1] - 1);
  check_size("vertical", vertical, image.extent[0] - 1, image.extent[1]);
  require_disjoint("mrf: horizontal", horizontal, "vertical", vertical);
  require_disjoint("mrf: horizontal", horizontal, "the image", image);
  require_disjoint("mrf: vertical", vertical, "the image", image);
  const double limit = static_cast<double>(image.extent[2]) * threshold * threshold;
  for (const int down : {0, 1}) {
    const Plane weights = down ? vertical : horizontal;
    for_each_pixel(
        "quadriga::mrf::contrast_weights", exec, weights, KOKKOS_LAMBDA(int y, int x) {
          double squares = 0;
          for (int c = 0; c < image.extent[2]; ++c) {
            const double difference =
                static_cast<double>(image(y, x, c)) - image(y + down, x + 1 - down, c);
            squares += difference * difference;
          }
          weights(y, x) = squares < limit ? weight : 1;
        });
  }
}

#define QUADRIGA_IMAGES(Space, Sample) template struct Images<Space, Sample>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_IMAGES, std::uint8_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_IMAGES, std::uint16_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_IMAGES, float)

}  // namespace quadriga::detail::mrf
