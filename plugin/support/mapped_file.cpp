#include "support/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "support/error.h"

namespace sluice {
namespace {

[[noreturn]] void fail_to_read(const std::string& path, int cause) {
  throw Error("cannot read ", path, ": ", std::generic_category().message(cause));
}

}  // namespace

MappedFile::MappedFile(const std::string& path) {
  std::error_code failure;
  // Opening a pipe would wait for its writer.
  if (std::filesystem::is_other(path, failure))
    throw Error("cannot read ", path, ": it is not a regular file");
  size_ = std::filesystem::file_size(path, failure);
  if (failure) fail_to_read(path, failure.value());
  if (size_ == 0) return;

  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_read(path, errno);
  mapping_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  close(descriptor);
  if (mapping_ == MAP_FAILED) fail_to_read(path, cause);
}

MappedFile::~MappedFile() {
  if (mapping_ != nullptr) munmap(mapping_, size_);
}

}  // namespace sluice
