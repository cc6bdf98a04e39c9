#pragma once

#include <vector>

#include "stream.h"

namespace simulated {

/// Makes a graph in which each node follows the one before.
CUgraph graph_of_chain(std::vector<Work> chain);

}  // namespace simulated
