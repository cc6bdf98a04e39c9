#include "cli/program_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <system_error>

#include "support/error.h"

namespace sluice::cli {
namespace {

namespace fs = std::filesystem;

std::string locate(const std::string& name) {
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

[[noreturn]] void fail_to_read(const std::string& path, int cause) {
  throw Error("cannot read ", path, ": ", std::generic_category().message(cause));
}

}  // namespace

ProgramFile::ProgramFile(const std::string& name) : path_(locate(name)) {
  std::error_code failure;
  // Opening a pipe would wait for its writer.
  if (fs::is_other(path_, failure))
    throw Error("cannot read ", path_, ": it is not a regular file");
  size_ = fs::file_size(path_, failure);
  if (failure) fail_to_read(path_, failure.value());
  if (size_ == 0) return;

  const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_read(path_, errno);
  mapping_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  close(descriptor);
  if (mapping_ == MAP_FAILED) fail_to_read(path_, cause);
}

ProgramFile::~ProgramFile() {
  if (mapping_ != nullptr) munmap(mapping_, size_);
}

}  // namespace sluice::cli
