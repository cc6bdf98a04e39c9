#include "capture.h"

#include <utility>

#include "context.h"
#include "graph.h"

namespace simulated {
namespace {

thread_local CUstreamCaptureMode thread_capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

/// Each is owned by its stream.
auto& all_captures() { return lasting<std::vector<std::weak_ptr<Capture>>>(); }

bool forbids_unsafe_calls(const Capture& capture) {
  if (thread_capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return false;
  if (capture.thread == std::this_thread::get_id()) {
    return capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
  }
  return capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
         thread_capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
}

}  // namespace

void Capture::add(Work work) {
  require(!is_spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  chain.push_back(std::move(work));
}

void Capture::spoil(CUresult result) {
  is_spoiled = true;
  throw Failure{result};
}

void require_safe_beside_captures() {
  std::erase_if(all_captures(), [](const auto& capture) { return capture.expired(); });
  bool is_safe = true;
  for (const auto& each : all_captures()) {
    const auto capture = each.lock();
    if (!forbids_unsafe_calls(*capture)) continue;
    capture->is_spoiled = true;
    is_safe = false;
  }
  require(is_safe, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

void require_not_capturing(const Stream& stream) {
  if (stream.capture) stream.capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

}  // namespace simulated

using namespace simulated;

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return call([&] { std::swap(*mode, thread_capture_mode); });
}

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode) {
  return call([&] {
    Stream& stream = Stream::of(handle);
    require(&stream != &stream.context.default_stream(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    require(!stream.capture, CUDA_ERROR_ILLEGAL_STATE);
    stream.capture = std::make_shared<Capture>();
    stream.capture->mode = mode;
    all_captures().push_back(stream.capture);
  });
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* status) {
  return call([&] {
    const auto capture = Stream::of(handle).capture;
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (capture) *status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (capture && capture->is_spoiled) *status = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  return call([&] {
    const auto capture = std::exchange(Stream::of(handle).capture, nullptr);
    *graph = nullptr;
    require(capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    require(capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED ||
                capture->thread == std::this_thread::get_id(),
            CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    require(!capture->is_spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    *graph = graph_of_chain(std::move(capture->chain));
  });
}
