// Calibrations, extrinsics and poses. A form feed starts the text of the extrinsics.
#include <quadriga/error.hpp>
#include <quadriga/io/calibration.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = quadriga::io;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto cut = text.find('\f');
  io::CalibrationChoice choice;
  if (cut != std::string_view::npos) choice.extrinsics = text.substr(cut + 1);
  for (int variant = 0; variant < 3; ++variant) {
    choice.is_rectified = variant == 0;
    try {
      if (variant < 2) io::parse_calibration(text.substr(0, cut), "fuzz", choice);
      if (variant == 2) io::parse_poses(text, "fuzz");
    } catch (const quadriga::Error&) {
      // Refusal is the right answer to most inputs.
    }
  }
  return 0;
}
