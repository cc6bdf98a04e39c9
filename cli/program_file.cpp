#include "cli/program_file.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <system_error>

#include "support/error.h"

namespace sluice::cli {

std::string locate_program(const std::string& name) {
  namespace fs = std::filesystem;
  if (name.find('/') != std::string::npos) return name;
  const char* const search_path = std::getenv("PATH");
  std::istringstream folders(search_path == nullptr ? "/bin:/usr/bin" : search_path);
  std::error_code ignored;
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path candidate = fs::path(folder) / name;
    if (fs::is_regular_file(candidate, ignored) && access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  if (!fs::exists(name, ignored)) throw Error("there is no ", name, " in PATH or in this folder");
  return name;
}

}  // namespace sluice::cli
