#pragma once

#include <cstddef>
#include <span>

#include "device/submission.h"
#include "transfer/transfer.h"

namespace sluice {

// A driver blocks on copies from and to ordinary host memory, so these stage them through pinned
// buffers. Memory that the device can reach goes directly. None of them blocks a deferred
// construct.

/// The host memory must stay as it is until the submission's next checkpoint is reached.
void upload(Submission& submission, std::span<const Transfer> transfers);

/// The host has the data when the submission's next checkpoint is reached.
void download(Submission& submission, std::span<const Transfer> transfers);

inline void upload(Submission& submission, const Transfer& transfer) {
  upload(submission, std::span(&transfer, 1));
}

inline void download(Submission& submission, const Transfer& transfer) {
  download(submission, std::span(&transfer, 1));
}

}  // namespace sluice
