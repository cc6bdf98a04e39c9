#include "interop/interop_object.h"

#include "support/handle_table.h"
#include "trace/foreign_work_tracer.h"

namespace sluice {
namespace {

auto& live_objects() { return immortal<HandleTable<InteropObject, 0x51c0'0000'0000>>(); }

}  // namespace

InteropObject::InteropObject(std::shared_ptr<LibraryStream> stream, const Site* init)
    : library_stream_(std::move(stream)),
      traced_(init != nullptr
                  ? device().activity().trace_foreign_work(library_stream_->native(), *init)
                  : nullptr),
      stream_(*library_stream_->stream()) {}

void* InteropObject::create(std::shared_ptr<LibraryStream> stream, const Site* init) {
  return live_objects().add(std::make_shared<InteropObject>(std::move(stream), init));
}

std::shared_ptr<InteropObject> InteropObject::find(const void* handle) {
  return live_objects().find(handle);
}

void InteropObject::forget(const void* handle) { live_objects().remove(handle); }

bool InteropObject::set_stream_used() {
  return !stream_used_.exchange(true, std::memory_order_relaxed) &&
         has_deferred_.load(std::memory_order_relaxed);
}

std::shared_ptr<linalg::CallQueue> InteropObject::queue() {
  const std::lock_guard lock(queue_mutex_);
  return queue_;
}

std::shared_ptr<linalg::CallQueue> InteropObject::ensure_queue() {
  const std::lock_guard lock(queue_mutex_);
  if (queue_) return queue_;
  auto made = std::make_shared<linalg::CallQueue>(device());
  made->follow(end_of_stream());
  queue_ = std::move(made);
  return queue_;
}

SyncPoint InteropObject::end_of_stream(const TimedEvent& timed_event) {
  if (timed_event) {
    const std::lock_guard lock(mutex_);
    library_stream_->record(timed_event);
  }
  return SyncPoint::behind(order_after({}), gate_opener());
}

void InteropObject::call(std::function<void()> function) {
  const std::lock_guard lock(mutex_);
  stream_.submit(backend::HostCall{std::move(function)});
}

void InteropObject::add_completion_callback(std::function<void()> callback) {
  const std::lock_guard lock(mutex_);
  completion_callbacks_.push_back(std::move(callback));
}

InteropObject::Callbacks InteropObject::take_completion_callbacks() {
  const std::lock_guard lock(mutex_);
  return std::exchange(completion_callbacks_, {});
}

Mark InteropObject::order_after(const MarkSet& predecessors, const Node& construct) {
  const std::lock_guard lock(mutex_);
  for (const Mark mark : predecessors) stream_.wait_for(mark);
  if (traced_ && construct) traced_->take_effect(construct);
  stream_.fence();
  return stream_.tail();
}

std::optional<Mark> InteropObject::try_close_gate(const std::shared_ptr<Task>& opener,
                                                  backend::GateNeed need) {
  device().queues().stop_buffering();  // What opens the gate may need them.
  const std::lock_guard lock(mutex_);
  if (!stream_.try_close_gate(need)) return std::nullopt;
  gate_opener_ = opener;
  opener_is_off_stream_ = false;
  if (traced_ && opener->node()) traced_->take_effect(opener->node());
  stream_.fence();
  return stream_.tail();
}

void InteropObject::defer(const std::shared_ptr<Task>& construct) {
  has_deferred_.store(true, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  gate_opener_ = construct;
}

void InteropObject::put_off_stream(const std::shared_ptr<Task>& task) {
  for (const auto& earlier : end_of_stream().tasks) task->follow(earlier);
  const std::lock_guard lock(mutex_);
  gate_opener_ = task;
  opener_is_off_stream_ = true;
}

bool InteropObject::has_work_off_stream() {
  std::unique_lock lock(mutex_);
  if (!opener_is_off_stream_) return false;
  lock.unlock();
  return gate_opener() != nullptr;
}

std::shared_ptr<Task> InteropObject::gate_opener() {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Task> opener = gate_opener_.lock();
  return opener && opener->stage() != Task::Stage::enqueued ? opener : nullptr;
}

}  // namespace sluice
