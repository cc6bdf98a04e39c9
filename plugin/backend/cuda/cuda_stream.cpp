#include "backend/cuda/cuda_stream.h"

#include <algorithm>
#include <utility>

#include "backend/cuda/cuda_graph.h"
#include "backend/cuda/cupti.h"
#include "backend/cuda/launching.h"
#include "support/backoff.h"
#include "support/error.h"
#include "support/options.h"
#include "support/thread.h"

namespace sluice::backend::cuda {
namespace {

constexpr std::size_t kLargestPitch = 0x7fffffff;

bool suits_2d_copy(const Shape& shape) {
  const auto [least, most] = std::minmax(shape.to_pitch, shape.from_pitch);
  return shape.rows > 1 && shape.bytes <= least && most <= kLargestPitch;
}

void run_and_delete(void* argument) noexcept {
  const std::unique_ptr<std::function<void()>> function(
      static_cast<std::function<void()>*>(argument));
  static thread_local bool unbound = false;
  if (!std::exchange(unbound, true)) unbind_this_thread();
  or_fatal(*function);
}

}  // namespace

Backlog::Submitters& submitters() {
  constexpr std::size_t kMostUseful = 4;
  static auto* const instance = new Backlog::Submitters(
      options().submit_threads.value_or(std::min(cpus_at_start() / 2, kMostUseful)));
  return *instance;
}

CudaStream::CudaStream(Context& context) : context_(context) {
  const Context::Current current(context_);
  context_.check(driver().cuStreamCreate(&handle_, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
}

CudaStream::~CudaStream() {
  backlog_.last().flush();
  driver().cuStreamDestroy(handle_);
}

void CudaStream::submit(Operation&& operation) {
  const Context::Current current(context_);
  std::visit([this](auto& each) { this->enqueue(each); }, operation);
}

void CudaStream::enqueue(const Launch& launch) {
  const auto& [function, geometry, arguments, tag, may_overtake] = launch;
  const cupti::Tagging tagging({&tag, tag != 0 ? 1U : 0U}, true);
  const auto& [teams, threads, shared_bytes] = geometry;
  PackedArguments packed(arguments);
  const CUresult result = driver().cuLaunchKernel(
      static_cast<CUfunction>(function.handle), teams[0], teams[1], teams[2], threads[0],
      threads[1], threads[2], shared_bytes, handle_, nullptr, packed.as_extra());
  check_launch(context_, result, "cuLaunchKernel", function, geometry);
}

void CudaStream::launch_graph(Graph& graph, Arguments packed) {
  const Context::Current current(context_);
  static_cast<CudaGraph&>(graph).launch(handle_, packed);
}

void CudaStream::enqueue(const Copy& copy) {
  const Shape& shape = copy.shape;
  if (suits_2d_copy(shape) && try_copy_2d(copy.to, copy.from, shape)) return;
  shape.for_each_row(copy.to, copy.from, [&](void* row_to, const void* row_from) {
    context_.check(driver().cuMemcpyAsync(device_pointer(row_to), device_pointer(row_from),
                                          shape.bytes, handle_),
                   "cuMemcpyAsync");
  });
}

// The driver may refuse pitches that it has not chosen itself.
bool CudaStream::try_copy_2d(void* to, const void* from, const Shape& shape) {
  CUDA_MEMCPY2D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization): set next.
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = device_pointer(from);
  copy.srcPitch = shape.from_pitch;
  copy.dstDevice = device_pointer(to);
  copy.dstPitch = shape.to_pitch;
  copy.WidthInBytes = shape.bytes;
  copy.Height = shape.rows;
  const CUresult result = driver().cuMemcpy2DAsync(&copy, handle_);
  if (result == CUDA_ERROR_INVALID_VALUE) return false;
  context_.check(result, "cuMemcpy2DAsync");
  return true;
}

void CudaStream::enqueue(const Fill& fill) {
  const auto& [to, value, bytes] = fill;
  context_.check(driver().cuMemsetD8Async(device_pointer(to), std::to_integer<unsigned char>(value),
                                          bytes, handle_),
                 "cuMemsetD8Async");
}

void CudaStream::enqueue(HostCall& call) {
  // The driver starts a thread for the first host function.
  std::optional<SignalsBlocked> blocked;
  if (!has_had_host_function_.test_and_set(std::memory_order_relaxed)) blocked.emplace();
  auto* const owned = new std::function<void()>(std::move(call.function));
  const CUresult result = driver().cuLaunchHostFunc(handle_, run_and_delete, owned);
  if (result != CUDA_SUCCESS) delete owned;
  context_.check(result, "cuLaunchHostFunc");
}

void CudaStream::record(CUevent event) {
  const Context::Current current(context_);
  context_.check(driver().cuEventRecord(event, handle_), "cuEventRecord");
}

void CudaStream::wait(CUevent event) {
  const Context::Current current(context_);
  context_.check(driver().cuStreamWaitEvent(handle_, event, 0), "cuStreamWaitEvent");
}

void CudaStream::wait_for_value(const void* word, std::uint32_t value) {
  const Context::Current current(context_);
  context_.check(
      driver().cuStreamWaitValue32(handle_, device_pointer(word), value, CU_STREAM_WAIT_VALUE_GEQ),
      "cuStreamWaitValue32");
}

bool CudaStream::finished() {
  if (!backlog_.last().made()) {
    backlog_.hand_over();
    return false;
  }
  const Context::Current current(context_);
  return context_.is_finished(driver().cuStreamQuery(handle_), "running a kernel or copy");
}

void CudaStream::synchronize() {
  for (const Backoff backoff; !finished();) backoff.pause();
}

}  // namespace sluice::backend::cuda
