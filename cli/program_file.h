#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "support/lifetime.h"

namespace sluice::cli {

/// The file that a name on the command line stands for, mapped for reading.
class ProgramFile : Immovable {
 public:
  /// A name without '/' is looked for in PATH, as `sluice run` does, and then in the current
  /// folder.
  explicit ProgramFile(const std::string& name);
  ~ProgramFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte*>(mapping_), size_};
  }

 private:
  std::string path_;
  void* mapping_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace sluice::cli
