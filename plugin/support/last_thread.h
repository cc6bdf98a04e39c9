#pragma once

/// A process whose main thread has called `pthread_exit` ends with its last thread. Those of
/// Sluice, libomp and the CUDA driver never end, so once the main thread has, and not before, a
/// further one looks out for the program's last and then calls `exit(0)`.
namespace sluice::last_thread {

/// Says that such threads may be started from now on.
void watch();

/// Says that the calling thread is not one of the program's. Cheap when it is repeated.
void ignore_this_thread();

}  // namespace sluice::last_thread
