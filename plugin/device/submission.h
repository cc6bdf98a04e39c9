#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "device/device.h"
#include "device/kernel.h"
#include "replay/replay.h"

namespace sluice {

/// The operations of one construct, on one stream. Used by one thread.
class Submission : Immovable {
 public:
  /// What depends on how the construct was met. Each is a decision of its own.
  struct Policy {
    bool waits_at_end;       // `finish` returns only when the work has finished.
    bool may_block;          // The thread may wait for the stream, and so do host steps itself.
    bool may_run_on_caller;  // It need not use the stream, if the back end can do without.
    bool takes_memory_in_stream_order;
    QueueManager::Search queue_search;
    bool is_nowait;  // What an OMPT tool is told of its transfers.
  };
  static constexpr Policy kBlocking{.waits_at_end = true,
                                    .may_block = true,
                                    .may_run_on_caller = true,
                                    .takes_memory_in_stream_order = false,
                                    .queue_search = QueueManager::Search::thorough,
                                    .is_nowait = false};
  static constexpr Policy kDeferred{.waits_at_end = false,
                                    .may_block = false,
                                    .may_run_on_caller = false,
                                    .takes_memory_in_stream_order = true,
                                    .queue_search = QueueManager::Search::quick,
                                    .is_nowait = true};

  /// Takes a new stream if `stream` is null.
  Submission(Device& device, const Policy& policy, std::shared_ptr<Stream> stream = nullptr);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<Stream>& stream() const { return stream_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }

  /// Lets `replay` buffer the launch. It is for the caller to begin and end the construct there.
  void offer_launch_to(Replay& replay) { replay_ = &replay; }
  /// Whether it has done nothing but one launch that it offered.
  [[nodiscard]] bool only_launched() const { return was_offered_ && operations_ == 1; }

  /// Follows work that may write host memory, which must therefore not be read before then.
  void wait_for_host_writer(Mark writer);
  /// Whether the host memory that this construct copies in already has its final contents.
  [[nodiscard]] bool may_read_host_now();

  void note_host_write() { writes_host_ = true; }
  [[nodiscard]] bool writes_host() const { return writes_host_; }

  void enqueue(backend::Operation operation) { enqueue_together({&operation, 1}); }
  /// No other stream's operations come between them in the queue.
  void enqueue_together(std::span<backend::Operation> operations) { route({operations}, true); }
  /// Copies a few bytes to the device. It takes the value at once.
  void upload_value(void* device, const void* value, std::size_t bytes);

  /// The device memory that one launch of such a kernel needs to itself.
  static std::size_t launch_bytes(const KernelTraits& traits);

  /// `arguments[0]` is set here, to the kernel's launch environment, which is put in `memory`.
  void launch(const Kernel& kernel, const LaunchRequest& request, std::span<void*> arguments,
              std::byte* memory, const Site& site);
  /// Launches the kernel with the arguments exactly as they are.
  void launch_packed(const Kernel& kernel, LaunchRequest request, backend::Arguments arguments,
                     const Site& site);

  /// Memory that lasts until the construct's work has finished.
  std::byte* scratch(std::size_t bytes, backend::MemoryKind kind);

  /// Pinned memory for `copy_in_chunks`, which always asks for the same size. A deferred construct
  /// shares it with all of its queue, so nothing lasts in it from one group of operations to the
  /// next.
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
  void route(OperationGroup group, bool may_run_on_caller);
  void* launch_environment(const KernelTraits& traits, std::byte* memory);

  Device& device_;
  const Policy policy_;
  const std::shared_ptr<Stream> stream_;
  backend::Executor* const immediate_;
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
