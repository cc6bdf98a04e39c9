#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <memory>
#include <span>
#include <string_view>

#include "cli/commands.h"
#include "cli/report/report.h"
#include "support/error.h"

namespace sluice::cli {
namespace {

constexpr int kUsageError = 2;
constexpr int kNoDevice = 3;

using Words = std::span<char* const>;

struct Command {
  const CLI::App* parser;
  std::function<int()> execute;  // Returns the exit status.
};

class UsageFormatter final : public CLI::Formatter {
 public:
  explicit UsageFormatter(std::string usage) : usage_(std::move(usage)) {
    label("Positionals", "Arguments");
    column_width(20);
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return concat("\nUsage: ", usage_, '\n');
  }

 private:
  std::string usage_;
};

void describe(CLI::App& parser, const char* usage, const char* details) {
  parser.formatter(std::make_shared<UsageFormatter>(usage))->footer(details);
}

std::string refuse_empty(const std::string& value) {
  return value.empty() ? "the name is empty" : "";
}

std::string refuse_all_but_percent(const std::string& value) {
  char* end = nullptr;
  const double percent = std::strtod(value.c_str(), &end);
  const bool is_valid = !value.empty() && *end == '\0' && percent >= 0 && percent <= 100;
  return is_valid ? "" : concat('\'', value, "' is not a number from 0 to 100");
}

/// `program` is the program and its arguments, which the parser does not see.
Command add_run(CLI::App& app, const Words& program) {
  CLI::App& parser =
      *app.add_subcommand("run", "Run an OpenMP program on Sluice instead of libomptarget");
  describe(
      parser, "sluice run [--trace FILE] [--summary] [--] PROGRAM [ARGUMENT...]",
      R"(PROGRAM is looked for in PATH unless it has a '/'. All that follows it is the program's own.
It and its children take Sluice's options from the environment; `sluice info` lists them.

Exit status: the program's, or
  1    Sluice's installation cannot be used
  2    the command line is wrong
  126  the program cannot be executed
  127  the program was not found)");
  const auto options = std::make_shared<RunOptions>();
  parser
      .add_option("--trace", options->trace_file,
                  "Write a trace of the run to FILE (sets SLUICE_TRACE)")
      ->type_name("FILE")
      ->check(refuse_empty);
  parser.add_flag("--summary", options->prints_summary,
                  "Print where the time went, at exit (sets SLUICE_SUMMARY)");
  return {&parser, [&program, options] {
            if (program.empty()) throw CLI::ValidationError("run needs a program");
            return run(program.data(), *options);
          }};
}

Command add_check(CLI::App& app, const Words& program) {
  CLI::App& parser = *app.add_subcommand(
      "check", "Run a program slowly, and report the depend clauses that it lacks");
  describe(
      parser, "sluice check [--no-reruns] [--] PROGRAM [ARGUMENT...]",
      R"(It reports deferred constructs that use the same data although nothing orders them, and host
code that changes or frees memory which a deferred copy needs. The report goes to stderr when the
program has ended. Compile with -gline-tables-only or -g for lines and variables.

Exit status: as for `sluice run`, or
  3    the program succeeded, but could not be checked
  66   there is a certain race)");
  parser.add_flag("--no-reruns")
      ->description(
          "Run no region twice; most races on what a region reads are then only possible");
  return {&parser, [&program, &parser] {
            if (program.empty()) throw CLI::ValidationError("check needs a program");
            return check(program.data(), parser.count("--no-reruns") == 0);
          }};
}

Command add_info(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand(
      "info", "List the devices and options, or say which devices a program would use");
  describe(
      parser, "sluice info [PROGRAM]",
      R"(Without PROGRAM, it lists the devices, or why there are none, and the environment variables that
are Sluice's options. With it, it lists the offload images and the devices that they fit.

Exit status:
  0  success
  1  PROGRAM cannot be read, or an option in the environment has a wrong value
  2  the command line is wrong
  3  the regions of PROGRAM would not run on any device)");
  const auto program = std::make_shared<std::string>();
  parser.add_option("PROGRAM", *program, "An executable or shared library; it is not run")
      ->type_name("")
      ->check(refuse_empty);
  return {&parser, [program] {
            if (!program->empty()) return print_program_info(std::cout, *program) ? 0 : kNoDevice;
            print_machine_info(std::cout);
            return 0;
          }};
}

Command add_flags(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand(
      "flags", "Print the options that build a program with Sluice and its device library");
  describe(parser, "sluice flags --compiler CC --arch ARCH",
           R"(The same options serve a compile and a link:
  clang-19 -O2 $(sluice flags --compiler clang-19 --arch native) app.c -o app

Exit status:
  0  success
  1  the compiler cannot be run or is not served, or the GPU is not
  2  the command line is wrong)");
  const auto compiler = std::make_shared<std::string>();
  const auto architecture = std::make_shared<std::string>();
  parser.add_option("--compiler", *compiler, "The command of clang 18 to 23, or of flang 22")
      ->type_name("CC")
      ->check(refuse_empty);
  parser
      .add_option("--arch", *architecture,
                  "A GPU such as sm_90, native for this machine's, or host for the host device")
      ->type_name("ARCH")
      ->transform([](const std::string& value) { return CLI::detail::to_lower(value); });
  return {&parser, [compiler, architecture] {
            if (compiler->empty() || architecture->empty())
              throw CLI::ValidationError("flags needs --compiler and --arch");
            if (!is_architecture(*architecture)) {
              throw CLI::ValidationError(concat("--arch: '", *architecture,
                                                "' is not host, native, or a GPU such as sm_90"));
            }
            std::cout << flags(*compiler, *architecture) << '\n';
            return 0;
          }};
}

Command add_report(CLI::App& app) {
  CLI::App& parser = *app.add_subcommand(
      "report", "Say where a traced program's time went, and what would save some");
  describe(
      parser, "sluice report FILE [--html OUT] [--min-loss PERCENT]",
      R"(It prints where the time went, the kernels, the overlap, the critical path and the transfers, and
then the causes of lost time, each with its line and a remedy. Compile with -g for lines and variables.

Exit status:
  0  success, with or without findings
  1  FILE is not a trace that can be read, or OUT cannot be written
  2  the command line is wrong)");
  const auto request = std::make_shared<report::Request>();
  parser
      .add_option("FILE", request->trace_file,
                  "From `sluice run --trace FILE`, or SLUICE_TRACE=FILE in the environment")
      ->type_name("")
      ->check(refuse_empty);
  parser
      .add_option("--html", request->html_file, "Also write the report as a page with a timeline")
      ->type_name("OUT")
      ->check(refuse_empty);
  parser
      .add_option("--min-loss", request->min_loss_percent,
                  concat("Leave out findings that cost less of the run (default ",
                         request->min_loss_percent, "; 0 shows all)"))
      ->type_name("PERCENT")
      ->check(refuse_all_but_percent);
  return {&parser, [request] {
            if (request->trace_file.empty()) throw CLI::ValidationError("report needs a trace");
            report::report(*request, std::cout);
            return 0;
          }};
}

/// Takes the program of that command and its arguments off the end of `words`. CLI11 would go on
/// to interpret some of them, such as "--" and "[a,b]".
Words take_program(Words& words, const CLI::App& parser) {
  if (words.size() < 2 || words[1] != parser.get_name()) return {};
  const auto is_separator = [&](std::size_t at) { return std::string_view(words[at]) == "--"; };
  std::size_t end = 2;
  while (end < words.size() && words[end][0] == '-' && !is_separator(end)) {
    const CLI::Option* const option = parser.get_option_no_throw(words[end]);
    const bool takes_value = option != nullptr && option->get_items_expected() > 0;
    end = std::min(words.size(), end + (takes_value ? 2 : 1));
  }
  const Words program = words.subspan(end < words.size() && is_separator(end) ? end + 1 : end);
  words = words.first(end);
  return program;
}

void refuse_unknown_words(const CLI::App& parser) {
  for (const CLI::App* const command : parser.get_subcommands()) refuse_unknown_words(*command);
  for (const std::string& word : parser.remaining()) {
    if (word == "--") continue;
    if (word.starts_with('-')) {
      throw CLI::ValidationError(concat(parser.get_name(), " has no option ", word));
    }
    throw CLI::ValidationError(parser.get_parent() == nullptr
                                   ? concat("there is no command '", word, '\'')
                                   : concat("unexpected argument '", word, '\''));
  }
}

int parse_and_execute(CLI::App& app, Words words, std::span<const Command> commands) {
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success&) {
    refuse_unknown_words(app);
    std::cout << app.help();
    return 0;
  }
  refuse_unknown_words(app);
  if (app.count("--version") > 0) {
    std::cout << "sluice " SLUICE_VERSION_TEXT "\n";
    return 0;
  }
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.execute();
  }
  throw CLI::ValidationError("a command is needed");
}

int dispatch(Words words) {
  CLI::App app("Sluice is an OpenMP offload runtime that stands in for LLVM's libomptarget.",
               "sluice");
  describe(
      app, "sluice COMMAND [ARGUMENT...]",
      R"(`sluice COMMAND --help` describes a command. The runtime takes its options from environment
variables, such as SLUICE_STATS=1; `sluice info` lists them.

Exit status: 0 for success, 1 for an error, 2 for a wrong command line; some commands have more.)");
  app.set_help_flag("-h,--help", "Print this text");
  app.add_flag("--version")->description("Print the version");
  app.group("Commands")->require_subcommand(0, 1)->allow_extras();

  Words program;
  const std::array commands{add_run(app, program), add_check(app, program), add_info(app),
                            add_flags(app), add_report(app)};
  for (const char* const command : {"run", "check"}) {
    if (program.empty()) program = take_program(words, *app.get_subcommand(command));
  }
  try {
    return parse_and_execute(app, words, commands);
  } catch (const CLI::ParseError& error) {
    std::cerr << "sluice: error: " << error.what() << "\n\n" << app.help();
    return kUsageError;
  }
}

}  // namespace
}  // namespace sluice::cli

int main(int argc, char** argv) {
  return sluice::or_fatal(
      [&] { return sluice::cli::dispatch({argv, static_cast<std::size_t>(argc)}); });
}
