#include <quadriga/error.hpp>
#include <quadriga/io/mrf.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quadriga;
  try {
    const auto model = io::parse_uai({reinterpret_cast<const char*>(data), size}, "fuzz");
    if (!io::as_grid(model)) io::as_graph(model, "fuzz");
  } catch (const Error&) {
    // Refusal is the right answer to most inputs.
  }
  return 0;
}
