#include "paths.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <quadriga/io/file.hpp>

namespace quadriga::cli {
namespace {

namespace fs = std::filesystem;
using detail::fail;

void check_output(const OutputPath& output) {
  const auto& [flag, path, extensions] = output;
  if (std::count(extensions.begin(), extensions.end(), io::extension(path)) == 0) {
    std::string choices;
    for (const std::string& extension : extensions)
      choices.append(choices.empty() ? "" : "|").append(extension);
    fail(flag, ": ", path, ": the extension must be ", choices);
  }
  std::error_code missing;
  const bool exists = fs::exists(path, missing);
  const fs::path folder = (exists ? fs::canonical(path) : fs::absolute(path)).parent_path();
  if (!fs::is_directory(folder, missing)) fail(flag, ": ", path, ": its folder does not exist");
  if (fs::is_directory(path, missing)) fail(flag, ": ", path, ": is a folder");
  if (exists && access(path.c_str(), W_OK) != 0) fail(flag, ": ", path, ": is write-protected");
  if (!fs::is_other(path, missing) && access(folder.c_str(), W_OK) != 0)
    fail(flag, ": ", path, ": its folder is write-protected");
}

}  // namespace

void check_outputs(const std::vector<OutputPath>& outputs, const std::vector<std::string>& inputs) {
  std::map<io::detail::FileIdentity, std::string> taken;
  for (const std::string& input : inputs)
    taken.emplace(io::detail::identify_file(input), "input " + input);
  for (const OutputPath& output : outputs) {
    const auto [owner, is_free] =
        taken.emplace(io::detail::identify_file(output.path), "output of " + output.flag);
    if (!is_free) fail(output.flag, ": ", output.path, ": would replace the ", owner->second);
  }
  std::for_each(outputs.begin(), outputs.end(), check_output);
}

}  // namespace quadriga::cli
