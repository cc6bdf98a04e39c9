#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "support/lifetime.h"

namespace sluice {

/// A regular file, mapped for reading.
class MappedFile : Immovable {
 public:
  /// Throws, saying why, if the file cannot be read.
  explicit MappedFile(const std::string& path);
  ~MappedFile();

  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte*>(mapping_), size_};
  }

 private:
  void* mapping_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace sluice
