#include "mapping/region.h"

#include <algorithm>
#include <utility>

#include "support/info.h"

namespace sluice {
namespace {

/// Hands out the device memory that a region has to itself.
class Scratch {
 public:
  static std::size_t rounded(std::size_t bytes) {
    return (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  explicit Scratch(const Buffer* buffer)
      : next_(buffer != nullptr ? address_of(buffer->data()) : 0) {}

  std::byte* take(std::size_t bytes) {
    return static_cast<std::byte*>(pointer_to(std::exchange(next_, next_ + rounded(bytes))));
  }

 private:
  static constexpr std::size_t kAlignment = 256;

  Address next_;
};

/// For the kernel's own copy of the item, if it gets one.
std::size_t private_bytes(const MapItem& item) {
  if (item.argument == 0 || item.has(MapFlag::literal) || !item.has(MapFlag::is_private)) return 0;
  return item.has(MapFlag::attach) ? kPointerBytes + item.descriptor_tail()
                                   : std::max<std::size_t>(item.bytes, 1);
}

Address private_copy(const MapItem& item, std::span<const MapItem> items, std::byte* copy,
                     Submission& submission) {
  if (item.has(MapFlag::to) && item.bytes > 0) {
    upload_value(submission, copy, pointer_to(item.begin), item.bytes);
  }
  for (const MapItem& capture : items) {
    const Address offset = capture.base - item.begin;
    if (!capture.is_capture() || !capture.mapping || offset >= item.bytes) continue;
    const Address value = capture.device_base();
    upload_value(submission, copy + offset, &value, sizeof value);
  }
  return address_of(copy) + (item.base - item.begin);
}

/// The kernel's own copy of a pointer, or of a Fortran descriptor, that leads to the device's data.
Address private_pointer(const MapItem& item, std::byte* copy, Submission& submission) {
  const Address value = item.device_base();
  upload_value(submission, copy, &value, sizeof value);
  if (const std::size_t tail = item.descriptor_tail(); tail > 0) {
    upload_value(submission, copy + kPointerBytes, pointer_to(item.base + kPointerBytes), tail);
  }
  return address_of(copy);
}

/// Whether the kernel gets a pointer through which it could change what the host reads.
bool exposes_host_memory(const MapItem& item, backend::Backend& backend) {
  if (item.mapping) return false;
  if (item.has(MapFlag::is_private) && !item.has(MapFlag::attach)) return false;
  const Address pointer = item.has(MapFlag::literal) ? item.base : item.host_base();
  if (pointer == 0) return false;
  if (const auto known = backend.classify(pointer_to(pointer))) {
    return known->kind != backend::MemoryKind::device;
  }
  // is_device_ptr looks like an explicit firstprivate, so a literal may be no address at all.
  return !item.has(MapFlag::literal);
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
                     Submission& submission) {
  if (exposes_host_memory(item, submission.device().backend())) submission.note_host_write();
  if (item.has(MapFlag::literal)) return item.base;
  if (!item.has(MapFlag::is_private)) return item.device_base();
  std::byte* const copy = scratch.take(private_bytes(item));
  return item.has(MapFlag::attach) ? private_pointer(item, copy, submission)
                                   : private_copy(item, items, copy, submission);
}

}  // namespace

void enqueue_region(const Kernel& kernel, const LaunchRequest& request, std::span<MapItem> items,
                    std::span<void*> arguments, const Site& site, DataEnvironment& data,
                    Submission& submission) {
  const std::size_t launch_bytes = Submission::launch_bytes(kernel.traits);
  std::size_t scratch_bytes = Scratch::rounded(launch_bytes);
  for (const MapItem& item : items) scratch_bytes += Scratch::rounded(private_bytes(item));
  const DataEnvironment::Entry entry = data.enter(items, site, submission, scratch_bytes);
  Scratch scratch(entry.scratch.get());
  if (data.shares_host_memory()) {
    if (submission.device().refuses_host_memory()) require_reachable(items, submission.device());
    submission.note_host_write();
  }
  for (const MapItem& item : items) {
    if (item.argument == 0) continue;
    arguments[item.argument] = pointer_to(argument_for(item, items, scratch, submission));
  }
  submission.launch(kernel, request, arguments, scratch.take(launch_bytes), site);
  if (entry.scratch) submission.stream()->keep(entry.scratch);
  // While it waits, other threads' regions can share the mapping instead of queueing behind it.
  if (submission.blocking() && entry.new_bytes > kSmallTransferBytes) submission.synchronize();
  data.exit_region(items, submission);
  if (info::wanted(info::Topic::table)) data.print_table();
}

}  // namespace sluice
