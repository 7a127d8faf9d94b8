#include <quadriga/error.hpp>
#include <quadriga/io/triangle_files.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    quadriga::io::parse_poly({reinterpret_cast<const char*>(data), size}, "fuzz");
  } catch (const quadriga::Error&) {
    // Refusal is the right answer to most inputs.
  }
  return 0;
}
