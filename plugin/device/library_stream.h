#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "device/device.h"
#include "device/run_ahead.h"

namespace sluice {

/// A stream on a queue of its own, which libraries may put work on, and their handles for it.
class LibraryStream : Immovable {
 public:
  explicit LibraryStream(Device& device)
      : device_(device),
        stream_(device.streams().acquire_exclusive()),
        native_handle_(native().native_handle()) {
    run_ahead::wait();
  }
  ~LibraryStream();

  [[nodiscard]] Device& device() const { return device_; }
  /// One thread at a time uses it; all else here is thread safe.
  [[nodiscard]] const std::shared_ptr<Stream>& stream() const { return stream_; }
  /// What goes straight there is foreign work, which only a fence is certain to follow.
  [[nodiscard]] backend::Queue& native() const { return stream_->queue().native(); }
  [[nodiscard]] void* native_handle() const { return native_handle_; }

  /// A use of the stream.
  void record(const TimedEvent& timed_event) const;

  /// Says that the program has given it up, and only its unfinished work keeps it. Returns whether
  /// the device has too many like that.
  [[nodiscard]] bool abandon();

  /// Returns one handle for the stream's life. The first call may block while the library loads.
  void* handle(backend::Library library);
  /// Undoes what the program may have changed in the handles.
  void restore_handles();

 private:
  // Foreign work may come at any time, with no construct before it.
  const run_ahead::Obstacle obstacle_{run_ahead::Reason::library_stream};
  Device& device_;
  const std::shared_ptr<Stream> stream_;
  void* const native_handle_;
  bool is_abandoned_ = false;  // Written once, by an owner.
  std::mutex mutex_;
  std::array<HandlePool::Lease, 2> handles_;  // By Library. Guarded by mutex_.
};

}  // namespace sluice
