#pragma once

#include <filesystem>

namespace sluice::cli {

/// `lib/sluice` of the tree that this command belongs to.
inline std::filesystem::path stand_in_folder() {
  return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / SLUICE_STAND_IN_FROM_BIN)
      .lexically_normal();
}

}  // namespace sluice::cli
