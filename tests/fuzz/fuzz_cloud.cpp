// PCD, PLY, LAS, raw scans and tables of points.
#include <quadriga/error.hpp>
#include <quadriga/io/cloud.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* name : {"told by its content", "scan.bin"}) {
    try {
      quadriga::io::parse_cloud({reinterpret_cast<const char*>(data), size}, name);
    } catch (const quadriga::Error&) {
      // Refusal is the right answer to most inputs.
    }
  }
  return 0;
}
