#pragma once

#include <span>

#include "mapping/data_environment.h"

namespace sluice {

/// Enqueues a whole target region: its map clauses, its kernel and their release.
/// `arguments` are translated for the device in place.
void enqueue_region(const Kernel& kernel, const LaunchRequest& request, std::span<MapItem> items,
                    std::span<void*> arguments, const Site& site, DataEnvironment& data,
                    Submission& submission);

}  // namespace sluice
