#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "device/device.h"
#include "device/kernel.h"
#include "replay/replay.h"
#include "support/options.h"

namespace sluice {

/// The operations of one construct, on one stream. Used by one thread.
class Submission : Immovable {
 public:
  enum class Mode {
    deferred,  // Returns once the work is enqueued, and does host-side steps in stream order.
    blocking,  // The caller waits, so it can do the host-side steps itself.
  };

  /// Takes a new stream if `stream` is null.
  Submission(Device& device, Mode mode, std::shared_ptr<Stream> stream = nullptr);
  ~Submission() = default;

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<Stream>& stream() const { return stream_; }
  [[nodiscard]] bool blocking() const { return mode_ == Mode::blocking; }

  /// Lets `replay` hold a launch back. It is for the caller to begin and end the construct there.
  void offer_launch_to(Replay& replay) { replay_ = &replay; }
  /// Whether it has done nothing but one launch that it offered.
  [[nodiscard]] bool only_launched() const { return was_offered_ && operations_ == 1; }

  /// Follows work that may write host memory, which must therefore not be read before then.
  void wait_for_host_writer(Mark writer);
  /// Whether the host memory that this construct copies in already has its final contents.
  [[nodiscard]] bool may_read_host_now();

  void note_host_write() { writes_host_ = true; }
  [[nodiscard]] bool writes_host() const { return writes_host_; }

  /// Calls `work(backend::Operations&)` to enqueue operations. A blocking construct with nothing to
  /// wait for may carry them out itself.
  template <class Work>
  void enqueue(const Work& work) {
    if (immediate_ != nullptr && stream_->tail().reached()) {
      work(*immediate_);
    } else {
      put_on_stream(work, nullptr);
    }
  }

  /// Copies a few bytes to the device. It takes the value at once.
  void upload_value(void* device, const void* value, std::size_t bytes);

  /// The device memory that one launch of such a kernel needs to itself.
  static std::size_t launch_bytes(const KernelTraits& traits);

  /// `arguments[0]` is set here, to the kernel's launch environment, which is put in `memory`.
  void launch(const Kernel& kernel, const LaunchRequest& request, std::span<void*> arguments,
              std::byte* memory, const Site& site);
  /// With the arguments exactly as they are.
  void launch_packed(const Kernel& kernel, LaunchRequest request, backend::Arguments arguments,
                     const Site& site);

  /// Memory that lasts until the construct's work has finished.
  std::byte* scratch(std::size_t bytes, backend::MemoryKind kind);

  /// Pinned memory for `copy_in_chunks`, which always asks for the same size. A deferred construct
  /// shares it with all of its queue, so nothing lasts in it from one operation to the next.
  std::shared_ptr<const Buffer> chunk_buffer(std::size_t bytes);

  /// Runs `step` on the host after the work submitted so far. It must not call the device.
  void then_on_host(std::function<void()> step);

  /// Ends a group of operations, and returns a mark behind all their effects.
  /// Blocks only in a blocking construct that has host-side steps left.
  Mark checkpoint();

  /// Blocks until the work submitted so far has finished.
  void synchronize();

  /// Ends the construct, blocking if it is a blocking one.
  Mark finish();

 private:
  template <class Work>
  void put_on_stream(const Work& work, const Site* region) {
    ++operations_;
    const auto timed = [&](backend::Queue& queue) {
      device_.activity().time(queue, [&] { work(queue); });
    };
    if (options().sync) [[unlikely]] {
      run_alone(timed, region);
    } else {
      stream_->submit(timed, region);
    }
  }

  bool try_hold(const backend::Function& function, const backend::Geometry& geometry,
                backend::Arguments arguments, const Site& site);
  void run_alone(const std::function<void(backend::Queue&)>& work, const Site* region);
  void* launch_environment(const KernelTraits& traits, std::byte* memory);

  Device& device_;
  const Mode mode_;
  const std::shared_ptr<Stream> stream_;
  backend::Operations* const immediate_;
  Replay* replay_ = nullptr;
  bool was_offered_ = false;
  std::size_t operations_ = 0;  // On the stream.
  MarkSet host_writers_;
  bool writes_host_ = false;
  std::vector<std::function<void()>> host_steps_;
  std::vector<Buffer> scratch_;
  std::shared_ptr<const Buffer> chunk_buffer_;
};

}  // namespace sluice
