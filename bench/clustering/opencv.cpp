// OpenCV's labelling with statistics, on one thread and on all, into images that it reuses.
#include <opencv2/imgproc.hpp>

#include "inputs.hpp"
#include "partition_digest.hpp"

namespace quadriga::bench {
namespace {

Trial opencv_trial(const MaskCase& mask_case, int threads) {
  struct State {
    cv::Mat mask, labels, statistics, centres;
    int clusters = 0;
  };
  const auto state = std::make_shared<State>();
  state->mask = cv::Mat(*input_of(mask_case), true).reshape(1, mask_side);
  cv::setNumThreads(threads);
  return {[state] {
            constexpr int background = 1;
            state->clusters =
                cv::connectedComponentsWithStats(state->mask, state->labels, state->statistics,
                                                 state->centres, 8) -
                background;
          },
          [state] {
            const cv::Mat& labels = state->labels;
            return Counters{
                {"check", state->clusters},
                {"digest", partition_digest(labels.ptr<std::int32_t>(), labels.total(), 0)}};
          }};
}

const Registration registration([] {
  for (const MaskCase& mask_case : mask_cases()) {
    add(mask_case.which, "opencv", [=] { return opencv_trial(mask_case, 1); });
    // On all threads OpenCV keeps statistics for every label in every stripe: gigabytes from 1% up.
    if (mask_case.density < 0.01)
      add(mask_case.which, "opencv_threads", [=] { return opencv_trial(mask_case, -1); });
  }
});

}  // namespace
}  // namespace quadriga::bench
