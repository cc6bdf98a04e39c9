#include "mapping/region.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "check/construct.h"
#include "support/info.h"

namespace sluice {
namespace {

/// Hands out the device memory that a region has to itself, and fills it by stores or else with one
/// transfer.
class Scratch {
 public:
  /// Only the first `filled_bytes` can be written.
  Scratch(const Buffer* buffer, std::size_t filled_bytes, bool by_stores, Submission& submission)
      : submission_(submission),
        begin_(buffer != nullptr ? address_of(buffer->data()) : 0),
        next_(begin_),
        filled_bytes_(filled_bytes),
        staging_(filled_bytes > 0 && !by_stores
                     ? submission.scratch(filled_bytes, backend::MemoryKind::pinned)
                     : nullptr) {}

  Address take(std::size_t bytes) { return std::exchange(next_, next_ + backend::aligned(bytes)); }

  void write(Address address, const void* value, std::size_t bytes) {
    if (staging_ != nullptr) {
      std::memcpy(staging_ + (address - begin_), value, bytes);
    } else if (bytes > 0) {
      submission_.upload_value(pointer_to(address), value, bytes);
    }
  }

  void send() const {
    if (staging_ == nullptr) return;
    submission_.enqueue(backend::Copy{pointer_to(begin_), staging_, {.bytes = filled_bytes_}});
  }

 private:
  Submission& submission_;
  const Address begin_;
  Address next_;
  const std::size_t filled_bytes_;
  std::byte* const staging_;
};

/// For the kernel's own copy of the item, if it gets one.
std::size_t private_bytes(const MapItem& item) {
  if (item.argument == 0 || item.has(MapFlag::literal) || !item.has(MapFlag::is_private)) return 0;
  return item.has(MapFlag::attach) ? kPointerBytes + item.descriptor_tail()
                                   : std::max<std::size_t>(item.bytes, 1);
}

Address private_copy(const MapItem& item, std::span<const MapItem> items, Scratch& scratch) {
  const Address copy = scratch.take(private_bytes(item));
  if (item.has(MapFlag::to) && item.bytes > 0)
    scratch.write(copy, pointer_to(item.begin), item.bytes);
  for (const MapItem& capture : items) {
    const Address offset = capture.base - item.begin;
    if (!capture.is_capture() || !capture.mapping || offset >= item.bytes) continue;
    const Address value = capture.device_base();
    scratch.write(copy + offset, &value, sizeof value);
  }
  return copy + (item.base - item.begin);
}

/// The kernel's own copy of a pointer, or of a Fortran descriptor, that leads to the device's data.
Address private_pointer(const MapItem& item, Scratch& scratch) {
  const Address copy = scratch.take(private_bytes(item));
  const Address value = item.device_base();
  scratch.write(copy, &value, sizeof value);
  scratch.write(copy + kPointerBytes, pointer_to(item.base + kPointerBytes),
                item.descriptor_tail());
  return copy;
}

/// Whether the kernel gets a pointer through which it could change what the host reads.
bool exposes_host_memory(const MapItem& item, Device& device, const Site& site) {
  if (item.mapping) return false;
  if (item.has(MapFlag::is_private) && !item.has(MapFlag::attach)) return false;
  const Address pointer = item.has(MapFlag::literal) ? item.base : item.host_base();
  if (pointer == 0 || (item.has(MapFlag::literal) && !may_be_address(pointer))) return false;
  if (device.memory().owns_device_memory(pointer_to(pointer))) return false;
  if (const auto known = device.backend().classify(pointer_to(pointer))) {
    device.warn_if_unreachable(*known, site);
    return known->kind != backend::MemoryKind::device;
  }
  // is_device_ptr looks like an explicit firstprivate, so a literal may be no address at all.
  return !item.has(MapFlag::literal);
}

/// Whether the kernel gets a pointer to ordinary host memory, with no length.
bool has_host_pointer(std::span<const MapItem> items, Device& device) {
  return std::ranges::any_of(items, [&](const MapItem& item) {
    return item.is_counted() && !item.mapping && item.bytes == 0 && item.begin != 0 &&
           !device.backend().classify(pointer_to(item.begin));
  });
}

/// Under unified memory, an argument that is not mapped keeps its host address.
void require_reachable(std::span<const MapItem> items, Device& device) {
  for (const MapItem& item : items) {
    if (item.argument == 0 || item.mapping || item.begin == 0) continue;
    if (item.has(MapFlag::literal) || item.has(MapFlag::is_private)) continue;
    if (device.backend().classify(pointer_to(item.begin))) continue;
    throw Error("unified_shared_memory is required, but device ", device.number(),
                " cannot reach the ordinary host memory of ", item.describe(),
                "; set OMP_TARGET_OFFLOAD=disabled to run on the host, or "
                "SLUICE_UNIFIED_MEMORY=trust if the kernel does not touch it");
  }
}

Address argument_for(const MapItem& item, std::span<const MapItem> items, Scratch& scratch,
                     const Site& site, Submission& submission) {
  if (exposes_host_memory(item, submission.device(), site)) submission.note_host_write();
  if (item.has(MapFlag::literal)) return item.base;
  if (!item.has(MapFlag::is_private)) return item.device_base();
  return item.has(MapFlag::attach) ? private_pointer(item, scratch)
                                   : private_copy(item, items, scratch);
}

}  // namespace

void enqueue_region(const Kernel& kernel, const LaunchRequest& request, std::span<MapItem> items,
                    std::span<void*> arguments, const Site& site, DataEnvironment& data,
                    Submission& submission) {
  const std::size_t launch_bytes = submission.launch_bytes(kernel, request);
  std::size_t all_private_bytes = 0;
  std::size_t room_as_stores = 0;
  for (const MapItem& item : items) {
    const std::size_t bytes = private_bytes(item);
    all_private_bytes += backend::aligned(bytes);
    if (bytes > 0) room_as_stores += backend::Stores::room_for(bytes);
  }
  submission.allow_stores();
  const DataEnvironment::Entry entry =
      data.enter_region(items, site, submission, all_private_bytes + launch_bytes);
  if (trace::ConstructScope* const traced = trace::ConstructScope::current_with_data())
    data.trace_touched(items, site, *traced);
  Scratch scratch(entry.scratch.get(), all_private_bytes, submission.can_store(room_as_stores),
                  submission);
  if (data.shares_host_memory()) {
    if (submission.device().refuses_host_memory()) require_reachable(items, submission.device());
    submission.note_host_write();
  }
  for (const MapItem& item : items) {
    if (item.argument == 0) continue;
    arguments[item.argument] = pointer_to(argument_for(item, items, scratch, site, submission));
  }
  scratch.send();
  arguments[0] = submission.launch_environment(
      kernel.traits, request, static_cast<std::byte*>(pointer_to(scratch.take(launch_bytes))));
  if (entry.copies_in) entry.copies_in->run(submission);
  check::Construct* const checked = check::Construct::current();
  if (checked != nullptr) {
    if (kernel.may_allocate || data.shares_host_memory()) checked->rule_out_rerun();
    checked->before_launch(submission, data.given_to_kernel(items), entry.scratch,
                           has_host_pointer(items, submission.device()));
  }
  const backend::Launch launch = submission.launch(kernel, request, arguments, site);
  if (checked != nullptr) checked->after_launch(submission, launch, kernel.may_print);
  if (entry.scratch) entry.scratch->keep_until(submission.stream()->tail());
  // While it waits, other threads' regions can share the mapping instead of queueing behind it.
  if (submission.policy().may_block && entry.new_bytes > kSmallTransferBytes)
    submission.synchronize();
  data.exit_region(items, entry, submission);
  if (info::wanted(info::Topic::table)) data.print_table();
}

}  // namespace sluice
