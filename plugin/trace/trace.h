#pragma once

#include <atomic>
#include <memory>
#include <string_view>

namespace sluice::backend {
class Backend;
}

/// The timeline behind SLUICE_TRACE and SLUICE_SUMMARY. These functions do nothing while none is
/// being written.
namespace sluice::trace {

class ForeignWorkTracer;
class Timeline;

namespace detail {
inline std::atomic<bool> on{false};  // Its release store publishes the Log.
}

[[nodiscard]] inline bool is_on() { return detail::on.load(std::memory_order_acquire); }

/// If the option is set. At most once, before any device is made. Throws if it cannot be written.
void start();

/// Null while no trace is being written. It lasts as long as the process, and so must the back end.
Timeline* add_device(backend::Backend& backend, int number);
/// Has it sampled for as long as it lives.
void watch(const std::shared_ptr<ForeignWorkTracer>& work);
/// Only the first reason is written.
void note_slow_path(std::string_view reason);

/// Takes the times of the events that have finished. A thread of the trace's does so all the time,
/// but each wait of the program also does: the program may go on to reset the device.
void measure();
/// Takes the times of all finished work, tagged launches included, and writes it.
void collect();
/// Does the work of the trace's threads if they are not keeping up. That bounds its memory, and
/// what is left for a wait.
void collect_if_behind();

/// For the beginning of `exit`: those threads leave the devices alone, as the driver may shut down.
void stop_polling();
/// Ends the file, without calling any device.
void finish();

}  // namespace sluice::trace
