// Also exercises the table reader, which every text format shares.
#include <quadriga/error.hpp>
#include <quadriga/io/planar.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    quadriga::io::parse_planar_points({reinterpret_cast<const char*>(data), size}, "fuzz",
                                      quadriga::io::Heights::keep);
  } catch (const quadriga::Error&) {
    // Refusal is the right answer to most inputs.
  }
  return 0;
}
