#include "trace/ompt.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "support/address.h"

namespace sluice::ompt {
namespace {

// The numbers and signatures are those of the OpenMP standard's omp-tools.h.
constexpr int kBegin = 1;
constexpr int kEnd = 2;

using Id = std::uint64_t;
using EntryPoint = void (*)();
using Lookup = EntryPoint (*)(const char*);

// Written once, before `connected`.
int (*get_callback)(int, EntryPoint*) = nullptr;
ToolData* (*get_task_data)() = nullptr;
void (*introduce_thread)() = nullptr;
int host_number = 0;

std::atomic<Id> last_id{0};  // Relaxed: it only has to give each its own.
thread_local TargetScope* innermost = nullptr;

/// Looked up each time, since a tool may change its callbacks while the program runs.
EntryPoint callback_for(int number) {
  EntryPoint callback = nullptr;
  return has_tool() && get_callback(number, &callback) != 0 ? callback : nullptr;
}

template <int Number, class... Parameters>
bool try_raise(Parameters... arguments) {
  const EntryPoint callback = callback_for(Number);
  if (callback == nullptr) return false;
  introduce_thread();
  reinterpret_cast<void (*)(Parameters...)>(callback)(arguments...);
  return true;
}

constexpr int kTarget = 8;
constexpr int kDataOperation = 9;
constexpr int kSubmit = 10;
constexpr int kDeviceInitialize = 12;
constexpr int kDeviceFinalize = 13;
constexpr int kDeviceLoad = 14;
constexpr int kDeviceUnload = 15;
constexpr int kTargetEmi = 33;
constexpr int kDataOperationEmi = 34;
constexpr int kSubmitEmi = 35;

Id new_id() { return last_id.fetch_add(1, std::memory_order_relaxed) + 1; }

int number_of(DataOperation::End end) { return end.device == kHost ? host_number : end.device; }

/// There is no interface for tracing on a device.
EntryPoint look_up_nothing(const char* /*name*/) { return nullptr; }

/// `ompt_start_tool_result_t`. libomp calls the first only if there is a tool.
struct Client {
  int (*initialize)(Lookup, int, ToolData*);
  void (*finalize)(ToolData*);
  ToolData data;
};

int on_initialize(Lookup lookup, int /*host*/, ToolData* /*data*/) {
  get_callback = reinterpret_cast<decltype(get_callback)>(lookup("ompt_get_callback"));
  get_task_data = reinterpret_cast<decltype(get_task_data)>(lookup("ompt_get_task_data"));
  detail::connected.store(get_callback != nullptr && get_task_data != nullptr,
                          std::memory_order_release);
  return 1;
}

void on_finalize(ToolData* /*data*/) { detail::connected.store(false, std::memory_order_relaxed); }

}  // namespace

bool tool_watches_constructs() {
  constexpr std::array kNumbers{kTarget,    kDataOperation,    kSubmit,
                                kTargetEmi, kDataOperationEmi, kSubmitEmi};
  return has_tool() && std::ranges::any_of(kNumbers, callback_for);
}

void connect(void (*libomp_connect)(void*), void (*introduce)(), int host) {
  introduce();  // Starts libomp, and with it the tool, which may call back here.
  static Client client{on_initialize, on_finalize, 0};
  static std::once_flag once;
  std::call_once(once, [&] {
    introduce_thread = introduce;
    host_number = host;
    if (libomp_connect != nullptr) libomp_connect(&client);
  });
}

void initialize_device(int device, const char* type, void* identity) {
  try_raise<kDeviceInitialize>(device, type, identity, Lookup{look_up_nothing},
                               static_cast<const char*>(nullptr));
}

void finalize_device(int device) { try_raise<kDeviceFinalize>(device); }

void load(int device, const char* file, const void* image, std::size_t bytes, const void* module) {
  constexpr std::int64_t kUnknownOffset = -1;
  const void* const no_address = pointer_to(~Address{0});  // ompt_addr_none
  try_raise<kDeviceLoad>(device, file, kUnknownOffset, no_address, bytes, image, no_address,
                         Id{address_of(module)});
}

void unload(int device, const void* module) {
  try_raise<kDeviceUnload>(device, Id{address_of(module)});
}

TargetScope::TargetScope(Kind kind, bool nowait, int device, const void* caller)
    : kind_(static_cast<int>(kind) + (nowait ? kNowait : 0)),
      device_(device),
      caller_(caller),
      outer_(std::exchange(innermost, this)),
      id_(new_id()) {
  raise(kBegin);
}

TargetScope::~TargetScope() {
  raise(kEnd);
  innermost = outer_;
}

void TargetScope::raise(int endpoint) {
  if (!has_tool()) return;
  ToolData* const task = get_task_data();
  if (!try_raise<kTargetEmi>(kind_, endpoint, device_, task, &task_data_, &data_, caller_))
    try_raise<kTarget>(kind_, endpoint, device_, task, id_, caller_);
}

void DataOperation::begin() {
  id_ = new_id();
  try_raise_paired(kBegin);
}

// The form without endpoints comes at the end, when an allocation has its address.
void DataOperation::end() {
  if (try_raise_paired(kEnd)) return;
  try_raise<kDataOperation>(innermost != nullptr ? innermost->id_ : Id{0}, id_, kind_,
                            from_.address, number_of(from_), to_.address, number_of(to_), bytes_,
                            innermost != nullptr ? innermost->caller_ : nullptr);
}

bool DataOperation::try_raise_paired(int endpoint) {
  TargetScope* const construct = innermost;
  return try_raise<kDataOperationEmi>(
      endpoint, construct != nullptr ? &construct->task_data_ : &routine_data_,
      construct != nullptr ? &construct->data_ : &routine_data_, &id_, kind_, from_.address,
      number_of(from_), to_.address, number_of(to_), bytes_,
      construct != nullptr ? construct->caller_ : nullptr);
}

void SubmitScope::begin() {
  construct_ = innermost;
  if (construct_ == nullptr) return;
  id_ = new_id();
  if (!try_raise<kSubmitEmi>(kBegin, &construct_->data_, &id_, teams_))
    try_raise<kSubmit>(construct_->id_, id_, teams_);
}

void SubmitScope::end() { try_raise<kSubmitEmi>(kEnd, &construct_->data_, &id_, teams_); }

}  // namespace sluice::ompt
