#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace sluice::cli {

struct EmbeddedImage {
  std::string_view target;           // As in -fopenmp-targets=.
  std::span<const std::byte> bytes;  // What the program would register.
};

/// The OpenMP images in the bytes of an executable or shared library, as views of those bytes.
/// Throws, saying what they are instead, for any other file.
std::vector<EmbeddedImage> embedded_images(std::span<const std::byte> file);

}  // namespace sluice::cli
