// The entry points that make streams, ask about them, and give them work other than the device's.
#include <set>

#include "capture.h"
#include "context.h"
#include "memory.h"
#include "stream.h"

using namespace simulated;

namespace {

std::set<CUstream>& live_streams() { return lasting<std::set<CUstream>>(); }

Stream& stream_to_ask(CUstream handle) {
  Stream& stream = Stream::of(handle);
  require_not_capturing(stream);
  require_safe_beside_captures();
  return stream;
}

}  // namespace

Stream& Stream::of(CUstream handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (handle == nullptr || handle == CU_STREAM_LEGACY) return Context::current().default_stream();
  require(live_streams().contains(handle), CUDA_ERROR_INVALID_HANDLE);
  return *reinterpret_cast<Stream*>(handle);
}

CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return call([&] {
    Context& context = Context::current();
    context.require_healthy();
    if (context.take_stream_space(1)) context.wait_for_all();
    Stream& stream = context.unused_stream();
    stream.follows_default_stream = (flags & CU_STREAM_NON_BLOCKING) == 0;
    *handle = reinterpret_cast<CUstream>(&stream);
    live_streams().insert(*handle);
  });
}

// Measured: a priority does not help a stream past a gate.
CUresult cuStreamCreateWithPriority(CUstream* handle, unsigned flags, int /*priority*/) {
  return cuStreamCreate(handle, flags);
}

CUresult cuStreamDestroy(CUstream handle) {
  return call([&] {
    Stream& stream = Stream::of(handle);
    require(live_streams().erase(handle) == 1, CUDA_ERROR_INVALID_HANDLE);
    stream.is_taken = false;
    stream.capture.reset();
    stream.context.return_stream_space(1);
  });
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext* context) {
  return call([&] { *context = Stream::of(handle).context.handle(); });
}

CUresult cuStreamQuery(CUstream handle) {
  return call([&] {
    const Stream& stream = stream_to_ask(handle);
    stream.context.require_healthy();
    return is_reached(stream.end()) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return call([&] {
    const Stream& stream = stream_to_ask(handle);
    wait_for(stream.end());
    stream.context.require_healthy();
  });
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void* argument) {
  return call([&] {
    require(function != nullptr);
    Stream::for_work(handle).submit({[=] { function(argument); }, Work::Kind::host_function});
  });
}

CUresult cuStreamWaitValue32(CUstream handle, CUdeviceptr address, cuuint32_t value,
                             unsigned flags) {
  return call([&] {
    Stream& stream = Stream::for_work(handle);
    require(flags == CU_STREAM_WAIT_VALUE_GEQ && !stream.capture, CUDA_ERROR_NOT_SUPPORTED);
    require(address % sizeof value == 0 && !is_pageable(address, sizeof value));
    const auto* const word = static_cast<const std::uint32_t*>(pointer_to(address));
    // The load shows ThreadSanitizer that the stream follows whoever opened the gate.
    const Point wait = stream.submit({[word] { __atomic_load_n(word, __ATOMIC_ACQUIRE); }});
    stream.context.gates.add(wait->number, stream, word, value);
  });
}
