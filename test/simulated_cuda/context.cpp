#include "context.h"

#include <algorithm>
#include <array>
#include <vector>

#include "capture.h"

namespace simulated {
namespace {

// Measured: there is space for so many streams at first, and it grows by so many at a time.
constexpr std::size_t kFirstStreams = 35;
constexpr std::size_t kFurtherStreams = 43;
constexpr std::size_t kBytesPerStream = 563 << 10;

std::size_t growths_for(std::size_t streams) {
  return (streams + kFurtherStreams - kFirstStreams - 1) / kFurtherStreams;
}

/// Has no destructor, since those of other thread-local objects may call the driver.
struct ContextStack {
  Context*& top() { return contexts.at(depth); }
  void push(Context& context) {
    require(depth + 1 < contexts.size(), CUDA_ERROR_NOT_SUPPORTED);
    contexts.at(++depth) = &context;
  }
  Context* pop() { return depth > 0 ? contexts.at(depth--) : std::exchange(top(), nullptr); }

  std::array<Context*, 16> contexts{};
  std::size_t depth = 0;
};

thread_local constinit ContextStack context_stack;
Context* primary_context = nullptr;

Context& context_of(CUcontext handle) {
  const auto found = std::ranges::find(Context::all(), handle, &Context::handle);
  require(found != Context::all().end(), CUDA_ERROR_INVALID_CONTEXT);
  require(!found->is_destroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *found;
}

CUcontext handle_of(Context* context) { return context != nullptr ? context->handle() : nullptr; }

}  // namespace

Context& Context::current() {
  require(context_stack.top() != nullptr, CUDA_ERROR_INVALID_CONTEXT);
  require(!context_stack.top()->is_destroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *context_stack.top();
}

void Context::wait_for_all() {
  std::vector<Point> ends;
  for_each_stream([&](const Stream& stream) { ends.push_back(stream.end()); });
  for (const Point& end : ends) wait_for(end);
}

void Context::halt_for_all() {
  ++halts_;
  wait_for_all();
  --halts_;
  resumed_.notify_all();
}

void Context::wait_while_halted() {
  while (halts_ > 0) sleep_on(resumed_);
}

Stream& Context::unused_stream() {
  const auto found = std::ranges::find_if(streams_, &Stream::is_unused);
  Stream& stream = found != streams_.end() ? *found : streams_.emplace_back(*this);
  stream.is_taken = true;
  return stream;
}

bool Context::take_stream_space(std::size_t count) {
  stream_space_ += count;
  const std::size_t before = most_stream_space_;
  most_stream_space_ = std::max(before, stream_space_);
  return growths_for(most_stream_space_) > growths_for(before);
}

std::size_t Context::stream_bytes() const {
  return (std::max(most_stream_space_, kFirstStreams) - kFirstStreams) * kBytesPerStream;
}

}  // namespace simulated

using namespace simulated;

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return call([&] {
    require(device == 0, CUDA_ERROR_INVALID_DEVICE);
    if (primary_context == nullptr) primary_context = &Context::all().emplace_back();
    *context = primary_context->handle();
  });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return call([&] {
    require(device == 0, CUDA_ERROR_INVALID_DEVICE);
    *flags = 0;
    *is_active = primary_context != nullptr ? 1 : 0;
  });
}

// The primary context lasts, as it does while Sluice has retained it.
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call([&] { require(device == 0 && primary_context != nullptr); });
}

extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned /*flags*/, CUdevice device) {
  return call([&] {
    require(device == 0, CUDA_ERROR_INVALID_DEVICE);
    context_stack.push(Context::all().emplace_back());
    *context = context_stack.top()->handle();
  });
}

#if CUDA_VERSION >= 13000
CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* /*parameters*/, unsigned flags,
                     CUdevice device) {
  return cuCtxCreate_v2(context, flags, device);
}
#endif

CUresult cuCtxDestroy(CUcontext handle) {
  return call([&] {
    Context& context = context_of(handle);
    context.wait_for_all();
    context.is_destroyed = true;
    if (context_stack.top() == &context) context_stack.pop();
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return call([&] { *context = handle_of(context_stack.top()); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return call([&] {
    if (context == nullptr) {
      context_stack.pop();
    } else {
      context_stack.top() = &context_of(context);
    }
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return call([&] { context_stack.push(context_of(context)); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return call([&] {
    Context* const popped = context_stack.pop();
    require(popped != nullptr, CUDA_ERROR_INVALID_CONTEXT);
    if (context != nullptr) *context = popped->handle();
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return call([&] {
    Context::current();
    *device = 0;
  });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return call([&] { *id = (context != nullptr ? context_of(context) : Context::current()).id; });
}

CUresult cuCtxSetLimit(CUlimit limit, std::size_t value) {
  return call([&] {
    Context::current().wait_for_all();
    if (limit == CU_LIMIT_STACK_SIZE) Context::current().stack_bytes = value;
  });
}

CUresult cuCtxGetLimit(std::size_t* value, CUlimit limit) {
  return call([&] {
    require(limit == CU_LIMIT_STACK_SIZE, CUDA_ERROR_UNSUPPORTED_LIMIT);
    *value = Context::current().stack_bytes;
  });
}

// Two contexts of one GPU cannot be peers.
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned /*flags*/) {
  return call([&] {
    require(&Context::current() != &context_of(peer), CUDA_ERROR_INVALID_CONTEXT);
    return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
  });
}

CUresult cuCtxSynchronize() {
  return call([] {
    Context& context = Context::current();
    context.for_each_stream(require_not_capturing);
    context.wait_for_all();
    context.require_healthy();
  });
}
