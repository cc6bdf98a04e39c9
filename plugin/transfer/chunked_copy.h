#pragma once

#include "device/submission.h"
#include "transfer/transfer.h"

namespace sluice {

/// Moves a transfer of any size through the two halves of a pinned buffer, chunk by chunk: while
/// the device copies one half, the host's threads copy the other. It touches host memory only in
/// stream order.
void copy_in_chunks(Submission& submission, Direction direction, const Transfer& transfer);

}  // namespace sluice
