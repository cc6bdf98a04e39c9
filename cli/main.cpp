#include <iostream>
#include <span>
#include <string_view>

#include "cli/commands.h"
#include "support/error.h"

namespace {

constexpr int kUsageError = 2;

constexpr std::string_view kUsage = R"(Usage: sluice COMMAND

  run [--] PROGRAM [ARGUMENT...]   run an OpenMP program on Sluice instead of libomptarget
  info                             list the devices, their limits and the options
  --version                        print the version
  --help                           print this text
)";

int usage_error(std::string_view problem) {
  std::cerr << "sluice: error: " << problem << "\n\n" << kUsage;
  return kUsageError;
}

int run(std::span<char*> arguments) {
  if (!arguments.empty() && std::string_view(arguments[0]) == "--") {
    arguments = arguments.subspan(1);
  } else if (!arguments.empty() && arguments[0][0] == '-') {
    return usage_error(sluice::concat("run has no option ", arguments[0]));
  }
  if (arguments.empty()) return usage_error("run needs a program");
  return sluice::cli::run(arguments.data());
}

int dispatch(std::span<char*> arguments) {
  if (arguments.empty()) return usage_error("a command is needed");
  const std::string_view command = arguments[0];
  if (command == "run") return run(arguments.subspan(1));
  if (command != "info" && command != "--version" && command != "--help" && command != "-h") {
    return usage_error(sluice::concat("there is no command '", command, '\''));
  }
  if (arguments.size() > 1) return usage_error(sluice::concat(command, " takes no arguments"));
  if (command == "info") {
    sluice::cli::print_info(std::cout);
  } else {
    std::cout << (command == "--version" ? "sluice " SLUICE_VERSION_TEXT "\n" : kUsage);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return sluice::or_fatal(
      [&] { return dispatch(std::span(argv, static_cast<std::size_t>(argc)).subspan(1)); });
}
