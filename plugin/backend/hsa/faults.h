// After a fault on any GPU, what is in flight never finishes, so every wait has to look for one.
#pragma once

#include <hsa/hsa.h>

namespace sluice::backend::hsa {

/// Keeps the first fault for the waiting threads to throw. HSA reports one on a thread of its own.
void note_fault(const char* text) noexcept;

/// Makes it a fault if the signal ever turns negative, as a failed copy's does. The signal must
/// last as long as the process.
void watch_for_failure(hsa_signal_t signal);

/// Throws if there has been a fault.
void require_no_fault();

}  // namespace sluice::backend::hsa
