#pragma once

namespace sluice::backend::host {

/// From now on, a kernel that crashes is named before its signal ends the process as usual.
/// Signals that the program handles or ignores are left alone.
void report_kernel_crashes();

}  // namespace sluice::backend::host
