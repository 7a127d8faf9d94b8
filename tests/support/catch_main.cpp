// Catch2's implementation and the helpers that need no Kokkos.
#define CATCH_CONFIG_RUNNER
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <quadriga/io/file.hpp>

#include "catch.hpp"

namespace quadriga::test {
namespace {

struct TemporaryFolder {
  std::string path = (std::filesystem::temp_directory_path() / "quadriga-test-XXXXXX").string();

  TemporaryFolder() {
    if (!mkdtemp(path.data())) throw std::runtime_error("cannot make " + path);
  }
  ~TemporaryFolder() { std::filesystem::remove_all(path); }
};

bool has_skipped = false;

}  // namespace

std::optional<std::string> data_file(const std::string& relative_path) {
  const char* const folder = std::getenv("QUADRIGA_DATA_DIR");
  if (folder && *folder) return std::string(folder) + "/" + relative_path;
  has_skipped = true;
  std::cout << "SKIPPED without QUADRIGA_DATA_DIR: "
            << Catch::getResultCapture().getCurrentTestName() << '\n';
  return std::nullopt;
}

std::string case_file(const std::string& relative_path) {
  const char* const moved = std::getenv("QUADRIGA_CASES_DIR");  // for tests run on another machine
  return std::string(moved ? moved : QUADRIGA_CASES_DIR) + "/" + relative_path;
}

std::string temporary_file(const std::string& name) {
  static const TemporaryFolder folder;
  return folder.path + "/" + name;
}

double ProgramRun::number(const std::string& key) const {
  return nlohmann::json::parse(out).at(key).get<double>();
}

ProgramRun run_program(const std::string& arguments, const std::string& prefix) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "quadriga";
  const std::string out = temporary_file("stdout");
  const std::string err = temporary_file("stderr");
  const std::string command =
      "exec >'" + out + "' 2>'" + err + "'; " + prefix + " '" + program.string() + "' " + arguments;
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, io::read_file(out), io::read_file(err)};
}

int run_catch(int argc, char** argv) {
  constexpr int skipped = 77;  // as CTest is told; Catch's own status could be that many failures
  if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
  return has_skipped ? skipped : EXIT_SUCCESS;
}

}  // namespace quadriga::test
