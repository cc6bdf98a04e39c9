#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "backend/stores.h"
#include "device/device.h"
#include "device/kernel.h"
#include "replay/replay.h"
#include "trace/scopes.h"

namespace sluice {

/// The operations of one construct, on one stream. Used by one thread.
class Submission : Immovable {
 public:
  /// What depends on how the construct was met. Each is a decision of its own.
  struct Policy {
    bool waits_at_end;       // `finish` returns only when the work has finished...
    bool may_run_ahead;      // ...unless the host cannot tell that it has not.
    bool may_block;          // The thread may wait for the stream, and so do host steps itself.
    bool may_run_on_caller;  // It need not use the stream, if the back end can do without.
    bool takes_memory_in_stream_order;
    QueueManager::Search queue_search;
    bool is_nowait;  // What an OMPT tool is told of its transfers.
  };
  static constexpr Policy kBlocking{.waits_at_end = true,
                                    .may_run_ahead = false,
                                    .may_block = true,
                                    .may_run_on_caller = true,
                                    .takes_memory_in_stream_order = false,
                                    .queue_search = QueueManager::Search::thorough,
                                    .is_nowait = false};
  static constexpr Policy kRunningAhead{.waits_at_end = true,
                                        .may_run_ahead = true,
                                        .may_block = true,
                                        .may_run_on_caller = false,
                                        .takes_memory_in_stream_order = true,
                                        .queue_search = QueueManager::Search::thorough,
                                        .is_nowait = false};
  static constexpr Policy kDeferred{.waits_at_end = false,
                                    .may_run_ahead = false,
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

  /// Lets `replay` buffer its launches. It is for the caller to begin and end the construct there.
  void offer_launches_to(Replay& replay) {
    replay_ = &replay;
    if (replay.follows_launch()) allow_stores();
  }
  /// Whether it has done nothing but launches that it offered.
  [[nodiscard]] bool only_launched() const { return offered_ == operations_; }
  [[nodiscard]] bool has_operations() const { return operations_ > 0; }
  /// For a predecessor that the replay's graph follows anyway.
  void wait_unless_buffered(Mark mark) {
    mark.queue == &stream_->queue() ? stream_->wait_for(mark) : skipped_waits_.add(mark);
  }

  /// Follows work that may write host memory, which must therefore not be read before then.
  void wait_for_host_writer(Mark writer);
  /// Whether the host memory that this construct copies in already has its final contents.
  [[nodiscard]] bool may_read_host_now();

  void note_host_write() { writes_host_ = true; }
  [[nodiscard]] bool writes_host() const { return writes_host_; }
  /// Says that the host could tell, in some other way, whether the work has finished.
  void rule_out_running_ahead() { may_run_ahead_ = false; }

  void enqueue(backend::Operation operation) { enqueue_together({&operation, 1}); }
  /// No other stream's operations come between them in the queue.
  void enqueue_together(std::span<backend::Operation> operations) { route({operations}, true); }
  /// Lets a kernel make its small copies. That needs room on the device, which a kernel that
  /// waits for such a copy might not leave, so it is only for work among other launches.
  void allow_stores();
  /// Whether copies that take that much room in a backend::Stores should be stores.
  [[nodiscard]] bool can_store(std::size_t room) const {
    return store_kernel_ != nullptr && room <= backend::Stores::kMostBytes;
  }
  /// Whether the host may wait, and the last launch was a single team on a GPU. Such a kernel has
  /// usually ended by the time that the next operation is enqueued.
  [[nodiscard]] bool waits_for_short_kernel() const {
    return launched_one_team_ && policy_.may_block && device_.backend().description().grid;
  }
  /// Returns where to put the data. All stores up to the next other operation make one launch.
  std::byte* store(void* device, std::size_t bytes);
  /// For a copy out of the device's memory, to memory that it can reach.
  void store_indirect(void* to, const void* device, std::size_t bytes);
  /// Copies a few bytes to the device. It takes the value at once.
  void upload_value(void* device, const void* value, std::size_t bytes);

  /// The device memory that that launch needs to itself.
  [[nodiscard]] std::size_t launch_bytes(const Kernel& kernel, const LaunchRequest& request) const;

  /// Sets up the kernel's launch environment in `memory`, and returns the argument for it.
  void* launch_environment(const KernelTraits& traits, const LaunchRequest& request,
                           std::byte* memory);
  /// The first of the arguments is that of the launch environment. The call may reorder them.
  backend::Launch launch(const Kernel& kernel, const LaunchRequest& request,
                         std::span<void*> arguments, const Site& site);
  /// Launches the kernel with the arguments exactly as they are.
  backend::Launch launch_packed(const Kernel& kernel, const LaunchRequest& request,
                                backend::Arguments arguments, const Site& site);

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

  /// Ends the construct. Returns the default mark if it has waited for the work.
  Mark finish();

 private:
  [[nodiscard]] backend::Geometry geometry_of(const Kernel& kernel,
                                              const LaunchRequest& request) const;
  void route(const OperationGroup& group, bool may_run_on_caller);
  void route_timed(OperationGroup group, bool is_on_caller);
  void run_on_caller(const OperationGroup& group) const;
  /// Counts the group, whether or not it is buffered.
  bool try_buffer(const OperationGroup& group);
  void send(const OperationGroup& group);
  void note_stored_work();
  void start_stores();
  void send_stores() {
    if (stores_) launch_stores();
  }
  void launch_stores();
  void wait_for_skipped();

  Device& device_;
  const Policy policy_;
  const std::shared_ptr<Stream> stream_;
  backend::Executor* const immediate_;
  Replay* replay_ = nullptr;
  std::size_t operations_ = 0;  // On the stream.
  std::size_t offered_ = 0;
  Mark last_buffered_;  // The queue already keeps the stream until then.
  MarkSet skipped_waits_;
  const backend::Launch* store_kernel_ = nullptr;
  std::unique_ptr<backend::Stores> stores_;                    // Those that are not yet sent.
  std::vector<std::shared_ptr<trace::Subject>> stored_works_;  // What the trace calls those.
  bool may_run_ahead_ = policy_.may_run_ahead;
  MarkSet host_writers_;
  bool writes_host_ = false;
  bool launched_one_team_ = false;
  std::vector<std::function<void()>> host_steps_;
  std::vector<Buffer> scratch_;
  std::shared_ptr<const Buffer> chunk_buffer_;
};

}  // namespace sluice
