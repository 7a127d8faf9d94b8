// Fuzzes our reading of the datasets; the container is libhdf5's to parse.
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/detail/opengm.hpp>

namespace {

/// Each dataset that is asked for runs to the next 255. Other bytes are small numbers, function
/// types or extremes.
struct FuzzedDatasets final : quadriga::io::detail::Datasets {
  std::string_view rest;

  template <class T>
  std::vector<T> take(T lowest, T highest) {
    std::vector<T> values;
    while (!rest.empty()) {
      const int byte = static_cast<unsigned char>(rest.front());
      rest.remove_prefix(1);
      if (byte == 255) break;
      values.push_back(byte == 254   ? highest
                       : byte == 253 ? lowest
                       : byte >= 200 ? 15800 + byte
                                     : byte);
    }
    return values;
  }
  std::vector<std::int64_t> integers(const std::string&) override {
    return take<std::int64_t>(INT64_MIN, INT64_MAX);
  }
  std::vector<double> reals(const std::string&) override { return take(-1e308, HUGE_VAL); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quadriga;
  FuzzedDatasets datasets;
  datasets.rest = {reinterpret_cast<const char*>(data), size};
  try {
    const auto model = io::detail::decode_opengm(datasets, "fuzz");
    if (!io::as_grid(model)) io::as_graph(model, "fuzz");
  } catch (const Error&) {
    // Refusal is the right answer to most inputs.
  }
  return 0;
}
