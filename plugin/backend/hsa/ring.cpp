#include "backend/hsa/ring.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "backend/hsa/faults.h"
#include "support/backoff.h"
#include "support/error.h"
#include "support/options.h"
#include "support/thread.h"

namespace sluice::backend::hsa {
namespace {

// A kernel that recurses or calls through pointers needs more stack than its image can say.
constexpr std::size_t kUsualDynamicStackBytes = std::size_t{16} << 10U;

void take_queue_error(hsa_status_t status, hsa_queue_t* /*queue*/, void* /*data*/) {
  const char* text = "a queue has an unknown error";
  api().hsa_status_string(status, &text);
  note_fault(text);
}

/// A packet counts the threads of the whole grid, and not its teams.
std::uint32_t grid_size(const Geometry& geometry, std::size_t dimension) {
  const std::uint64_t size = std::uint64_t{geometry.teams[dimension]} * geometry.threads[dimension];
  if (size > UINT32_MAX) throw Error("a launch has ", size, " threads in one dimension, over 2^32");
  return static_cast<std::uint32_t>(size);
}

}  // namespace

Ring::Ring(const Gpu& gpu) : most_shared_bytes_(gpu.shared_bytes) {
  const std::uint32_t packets =
      std::clamp(std::bit_ceil(options().hsa_queue_size),
                 gpu.attribute<std::uint32_t>(HSA_AGENT_INFO_QUEUE_MIN_SIZE),
                 gpu.attribute<std::uint32_t>(HSA_AGENT_INFO_QUEUE_MAX_SIZE));
  const SignalsBlocked for_the_runtimes_threads;
  check(api().hsa_queue_create(gpu.agent, packets, HSA_QUEUE_TYPE_MULTI, take_queue_error, nullptr,
                               UINT32_MAX, UINT32_MAX, &queue_),
        "creating an HSA queue");
  api().hsa_amd_profiling_set_profiler_enabled(queue_, 1);
}

Ring::~Ring() { api().hsa_queue_destroy(queue_); }

void Ring::dispatch(const Launch& launch, std::byte* arguments, Start start,
                    hsa_signal_t completion) {
  const auto& [layout, descriptor] = *static_cast<const LoadedKernel*>(launch.function.handle);
  const Geometry& geometry = launch.geometry;
  const auto [x, y, z] = geometry.threads;
  const std::uint64_t shared_bytes = std::uint64_t{layout.shared_bytes} + geometry.shared_bytes;
  // A GPU would not refuse such a packet, but stop the whole queue.
  if (std::uint64_t{x} * y * z > layout.max_threads) {
    throw Error("a team of ", std::uint64_t{x} * y * z, " threads is over the kernel's limit of ",
                layout.max_threads);
  }
  if (shared_bytes > most_shared_bytes_) {
    throw Error("a team needs ", shared_bytes, " bytes of shared memory, but the GPU has ",
                most_shared_bytes_);
  }
  const std::size_t dynamic_stack_bytes =
      layout.has_dynamic_stack ? options().stack_bytes.value_or(kUsualDynamicStackBytes) : 0;
  hsa_kernel_dispatch_packet_t packet{};
  packet.setup = dimensions_of(geometry);
  packet.workgroup_size_x = static_cast<std::uint16_t>(x);
  packet.workgroup_size_y = static_cast<std::uint16_t>(y);
  packet.workgroup_size_z = static_cast<std::uint16_t>(z);
  packet.grid_size_x = grid_size(geometry, 0);
  packet.grid_size_y = grid_size(geometry, 1);
  packet.grid_size_z = grid_size(geometry, 2);
  packet.private_segment_size =
      static_cast<std::uint32_t>(std::max<std::size_t>(layout.stack_bytes, dynamic_stack_bytes));
  packet.group_segment_size = static_cast<std::uint32_t>(shared_bytes);
  packet.kernel_object = descriptor;
  packet.kernarg_address = arguments;
  packet.completion_signal = completion;
  write(packet, HSA_PACKET_TYPE_KERNEL_DISPATCH, start);
}

void Ring::wait_for(std::span<const hsa_signal_t> signals) {
  while (!signals.empty()) {
    hsa_barrier_and_packet_t packet{};
    const std::size_t count = std::min(signals.size(), std::size(packet.dep_signal));
    std::ranges::copy(signals.first(count), packet.dep_signal);
    write(packet, HSA_PACKET_TYPE_BARRIER_AND, Start::at_once);
    signals = signals.subspan(count);
  }
}

void Ring::mark(hsa_signal_t completion) {
  hsa_barrier_and_packet_t packet{};
  packet.completion_signal = completion;
  write(packet, HSA_PACKET_TYPE_BARRIER_AND, Start::after_all);
}

std::uint64_t Ring::write_index() const { return api().hsa_queue_load_write_index_relaxed(queue_); }

bool Ring::has_room_for(std::uint64_t index) const {
  return index - api().hsa_queue_load_read_index_scacquire(queue_) < queue_->size;
}

// The GPU may read the slot at any time, so the first word, which makes it valid, comes last.
template <class Packet>
void Ring::write(const Packet& packet, hsa_packet_type_t type, Start start) {
  const std::uint64_t index = api().hsa_queue_add_write_index_relaxed(queue_, 1);
  own_end_ = index + 1;
  for (const Backoff backoff; !has_room_for(index); backoff.pause()) require_no_fault();
  auto words = std::bit_cast<std::array<std::uint32_t, 16>>(packet);
  auto* const slot = static_cast<decltype(words)*>(queue_->base_address) + (index % queue_->size);
  std::ranges::copy(std::span(words).subspan(1), slot->begin() + 1);
  constexpr unsigned kScope = HSA_FENCE_SCOPE_SYSTEM;
  const unsigned header = (static_cast<unsigned>(type) << HSA_PACKET_HEADER_TYPE) |
                          ((start == Start::after_all ? 1U : 0U) << HSA_PACKET_HEADER_BARRIER) |
                          (kScope << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE) |
                          (kScope << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
  std::atomic_ref(slot->front()).store(words[0] | header, std::memory_order_release);
  api().hsa_signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

}  // namespace sluice::backend::hsa
