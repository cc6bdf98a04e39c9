#pragma once

namespace sluice::backend::host {

/// From now on, a kernel that crashes is named before its signal ends the process as usual.
/// Signals that the program handles or ignores are left alone.
void report_kernel_crashes();

/// Lets that report be made when this thread has used up its stack. Cheap when it is repeated.
void prepare_for_stack_overflow();

}  // namespace sluice::backend::host
