#include <algorithm>
#include <array>
#include <deque>
#include <iomanip>

#include "backend/cuda/channels.h"
#include "backend/cuda/context.h"
#include "backend/cuda/cuda_event.h"
#include "backend/cuda/cuda_graph.h"
#include "backend/cuda/cuda_module.h"
#include "backend/cuda/cuda_queue.h"
#include "backend/cuda/cupti.h"
#include "backend/cuda/device_wait.h"
#include "backend/cuda/gate_keeper.h"
#include "backend/cuda/library_handles.h"
#include "backend/cuda/own_kernels.h"
#include "backend/platform.h"
#include "backend/stores.h"
#include "support/error.h"
#include "support/options.h"
#include "support/rank.h"
#include "support/thread.h"

namespace sluice::backend {
namespace cuda {
namespace {

constexpr std::size_t kResidentKernels = 128;
constexpr int kForeignRuntimeCuda = 1;
constexpr int kVendorNvidia = 11;

std::uint32_t attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device), "cuDeviceGetAttribute");
  return static_cast<std::uint32_t>(value);
}

unsigned architecture_of(CUdevice device) {
  return (10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

/// As nvidia-smi prints it, and CUDA_VISIBLE_DEVICES takes it.
std::string unique_id_of(CUdevice device) {
  CUuuid uuid{};
  check(driver().cuDeviceGetUuid_v2(&uuid, device), "cuDeviceGetUuid");
  // Only its name shows that a device is a MIG instance, as in "NVIDIA H100 MIG 1g.10gb".
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "cuDeviceGetName");
  std::string text =
      std::string_view(name.data()).find(" MIG ") == std::string_view::npos ? "GPU" : "MIG";
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) {
    if (i == 0 || (i >= 4 && i <= 10 && i % 2 == 0)) text += '-';
    text += concat(std::hex, std::setw(2), std::setfill('0'), uuid.bytes[i] & 0xff);
  }
  return text;
}

Description describe(CUdevice device, int ordinal, std::size_t part) {
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "cuDeviceGetName");
  Description gpu;
  gpu.name = name.data();
  gpu.architecture = concat("sm_", architecture_of(device));
  gpu.unique_id = unique_id_of(device);
  gpu.mark_as_part(part);
  gpu.elf_machine = EM_CUDA;
  check(driver().cuDeviceTotalMem(&gpu.memory_bytes, device), "cuDeviceTotalMem");
  gpu.max_queues = kResidentKernels;
  gpu.channels = channels_of(device);
  gpu.free_waits = true;
  // A library loads each kernel at its first use, and that waits for the device.
  gpu.gate_deadlock_advice =
      "a call that waits for the whole GPU, such as a library's first or cudaFree, cannot return "
      "before that, and neither can other GPU work if CUDA_DEVICE_MAX_CONNECTIONS is below 8. Call "
      "each library routine once beforehand, raise that variable, or set SLUICE_GATES=never";
  const std::uint32_t warp_size = attribute(device, CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  gpu.grid = GridLimits{
      .warp_size = warp_size,
      .max_threads = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_teams = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
      .resident_warps = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
                        attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) /
                        warp_size,
      // Programs are tuned to the grids that LLVM's runtime picks, so these are its figures.
      .usual_threads = 128,
      .usual_teams = 3200};
  gpu.has_libraries = true;
  gpu.can_use_host_memory = attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
  gpu.structor_kernel_prefix = "nvptx$device$";
  gpu.free_function = "cudaFree";
  gpu.reset_function = "cudaDeviceReset";
  gpu.foreign_runtime_id = kForeignRuntimeCuda;
  gpu.foreign_runtime_name = "cuda";
  gpu.vendor_id = kVendorNvidia;
  gpu.vendor_name = "nvidia";
  gpu.native_device = ordinal;
  return gpu;
}

/// Of all devices, by number. The parts of a split GPU follow each other.
using Contexts = std::deque<Context>;

class CudaBackend final : public Backend {
 public:
  CudaBackend(CUdevice device, int ordinal, std::size_t part, std::shared_ptr<Contexts> all)
      : description_(describe(device, ordinal, part)),
        architecture_(architecture_of(device)),
        all_contexts_(std::move(all)),
        context_(all_contexts_->emplace_back(device, static_cast<int>(all_contexts_->size()),
                                             part == 0)),
        reserve_(context_, options().max_queues.value_or(description_.max_queues)),
        gates_(context_, reserve_, description_.channels) {}

  [[nodiscard]] const Description& description() const override { return description_; }

  // A cubin runs on GPUs of its major version and of its minor version or a later one. One for
  // a target such as sm_100a runs on that version alone, and has the most to offer there.
  [[nodiscard]] unsigned fit(const ElfImage& image) const override {
    if (image.machine() != EM_CUDA) return 0;
    const unsigned built_for = image.cuda_architecture();
    if (image.is_architecture_specific()) return built_for == architecture_ ? built_for + 1 : 0;
    return built_for / 10 == architecture_ / 10 && built_for <= architecture_ ? built_for : 0;
  }

  std::unique_ptr<Module> load(const ElfImage& image) override {
    if (image.refers_to("vprintf")) context_.expect_printing();
    // Each KiB of stack takes a quarter of a GiB on an H100. So the stack grows only so far, and
    // only for images with Sluice's device library.
    constexpr std::size_t kMostStackBytes = 4096;
    constexpr std::size_t kBytesForRecursion = 1024;
    if (const std::size_t bytes = image.bound_of_unknown_stack();
        bytes > 0 && image.variables().contains(kRecordForEachTeam)) {
      context_.try_to_enlarge_stack(std::min(bytes + kBytesForRecursion, kMostStackBytes));
    }
    CUdevice device = 0;
    context_.check(driver().cuDeviceGet(&device, static_cast<int>(description_.native_device)),
                   "cuDeviceGet");
    auto module = load_cuda_module(
        context_, image,
        {attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
         attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)});
    // Here, because loading an image waits for the device anyway.
    std::call_once(store_kernel_loaded_, [this] { load_store_kernel(); });
    return module;
  }

  const Launch* store_kernel() override { return store_kernel_.load(std::memory_order_acquire); }

  const char* why_no_kernel_times() override {
    return why_no_times_.load(std::memory_order_acquire);
  }

  void flush_kernel_times(bool is_last) override {
    if (why_no_kernel_times() != nullptr) return;
    // CUPTI fetches the times from the GPU, which must neither spoil a capture nor meet a gate.
    gates_.unless_gated([&] {
      std::optional<Context::Current> current;
      if (!was_reset()) current.emplace(context_);
      cupti::flush(is_last);
    });
  }

  std::unique_ptr<Queue> create_queue() override {
    reserve_.count_queue();
    return create_cuda_queue(context_, gates_);
  }

  void reserve_queues() override { reserve_.fill(); }

  std::unique_ptr<Event> create_event(Timing timing) override {
    return std::make_unique<CudaEvent>(context_, timing);
  }

  std::unique_ptr<Graph> create_graph(const Graph::Nodes& nodes) override {
    return std::make_unique<CudaGraph>(context_, nodes);
  }

  std::unique_ptr<LibraryHandle> create_handle(Library library) override {
    return create_library_handle(context_, library);
  }

  void* allocate(std::size_t bytes, MemoryKind kind) override {
    // The driver takes absurd sizes for invalid arguments, not for a lack of memory.
    if (kind == MemoryKind::device && bytes > description_.memory_bytes) return nullptr;
    const Context::Current current(context_);
    device_wait_.prepare();
    void* pinned = nullptr;
    CUdeviceptr address = 0;
    CUresult result = CUDA_SUCCESS;
    switch (kind) {
      case MemoryKind::device:
        result = driver().cuMemAlloc(&address, bytes);
        break;
      case MemoryKind::pinned:
        result = driver().cuMemHostAlloc(&pinned, bytes,
                                         CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
        break;
      case MemoryKind::shared:
        result = driver().cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL);
        break;
    }
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
    context_.check(result, "allocating memory");
    return kind == MemoryKind::pinned ? pinned : pointer_to(address);
  }

  // A failure here is a fault of the context, which the next wait reports.
  void free(void* memory, MemoryKind kind) noexcept override {
    const Context::Current current(context_);
    if (kind == MemoryKind::pinned) {
      driver().cuMemFreeHost(memory);
    } else {
      driver().cuMemFree(device_pointer(memory));
    }
  }

  bool try_wait_for_all_work() override { return device_wait_.try_wait(); }

  std::size_t free_bytes(MemoryKind kind) override {
    if (kind == MemoryKind::pinned) return free_host_bytes();
    const Context::Current current(context_);
    std::size_t free = 0;
    std::size_t total = 0;
    context_.check(driver().cuMemGetInfo(&free, &total), "cuMemGetInfo");
    return free;
  }

  std::optional<KnownMemory> classify(const void* pointer) override {
    const Context::Current current(context_);
    unsigned type = 0;
    unsigned managed = 0;
    CUdeviceptr begin = 0;
    std::size_t bytes = 0;
    CUcontext owner = nullptr;
    int ordinal = 0;
    std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                     CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                     CU_POINTER_ATTRIBUTE_CONTEXT,          CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    std::array<void*, asked.size()> answers{
        &type, &managed, &begin, &bytes, static_cast<void*>(&owner), &ordinal};
    const CUresult result = driver().cuPointerGetAttributes(
        asked.size(), asked.data(), answers.data(), device_pointer(pointer));
    if (result != CUDA_SUCCESS || type == 0) return std::nullopt;
    const MemoryKind kind = type == CU_MEMORYTYPE_HOST ? MemoryKind::pinned : MemoryKind::device;
    const std::size_t offset = device_pointer(pointer) - begin;
    return KnownMemory{.kind = managed != 0 ? MemoryKind::shared : kind,
                       .bytes_left = offset < bytes ? bytes - offset : 0,
                       .device = number_of(owner, ordinal)};
  }

  bool try_pin(void* memory, std::size_t bytes) override {
    const Context::Current current(context_);
    return driver().cuMemHostRegister(memory, bytes,
                                      CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP) ==
           CUDA_SUCCESS;
  }

  void unpin(void* memory) noexcept override {
    const Context::Current current(context_);
    driver().cuMemHostUnregister(memory);
  }

  bool was_reset() override { return context_.was_reset(); }

  bool unless_gated(const std::function<void()>& work) override {
    return gates_.unless_gated(work);
  }

  PeerAccess enable_peer_access(void* other_context) override {
    auto* const other = static_cast<CUcontext>(other_context);
    const Context::Current current(context_);
    const CUresult result = driver().cuCtxEnablePeerAccess(other, 0);
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
      return PeerAccess::kernels_too;
    const auto is_other_part = [&](const Context& each) {
      return each.is(other) && each.shares_gpu_with(context_);
    };
    return std::ranges::any_of(*all_contexts_, is_other_part) ? PeerAccess::copies
                                                              : PeerAccess::nothing;
  }

  void make_current() override {
    context_.check(driver().cuCtxSetCurrent(context_.handle()), "cuCtxSetCurrent");
  }

  void while_current(const std::function<void()>& work) override {
    const Context::Current current(context_);
    work();
  }

  void* native_context() override { return context_.handle(); }

 private:
  void load_store_kernel() {
    const Context::Current current(context_);
    try {
      store_launch_ = {load_own_kernels(back_end_image(), std::array{"sluice_store"})[0],
                       {.threads = {128, 1, 1}}};
      store_kernel_.store(&store_launch_, std::memory_order_release);
      const Stores none;
      const Launch harmless{store_launch_.function, store_launch_.geometry, none.arguments()};
      gates_.unless_gated([&] {
        why_no_times_.store(cupti::probe(context_, harmless), std::memory_order_release);
      });
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): plain copies and events do the same.
    }
  }

  // Memory from the driver's own pools has no context, and counts as that of the primary one.
  [[nodiscard]] std::size_t number_of(CUcontext owner, int ordinal) const {
    const std::size_t first = static_cast<std::size_t>(std::max(ordinal, 0)) * options().split_gpu;
    for (std::size_t number = first + 1; number < first + options().split_gpu; ++number) {
      if (all_contexts_->at(number).is(owner)) return number;
    }
    return first;
  }

  const Description description_;
  const unsigned architecture_;
  const std::shared_ptr<Contexts> all_contexts_;
  Context& context_;
  StreamReserve reserve_;
  GateKeeper gates_;
  DeviceWait device_wait_{context_};
  std::once_flag store_kernel_loaded_;
  Launch store_launch_;
  std::atomic<const Launch*> store_kernel_{nullptr};  // Release and acquire publish store_launch_.
  std::atomic<const char*> why_no_times_{"CUPTI could not be tried"};  // Release and acquire.
};

// Programs start their timers before their first construct, and count on the context being there.
// It takes memory, so it is made early only where it is in no other process's way.
void start_only_gpu() {
  static std::atomic_flag has_tried;  // Relaxed: it only elects the thread that does.
  if (has_tried.test_and_set(std::memory_order_relaxed) || rank::in_job()) return;
  int count = 0;
  CUdevice device = 0;
  check(driver().cuDeviceGetCount(&count), "cuDeviceGetCount");
  if (count != 1) return;
  check(driver().cuDeviceGet(&device, 0), "cuDeviceGet");
  if (attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT) return;
  const SignalsBlocked for_the_drivers_threads;
  CUcontext context = nullptr;
  driver().cuDevicePrimaryCtxRetain(&context, device);  // The first construct reports a failure.
}

}  // namespace
}  // namespace cuda

void start_cuda() noexcept {
  try {
    if (cuda::start_driver() == CUDA_SUCCESS) cuda::start_only_gpu();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `cuda_devices` reports it.
  }
}

Backends cuda_devices() {
  using cuda::check;
  using cuda::driver;
  check(cuda::start_driver(), "cuInit");
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "cuDeviceGetCount");
  if (count == 0) throw Error("the CUDA driver reports no GPU; ", cuda::remedy_for_no_gpu());
  Backends devices;
  const auto contexts = std::make_shared<cuda::Contexts>();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    CUdevice device = 0;
    check(driver().cuDeviceGet(&device, ordinal), "cuDeviceGet");
    for (std::size_t part = 0; part < options().split_gpu; ++part) {
      devices.push_back(std::make_unique<cuda::CudaBackend>(device, ordinal, part, contexts));
    }
  }
  return devices;
}

}  // namespace sluice::backend
