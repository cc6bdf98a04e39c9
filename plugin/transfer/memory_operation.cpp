#include "transfer/memory_operation.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <vector>

#include "device/run_ahead.h"
#include "support/info.h"
#include "transfer/copies.h"
#include "transfer/observed_copy.h"

namespace sluice {
namespace {

using backend::Shape;

constexpr std::size_t kLargestHop = std::size_t{16} << 20;

Endpoint operator+(Endpoint endpoint, std::size_t offset) {
  return {endpoint.device, endpoint.address + offset};
}

Endpoint with_owner(Endpoint endpoint) {
  if (endpoint.device == nullptr) return endpoint;
  const Endpoint found = Endpoint::of(endpoint.address, *endpoint.device);
  return found.device != nullptr ? found : endpoint;
}

Transfer between(Endpoint host, std::size_t host_pitch, Endpoint device, std::size_t device_pitch,
                 const Shape& shape) {
  return {.host = host.address,
          .device = device.address,
          .bytes = shape.bytes,
          .attached = {},
          .rows = shape.rows,
          .host_pitch = host_pitch,
          .device_pitch = device_pitch};
}

void trace_touched(Endpoint endpoint, std::size_t pitch, const Shape& shape) {
  if (trace::ConstructScope* const traced = trace::ConstructScope::current_with_data())
    traced->touches(address_of(endpoint.address), ((shape.rows - 1) * pitch) + shape.bytes);
}

void enqueue_fill(Submission& submission, Endpoint to, std::byte value, const Shape& shape) {
  trace_touched(to, 0, shape);
  const backend::Fill fill{to.address, value, shape.bytes};
  const ObservedCopy observed(submission, fill);
  submission.enqueue(fill);
}

void enqueue_copy(Submission& submission, Endpoint to, Endpoint from, const Shape& shape) {
  info::report(info::Topic::transfers, submission.device().number(), [&] {
    return concat(
        "copying ", shape.total_bytes(), " bytes from ", from.device == nullptr ? "host" : "device",
        " address ", static_cast<void*>(from.address), " to ",
        to.device == nullptr ? "host" : "device", " address ", static_cast<void*>(to.address));
  });
  trace_touched(to, shape.to_pitch, shape);
  trace_touched(from, shape.from_pitch, shape);
  if (to.device == nullptr) {
    download(submission, between(to, shape.to_pitch, from, shape.from_pitch, shape));
  } else if (from.device == nullptr) {
    upload(submission, between(from, shape.from_pitch, to, shape.to_pitch, shape));
  } else {
    if (to.device != from.device)
      stats::add(stats::Counter::bytes_by_peer_access, shape.total_bytes());
    const backend::Copy copy{to.address, from.address, shape};
    const ObservedCopy observed(submission, copy, *to.device, *from.device);
    submission.enqueue(copy);
  }
}

void copy_now(Device& device, Endpoint to, Endpoint from, const Shape& shape) {
  Submission submission(device, Submission::kBlocking);
  enqueue_copy(submission, to, from, shape);
  submission.finish();
}

void copy_through_host(Endpoint to, Endpoint from, const Shape& shape) {
  const std::size_t most_bytes = std::min(shape.bytes, kLargestHop);
  const std::size_t most_rows = std::min(shape.rows, kLargestHop / most_bytes);
  std::vector<std::byte> buffer(most_rows * most_bytes);
  const Endpoint host{.address = buffer.data()};
  for (std::size_t row = 0; row < shape.rows; row += most_rows) {
    const std::size_t rows = std::min(most_rows, shape.rows - row);
    for (std::size_t done = 0; done < shape.bytes; done += most_bytes) {
      const std::size_t bytes = std::min(most_bytes, shape.bytes - done);
      copy_now(*from.device, host, from + ((row * shape.from_pitch) + done),
               {bytes, rows, bytes, shape.from_pitch});
      copy_now(*to.device, to + ((row * shape.to_pitch) + done), host,
               {bytes, rows, shape.to_pitch, bytes});
    }
  }
}

void copy_by_host(Endpoint to, Endpoint from, const Shape& shape) {
  if (to.device != nullptr) {
    copy_through_host(to, from, shape);
    return;
  }
  shape.for_each_row(to.address, from.address, [&](void* row_to, const void* row_from) {
    std::memmove(row_to, row_from, shape.bytes);
  });
}

}  // namespace

Endpoint Endpoint::of(const void* address, Device& asked) {
  const auto known = asked.backend().classify(address);
  return {.device = known && known->kind == backend::MemoryKind::device ? &asked.owner_of(*known)
                                                                        : nullptr,
          .address = static_cast<std::byte*>(const_cast<void*>(address))};
}

MemoryOperation MemoryOperation::copy(Endpoint to, Endpoint from, Section section) {
  to = with_owner(to);
  from = with_owner(from);
  Device* device = to.device != nullptr ? to.device : from.device;
  if (from.device != nullptr && !device->can_copy_from(*from.device)) device = nullptr;
  return {to, from, std::move(section), device};
}

MemoryOperation MemoryOperation::fill(Endpoint to, std::byte value, std::size_t bytes) {
  to = with_owner(to);
  return {to, value, {.element_bytes = bytes, .axes = {}}, to.device};
}

void MemoryOperation::enqueue(Submission& submission) const {
  assert(&submission.device() == device_);
  // A device pointer can also lead to pinned or managed memory, which the host reads.
  if (to_.device != nullptr && !submission.policy().waits_at_end) {
    const auto known = to_.device->backend().classify(to_.address);
    if (!known || known->kind != backend::MemoryKind::device) submission.note_host_write();
  }
  section_.for_each_rectangle([&](std::size_t to, std::size_t from, const Shape& shape) {
    if (const Endpoint* const source = std::get_if<Endpoint>(&source_)) {
      enqueue_copy(submission, to_ + to, *source + from, shape);
    } else {
      enqueue_fill(submission, to_, std::get<std::byte>(source_), shape);
    }
  });
}

void MemoryOperation::run() const {
  run_ahead::wait();
  if (Device* const only = device()) {
    Submission submission(*only, Submission::kBlocking);
    enqueue(submission);
    submission.finish();
    return;
  }
  section_.for_each_rectangle([&](std::size_t to, std::size_t from, const Shape& shape) {
    if (const Endpoint* const source = std::get_if<Endpoint>(&source_)) {
      copy_by_host(to_ + to, *source + from, shape);
    } else {
      std::fill_n(to_.address, shape.bytes, std::get<std::byte>(source_));
    }
  });
}

}  // namespace sluice
