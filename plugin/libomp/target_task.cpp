#include "libomp/target_task.h"

#include <new>
#include <shared_mutex>
#include <unordered_map>

#include "libomp/the_runtime.h"
#include "support/lookup_cache.h"

namespace sluice {
namespace {

using Kind = DeviceTask::Kind;

constexpr std::size_t kAlignment = 64;  // What libomp gives a task.

/// What each entry did when it last ran.
class EntryKinds {
 public:
  Kind find(TaskEntry entry) {
    return cache_.find({reinterpret_cast<const void*>(entry)}, [&] {
      const std::shared_lock lock(mutex_);
      const auto found = kinds_.find(entry);
      return found == kinds_.end() ? Kind::unknown : found->second;
    });
  }

  void remember(TaskEntry entry, Kind kind) {
    const std::lock_guard lock(mutex_);
    kinds_[entry] = kind;
    cache_.invalidate();
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    kinds_.clear();
    cache_.invalidate();
  }

 private:
  std::shared_mutex mutex_;
  std::unordered_map<TaskEntry, Kind> kinds_;  // Guarded by mutex_.
  LookupCache<Kind> cache_;
};

thread_local TargetTask* running_task = nullptr;

/// Stands in a block's entry field, where its address marks the block as Sluice's.
std::int32_t not_for_libomp(std::int32_t /*thread*/, KmpTask* /*task*/) {
  fatal("a target task reached libomp without passing through Sluice");
}

}  // namespace

/// Lies just before the KmpTask.
struct alignas(kAlignment) TargetTask::Header {
  void* allocation;
  TaskEntry entry;
  std::int32_t flags;
  int default_device;
  std::uint64_t generation;  // Of the runtime's programs.
  bool bound_for_host;       // Whatever its entry does on a device.

  static Header& of(KmpTask* block) { return *(reinterpret_cast<Header*>(block) - 1); }
};

KmpTask* TargetTask::allocate(std::int32_t flags, std::size_t task_bytes, std::size_t shareds_bytes,
                              TaskEntry entry, std::int64_t device) {
  const int default_device = libomp().get_default_device();
  const std::int64_t number = device == -1 ? default_device : device;
  Runtime& runtime = the_runtime();
  const bool bound_for_host = runtime.means_host(number);
  // Images are loaded here, since this thread may hold the loader's lock while it waits for the
  // task.
  const std::uint64_t generation = runtime.generation();
  if (runtime.is_device(number)) runtime.load_programs(number, generation);
  const std::size_t shareds_offset = (task_bytes + kAlignment - 1) / kAlignment * kAlignment;
  const std::size_t bytes = sizeof(Header) + shareds_offset + shareds_bytes;
  // Aligned here, because the allocator's own way costs as much as the rest of the task.
  std::size_t space = bytes + kAlignment;
  void* const allocation = ::operator new(space);
  void* memory = allocation;
  auto* const header =
      new (std::align(kAlignment, bytes, memory, space)) Header{.allocation = allocation,
                                                                .entry = entry,
                                                                .flags = flags,
                                                                .default_device = default_device,
                                                                .generation = generation,
                                                                .bound_for_host = bound_for_host};
  auto* const block = new (header + 1) KmpTask{};
  block->shareds = reinterpret_cast<std::byte*>(block) + shareds_offset;
  block->entry = not_for_libomp;
  return block;
}

bool TargetTask::is_target_task(const KmpTask* task) { return task->entry == not_for_libomp; }

TargetTask::TargetTask(KmpTask* block) : block_(block) {}

TargetTask::~TargetTask() { free_block(); }

TargetTask* TargetTask::running() { return running_task; }

TargetTask* TargetTask::claim_running() { return std::exchange(running_task, nullptr); }

void TargetTask::forget_entries() { immortal<EntryKinds>().clear(); }

int TargetTask::default_device() const { return Header::of(block_).default_device; }

std::uint64_t TargetTask::generation() const { return Header::of(block_).generation; }

void TargetTask::decline() {
  wait_for_predecessors();
  isolate();
}

void TargetTask::isolate() {
  if (included_) return;
  included_.emplace(thread_);
  libomp().set_default_device(default_device());  // flang's entries launch blocking regions.
}

Kind TargetTask::kind() const {
  const Header& header = Header::of(block_);
  return header.bound_for_host ? Kind::host_code : immortal<EntryKinds>().find(header.entry);
}

Task::Outcome TargetTask::run(Kind kind) {
  const Header& header = Header::of(block_);
  thread_ = libomp().global_thread_num(&kNoLocation);
  if (kind != Kind::enqueues) isolate();
  TargetTask* const outer = std::exchange(running_task, this);
  header.entry(thread_, block_);
  running_task = outer;
  reduction_turn_ = {};
  if ((header.flags & kTaskHasDestructor) != 0) block_->destructor(thread_, block_);
  included_.reset();

  const Kind observed = has_begun() ? Kind::enqueues : Kind::host_code;
  if (observed != kind) immortal<EntryKinds>().remember(header.entry, observed);
  free_block();
  return finish();
}

void TargetTask::free_block() {
  if (block_ == nullptr) return;
  ::operator delete(Header::of(std::exchange(block_, nullptr)).allocation);
}

}  // namespace sluice
