#include "device/transfer.h"

#include <algorithm>
#include <cstring>

namespace sluice {
namespace {

using backend::MemoryKind;

constexpr std::size_t kChunkBytes = std::size_t{2} << 20;
constexpr std::size_t kPointerBytes = sizeof(void*);

void pack(const Transfer& transfer, std::byte* staging) {
  std::memcpy(staging, transfer.host, transfer.bytes);
  for (const auto& [offset, value] : transfer.attached) {
    std::memcpy(staging + offset, static_cast<const void*>(&value), kPointerBytes);
  }
}

// The host's pointers are stepped over, not put back afterwards: other tasks may be reading them.
void unpack(const Transfer& transfer, const std::byte* staging) {
  std::size_t done = 0;
  for (const Transfer::AttachedPointer& pointer : transfer.attached) {
    if (pointer.offset > done) {
      std::memcpy(transfer.host + done, staging + done, pointer.offset - done);
    }
    done = pointer.offset + kPointerBytes;
  }
  std::memcpy(transfer.host + done, staging + done, transfer.bytes - done);
}

void enqueue_copy(Submission& submission, void* to, const void* from, std::size_t bytes) {
  submission.stream()->submit([&](backend::Queue& queue) { queue.copy(to, from, bytes); });
}

/// Calls `enqueue(queue, chunk, staging)` for each chunk, in a way that lets all the large
/// transfers of a queue take turns with one staging buffer.
template <class Enqueue>
void in_chunks(Submission& submission, const Transfer& whole, const Enqueue& enqueue) {
  Stream& stream = *submission.stream();
  const auto staging = stream.queue().shared_buffer(
      [&] { return submission.device().allocate(kChunkBytes, MemoryKind::pinned); });
  auto pointer = whole.attached.begin();
  for (std::size_t begin = 0, end = 0; begin < whole.bytes; begin = end) {
    end = std::min(begin + kChunkBytes, whole.bytes);
    Transfer chunk{.host = whole.host + begin, .device = whole.device + begin, .attached = {}};
    for (; pointer != whole.attached.end() && pointer->offset < end; ++pointer) {
      if (pointer->offset + kPointerBytes > end) {
        end = pointer->offset;
        break;
      }
      chunk.attached.push_back({pointer->offset - begin, pointer->device_value});
    }
    chunk.bytes = end - begin;
    stream.submit([&](backend::Queue& queue) { enqueue(queue, chunk, staging->data()); });
  }
  stream.keep(staging);
}

/// Copies without staging where the device can reach the host memory, or the caller can wait.
bool try_direct(Submission& submission, const Transfer& transfer, void* to, const void* from) {
  if (!transfer.attached.empty()) return false;
  if (submission.device().backend().classify(transfer.host) == MemoryKind::pinned) {
    enqueue_copy(submission, to, from, transfer.bytes);
    return true;
  }
  if (!submission.blocking()) return false;
  submission.synchronize();  // Rather than inside the driver, with the queue locked.
  bool copied = false;
  submission.stream()->submit(
      [&](backend::Queue& queue) { copied = queue.try_copy_pageable(to, from, transfer.bytes); });
  return copied;
}

}  // namespace

void upload(Submission& submission, const Transfer& transfer) {
  stats::add(stats::Counter::bytes_to_device, transfer.bytes);
  // Memory that the device can reach may be written by any kernel that is still to run.
  if (transfer.bytes <= kSmallTransferBytes && submission.may_read_host_now() &&
      !submission.device().backend().classify(transfer.host)) {
    std::byte* const staging = submission.scratch(transfer.bytes, MemoryKind::pinned);
    pack(transfer, staging);
    enqueue_copy(submission, transfer.device, staging, transfer.bytes);
  } else if (!try_direct(submission, transfer, transfer.device, transfer.host)) {
    in_chunks(submission, transfer,
              [](backend::Queue& queue, const Transfer& chunk, std::byte* staging) {
                queue.call([chunk, staging] { pack(chunk, staging); });
                queue.copy(chunk.device, staging, chunk.bytes);
              });
  }
}

void upload_value(Submission& submission, void* device, const void* value, std::size_t bytes) {
  std::byte* const staging = submission.scratch(bytes, MemoryKind::pinned);
  std::memcpy(staging, value, bytes);
  enqueue_copy(submission, device, staging, bytes);
}

void download(Submission& submission, const Transfer& transfer) {
  stats::add(stats::Counter::bytes_from_device, transfer.bytes);
  submission.note_host_write();
  if (transfer.bytes <= kSmallTransferBytes) {
    std::byte* const staging = submission.scratch(transfer.bytes, MemoryKind::pinned);
    enqueue_copy(submission, staging, transfer.device, transfer.bytes);
    submission.then_on_host([transfer, staging] { unpack(transfer, staging); });
  } else if (!try_direct(submission, transfer, transfer.host, transfer.device)) {
    in_chunks(submission, transfer,
              [](backend::Queue& queue, const Transfer& chunk, std::byte* staging) {
                queue.copy(staging, chunk.device, chunk.bytes);
                queue.call([chunk, staging] { unpack(chunk, staging); });
              });
  }
}

}  // namespace sluice
