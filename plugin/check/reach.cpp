#include "check/reach.h"

#include <cstring>
#include <string>
#include <unordered_set>

#include "support/origin.h"

namespace sluice::check {
namespace {

/// What the construct's line can call the block in a depend clause.
const char* item_for(const Given& given, const Block& block) {
  const std::string own = expression_in(given.name);
  const auto base_of = [](std::string_view item) { return item.substr(0, item.find('[')); };
  if (own.empty() || base_of(own) == base_of(block.variable)) return block.variable;
  return keep_for_good((given.is_pointer && !own.ends_with(']') ? own + "[0]" : own).c_str());
}

/// For memory that Sluice neither mapped nor allocated. Null if that is no address.
std::shared_ptr<Block> foreign_block(Device& device, const Given& given) {
  const auto known = device.memory().classify(pointer_to(given.memory));
  const std::size_t bytes = given.host_bytes > 0 || !known ? given.host_bytes : known->bytes_left;
  if (bytes == 0) return nullptr;
  const bool is_on_device = known && known->kind == backend::MemoryKind::device;
  return std::make_shared<Block>(Block::Kind::allocation, &device, given.memory, bytes,
                                 is_on_device ? kAllocated : kHost, given.memory);
}

class Search {
 public:
  void add(const std::shared_ptr<Block>& block, const Given& given) {
    if (!seen_.insert(block.get()).second) return;
    reach_.contents.push_back({block});
    reach_.accesses.push_back({.kind = Access::Kind::kernel,
                               .space = block->space,
                               .rows = {block->begin, block->bytes},
                               .block = block,
                               .variable = item_for(given, *block),
                               .is_argument = given.is_argument,
                               .would_copy_in = given.would_copy_in,
                               .is_disturbed = block->may_be_disturbed()});
  }

  void add_variables(const Device& device) {
    for (const auto& block : all_) {
      if (block->kind == Block::Kind::variable && block->device == &device) add_indirect(block);
    }
  }

  Reach finish(const std::shared_ptr<Block>& scratch) && {
    if (scratch) follow_pointers(scratch->snapshot());
    std::size_t searched = 0;
    while (searched < reach_.contents.size())
      follow_pointers(Snapshot(reach_.contents[searched++].before));
    if (scratch) reach_.contents.push_back({scratch});
    return std::move(reach_);
  }

 private:
  void add_indirect(const std::shared_ptr<Block>& block) {
    add(block, {.memory = block->memory, .is_argument = false});
  }

  [[nodiscard]] std::shared_ptr<Block> block_at(Address word) const {
    const auto next = std::ranges::upper_bound(all_, word, {}, &Block::memory);
    if (next == all_.begin()) return nullptr;
    const std::shared_ptr<Block>& block = *std::prev(next);
    return word - block->memory < block->bytes ? block : nullptr;
  }

  // A block exists before a pointer to it does, so one search of each chunk is enough.
  void search(const Snapshot::Chunk& chunk) const {
    if (std::exchange(chunk.is_searched, true) || all_.empty()) return;
    const Address lowest = all_.front()->memory;
    const Address extent = all_.back()->memory + all_.back()->bytes - lowest;
    for (std::size_t at = 0; at + kPointerBytes <= chunk.bytes.size(); at += kPointerBytes) {
      Address word = 0;
      std::memcpy(&word, &chunk.bytes[at], sizeof word);
      if (word - lowest < extent && block_at(word)) chunk.pointers.push_back(word);
    }
  }

  void follow_pointers(const Snapshot& snapshot) {
    for (const auto& chunk : snapshot.chunks) {
      search(*chunk);
      for (const Address word : chunk->pointers) {
        if (const std::shared_ptr<Block> block = block_at(word)) add_indirect(block);
      }
    }
  }

  const std::vector<std::shared_ptr<Block>> all_ = blocks::all();
  std::unordered_set<const Block*> seen_;
  Reach reach_;
};

}  // namespace

Reach find_reach(Device& device, std::span<const Given> given,
                 const std::shared_ptr<Block>& scratch) {
  Search search;
  for (const Given& each : given) {
    std::shared_ptr<Block> block = blocks::find(each.memory);
    if (!block) block = foreign_block(device, each);
    if (block) search.add(block, each);
  }
  search.add_variables(device);
  return std::move(search).finish(scratch);
}

}  // namespace sluice::check
