#include "mapping/data_environment.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "mapping/checked_mappings.h"
#include "mapping/packing.h"
#include "mapping/touched_memory.h"
#include "mapping/unified_memory.h"
#include "support/info.h"
#include "support/options.h"
#include "trace/ompt.h"

namespace sluice {
namespace {

using info::Topic;
using Observed = ompt::DataOperation;

/// True the first time that this construct asks.
bool first_time(std::uint64_t& last_construct, std::uint64_t construct) {
  return std::exchange(last_construct, construct) != construct;
}

/// The count that a present item changes, and the construct that last changed it.
std::pair<std::uint64_t&, std::uint64_t&> count_for(const MapItem& item) {
  Mapping& mapping = *item.mapping;
  if (item.has(MapFlag::ompx_hold)) return {mapping.ompx_holds, mapping.ompx_hold_counted_by};
  return {mapping.references, mapping.counted_by};
}

/// For an item that overlaps the mapping. The compiler's own items make do with any part.
bool is_covered(const MapItem& item, const Mapping& mapping) {
  return item.bytes == 0 || mapping.contains(item.begin, item.bytes) || item.has(MapFlag::implicit);
}

// A mapper can make millions of tiny pointees, which need no more than they have on the host.
std::size_t alignment_for(const MapItem& item) {
  const bool is_pointee = item.has(MapFlag::member) && item.has(MapFlag::pointer_and_object);
  const Address bits = backend::kAlignment | (is_pointee ? item.begin : 0);
  return std::size_t{1} << std::countr_zero(bits);
}

const char* hint_for(const MapItem& item) {
  return item.name == nullptr ? "; compile with -g to see names and lines" : "";
}

// A tool's callback may call the loader, so these are for after the table's lock.
void tell_tool_of_allocation(const Mapping& mapping, const Device& device) {
  Observed observed(Observed::Kind::allocate, {pointer_to(mapping.begin)},
                    {nullptr, device.number()}, mapping.bytes());
  observed.allocated(pointer_to(mapping.device_begin));
}

void tell_tool_of_release(const Mapping& mapping, const Device& device) {
  Observed::raise(Observed::Kind::free, {pointer_to(mapping.device_begin), device.number()}, {},
                  mapping.bytes());
}

std::shared_ptr<Mapping> permanent_mapping(const void* host, const void* device, std::size_t bytes,
                                           const char* construct) {
  auto mapping = std::make_shared<Mapping>();
  mapping->base = mapping->begin = address_of(host);
  mapping->end = mapping->begin + bytes;
  mapping->device_begin = address_of(device);
  mapping->site.construct = construct;
  return mapping;
}

}  // namespace

DataEnvironment::Entry DataEnvironment::enter_region(std::span<MapItem> items, const Site& site,
                                                     Submission& submission,
                                                     std::size_t scratch_bytes) {
  if (scratch_bytes == 0 && std::ranges::all_of(items, [](const MapItem& item) {
        return item.has(MapFlag::literal) && !item.is_capture();
      })) {
    return {};
  }
  if (scratch_bytes == 0) {
    if (Entry entry = try_borrow(items); entry.borrower != nullptr) return entry;
  }
  return enter(items, {.site = site, .is_region = true, .scratch_bytes = scratch_bytes},
               submission);
}

void DataEnvironment::enter_data(std::span<MapItem> items, const Site& site,
                                 Submission& submission) {
  const Entry entry = enter(items, {.site = site}, submission);
  entry.copies_in->run(submission);
  if (std::ranges::any_of(items,
                          [](const MapItem& item) { return item.has(MapFlag::return_address); }))
    submission.rule_out_running_ahead();
}

void DataEnvironment::exit_region(std::span<MapItem> items, const Entry& entry,
                                  Submission& submission) {
  const Mark kernel = submission.stream()->tail();
  if (entry.borrower != nullptr && Loans::try_return(*entry.borrower, items, kernel)) return;
  if (std::ranges::none_of(
          items, [](const MapItem& item) { return item.mapping || item.pointer_mapping; })) {
    return;
  }
  Lock lock = lock_table();
  for (const MapItem& item : items) {
    if (item.mapping) item.mapping->kernels.add(kernel);
    if (item.pointer_mapping) item.pointer_mapping->kernels.add(kernel);
  }
  leave(items, submission, std::move(lock));
}

void DataEnvironment::exit_data(std::span<MapItem> items, Submission& submission) {
  const MemoryArbiter::Pass pass = device_.memory().arbiter().pass();
  Lock lock = lock_table();
  for (MapItem& item : items) {
    if (!item.is_counted()) continue;
    item.mapping = find_whole(item);
    if (check::Construct* const checked = check::Construct::current();
        checked != nullptr && item.mapping)
      checked->exits(item.mapping->device_begin);
    if (item.has(MapFlag::pointer_and_object)) {
      item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
    }
  }
  leave(items, submission, std::move(lock));
}

void DataEnvironment::update(std::span<MapItem> items, Submission& submission) {
  // One direction after the other, so that each plan can be carried out as a whole.
  for (const MapFlag motion : {MapFlag::to, MapFlag::from}) {
    CopyPlan plan(motion == MapFlag::to ? Direction::to_device : Direction::from_device,
                  device_.number());
    Lock lock = lock_table();
    for (const MapItem& item : items) {
      if (item.is_counted() && item.has(motion)) plan_update(item, plan);
    }
    plan.seal(hazards_);
    lock.unlock();
    plan.run(submission);
  }
}

bool DataEnvironment::is_present(const void* host) {
  const std::lock_guard lock(mutex_);
  return table_.find_containing(address_of(host), 0) != nullptr;
}

void* DataEnvironment::hand_out(const void* host) {
  const std::lock_guard lock(mutex_);
  const auto mapping = table_.find_containing(address_of(host), 0);
  if (!mapping) return nullptr;
  expose(*mapping);
  return pointer_to(mapping->translate(address_of(host)));
}

bool DataEnvironment::any_present(std::span<const MapItem> items) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(items, [&](const MapItem& item) {
    return item.is_counted() && table_.find(item.begin, item.bytes);
  });
}

void DataEnvironment::add_variable(const void* host, const void* device, std::size_t bytes,
                                   const char* name) {
  const Lock lock = lock_table();
  // Modules can share a weak variable; the first one's copy then stands for all.
  if (table_.find(address_of(host), bytes)) return;
  const auto mapping = permanent_mapping(host, device, bytes, "declare target");
  mapping->name = name;
  ++variables_;
  insert(mapping);
}

void DataEnvironment::remove_variable(const void* host, const void* device) {
  const Lock lock = lock_table();
  const auto mapping = table_.find_containing(address_of(host), 0);
  if (!mapping || mapping->device_begin != address_of(device)) return;
  --variables_;
  erase(*mapping);
}

void DataEnvironment::associate(const void* host, const void* device, std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);  // Enough for the pointer itself to be translated.
  Lock lock = lock_table();
  if (const auto other = table_.find(address_of(host), bytes)) {
    if (other->begin == address_of(host) && other->device_begin == address_of(device) &&
        other->contains(other->begin, bytes)) {
      return;
    }
    throw Error(Error::Cause::bad_argument, describe_memory(nullptr, host, bytes), " overlap ",
                other->describe(), " on device ", device_.number());
  }
  const auto mapping = permanent_mapping(host, device, bytes, "omp_target_associate_ptr");
  mapping->associated = true;
  insert(mapping);
  lock.unlock();
  Observed::raise(Observed::Kind::associate, {host}, {device, device_.number()}, bytes);
}

void DataEnvironment::disassociate(const void* host) {
  Lock lock = lock_table();
  const auto mapping = table_.find_containing(address_of(host), 0);
  if (!mapping || !mapping->associated || mapping->begin != address_of(host)) {
    throw Error(Error::Cause::bad_argument, host, " is not associated with memory of device ",
                device_.number(), mapping ? concat("; it lies in ", mapping->describe()) : "");
  }
  if (mapping->ompx_holds > 0) {
    throw Error(Error::Cause::bad_argument, host, " is held by an ompx_hold clause on device ",
                device_.number());
  }
  erase(*mapping);
  lock.unlock();
  Observed::raise(Observed::Kind::disassociate, {host},
                  {pointer_to(mapping->device_begin), device_.number()}, mapping->bytes());
}

void DataEnvironment::keep_origins() {
  const Lock lock = lock_table();
  table_.for_each([](Mapping& mapping) {
    for (const char** text : {&mapping.name, &mapping.site.location, &mapping.site.kernel}) {
      *text = keep_for_good(*text);
    }
  });
}

void DataEnvironment::trace_touched(std::span<const MapItem> items, const Site& site,
                                    trace::ConstructScope& construct) {
  const std::lock_guard lock(mutex_);
  if (site.kernel != nullptr && (variables_ > 0 || shares_host_memory()))
    construct.touches_hidden_data();
  for (const MapItem& item : items) note_touched(item, site, table_, device_.memory(), construct);
}

std::vector<check::Given> DataEnvironment::given_to_kernel(std::span<const MapItem> items) {
  const std::lock_guard lock(mutex_);
  return given_by(items, table_);
}

void DataEnvironment::print_table() {
  std::string rows;
  const Lock lock = lock_table();
  table_.for_each([&](const Mapping& mapping) { rows += "\n  " + mapping.describe_in_full(); });
  inform(concat("device ", device_.number(), rows.empty() ? " has no mappings" : " has:", rows));
}

DataEnvironment::Lock DataEnvironment::lock_table() {
  Lock lock(mutex_);
  loans_.recall();
  return lock;
}

DataEnvironment::Entry DataEnvironment::try_borrow(std::span<MapItem> items) {
  Entry entry;
  if (!Loans::could_serve(items) || shares_host_memory() || info::wanted(Topic::found_mappings)) {
    return entry;
  }
  // After a recall of its loan, the region may have the last reference to a mapping's memory.
  entry.pass = device_.memory().arbiter().try_pass();
  if (!entry.pass) return entry;
  entry.borrower = loans_.try_borrow(items);
  if (entry.borrower == nullptr) {
    const std::lock_guard lock(mutex_);
    entry.borrower = loans_.try_lend(items, table_);
  }
  return entry;
}

DataEnvironment::Entry DataEnvironment::enter(std::span<MapItem> items, Entering entering,
                                              Submission& submission) {
  Entry entry;
  Mappings for_tool;
  entering.for_tool = &for_tool;
  if (submission.policy().takes_memory_in_stream_order) entering.stream = submission.stream().get();
  entry.pass =
      device_.memory().claim([&] { entry.copies_in = plan_entry(items, entering, entry); });
  for (const auto& mapping : for_tool) tell_tool_of_allocation(*mapping, device_);
  return entry;
}

std::unique_ptr<CopyPlan> DataEnvironment::plan_entry(std::span<MapItem> items, Entering entering,
                                                      Entry& entry) {
  auto result = std::make_unique<CopyPlan>(Direction::to_device, device_.number());
  CopyPlan& plan = *result;
  entry.new_bytes = 0;
  const Lock lock = lock_table();
  ++construct_;
  if (shares_host_memory())
    unified_memory::keep_pointees_with_their_pointers(items, entering.site, table_);
  try {
    const bool packs =
        entering.is_region && !shares_host_memory() && options().memory_threshold > 0;
    if (const std::size_t bytes = packs ? pack_new_items(items, table_) : 0; bytes > 0) {
      // Without the block, each item asks for itself, and can be named if it gets nothing.
      static_cast<void>(
          has_memory_for([&] { entering.block = allocate(bytes, nullptr, entering); }));
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      MapItem& item = items[i];
      if (!item.is_counted() || item.bytes == 0) continue;
      enter_object(item, entering, i + 1 < items.size() && items[i + 1].has(MapFlag::member), plan);
      if (item.mapping && item.mapping->created_by == construct_) entry.new_bytes += item.bytes;
    }
    // Pointers come second, as they may point into anything that this construct maps.
    for (MapItem& item : items) {
      if (item.is_counted() && item.bytes == 0) enter_object(item, entering, false, plan);
      if (item.expanded) item.mapping = table_.find(item.begin, 0);
      if (item.is_counted() && item.has(MapFlag::pointer_and_object))
        enter_pointer(item, entering, plan);
    }
    if (entering.scratch_bytes > 0)
      entry.scratch = allocate(entering.scratch_bytes, nullptr, entering);
  } catch (const Error& error) {
    if (error.cause() == Error::Cause::out_of_memory) {
      plan.abandon();
      undo_entry(items);
      entering.for_tool->clear();
    }
    throw;
  }
  for (MapItem& item : items) {
    attach(item, plan);
    if (item.mapping && item.has(MapFlag::return_address)) expose(*item.mapping);
  }
  plan.seal(hazards_);
  return result;
}

void DataEnvironment::undo_entry(std::span<MapItem> items) {
  ++construct_;
  for (const MapItem& item : items) {
    if (item.is_counted()) drop_references(item);
  }
  for (MapItem& item : items) {
    for (auto* mapping : {&item.mapping, &item.pointer_mapping}) {
      if (*mapping && (*mapping)->present && (*mapping)->unreferenced()) erase(**mapping);
      mapping->reset();
    }
  }
}

std::shared_ptr<Mapping> DataEnvironment::find(const MapItem& item) const {
  std::shared_ptr<Mapping> mapping = table_.find(item.begin, item.bytes);
  const bool whole = mapping && (item.bytes == 0 || mapping->contains(item.begin, item.bytes));
  if (!whole && item.has(MapFlag::present) && (mapping || !shares_host_memory())) {
    throw Error(item.describe(), " has the present modifier but is not mapped on device ",
                device_.number(),
                mapping ? concat(", except in part as ", mapping->describe()) : "", hint_for(item));
  }
  if (mapping) {
    info::report(Topic::found_mappings, device_.number(),
                 [&] { return concat(item.describe(), " is in ", mapping->describe_in_full()); });
  }
  return mapping;
}

std::shared_ptr<Mapping> DataEnvironment::find_whole(const MapItem& item) const {
  std::shared_ptr<Mapping> mapping = find(item);
  return mapping && is_covered(item, *mapping) ? mapping : nullptr;
}

bool DataEnvironment::stays_on_host(const MapItem& item) const {
  return shares_host_memory() && unified_memory::stays_on_host(item, table_);
}

std::shared_ptr<Mapping> DataEnvironment::create(const MapItem& item, const Entering& entering,
                                                 bool is_struct, CopyPlan& plan) {
  auto mapping = std::make_shared<Mapping>();
  mapping->base = item.host_base();
  mapping->begin = item.begin;
  mapping->end = item.begin + item.bytes;
  // When only some members are mapped, the struct's own start must still come out aligned.
  const std::size_t padding = is_struct ? (item.begin - mapping->base) % backend::kAlignment : 0;
  const bool is_packed = entering.block && item.offset_in_block && padding == 0;
  mapping->memory = is_packed ? entering.block : allocate(padding + item.bytes, &item, entering);
  mapping->device_begin =
      address_of(mapping->memory->data()) + (is_packed ? *item.offset_in_block : padding);
  if (!mapping->memory->earlier_use().known_reached()) plan.fills(*mapping);
  if (ompt::has_tool()) entering.for_tool->push_back(mapping);
  mapping->name = item.name;
  mapping->site = entering.site;
  mapping->created_by = construct_;
  insert(mapping);
  return mapping;
}

std::shared_ptr<const Buffer> DataEnvironment::allocate(std::size_t bytes, const MapItem* item,
                                                        const Entering& entering) {
  // The address of what `enter data` only allocates can be used at once, with no wait for the task.
  const bool is_awaited = entering.is_region || (item != nullptr && item->has(MapFlag::to));
  try {
    return std::make_shared<const Buffer>(device_.memory().take(
        bytes, backend::MemoryKind::device, is_awaited ? entering.stream : nullptr,
        item != nullptr ? alignment_for(*item) : backend::kAlignment));
  } catch (const Error& error) {
    throw Error(error.cause(), error.what(), " for ",
                item != nullptr ? item->describe() : "firstprivate data and reductions");
  }
}

// A loop, not recursion: the pointers may form a list of millions.
void DataEnvironment::expose(Mapping& mapping) {
  if (mapping.is_exposed) return;
  for (std::vector<Mapping*> reached{&mapping}; !reached.empty();) {
    Mapping& next = *reached.back();
    reached.pop_back();
    if (std::exchange(next.is_exposed, true)) continue;
    if (next.memory) next.memory->expose();
    if (const auto block = check::is_on() ? check::blocks::find(next.device_begin) : nullptr)
      block->is_exposed.store(true, std::memory_order_relaxed);
    for (const auto& [slot, attachment] : next.attachments) {
      if (const auto pointee = table_.find_containing(attachment.pointee, 0))
        reached.push_back(pointee.get());
    }
  }
}

void DataEnvironment::insert(const std::shared_ptr<Mapping>& mapping) {
  table_.insert(mapping);
  if (check::is_on()) add_checked_block(*mapping, device_);
  info::report(Topic::mapping_changes, device_.number(), [&] {
    return concat("added ", mapping->describe(), " to ", pointer_to(mapping->device_begin));
  });
}

void DataEnvironment::erase(Mapping& mapping) {
  info::report(Topic::mapping_changes, device_.number(),
               [&] { return "removed " + mapping.describe(); });
  table_.erase(mapping);
  if (check::is_on() && !mapping.associated) check::release_block(mapping.device_begin);
}

void DataEnvironment::enter_object(MapItem& item, const Entering& entering, bool is_struct,
                                   CopyPlan& plan) {
  if (item.bytes > PTRDIFF_MAX) {
    throw Error(describe_memory(item.name, pointer_to(item.begin), 0), " has a negative length",
                hint_for(item));
  }
  item.mapping = find(item);
  if (!item.mapping && (item.bytes == 0 || stays_on_host(item))) {
    info::report(Topic::absent_items, device_.number(),
                 [&] { return item.describe() + " is not mapped, and keeps its host address"; });
    return;
  }
  if (!item.mapping) item.mapping = create(item, entering, is_struct, plan);
  Mapping& mapping = *item.mapping;
  if (!is_covered(item, mapping)) {
    throw Error(item.describe(), " is partly mapped on device ", device_.number(), " already, as ",
                mapping.describe(), hint_for(item));
  }
  if (const auto [count, changed_by] = count_for(item); first_time(changed_by, construct_)) ++count;
  plan.use(mapping);
  if (!item.has(MapFlag::to) || item.bytes == 0) return;
  const bool is_new = mapping.created_by == construct_;
  if (is_new) plan.fills(mapping);
  if (check::Construct* const checked = check::Construct::current();
      checked != nullptr && !is_new && !entering.is_region)
    checked->enters_present(mapping.device_begin);
  if (is_new || item.has(MapFlag::always)) plan.copy(item.mapping, item.begin, item.bytes, is_new);
}

void DataEnvironment::enter_pointer(MapItem& item, const Entering& entering, CopyPlan& plan) {
  item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
  if (item.has(MapFlag::member)) return;  // The struct's own item counts for it.
  if (!item.pointer_mapping) {
    if (table_.find(item.base, kPointerBytes) || stays_on_host(item)) return;
    MapItem pointer;
    pointer.base = pointer.begin = item.base;
    pointer.bytes = kPointerBytes;
    pointer.name = item.name;
    item.pointer_mapping = create(pointer, entering, false, plan);
  }
  if (first_time(item.pointer_mapping->pointer_counted_by, construct_)) {
    ++item.pointer_mapping->pointer_references;
  }
  plan.use(*item.pointer_mapping);
}

void DataEnvironment::plan_update(const MapItem& item, CopyPlan& plan) const {
  if (item.rows > 1) {
    const auto whole =
        table_.find_containing(item.begin, ((item.rows - 1) * item.pitch) + item.bytes);
    if (whole && whole->attachments.empty()) {
      plan.copy_rows(whole, item);
      return;
    }
  }
  MapItem row = item;
  for (std::size_t i = 0; i < item.rows; ++i, row.begin += item.pitch) {
    if (const auto mapping = find_whole(row)) plan.copy(mapping, row.begin, row.bytes);
  }
}

void DataEnvironment::attach(MapItem& item, CopyPlan& plan) {
  const bool on_request = item.has(MapFlag::attach);
  if (item.expanded || (!on_request && !item.has(MapFlag::pointer_and_object))) return;
  if (!item.is_counted()) {
    item.mapping = table_.find(item.begin, 0);
    if (item.mapping) plan.use(*item.mapping);
    if (item.has(MapFlag::is_private)) return;  // The region makes its own copy of the pointer.
    item.pointer_mapping = table_.find_containing(item.base, kPointerBytes);
  }
  // The pointer of an empty section is not otherwise copied, so it gets the host's value.
  if (!item.pointer_mapping || (!item.mapping && !item.is_counted())) return;
  const bool always = item.has(MapFlag::always) || options().always_attach;
  if (on_request && !always && item.pointer_mapping->created_by != construct_ &&
      item.mapping->created_by != construct_) {
    return;
  }
  plan.attach(item.pointer_mapping, item.base, item.device_base(),
              item.mapping ? item.mapping->begin : 0);
  if (item.mapping && item.pointer_mapping->is_exposed) expose(*item.mapping);
  // A Fortran descriptor has its bounds after the pointer.
  if (on_request)
    plan.copy(item.pointer_mapping, item.base + kPointerBytes, item.descriptor_tail());
}

void DataEnvironment::drop_references(const MapItem& item) const {
  if (item.pointer_mapping && !item.has(MapFlag::member)) {
    Mapping& container = *item.pointer_mapping;
    if (first_time(container.pointer_counted_by, construct_) && container.pointer_references > 0) {
      --container.pointer_references;
    }
  }
  if (!item.mapping) return;
  Mapping& mapping = *item.mapping;
  const auto [count, changed_by] = count_for(item);
  if (first_time(changed_by, construct_) && count > 0) --count;
  if (item.has(MapFlag::remove)) count = mapping.pointer_references = 0;
}

void DataEnvironment::leave(std::span<MapItem> items, Submission& submission, Lock lock) {
  assert(lock.owns_lock());
  CopyPlan plan(Direction::from_device, device_.number());
  ++construct_;
  for (const MapItem& item : items) {
    if (item.is_counted()) drop_references(item);
  }
  for (const MapItem& item : items) {
    // A mapping that another construct has deleted meanwhile is not copied back.
    if (!item.is_counted() || !item.mapping || !item.mapping->present) continue;
    if (item.has(MapFlag::from) && (item.mapping->unreferenced() || item.has(MapFlag::always))) {
      plan.copy(item.mapping, item.begin, item.bytes, item.mapping->unreferenced());
    }
  }
  Mappings for_tool;  // It learns of their end after their copies.
  for (const MapItem& item : items) {
    for (const auto* mapping : {&item.mapping, &item.pointer_mapping}) {
      if (!*mapping || !(*mapping)->unreferenced()) continue;
      if ((*mapping)->present && ompt::has_tool()) for_tool.push_back(*mapping);
      if ((*mapping)->present) erase(**mapping);
      if (first_time((*mapping)->released_by, construct_)) plan.release(*mapping);
    }
  }
  plan.seal(hazards_);
  // From here on, only the queue keeps their memory.
  for (MapItem& item : items) item.mapping = item.pointer_mapping = nullptr;
  lock.unlock();
  plan.run(submission);
  for (const auto& mapping : for_tool) tell_tool_of_release(*mapping, device_);
}

}  // namespace sluice
