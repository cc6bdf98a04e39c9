#include "backend/cuda/gate_keeper.h"

#include <algorithm>
#include <cassert>

#include "backend/cuda/flood.h"
#include "backend/cuda/own_kernels.h"
#include "support/backoff.h"
#include "support/error.h"
#include "support/options.h"

namespace sluice::backend::cuda {
namespace {

void launch(CudaStream& stream, const Function& kernel, const void* to, Address source,
            std::size_t bytes) {
  constexpr std::uint32_t kThreads = 256;
  constexpr std::size_t kMostTeams = 64;
  const auto teams = static_cast<std::uint32_t>(std::min((bytes / kThreads / 8) + 1, kMostTeams));
  const std::array<std::uint64_t, 3> words{address_of(to), source, bytes};
  stream.submit(Launch{kernel,
                       {.teams = {teams, 1, 1}, .threads = {kThreads, 1, 1}},
                       std::as_bytes(std::span(words))});
}

/// The parts of a split GPU can copy each other's memory, but not with a kernel.
bool is_of_other_part(Context& context, const void* memory) {
  if (options().split_gpu == 1) return false;
  CUcontext owner = nullptr;
  unsigned type = 0;
  std::array asked{CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
  std::array<void*, asked.size()> answers{static_cast<void*>(&owner), &type};
  driver().cuPointerGetAttributes(asked.size(), asked.data(), answers.data(),
                                  device_pointer(memory));
  return type == CU_MEMORYTYPE_DEVICE && !context.is(owner);
}

/// On some systems, kernels see registered host memory at another address than the host does.
void* as_kernels_see(Context& context, const void* memory) {
  const Context::Current current(context);
  CUdeviceptr address = 0;
  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  void* answer = &address;
  driver().cuPointerGetAttributes(1, &asked, &answer, device_pointer(memory));
  return pointer_to(address != 0 ? address : device_pointer(memory));
}

}  // namespace

void GateKeeper::enrol(CudaStream& stream) {
  const std::lock_guard lock(streams_mutex_);
  streams_.push_back(&stream);
}

void GateKeeper::withdraw(CudaStream& stream) {
  const std::lock_guard lock(streams_mutex_);
  std::erase(streams_, &stream);
}

bool GateKeeper::try_add(GateNeed need) {
  constexpr std::size_t kMostGates = 4;
  const std::size_t limit =
      need == GateNeed::urgent ? kMostGates : std::min(kMostGates, channels_ / 2);
  const std::lock_guard lock(mutex_);
  if (gated_streams_ >= limit) return false;
  if (!detour_) {
    // These may wait for the device, so they have to come before the first gate.
    reserve_.fill();
    const Context::Current current(context_);
    const std::vector kernels =
        load_own_kernels(back_end_image(), std::array{"sluice_copy", "sluice_fill"});
    copy_kernel_ = kernels[0];
    fill_kernel_ = kernels[1];
    detour_ = std::make_unique<CudaStream>(context_);
  }
  // What the runtime has accepted so far has to be ahead of the gate in the channels.
  for (CudaStream* stream : streams()) Flood::of_this_thread().flush(stream->backlog().last());
  ++gated_streams_;
  return true;
}

void GateKeeper::run_alone(CudaStream& own,
                           const std::function<void(CudaStream& detour)>& enqueue) {
  own.synchronize();
  for (CudaStream* stream : streams()) {
    for (const Backoff backoff; !stream->finished() && !unless_gated([] {});) backoff.pause();
  }
  const std::lock_guard lock(detour_mutex_);
  assert(detour_ != nullptr);
  enqueue(*detour_);
  detour_->synchronize();
}

void GateKeeper::submit_alone(CudaStream& own, Operation&& operation) {
  if (const auto* const call = std::get_if<HostCall>(&operation)) {
    own.synchronize();
    call->function();
    return;
  }
  const auto* const copy = std::get_if<Copy>(&operation);
  if (copy != nullptr && copy->is_pageable)
    throw Error(Error::Cause::gate_closed, "a kernel cannot copy ordinary host memory");
  run_alone(own, [&](CudaStream& detour) {
    if (copy != nullptr && !is_of_other_part(context_, copy->from)) {
      copy_by_kernel(detour, *copy);
    } else if (const auto* const fill = std::get_if<Fill>(&operation)) {
      launch(detour, fill_kernel_, as_kernels_see(context_, fill->to),
             std::to_integer<Address>(fill->value), fill->bytes);
    } else {
      detour.submit(std::move(operation));
    }
  });
}

void GateKeeper::copy_by_kernel(CudaStream& detour, const Copy& copy) {
  copy.shape.for_each_row(as_kernels_see(context_, copy.to), as_kernels_see(context_, copy.from),
                          [&](void* to, const void* from) {
                            launch(detour, copy_kernel_, to, address_of(from), copy.shape.bytes);
                          });
}

std::vector<CudaStream*> GateKeeper::streams() {
  const std::lock_guard lock(streams_mutex_);
  return streams_;
}

void GateKeeper::remove() {
  const std::lock_guard lock(mutex_);
  assert(gated_streams_ > 0);
  --gated_streams_;
}

}  // namespace sluice::backend::cuda
