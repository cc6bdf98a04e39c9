#pragma once

#include <cstddef>

/// The one GPU, which has an H100's figures.
namespace simulated {

inline constexpr std::size_t kMemoryBytes = std::size_t{80} << 30;
inline constexpr int kMostThreads = 1024;
inline constexpr int kUsualSharedBytes = 48 * 1024;
inline constexpr int kMostSharedBytes = 227 * 1024;

}  // namespace simulated
