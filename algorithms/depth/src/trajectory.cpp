#include <algorithm>
#include <quadriga/detail/default_arithmetic.hpp>
#include <quadriga/error.hpp>
#include <quadriga/trajectory.hpp>

#include "lens.hpp"
#include "motion.hpp"

namespace quadriga::detail {

// Through the quaternion, starting from its largest part, so that half turns lose nothing.
depth::Motion::Motion(const Affine& start_from_end) : shift(column_of(start_from_end, 3)) {
  const auto& m = start_from_end.rows;
  const double products[4][4] = {
      // of x, y, z and w with each other, times four
      {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
      {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
      {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
      {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
  int largest = 0;
  for (int k = 1; k < 4; ++k) largest = products[k][k] > products[largest][largest] ? k : largest;
  const double* q = products[largest];
  const Vector along{q[0], q[1], q[2]};
  if (along.length() == 0) return;
  axis = along * ((q[3] < 0 ? -1 : 1) / along.length());
  angle = 2 * angle_of(along.length(), fabs(q[3]));
}

void PoseTrack::check() const {
  if (times.size() != poses.size() || times.empty())
    fail(bad_shape, "Trajectory: there are ", times.size(), " times and ", poses.size(),
         " poses, but it needs equally many, and at least one");
  for (std::size_t k = 0; k < times.size(); ++k) {
    if (!depth::is_finite(times[k]) || (k > 0 && !(times[k] > times[k - 1])))
      fail(bad_value(static_cast<std::int64_t>(k)), "Trajectory: times[", k, "] is ",
           std::to_string(times[k]), ", but the times must be finite and rise");
    depth::check_pose("Trajectory", "a pose", poses[k]);
  }
}

Affine PoseTrack::at(double time, bool may_extend) const {
  using namespace depth;
  const DefaultArithmetic arithmetic;
  const auto after =
      static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  if (after > 0 && times[after - 1] == time) return composed(poses[after - 1], mount);
  const std::size_t first = std::min(std::max(after, std::size_t{1}), times.size() - 1) - 1;
  const double fraction =
      times.size() > 1 ? (time - times[first]) / (times[first + 1] - times[first]) : infinity;
  if (!(fabs(fraction - 0.5) <= (may_extend ? 2.5 : 0.5)))
    fail(bad_argument, "Trajectory: has no pose at the time ", std::to_string(time),
         "; its own run from ", std::to_string(times.front()), " to ",
         std::to_string(times.back()));
  const Motion motion(composed(inverted(poses[first]), poses[first + 1]));
  const Vector columns[] = {motion.turned({1, 0, 0}, fraction), motion.turned({0, 1, 0}, fraction),
                            motion.turned({0, 0, 1}, fraction), motion.shift * fraction};
  Affine step;
  for (int j = 0; j < 4; ++j)
    step.rows[0][j] = columns[j].x, step.rows[1][j] = columns[j].y, step.rows[2][j] = columns[j].z;
  return composed(composed(poses[first], step), mount);
}

}  // namespace quadriga::detail
