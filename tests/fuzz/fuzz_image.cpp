#include <quadriga/error.hpp>
#include <quadriga/io/image.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    quadriga::io::parse_image(bytes, "fuzz");
  } catch (const quadriga::Error&) {
    // Refusal is the right answer to most inputs.
  }
  return 0;
}
