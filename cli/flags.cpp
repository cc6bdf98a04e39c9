#include <cstdio>
#include <regex>
#include <set>

#include "backend/platform.h"
#include "cli/commands.h"
#include "cli/installation.h"
#include "support/error.h"
#include "support/processor.h"

namespace sluice::cli {
namespace {

constexpr int kOldestGpu = 70;
constexpr int kNewestGpuOfClang19 = 90;

/// As a shell reads it.
std::string escaped(const std::string& word) {
  return std::regex_replace(word, std::regex(R"([\s!"#$&'()*;<>?\[\\\]`{|}~])"), R"(\$&)");
}

/// Such as "clang-19". The command is run by the shell, so it may have a launcher or options.
std::string identify(const std::string& compiler) {
  // NOLINTNEXTLINE(*-env33-c,*-command-processor)
  std::FILE* const output = popen(concat(compiler, " --version 2>&1").c_str(), "r");
  if (output == nullptr) throw Error("cannot run ", compiler);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(output)) != EOF;) text += static_cast<char>(letter);
  const std::string first_line = text.substr(0, text.find('\n'));
  if (pclose(output) != 0) throw Error("cannot run ", compiler, " --version: ", first_line);
  std::smatch found;
  if (!std::regex_search(text, found, std::regex("(clang|flang)(?:-new)? version ([0-9]+)")))
    throw Error(compiler, " is neither clang nor flang, but: ", first_line);
  return concat(found.str(1), '-', found.str(2));
}

std::set<std::string> own_gpus() {
  std::set<std::string> architectures;
  try {
    for (const auto& gpu : backend::cuda_devices())
      architectures.insert(gpu->description().architecture);
  } catch (const Error& error) {
    throw Error("--arch native needs a GPU here, so name one such as sm_90, or host: ",
                error.what());
  }
  return architectures;
}

std::string device_flags(const std::string& architecture, const std::string& compiler) {
  if (architecture == "host") return concat(" -fopenmp-targets=", processor::kTriple);
  if (compiler == "clang-18")
    throw Error("clang 18 cannot read Sluice's device library; use LLVM's, or clang 19 or later");
  std::string flags;
  for (const std::string& gpu : architecture == "native" ? own_gpus() : std::set{architecture}) {
    const int number = std::stoi(gpu.substr(gpu.find('_') + 1));
    if (number < kOldestGpu) throw Error("the device library needs sm_70 or later, not ", gpu);
    if (number > kNewestGpuOfClang19 && compiler == "clang-19")
      throw Error("clang 19 cannot compile for ", gpu, "; use clang 22");
    flags += " --offload-arch=" + gpu;
  }
  return flags;
}

}  // namespace

bool is_architecture(const std::string& text) {
  return std::regex_match(text, std::regex("host|native|sm_[0-9]{2,3}[af]?"));
}

std::string flags(const std::string& compiler, const std::string& architecture) {
  const std::filesystem::path folder = stand_in_folder() / "device";
  const std::filesystem::path for_runtime = folder / "runtime.cfg";
  if (!exists(for_runtime))
    throw Error("this Sluice was built without clang 19, and so has no device library");
  const std::string name = identify(compiler);
  const std::filesystem::path for_compiler = folder / (name + ".cfg");
  if (!exists(for_compiler))
    throw Error(compiler, " is ", name,
                ", but Sluice has options only for clang 18 to 23 and flang 22");
  return concat("--config=", escaped(for_runtime), " --config=", escaped(for_compiler), " -fopenmp",
                device_flags(architecture, name));
}

}  // namespace sluice::cli
