#include "mapping/region.h"

namespace sluice {
namespace {

using backend::MemoryKind;

Address private_copy(const MapItem& item, std::span<const MapItem> items, Submission& submission) {
  std::byte* const copy = submission.scratch(item.bytes, MemoryKind::device);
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

/// Whether the kernel gets a pointer through which it could change what the host reads.
bool exposes_host_memory(const MapItem& item, backend::Backend& backend) {
  if (item.mapping || item.has(MapFlag::is_private)) return false;
  if (!item.has(MapFlag::literal)) {
    const Address pointer = item.host_base();
    return pointer != 0 && backend.classify(pointer_to(pointer)) != MemoryKind::device;
  }
  // is_device_ptr looks like an explicit firstprivate, so this may be no address at all.
  return backend.classify(pointer_to(item.base)).value_or(MemoryKind::device) != MemoryKind::device;
}

Address argument_for(const MapItem& item, std::span<const MapItem> items, Submission& submission) {
  if (exposes_host_memory(item, submission.device().backend())) submission.note_host_write();
  if (item.has(MapFlag::literal)) return item.base;
  return item.has(MapFlag::is_private) ? private_copy(item, items, submission) : item.device_base();
}

}  // namespace

void enqueue_region(const Kernel& kernel, const LaunchRequest& request, std::span<MapItem> items,
                    std::span<void*> arguments, DataEnvironment& data, Submission& submission) {
  const std::size_t new_bytes = data.enter(items, submission);
  for (const MapItem& item : items) {
    if (item.argument == 0) continue;
    arguments[item.argument] = pointer_to(argument_for(item, items, submission));
  }
  submission.launch(kernel, request, arguments);
  // While it waits, other threads' regions can share the mapping instead of queueing behind it.
  if (submission.blocking() && new_bytes > kSmallTransferBytes) submission.synchronize();
  data.exit_region(items, submission);
}

}  // namespace sluice
