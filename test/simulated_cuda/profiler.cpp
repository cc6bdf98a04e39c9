#include "profiler.h"

#if __has_include(<cupti_activity.h>)

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

using namespace simulated;

namespace {

using Record = CUpti_ActivityKernel9;

// Few, so that the records of one graph come in several buffers.
constexpr std::size_t kRecordsInBatch = 24;

/// Records that are handed in together, once all are complete.
struct Batch {
  std::list<Record> records;
  std::size_t unfinished = 0;
};

// It has a lock of its own, which the subscriber's callbacks are not called under.
struct Profiler {
  std::mutex mutex;
  CUpti_CallbackFunc callback = nullptr;
  std::set<CUpti_CallbackId> functions;
  CUpti_TimestampCallbackFunc clock = nullptr;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  bool is_recording = false;
  std::uint32_t last_correlation = 0;
  std::list<Batch> batches;
};

// Until it is set, launches do not take that lock, which would hide races from ThreadSanitizer.
std::atomic<bool> has_subscriber{false};  // Relaxed: the lock follows.

/// SIMULATED_CUPTI=taken refuses the subscriber, and =silent gives no records.
bool is_set_to(std::string_view mode) {
  const char* const given = std::getenv("SIMULATED_CUPTI");
  return given != nullptr && given == mode;
}

template <class Body>
CUptiResult with_profiler(const Body& body) {
  auto& profiler = lasting<Profiler>();
  const std::lock_guard lock(profiler.mutex);
  return body(profiler) ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_OPERATION;
}

}  // namespace

Launching::Launching(Function function) {
  const CUpti_CallbackId id = function == Function::cuLaunchKernel
                                  ? CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel
                                  : CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch;
  if (!has_subscriber.load(std::memory_order_relaxed)) return;
  auto& profiler = lasting<Profiler>();
  std::unique_lock lock(profiler.mutex);
  if (!profiler.is_recording) return;
  correlation_ = ++profiler.last_correlation;
  if (!profiler.functions.contains(id)) return;
  const CUpti_CallbackFunc callback = profiler.callback;
  lock.unlock();
  CUpti_CallbackData data{};
  data.correlationId = correlation_;
  for (const CUpti_ApiCallbackSite site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
    data.callbackSite = site;
    callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  }
}

Work Launching::recorded(Work kernel, std::uint64_t node) const {
  if (correlation_ == 0 || !kernel.run) return kernel;
  auto& profiler = lasting<Profiler>();
  const std::lock_guard lock(profiler.mutex);
  if (profiler.batches.empty() || profiler.batches.back().records.size() == kRecordsInBatch)
    profiler.batches.emplace_back();
  Batch& batch = profiler.batches.back();
  ++batch.unfinished;
  Record& record = batch.records.emplace_front();  // Nothing promises their order.
  record.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  record.correlationId = correlation_;
  record.graphNodeId = node;
  kernel.run = [run = std::move(kernel.run), &profiler, &batch, &record, clock = profiler.clock] {
    const std::uint64_t start = clock();
    run();
    const std::uint64_t end = clock();
    const std::lock_guard ending(profiler.mutex);
    record.start = start;
    record.end = end;
    --batch.unfinished;
  };
  return kernel;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback,
                           void* /*data*/) {
  *subscriber = reinterpret_cast<CUpti_SubscriberHandle>(&lasting<Profiler>());
  const CUptiResult result = with_profiler([&](Profiler& profiler) {
    return !is_set_to("taken") && profiler.callback == nullptr &&
           (profiler.callback = callback) != nullptr;
  });
  if (result != CUPTI_SUCCESS) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  has_subscriber.store(true, std::memory_order_relaxed);
  return result;
}

CUptiResult cuptiEnableCallback(std::uint32_t enable, CUpti_SubscriberHandle /*subscriber*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
  return with_profiler([&](Profiler& profiler) {
    profiler.functions.insert(cbid);
    return enable == 1 && domain == CUPTI_CB_DOMAIN_DRIVER_API && profiler.callback != nullptr;
  });
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  return with_profiler([&](Profiler& profiler) {
    profiler.clock = clock;
    return !profiler.is_recording;
  });
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  return with_profiler([&](Profiler& profiler) {
    profiler.request = request;
    profiler.complete = complete;
    return request != nullptr && complete != nullptr;
  });
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  return with_profiler([&](Profiler& profiler) {
    const bool is_ready = profiler.clock != nullptr && profiler.complete != nullptr;
    profiler.is_recording = is_ready && !is_set_to("silent");
    return is_ready && kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  });
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind /*kind*/) {
  return with_profiler(
      [](Profiler& profiler) { return std::exchange(profiler.is_recording, false); });
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*subscriber*/) {
  return with_profiler([](Profiler& profiler) {
    profiler.functions.clear();
    return std::exchange(profiler.callback, nullptr) != nullptr;
  });
}

CUptiResult cuptiActivityFlushAll(std::uint32_t flag) {
  auto& profiler = lasting<Profiler>();
  std::unique_lock lock(profiler.mutex);
  if (profiler.complete == nullptr) return CUPTI_ERROR_INVALID_OPERATION;
  std::list<Batch> complete;
  for (auto batch = profiler.batches.begin(); batch != profiler.batches.end();) {
    const auto own = batch++;
    if (own->unfinished == 0) {
      complete.splice(complete.begin(), profiler.batches, own);
    } else if (flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) {
      complete.push_front(*own);  // Its kernels go on writing to the original.
      lasting<std::list<Batch>>().splice(lasting<std::list<Batch>>().end(), profiler.batches, own);
    }
  }
  lock.unlock();
  for (const Batch& batch : complete) {
    std::uint8_t* buffer = nullptr;
    std::size_t bytes = 0;
    std::size_t most_records = 0;
    profiler.request(&buffer, &bytes, &most_records);
    if (bytes < batch.records.size() * sizeof(Record)) std::abort();
    std::ranges::copy(batch.records, reinterpret_cast<Record*>(buffer));
    profiler.complete(nullptr, 0, buffer, bytes, batch.records.size() * sizeof(Record));
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t bytes,
                                       CUpti_Activity** record) {
  std::uint8_t* const next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + sizeof(Record);
  if (next >= buffer + bytes) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#else

simulated::Launching::Launching(Function /*function*/) {}

simulated::Work simulated::Launching::recorded(Work kernel, std::uint64_t /*node*/) const {
  return kernel;
}

#endif
