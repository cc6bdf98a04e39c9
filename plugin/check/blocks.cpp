#include "check/blocks.h"

#include <map>
#include <mutex>

#include "check/history.h"
#include "device/run_ahead.h"
#include "support/thread.h"

namespace sluice::check {
namespace {

std::atomic<bool> is_foreign_code_known{false};  // Relaxed: it is set as a program registers.

struct Registry {
  std::mutex mutex;
  std::map<Address, std::shared_ptr<Block>> by_memory;  // Guarded by mutex.
};

}  // namespace

bool Block::may_be_disturbed() const {
  if (space == kHost && (on_runtime_thread() || !History::Locked()->is_host_quiet())) return true;
  return (space == kHost || is_exposed.load(std::memory_order_relaxed)) &&
         (blocks::has_foreign_code() || run_ahead::has_obstacle(run_ahead::Reason::library_stream));
}

void blocks::note_foreign_code() { is_foreign_code_known.store(true, std::memory_order_relaxed); }

bool blocks::has_foreign_code() { return is_foreign_code_known.load(std::memory_order_relaxed); }

void blocks::add(std::shared_ptr<Block> block) {
  auto& registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const Address memory = block->memory;
  registry.by_memory.insert_or_assign(memory, std::move(block));
}

std::shared_ptr<Block> blocks::remove(Address memory) {
  auto& registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  auto removed = registry.by_memory.extract(memory);
  if (!removed) return nullptr;
  removed.mapped()->is_removed.store(true, std::memory_order_relaxed);
  return std::move(removed.mapped());
}

std::shared_ptr<Block> blocks::find(Address memory) {
  auto& registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const auto next = registry.by_memory.upper_bound(memory);
  if (next == registry.by_memory.begin()) return nullptr;
  const std::shared_ptr<Block>& block = std::prev(next)->second;
  return memory - block->memory < block->bytes ? block : nullptr;
}

std::vector<std::shared_ptr<Block>> blocks::all() {
  auto& registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  std::vector<std::shared_ptr<Block>> list;
  list.reserve(registry.by_memory.size());
  for (const auto& [memory, block] : registry.by_memory) list.push_back(block);
  return list;
}

}  // namespace sluice::check
