// The command line: parsing, and the subcommands that belong to no algorithm.
#include "command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/version.hpp>

#include "program.hpp"

namespace quadriga::cli {

Argument& Argument::required() {
  option_->required();
  return *this;
}

Argument& Argument::one_of(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

Argument& Argument::in_range(double low, double high) {
  option_->check([=](const std::string& text) {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= low && value <= high)
      return std::string();
    std::ostringstream message;
    message << text << " is not a number from " << low << " to " << high;
    return message.str();
  });
  return *this;
}

Argument& Argument::count(int values) {
  option_->expected(values);
  return *this;
}

Argument& Argument::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Argument Arguments::add(const std::string& name, Variable variable, const std::string& help) {
  return Argument(
      std::visit([&](auto* bound) { return app_.add_option(name, *bound, help); }, variable));
}

void Arguments::add_flag(const std::string& name, bool* variable, const std::string& help) {
  app_.add_flag(name, *variable, help);
}

void Arguments::add_output(std::string* path, const std::vector<std::string>& extensions,
                           const std::string& help) {
  const std::string choices = CLI::detail::join(extensions, "|");
  app_.add_option("-o,--output", *path, help)
      ->type_name("FILE." + choices)
      ->check([=](const std::string& file) {
        if (std::count(extensions.begin(), extensions.end(), io::extension(file)) == 0)
          return file + ": the extension must be " + choices;
        const auto folder = std::filesystem::absolute(file).parent_path();
        return std::filesystem::is_directory(folder) ? "" : file + ": its folder does not exist";
      });
}

std::vector<std::unique_ptr<Command>>& commands() {
  static std::vector<std::unique_ptr<Command>> all;
  return all;
}

namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;

CLI::App* add_subcommand(CLI::App& app, const Command::Description& description,
                         Settings& settings) {
  CLI::App* const subcommand = app.add_subcommand(description.name, description.summary);
  subcommand->footer("Example:\n  " + description.example);
  CLI::App* const common = subcommand->add_option_group("Common options");
  Arguments arguments(*common);
  arguments.add("--backend", &settings.backend, "Where to compute (default: the fastest built)")
      .one_of({"serial", "openmp", "cuda"});
  arguments.add("--threads", &settings.threads, "OpenMP threads (default: all)").in_range(1, 4096);
  arguments.add("--repeat", &settings.repeat, "Time this many calls and report the median")
      .in_range(1, 1e6);
  arguments.add_flag("--json", &settings.json, "Print the report as one JSON object");
  return subcommand;
}

void report_build(Report& report) {
  const BuildInfo info = build_info();
  report.add("version", info.version);
  report.add("backends", info.backends);
  report.add("kokkos", info.kokkos_version);
  report.add("compiler", info.compiler);
  report.add("build_type", info.build_type);
  report.add("host_arch", info.host_arch);
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Runs the algorithms of the Quadriga library on files.", "quadriga");
  app.set_version_flag("--version", build_info().version);
  app.require_subcommand(0, 1);
  Settings settings;
  for (const auto& command : commands()) {
    Arguments arguments(*add_subcommand(app, command->describe(), settings));
    command->declare(arguments);
  }
  std::string folder = "demo";
  add_subcommand(app, {"demo", "Time and draw generated scenes", "quadriga demo -o pictures"},
                 settings)
      ->add_option("-o,--output", folder, "The folder for the pictures (default: demo)");
  add_subcommand(app, {"info", "Show how this program was built", "quadriga info --json"},
                 settings);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (app.get_subcommands().empty()) detail::fail("name a subcommand; --help lists them");

  std::vector<std::string> backends = build_info().backends;
  if (!settings.backend.empty()) {
    if (std::count(backends.begin(), backends.end(), settings.backend) == 0)
      detail::fail("--backend: this build has no ", settings.backend, ", only ",
                   CLI::detail::join(backends, " and "));
    backends = {settings.backend};
  }
  settings.backend = backends.back();

  Report report;
  report.add("backend", settings.backend);
  const std::string name = app.get_subcommands().front()->get_name();
  if (name == "info") {
    report_build(report);
  } else {
    const KokkosRuntime runtime(settings.threads);
    if (name == "demo") run_demo(settings, backends, folder, report);
    for (const auto& command : commands()) {
      if (command->describe().name == name) command->run(settings, report);
    }
  }
  if (name != "demo" || settings.json) report.print(settings.json);
  return 0;
}

int complain(const std::exception& error, int status) {
  std::string message = error.what();
  std::replace(message.begin(), message.end(), '\n', ' ');
  std::cerr << "quadriga: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace quadriga::cli

int main(int argc, char** argv) {
  using namespace quadriga::cli;
  try {
    return parse_and_run(argc, argv);
  } catch (const CLI::ParseError& error) {
    return complain(error, exit_bad_input);
  } catch (const quadriga::Error& error) {
    return complain(error, exit_bad_input);
  } catch (const std::exception& error) {
    return complain(error, exit_failure);
  }
}
