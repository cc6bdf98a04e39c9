#include <array>
#include <bit>

#include "backend/hsa/hsa_module.h"
#include "backend/hsa/hsa_queue.h"
#include "backend/platform.h"
#include "support/error.h"
#include "support/options.h"

namespace sluice::backend {
namespace hsa {
namespace {

constexpr int kForeignRuntimeHsa = 7;
constexpr int kVendorAmd = 1;

std::string text_of(const Gpu& gpu, auto attribute) {
  return gpu.attribute<std::array<char, 65>>(attribute).data();
}

// Older runtimes cannot say how fast the clock of kernels runs.
std::uint64_t clock_frequency(const Gpu& gpu) {
  constexpr int kTimestampFrequency = 0xA016;
  std::uint64_t hertz = 100'000'000;
  api().hsa_agent_get_info(gpu.agent, std::bit_cast<hsa_agent_info_t>(kTimestampFrequency), &hertz);
  return hertz;
}

Description describe(const Gpu& gpu, std::size_t number) {
  const auto count = [&](auto attribute) { return gpu.attribute<std::uint32_t>(attribute); };
  Description made;
  made.name = text_of(gpu, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  made.architecture = gpu.target;
  made.unique_id = text_of(gpu, HSA_AMD_AGENT_INFO_UUID);
  made.mark_as_part(number % options().split_gpu);
  made.elf_machine = EM_AMDGPU;
  made.memory_bytes = info<std::size_t>(api().hsa_amd_memory_pool_get_info, gpu.memory,
                                        HSA_AMD_MEMORY_POOL_INFO_SIZE);
  made.max_queues = options().hsa_queues;
  made.tracks_busy_queues = options().hsa_busy_tracking;
  const std::uint32_t units = count(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  const std::uint32_t max_threads = count(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE);
  made.grid = GridLimits{.warp_size = count(HSA_AGENT_INFO_WAVEFRONT_SIZE),
                         .max_threads = max_threads,
                         .max_teams = UINT32_MAX / max_threads,
                         .resident_warps = units * count(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU),
                         // Programs are tuned to the grids that LLVM's runtime picks.
                         .usual_threads = 256,
                         .usual_teams = 4 * units,
                         .clock_frequency = clock_frequency(gpu)};
  made.structor_kernel_prefix = "amdgcn.device.";
  made.linker_gathers_structors = true;
  made.free_function = "hsa_amd_memory_pool_free";
  made.foreign_runtime_id = kForeignRuntimeHsa;
  made.foreign_runtime_name = "hsa";
  made.vendor_id = kVendorAmd;
  made.vendor_name = "amd";
  made.native_device = static_cast<std::intptr_t>(gpu.agent.handle);
  return made;
}

class HsaBackend final : public Backend {
 public:
  HsaBackend(std::shared_ptr<Memory> memory, const Gpu& gpu, std::size_t number)
      : memory_(std::move(memory)),
        device_(*memory_, gpu, number),
        description_(describe(gpu, number)) {}

  [[nodiscard]] const Description& description() const override { return description_; }

  [[nodiscard]] unsigned fit(const ElfImage& image) const override {
    return hsa::fit(image, device_.gpu.target);
  }

  std::unique_ptr<Module> load(const ElfImage& image) override {
    return load_hsa_module(device_, image);
  }
  std::unique_ptr<Queue> create_queue() override { return create_hsa_queue(device_); }
  std::unique_ptr<Event> create_event(Timing timing) override { return create_hsa_event(timing); }

  void* allocate(std::size_t bytes, MemoryKind kind) override {
    return memory_->allocate(bytes, kind, device_.gpu, device_.number);
  }

  void free(void* memory, MemoryKind /*kind*/) noexcept override { memory_->free(memory); }

  std::size_t free_bytes(MemoryKind kind) override {
    if (kind != MemoryKind::device) return free_host_bytes();
    return description_.memory_bytes - memory_->bytes_in_use(device_.gpu);
  }

  std::optional<KnownMemory> classify(const void* pointer) override {
    return memory_->classify(pointer);
  }

  // The parts of one GPU share its memory. No GPU is given access to another's.
  PeerAccess enable_peer_access(void* /*other_context*/) override {
    return memory_->agents().gpus.size() == 1 ? PeerAccess::kernels_too : PeerAccess::nothing;
  }

  const char* why_no_kernel_times() override { return nullptr; }
  void flush_kernel_times(bool /*is_last*/) override { device_.dispatch_times.flush(); }

  bool try_pin(void* memory, std::size_t bytes) override { return memory_->try_pin(memory, bytes); }
  void unpin(void* memory) noexcept override { memory_->unpin(memory); }

 private:
  const std::shared_ptr<Memory> memory_;
  Device device_;
  const Description description_;
};

}  // namespace
}  // namespace hsa

void start_hsa() noexcept {
  try {
    hsa::start_api();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `hsa_devices` reports it.
  }
}

Backends hsa_devices() {
  const auto memory = std::make_shared<hsa::Memory>(hsa::Agents::find());
  Backends devices;
  for (const hsa::Gpu& gpu : memory->agents().gpus) {
    for (std::size_t part = 0; part < options().split_gpu; ++part)
      devices.push_back(std::make_unique<hsa::HsaBackend>(memory, gpu, devices.size()));
  }
  return devices;
}

}  // namespace sluice::backend
