#include "transfer/copies.h"

#include "transfer/chunked_copy.h"
#include "transfer/observed_copy.h"
#include "transfer/shared_copy.h"

namespace sluice {
namespace {

using backend::MemoryKind;

enum class Way {
  direct,    // The device can reach the host memory.
  at_once,   // Through a buffer of its own size, with one step on the host.
  pageable,  // The back end's own way with ordinary memory, which blocks.
  chunked,
};

Way choose_way(Submission& submission, Direction direction, const Transfer& transfer) {
  backend::Backend& backend = submission.device().backend();
  const auto known = backend.classify(transfer.host);
  const bool is_plain = transfer.attached.empty();
  if (known && transfer.host_extent() <= known->bytes_left && is_plain) return Way::direct;
  if (transfer.total_bytes() <= kSmallTransferBytes) {
    // Memory that the device can reach may be written by any kernel that is still to run.
    const bool is_ready =
        direction == Direction::from_device || (!known && submission.may_read_host_now());
    return is_ready ? Way::at_once : Way::chunked;
  }
  // A driver refuses a copy that starts in pinned memory and runs out of it.
  if (known || !submission.policy().may_block || !is_plain || transfer.rows > 1)
    return Way::chunked;
  const bool help_pays = !backend.description().is_host && SharedCopy::gets_help();
  return help_pays ? Way::chunked : Way::pageable;
}

/// The copy between the transfer's device memory and `host`, which may be a staging buffer.
backend::Copy copy_for(Direction direction, const Transfer& transfer, std::byte* host,
                       std::size_t host_pitch) {
  const std::size_t bytes = transfer.bytes;
  if (direction == Direction::to_device)
    return {transfer.device, host, {bytes, transfer.rows, transfer.device_pitch, host_pitch}};
  return {host, transfer.device, {bytes, transfer.rows, host_pitch, transfer.device_pitch}};
}

bool try_copy_pageable(Submission& submission, backend::Copy copy) {
  submission.synchronize();  // Rather than inside the driver, with the queue locked.
  copy.is_pageable = true;
  return avoids_error(Error::Cause::gate_closed, [&] { submission.enqueue(copy); });
}

/// From the start of `first` on the device to the end of `last`.
std::size_t span_of(const Transfer& first, const Transfer& last) {
  return static_cast<std::size_t>(last.device - first.device) + last.total_bytes();
}

bool try_store(Submission& submission, std::span<const Transfer> group) {
  std::size_t room = 0;
  for (const Transfer& each : group) room += backend::Stores::room_for(each.bytes);
  if (!submission.can_store(room) || group.front().rows > 1) return false;
  for (const Transfer& each : group)
    each.pack(0, each.bytes, submission.store(each.device, each.bytes));
  return true;
}

/// Each transfer of the group must adjoin the one before it.
void stage_at_once(Submission& submission, Direction direction, std::span<const Transfer> group) {
  if (direction == Direction::to_device && try_store(submission, group)) return;
  const Transfer& first = group.front();
  const std::size_t bytes = span_of(first, group.back());
  std::byte* const staging = submission.scratch(bytes, MemoryKind::pinned);
  backend::Copy copy = copy_for(direction, first, staging, first.bytes);
  if (group.size() > 1) copy.shape.bytes = bytes;
  if (direction == Direction::to_device) {
    for (const Transfer& each : group) {
      each.pack(0, each.total_bytes(), staging + (each.device - first.device));
    }
  }
  // A kernel that follows another starts sooner than a copy engine would, but is slower to read. It
  // also takes longer to enqueue, which only a kernel that is still running can hide.
  constexpr std::size_t kMostIndirectBytes = 128;
  if (direction == Direction::from_device && first.rows == 1 && bytes <= kMostIndirectBytes &&
      submission.can_store(bytes) && !submission.waits_for_short_kernel()) {
    submission.store_indirect(staging, first.device, bytes);
  } else {
    submission.enqueue(copy);
  }
  if (direction == Direction::to_device) return;
  submission.then_on_host([staging, all = std::vector(group.begin(), group.end())] {
    for (const Transfer& each : all) {
      each.unpack(0, each.total_bytes(), staging + (each.device - all.front().device));
    }
  });
}

/// How many of the transfers can be staged together; the first is known to go at once.
std::size_t group_size(Submission& submission, Direction direction,
                       std::span<const Transfer> transfers) {
  std::size_t size = 1;
  while (size < transfers.size() && transfers[size].adjoins_previous &&
         span_of(transfers.front(), transfers[size]) <= kSmallTransferBytes &&
         choose_way(submission, direction, transfers[size]) == Way::at_once) {
    ++size;
  }
  return size;
}

void copy_all(Submission& submission, Direction direction, std::span<const Transfer> transfers) {
  while (!transfers.empty()) {
    const Transfer& first = transfers.front();
    const Way way = choose_way(submission, direction, first);
    const auto group =
        transfers.first(way == Way::at_once ? group_size(submission, direction, transfers) : 1);
    const backend::Copy copy = copy_for(direction, first, first.host, first.host_pitch);
    const ObservedCopy observed(submission, direction, group, way != Way::direct);
    if (way != Way::at_once) submission.rule_out_running_ahead();  // It uses the host's memory.
    if (way == Way::direct) {
      submission.enqueue(copy);
    } else if (way == Way::at_once) {
      stage_at_once(submission, direction, group);
    } else if (way == Way::chunked || !try_copy_pageable(submission, copy)) {
      copy_in_chunks(submission, direction, first);
    }

    using stats::Counter;
    const bool uploads = direction == Direction::to_device;
    stats::add(uploads ? Counter::transfers_to_device : Counter::transfers_from_device);
    for (const Transfer& each : group) {
      stats::add(uploads ? Counter::bytes_to_device : Counter::bytes_from_device,
                 each.total_bytes());
      if (way != Way::direct) stats::add(Counter::bytes_staged, each.total_bytes());
    }
    transfers = transfers.subspan(group.size());
  }
}

}  // namespace

void upload(Submission& submission, std::span<const Transfer> transfers) {
  // A blocking construct can wait for its data, and then has all ways open.
  if (submission.policy().may_block && !submission.may_read_host_now()) submission.synchronize();
  copy_all(submission, Direction::to_device, transfers);
}

void download(Submission& submission, std::span<const Transfer> transfers) {
  if (!transfers.empty()) submission.note_host_write();
  copy_all(submission, Direction::from_device, transfers);
}

}  // namespace sluice
