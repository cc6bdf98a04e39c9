#include "mapping/data_environment.h"

#include <algorithm>

namespace sluice {
namespace {

using Direction = CopyPlan::Direction;

constexpr std::size_t kDeviceAlignment = 256;
constexpr std::size_t kPointerBytes = sizeof(void*);

/// True the first time that this construct asks.
bool first_time(std::uint64_t& last_construct, std::uint64_t construct) {
  return std::exchange(last_construct, construct) != construct;
}

}  // namespace

std::size_t DataEnvironment::enter(std::span<MapItem> items, Submission& submission) {
  if (std::ranges::none_of(items, [](const MapItem& item) {
        return !item.has(MapFlag::literal) || item.is_capture();
      })) {
    return 0;
  }
  CopyPlan plan(Direction::to_device);
  std::size_t new_bytes = 0;
  Lock lock(mutex_);
  ++construct_;
  for (std::size_t i = 0; i < items.size(); ++i) {
    MapItem& item = items[i];
    if (!item.is_counted() || item.bytes == 0) continue;
    enter_object(item, i + 1 < items.size() && items[i + 1].has(MapFlag::member), plan);
    if (item.mapping->created_by == construct_) new_bytes += item.bytes;
  }
  // Pointers come second, as they may point into anything that this construct maps.
  for (MapItem& item : items) {
    if (item.is_counted() && item.bytes == 0) enter_object(item, false, plan);
    if (item.expanded) item.mapping = table_.find(item.begin, 0);
    if (item.is_counted() && item.has(MapFlag::pointer_and_object)) enter_pointer(item, plan);
  }
  for (MapItem& item : items) attach(item, plan);
  plan.seal(hazards_);
  lock.unlock();
  plan.run(submission);
  return new_bytes;
}

void DataEnvironment::exit_region(std::span<MapItem> items, Submission& submission) {
  if (std::ranges::none_of(
          items, [](const MapItem& item) { return item.mapping || item.pointer_mapping; })) {
    return;
  }
  const Mark kernel = submission.stream()->tail();
  Lock lock(mutex_);
  for (const MapItem& item : items) {
    if (item.mapping) item.mapping->kernels.add(kernel);
    if (item.pointer_mapping) item.pointer_mapping->kernels.add(kernel);
  }
  leave(items, submission, std::move(lock));
}

void DataEnvironment::exit_data(std::span<MapItem> items, Submission& submission) {
  Lock lock(mutex_);
  for (MapItem& item : items) {
    if (!item.is_counted()) continue;
    item.mapping = find(item);
    if (item.has(MapFlag::pointer_and_object)) {
      item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
    }
  }
  leave(items, submission, std::move(lock));
}

void DataEnvironment::update(std::span<MapItem> items, Submission& submission) {
  // One direction after the other, so that each plan can be carried out as a whole.
  for (const MapFlag motion : {MapFlag::to, MapFlag::from}) {
    CopyPlan plan(motion == MapFlag::to ? Direction::to_device : Direction::from_device);
    Lock lock(mutex_);
    for (const MapItem& item : items) {
      if (!item.is_counted() || !item.has(motion)) continue;
      if (item.has(MapFlag::non_contiguous)) {
        throw Error("strided sections in target update are not supported");
      }
      if (const auto mapping = find(item)) plan.copy(mapping, item.begin, item.bytes);
    }
    plan.seal(hazards_);
    lock.unlock();
    plan.run(submission);
  }
}

void* DataEnvironment::translate(const void* host) {
  const std::lock_guard lock(mutex_);
  const auto mapping = table_.find_containing(address_of(host), 0);
  return mapping ? pointer_to(mapping->translate(address_of(host))) : nullptr;
}

bool DataEnvironment::any_present(std::span<const MapItem> items) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(items, [&](const MapItem& item) {
    return item.is_counted() && table_.find(item.begin, item.bytes);
  });
}

void DataEnvironment::add_variable(void* host, void* device, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  // Modules can share a weak variable; the first one's copy then stands for all.
  if (table_.find(address_of(host), bytes)) return;
  const auto mapping = std::make_shared<Mapping>();
  mapping->base = mapping->begin = address_of(host);
  mapping->end = mapping->begin + bytes;
  mapping->device_begin = address_of(device);
  table_.insert(mapping);
}

void DataEnvironment::remove_variable(void* host, void* device) {
  const std::lock_guard lock(mutex_);
  const auto mapping = table_.find_containing(address_of(host), 0);
  if (mapping && mapping->device_begin == address_of(device)) table_.erase(*mapping);
}

std::shared_ptr<Mapping> DataEnvironment::find(const MapItem& item) const {
  std::shared_ptr<Mapping> mapping = table_.find(item.begin, item.bytes);
  const bool whole = mapping && (item.bytes == 0 || mapping->contains(item.begin, item.bytes));
  if (!whole && item.has(MapFlag::present)) {
    throw Error(item.describe(), " has the present modifier but is not mapped on device ",
                device_.number());
  }
  return mapping;
}

std::shared_ptr<Mapping> DataEnvironment::create(Address base, Address begin, std::size_t bytes,
                                                 bool is_struct) {
  // When only some members are mapped, the struct's own start must still come out aligned.
  const std::size_t padding = is_struct ? (begin - base) % kDeviceAlignment : 0;
  auto mapping = std::make_shared<Mapping>();
  const Buffer& memory =
      mapping->memory.emplace(device_.allocate(padding + bytes, backend::MemoryKind::device));
  mapping->base = base;
  mapping->begin = begin;
  mapping->end = begin + bytes;
  mapping->device_begin = address_of(memory.data()) + padding;
  mapping->created_by = construct_;
  table_.insert(mapping);
  return mapping;
}

void DataEnvironment::enter_object(MapItem& item, bool is_struct, CopyPlan& plan) {
  if (item.bytes > PTRDIFF_MAX) {
    throw Error("a mapped section at ", pointer_to(item.begin), " has a negative length");
  }
  item.mapping = find(item);
  if (!item.mapping) {
    if (item.bytes == 0) return;
    item.mapping = create(item.host_base(), item.begin, item.bytes, is_struct);
  }
  Mapping& mapping = *item.mapping;
  if (item.bytes > 0 && !mapping.contains(item.begin, item.bytes) && !item.has(MapFlag::implicit)) {
    throw Error(item.describe(), " is partly mapped on device ", device_.number(), " already, as ",
                mapping.end - mapping.begin, " bytes at ", pointer_to(mapping.begin));
  }
  if (first_time(mapping.counted_by, construct_)) {
    ++(item.has(MapFlag::hold) ? mapping.holds : mapping.references);
  }
  plan.use(mapping);
  if (!item.has(MapFlag::to) || item.bytes == 0) return;
  const bool is_new = mapping.created_by == construct_;
  if (is_new) plan.fills(mapping);
  if (is_new || item.has(MapFlag::always)) plan.copy(item.mapping, item.begin, item.bytes);
}

void DataEnvironment::enter_pointer(MapItem& item, CopyPlan& plan) {
  item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
  if (item.has(MapFlag::member)) return;  // The struct's own item counts for it.
  if (!item.pointer_mapping) {
    if (table_.find(item.base, kPointerBytes)) return;
    item.pointer_mapping = create(item.base, item.base, kPointerBytes, false);
  }
  if (first_time(item.pointer_mapping->pointer_counted_by, construct_)) {
    ++item.pointer_mapping->pointer_references;
  }
  plan.use(*item.pointer_mapping);
}

void DataEnvironment::attach(MapItem& item, CopyPlan& plan) {
  const bool on_request = item.has(MapFlag::attach);
  if (item.expanded || (!on_request && !item.has(MapFlag::pointer_and_object))) return;
  if (!item.is_counted()) {
    item.mapping = table_.find(item.begin, 0);
    item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
  }
  // The pointer of an empty section is not otherwise copied, so it gets the host's value.
  if (!item.pointer_mapping || (!item.mapping && !item.is_counted())) return;
  if (on_request && !item.has(MapFlag::always) && item.pointer_mapping->created_by != construct_ &&
      item.mapping->created_by != construct_) {
    return;
  }
  plan.attach(item.pointer_mapping, item.base, item.device_base());
}

void DataEnvironment::drop_references(const MapItem& item) const {
  if (item.pointer_mapping && !item.has(MapFlag::member)) {
    Mapping& holder = *item.pointer_mapping;
    if (first_time(holder.pointer_counted_by, construct_) && holder.pointer_references > 0) {
      --holder.pointer_references;
    }
  }
  if (!item.mapping) return;
  Mapping& mapping = *item.mapping;
  std::uint64_t& count = item.has(MapFlag::hold) ? mapping.holds : mapping.references;
  if (first_time(mapping.counted_by, construct_) && count > 0) --count;
  if (item.has(MapFlag::remove)) count = mapping.pointer_references = 0;
}

void DataEnvironment::leave(std::span<MapItem> items, Submission& submission, Lock lock) {
  CopyPlan plan(Direction::from_device);
  ++construct_;
  for (const MapItem& item : items) {
    if (item.is_counted()) drop_references(item);
  }
  for (const MapItem& item : items) {
    // A mapping that another construct has deleted meanwhile is not copied back.
    if (!item.is_counted() || !item.mapping || !item.mapping->present) continue;
    if (item.has(MapFlag::from) && (item.mapping->unreferenced() || item.has(MapFlag::always))) {
      plan.copy(item.mapping, item.begin, item.bytes);
    }
  }
  for (const MapItem& item : items) {
    for (const auto* mapping : {&item.mapping, &item.pointer_mapping}) {
      if (!*mapping || !(*mapping)->unreferenced()) continue;
      if ((*mapping)->present) table_.erase(**mapping);
      if (first_time((*mapping)->released_by, construct_)) plan.release(*mapping);
    }
  }
  plan.seal(hazards_);
  lock.unlock();
  plan.run(submission);
}

}  // namespace sluice
