// What the formats of calibrations share: matrices as row-major lists of numbers.
#pragma once

#include <quadriga/error.hpp>
#include <quadriga/io/calibration.hpp>

namespace quadriga::io::detail {

using quadriga::Affine;
using quadriga::detail::fail;
using Numbers = std::vector<double>;

// `place` names the file and the matrix, for messages.

/// From a 3 x 3 rotation, or a 3 x 4 or 4 x 4 pose.
Affine to_pose(const Numbers& matrix, const std::string& place);

/// From a 3 x 3 camera matrix or a 3 x 4 projection. Returns the offset that the latter contains.
Affine set_intrinsics(Camera& camera, const Numbers& matrix, const std::string& place);

void set_distortion(Camera& camera, CameraModel model, const Numbers& coefficients,
                    const std::string& place);
void set_size(Camera& camera, const Numbers& size, const std::string& place);

/// Whether the text has the lines "key: numbers" of a KITTI calibration.
bool is_kitti(std::string_view text);

Calibration parse_kitti(std::string_view text, const std::string& name,
                        const CalibrationChoice& choice);

/// KITTI's R and T, or a bare matrix; nothing if the text is neither.
std::optional<Affine> parse_plain_extrinsics(std::string_view text, const std::string& name);

}  // namespace quadriga::io::detail
