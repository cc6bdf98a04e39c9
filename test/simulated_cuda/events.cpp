#include "capture.h"
#include "context.h"
#include "stream.h"

using namespace simulated;

namespace {

struct Event {
  Context* context;
  bool is_timed;
  Point recording;  // The last one, to which a wait binds when it is submitted.
};

using Events = Handles<CUevent, Event>;

}  // namespace

CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return call([&] {
    const bool is_timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
    *handle = Events::add(std::make_shared<Event>(Event{&Context::current(), is_timed, nullptr}));
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return call([&] { Events::remove(handle); });
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
  return call([&] {
    Stream& stream = Stream::for_work(stream_handle);
    const auto event = Events::get(handle);
    require(event->context == &stream.context, CUDA_ERROR_INVALID_HANDLE);
    require(!stream.capture, CUDA_ERROR_NOT_SUPPORTED);  // A capture here has only one stream.
    event->recording = stream.submit({});
  });
}

CUresult cuStreamWaitEvent(CUstream stream_handle, CUevent handle, unsigned flags) {
  return call([&] {
    require(flags == 0);
    Stream& stream = Stream::for_work(stream_handle);
    const Point recording = Events::get(handle)->recording;
    if (recording == nullptr) return;
    if (stream.capture) stream.capture->spoil(CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    stream.submit({}, {recording});
  });
}

CUresult cuEventQuery(CUevent handle) {
  return call([&] {
    const auto event = Events::get(handle);
    require_safe_beside_captures();
    event->context->require_healthy();
    return is_reached(event->recording) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return call([&] {
    const auto event = Events::get(handle);
    require_safe_beside_captures();
    wait_for(event->recording);
    event->context->require_healthy();
  });
}

// Drivers have this under both names.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call([&] {
    const auto first = Events::get(start);
    const auto second = Events::get(end);
    require(first->is_timed && second->is_timed && first->recording && second->recording &&
                first->context == second->context,
            CUDA_ERROR_INVALID_HANDLE);
    require(is_reached(first->recording) && is_reached(second->recording), CUDA_ERROR_NOT_READY);
    const auto elapsed = second->recording->finished_at - first->recording->finished_at;
    *milliseconds = std::chrono::duration<float, std::milli>(elapsed).count();
  });
}

extern "C" CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end) {
  return cuEventElapsedTime(milliseconds, start, end);
}
