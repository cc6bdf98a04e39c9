#include "backend/cuda/cupti.h"

#if __has_include(<cupti_activity.h>)

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "backend/cuda/cuda_graph.h"
#include "backend/cuda/cuda_stream.h"
#include "backend/kernel_times.h"
#include "support/backoff.h"
#include "support/bound_once.h"
#include "support/options.h"
#include "support/shared_library.h"
#include "support/thread.h"

namespace sluice::backend::cuda::cupti {
namespace {

using kernel_times::Clock;
using kernel_times::kReservedTag;

// Later releases only add fields to its end.
using KernelRecord = CUpti_ActivityKernel9;

// Each flush hands in a buffer however little it holds, so a large one would mostly go unused.
constexpr std::size_t kBufferBytes = std::size_t{256} << 10;
constexpr std::size_t kMostCalls = std::size_t{1}
                                   << 20;  // With more, their records are being lost.
constexpr std::chrono::milliseconds kLongestProbe{200};

/// A call of the driver whose kernels have not all been reported.
struct TaggedCall {
  struct Kernel {
    std::uint64_t order;
    std::uint64_t begin;
    std::uint64_t end;
  };

  std::vector<Tag> tags;
  bool is_chain;
  std::vector<Kernel> kernels = {};
};

struct TaggedCalls {
  std::mutex mutex;
  std::unordered_map<std::uint32_t, TaggedCall> by_correlation;  // Guarded by mutex.
};

struct Functions {
  decltype(&cuptiActivityGetNextRecord) next_record;
  decltype(&cuptiActivityFlushAll) flush;
  decltype(&cuptiActivityDisable) disable;
  decltype(&cuptiUnsubscribe) unsubscribe;
};

Functions functions;                          // Written before the library has any callback.
CUpti_SubscriberHandle subscriber = nullptr;  // After the start, only a probe uses it.
std::atomic<std::size_t> probe_records{0};    // Relaxed: it publishes nothing.
std::atomic<bool> takes_unfinished{false};    // Relaxed: the flush follows on the same thread.

std::uint64_t now() {
  return static_cast<std::uint64_t>(Clock::now().time_since_epoch() / std::chrono::nanoseconds(1));
}

Clock::time_point time_of(std::uint64_t timestamp) {
  return Clock::time_point(std::chrono::nanoseconds(timestamp));
}

// A kernel's record has nothing of the caller's but the number that the library gave the call.
void note_call(void* /*data*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*function*/,
               const void* details) noexcept {
  const auto& call = *static_cast<const CUpti_CallbackData*>(details);
  const Tagging* const tagging = Tagging::current;
  if (tagging == nullptr || call.callbackSite != CUPTI_API_ENTER) return;
  or_fatal([&] {
    TaggedCall tagged{{tagging->tags().begin(), tagging->tags().end()}, tagging->is_chain()};
    auto& calls = immortal<TaggedCalls>();
    const std::lock_guard lock(calls.mutex);
    if (calls.by_correlation.size() == kMostCalls) calls.by_correlation.clear();
    calls.by_correlation.insert_or_assign(call.correlationId, std::move(tagged));
  });
}

void note_kernel(const KernelRecord& record) {
  // Before the last flush, a record without times is of a kernel that the GPU had no room to time.
  if (record.end == 0 && takes_unfinished.load(std::memory_order_relaxed)) return;
  auto& calls = immortal<TaggedCalls>();
  std::unique_lock lock(calls.mutex);
  const auto found = calls.by_correlation.find(record.correlationId);
  if (found == calls.by_correlation.end()) return;
  TaggedCall& call = found->second;
  // The nodes of a graph are numbered in the order that they were added.
  call.kernels.push_back(
      {call.is_chain ? record.start : record.graphNodeId, record.start, record.end});
  if (call.kernels.size() < call.tags.size()) return;
  const auto whole = calls.by_correlation.extract(found);
  lock.unlock();
  std::ranges::sort(call.kernels, {}, &TaggedCall::Kernel::order);
  for (std::size_t at = 0; at < call.tags.size(); ++at) {
    const auto [order, begin, end] = call.kernels[at];
    if (call.tags[at] == kReservedTag) {
      if (begin != 0 && begin <= end) probe_records.fetch_add(1, std::memory_order_relaxed);
    } else if (call.tags[at] != 0) {
      kernel_times::report({call.tags[at], time_of(begin), time_of(end)});
    }
  }
}

void give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) noexcept {
  *buffer = static_cast<std::uint8_t*>(std::malloc(kBufferBytes));
  *bytes = kBufferBytes;
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t used) noexcept {
  for (CUpti_Activity* record = nullptr;
       functions.next_record(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      or_fatal([&] { note_kernel(*reinterpret_cast<const KernelRecord*>(record)); });
  }
  std::free(buffer);
}

void subscribe() {
  const SharedLibrary library({"libcupti.so.13", "libcupti.so.12"});
  const auto call = [&]<class... Parameters>(const char* name, CUptiResult (*)(Parameters...),
                                             std::type_identity_t<Parameters>... arguments) {
    CUptiResult (*const function)(Parameters...) = library[name];
    const CUptiResult result = function(arguments...);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
      throw Error("another profiler has it");
    if (result != CUPTI_SUCCESS) throw Error(name, " gives the error ", result);
  };
#define SLUICE_CALL(name, ...) call(#name, decltype(&(name)){}, __VA_ARGS__)
  functions = {library["cuptiActivityGetNextRecord"], library["cuptiActivityFlushAll"],
               library["cuptiActivityDisable"], library["cuptiUnsubscribe"]};
  const SignalsBlocked for_its_thread;
  CUpti_SubscriberHandle own = nullptr;
  SLUICE_CALL(cuptiSubscribe, &own, note_call, nullptr);
  subscriber = own;
  for (const CUpti_CallbackId launch :
       {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch}) {
    SLUICE_CALL(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, launch);
  }
  SLUICE_CALL(cuptiActivityRegisterTimestampCallback, now);
  SLUICE_CALL(cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
  SLUICE_CALL(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
#undef SLUICE_CALL
}

/// Leaves the library to others, and spares the kernels its cost.
void unsubscribe() {
  if (subscriber == nullptr) return;
  functions.disable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  functions.unsubscribe(std::exchange(subscriber, nullptr));
}

/// Empty if it has started.
const std::string& failure() {
  static constinit BoundOnce<std::string> text;
  return text.get([]() -> std::string {
    // Only the first thread may subscribe, and it could not tell itself from another client.
    static std::atomic_flag has_tried;  // Relaxed: it only elects the thread that does.
    if (has_tried.test_and_set(std::memory_order_relaxed))
      return "two threads started CUPTI at once";
    try {
      subscribe();
      return {};
    } catch (const Error& error) {
      unsubscribe();
      return concat("CUPTI cannot be used: ", error.what());
    }
  });
}

bool is_wanted() { return options().traces() && options().trace_timing == TraceTiming::automatic; }

}  // namespace

void start() noexcept {
  if (is_wanted()) or_fatal(failure);
}

const char* probe(Context& context, const Launch& harmless) {
  if (!is_wanted()) return "no trace has asked for them";
  if (!failure().empty()) return failure().c_str();
  constexpr const char* kNoRecords = "CUPTI gives no records for this GPU";
  static std::mutex turn;         // Held while the count is one probe's.
  static bool is_in_use = false;  // Guarded by turn.
  const std::lock_guard lock(turn);
  if (subscriber == nullptr) return kNoRecords;
  probe_records.store(0, std::memory_order_relaxed);
  Launch launch = harmless;
  launch.tag = kReservedTag;
  const Graph::Node first{launch.function, launch.geometry, launch.arguments.size()};
  Graph::Node second = first;
  second.ancestors = 1;
  CudaGraph graph(context, {first, second});
  std::vector<std::byte> packed;
  for (int node = 0; node < 2; ++node) Graph::pack(launch, packed);
  CudaStream stream(context);
  stream.submit(launch);
  stream.launch_graph(graph, packed);
  stream.synchronize();
  for (const Backoff backoff;; backoff.pause()) {
    const bool is_late = backoff.has_lasted(kLongestProbe);
    flush(false);
    if (probe_records.load(std::memory_order_relaxed) == 3) {
      is_in_use = true;
      return nullptr;
    }
    if (is_late) break;
  }
  if (!is_in_use) unsubscribe();
  return kNoRecords;
}

void flush(bool is_last) {
  if (is_last) takes_unfinished.store(true, std::memory_order_relaxed);
  functions.flush(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
}

}  // namespace sluice::backend::cuda::cupti

#else

namespace sluice::backend::cuda::cupti {

void start() noexcept {}

const char* probe(Context& /*context*/, const Launch& /*harmless*/) {
  return "Sluice was built without CUPTI's headers";
}

void flush(bool /*is_last*/) {}

}  // namespace sluice::backend::cuda::cupti

#endif
