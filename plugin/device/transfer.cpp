#include "device/transfer.h"

#include <algorithm>
#include <cstring>

#include "support/address.h"

namespace sluice {
namespace {

using backend::MemoryKind;
using backend::Shape;

constexpr std::size_t kChunkBytes = std::size_t{2} << 20;

/// How much of a transfer's host memory the device can reach, counting from its start.
enum class Reach { none, part, all };

Reach reach_of(Submission& submission, const Transfer& transfer) {
  const auto known = submission.device().backend().classify(transfer.host);
  if (!known) return Reach::none;
  return transfer.host_extent() <= known->bytes_left ? Reach::all : Reach::part;
}

// Rows lie next to each other in staging memory.
Shape shape_of(const Transfer& transfer, std::size_t to_pitch, std::size_t from_pitch) {
  return {transfer.bytes, transfer.rows, to_pitch, from_pitch};
}

void copy_on_host(void* to, const void* from, const Shape& shape) {
  shape.for_each_row(to, from, [&](void* row_to, const void* row_from) {
    std::memcpy(row_to, row_from, shape.bytes);
  });
}

void pack(const Transfer& transfer, std::byte* staging) {
  copy_on_host(staging, transfer.host, shape_of(transfer, transfer.bytes, transfer.host_pitch));
  for (const auto& [offset, value] : transfer.attached) {
    std::memcpy(staging + offset, static_cast<const void*>(&value), kPointerBytes);
  }
}

// The host's pointers are stepped over, not put back afterwards: other tasks may be reading them.
void unpack(const Transfer& transfer, const std::byte* staging) {
  if (transfer.attached.empty()) {
    copy_on_host(transfer.host, staging, shape_of(transfer, transfer.host_pitch, transfer.bytes));
    return;
  }
  std::size_t done = 0;
  for (const Transfer::AttachedPointer& pointer : transfer.attached) {
    if (pointer.offset > done) {
      std::memcpy(transfer.host + done, staging + done, pointer.offset - done);
    }
    done = pointer.offset + kPointerBytes;
  }
  std::memcpy(transfer.host + done, staging + done, transfer.bytes - done);
}

void send_staged(backend::Queue& queue, const Transfer& transfer, const std::byte* staging) {
  stats::add(stats::Counter::bytes_staged, transfer.total_bytes());
  queue.copy(transfer.device, staging, shape_of(transfer, transfer.device_pitch, transfer.bytes));
}

void fetch_staged(backend::Queue& queue, const Transfer& transfer, std::byte* staging) {
  stats::add(stats::Counter::bytes_staged, transfer.total_bytes());
  queue.copy(staging, transfer.device, shape_of(transfer, transfer.bytes, transfer.device_pitch));
}

Transfer rows_of(const Transfer& whole, std::size_t first, std::size_t count) {
  Transfer part = whole;
  part.host += first * whole.host_pitch;
  part.device += first * whole.device_pitch;
  part.rows = std::min(count, whole.rows - first);
  return part;
}

/// Cuts one row into pieces that fit the staging buffer, but never through an attached pointer.
template <class Visit>
void for_each_piece(const Transfer& row, const Visit& visit) {
  auto pointer = row.attached.begin();
  for (std::size_t begin = 0, end = 0; begin < row.bytes; begin = end) {
    end = std::min(begin + kChunkBytes, row.bytes);
    Transfer piece{.host = row.host + begin, .device = row.device + begin, .attached = {}};
    for (; pointer != row.attached.end() && pointer->offset < end; ++pointer) {
      if (pointer->offset + kPointerBytes > end) {
        end = pointer->offset;
        break;
      }
      piece.attached.push_back({pointer->offset - begin, pointer->device_value});
    }
    piece.bytes = end - begin;
    visit(piece);
  }
}

/// Calls `enqueue(queue, chunk, staging)` for each chunk, in a way that lets all the large
/// transfers of a queue take turns with one staging buffer.
template <class Enqueue>
void in_chunks(Submission& submission, const Transfer& whole, const Enqueue& enqueue) {
  Stream& stream = *submission.stream();
  const auto staging = stream.queue().shared_buffer(
      [&] { return submission.device().allocate(kChunkBytes, MemoryKind::pinned); });
  const auto submit = [&](const Transfer& chunk) {
    submission.enqueue([&](backend::Queue& queue) { enqueue(queue, chunk, staging->data()); });
  };
  const std::size_t rows_that_fit = kChunkBytes / whole.bytes;
  for (std::size_t row = 0; row < whole.rows; row += std::max<std::size_t>(rows_that_fit, 1)) {
    if (rows_that_fit > 0) {
      submit(rows_of(whole, row, rows_that_fit));
    } else {
      for_each_piece(rows_of(whole, row, 1), submit);
    }
  }
  stream.keep(staging);
}

/// Copies without Sluice's staging where the device can reach the host memory, or where the copy
/// is large and the caller can wait for the driver's.
bool try_direct(Submission& submission, Reach reach, const Transfer& transfer, void* to,
                const void* from, const Shape& shape) {
  if (!transfer.attached.empty()) return false;
  if (reach == Reach::all) {
    submission.enqueue([&](backend::Queue& queue) { queue.copy(to, from, shape); });
    return true;
  }
  // CUDA refuses a copy that starts in pinned memory and runs out of it.
  if (reach == Reach::part || !submission.blocking()) return false;
  if (transfer.rows > 1 || transfer.bytes <= kSmallTransferBytes) return false;
  submission.synchronize();  // Rather than inside the driver, with the queue locked.
  bool copied = false;
  submission.enqueue(
      [&](backend::Queue& queue) { copied = queue.try_copy_pageable(to, from, transfer.bytes); });
  if (copied) stats::add(stats::Counter::bytes_staged, transfer.bytes);
  return copied;
}

}  // namespace

void upload(Submission& submission, const Transfer& transfer) {
  stats::add(stats::Counter::bytes_to_device, transfer.total_bytes());
  const Reach reach = reach_of(submission, transfer);
  // A blocking construct can wait for its data, which saves the host calls of the last way below.
  if (submission.blocking() && !submission.may_read_host_now()) submission.synchronize();
  if (try_direct(submission, reach, transfer, transfer.device, transfer.host,
                 shape_of(transfer, transfer.device_pitch, transfer.host_pitch))) {
    return;
  }
  // Memory that the device can reach may be written by any kernel that is still to run.
  if (transfer.total_bytes() <= kSmallTransferBytes && reach == Reach::none &&
      submission.may_read_host_now()) {
    std::byte* const staging = submission.scratch(transfer.total_bytes(), MemoryKind::pinned);
    pack(transfer, staging);
    submission.enqueue([&](backend::Queue& queue) { send_staged(queue, transfer, staging); });
    return;
  }
  in_chunks(submission, transfer,
            [](backend::Queue& queue, const Transfer& chunk, std::byte* staging) {
              queue.call([chunk, staging] { pack(chunk, staging); });
              send_staged(queue, chunk, staging);
            });
}

void upload_value(Submission& submission, void* device, const void* value, std::size_t bytes) {
  std::byte* const staging = submission.scratch(bytes, MemoryKind::pinned);
  std::memcpy(staging, value, bytes);
  submission.enqueue([&](backend::Queue& queue) { queue.copy(device, staging, {.bytes = bytes}); });
}

void download(Submission& submission, const Transfer& transfer) {
  stats::add(stats::Counter::bytes_from_device, transfer.total_bytes());
  submission.note_host_write();
  if (try_direct(submission, reach_of(submission, transfer), transfer, transfer.host,
                 transfer.device, shape_of(transfer, transfer.host_pitch, transfer.device_pitch))) {
    return;
  }
  if (transfer.total_bytes() <= kSmallTransferBytes) {
    std::byte* const staging = submission.scratch(transfer.total_bytes(), MemoryKind::pinned);
    submission.enqueue([&](backend::Queue& queue) { fetch_staged(queue, transfer, staging); });
    submission.then_on_host([transfer, staging] { unpack(transfer, staging); });
    return;
  }
  in_chunks(submission, transfer,
            [](backend::Queue& queue, const Transfer& chunk, std::byte* staging) {
              fetch_staged(queue, chunk, staging);
              queue.call([chunk, staging] { unpack(chunk, staging); });
            });
}

}  // namespace sluice
