#pragma once

/// The calling thread's OpenMP settings, also where libomp no longer has any. It takes their tasks
/// from its threads before it ends them, and their thread_local destructors run only then.
namespace sluice::thread_settings {

/// False in such a destructor. Nearly any call of libomp then crashes on this thread, and waits for
/// ever on one that is new to libomp.
[[nodiscard]] bool are_available();

/// In such a destructor, the last that a construct of this thread has seen.
int default_device();

/// For this thread, and for every thread that libomp has not yet met.
void set_initial_default_device(int device);

}  // namespace sluice::thread_settings
