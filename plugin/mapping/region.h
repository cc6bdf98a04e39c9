#pragma once

#include <span>

#include "mapping/data_environment.h"

namespace sluice {

/// Enqueues a whole target region: its map clauses, its kernel and their release.
void enqueue_region(const Kernel& kernel, const LaunchRequest& request, std::span<MapItem> items,
                    DataEnvironment& data, Submission& submission);

}  // namespace sluice
