#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <quadriga/error.hpp>

#include "program.hpp"

namespace quadriga::cli {

void run_demo(Settings settings, const std::vector<std::string>& backends,
              const std::string& folder, Report& report) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) detail::fail(folder, ": cannot make the folder: ", error.message());
  settings.repeat = std::max(settings.repeat, 3);  // the median then leaves out the cold call

  const bool table = !settings.json;
  if (table) {
    std::printf("%-10s", "");
    for (const std::string& backend : backends) std::printf("%13s", backend.c_str());
    std::printf("   scene, picture\n");
  }
  for (const auto& command : commands()) {
    const std::string name = command->describe().name;
    const std::string picture = (std::filesystem::path(folder) / (name + ".png")).string();
    if (table) std::printf("%-10s", name.c_str());
    DemoResult result;
    for (const std::string& backend : backends) {
      settings.backend = backend;
      result = command->demo(settings, backend == backends.back() ? picture : "");
      report.add(std::string(name).append("_").append(backend).append("_ms"), result.milliseconds);
      if (table) std::printf("%10.2f ms", result.milliseconds);
      std::fflush(stdout);
    }
    if (table) std::printf("   %s, %s\n", result.scene.c_str(), picture.c_str());
  }
}

}  // namespace quadriga::cli
