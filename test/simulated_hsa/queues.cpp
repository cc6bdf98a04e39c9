// A thread for each queue starts its packets in order. Each kernel runs on a thread of its own, so
// only a barrier bit or a barrier packet keeps two apart.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <deque>
#include <optional>
#include <utility>

#include "dispatch.h"
#include "signals.h"

using namespace simulated;

namespace {

constexpr std::size_t kMostQueues = 128;

struct alignas(64) Slot {
  std::array<std::uint32_t, 16> words{HSA_PACKET_TYPE_INVALID};
};

struct Packet {
  NamedSignals signals;
  bool has_barrier_bit;
  std::optional<Dispatch> dispatch = {};  // Otherwise it is a barrier packet.
};

unsigned field(std::uint32_t header, unsigned first_bit, unsigned bits) {
  return (header >> first_bit) & ((1U << bits) - 1);
}

struct Queue : std::enable_shared_from_this<Queue> {
  // The packets are read when the doorbell rings, which is the earliest that a GPU could.
  void ring(hsa_signal_value_t index) {
    insist(std::cmp_less(index, write_index), "a doorbell names a packet that nobody has reserved");
    insist(static_cast<std::uint64_t>(index) < read_index + visible.size,
           "a packet is written into a full ring");
    for (; read_index + packets.size() < write_index && packets.size() < visible.size;) {
      Slot& slot = slots[(read_index + packets.size()) % visible.size];
      if (field(std::atomic_ref(slot.words[0]).load(), HSA_PACKET_HEADER_TYPE, 8) ==
          HSA_PACKET_TYPE_INVALID)
        break;
      happens_before(packets.emplace_back(read(slot)).get());
    }
    insist(std::cmp_less(index, read_index + packets.size()) ||
               write_index - read_index - packets.size() > 1,
           "a doorbell rings for a packet that is not valid");
    has_changed.notify_all();
  }

  [[nodiscard]] std::shared_ptr<Packet> read(const Slot& slot) const {
    const std::uint32_t header = slot.words[0];
    const bool has_barrier_bit = field(header, HSA_PACKET_HEADER_BARRIER, 1) != 0;
    const unsigned type = field(header, HSA_PACKET_HEADER_TYPE, 8);
    if (type == HSA_PACKET_TYPE_BARRIER_AND) {
      const auto barrier = std::bit_cast<hsa_barrier_and_packet_t>(slot.words);
      return std::make_shared<Packet>(
          Packet{{barrier.dep_signal, std::size(barrier.dep_signal), barrier.completion_signal},
                 has_barrier_bit});
    }
    insist(type == HSA_PACKET_TYPE_KERNEL_DISPATCH, "a packet has a type that is not simulated");
    insist(field(header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM &&
               field(header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM,
           "a kernel needs fences of system scope, for the host and the copies to agree with it");
    const auto launch = std::bit_cast<hsa_kernel_dispatch_packet_t>(slot.words);
    auto packet =
        std::make_shared<Packet>(Packet{{nullptr, 0, launch.completion_signal}, has_barrier_bit});
    packet->dispatch.emplace(launch, number);
    return packet;
  }

  void process() {
    for (;;) {
      while (packets.empty() && !is_destroyed) sleep_on(has_changed);
      if (is_destroyed) return;
      const std::shared_ptr<Packet> packet = packets.front();
      if (packet->has_barrier_bit) {
        while (running > 0) sleep_on(has_changed);
        happens_after(&running);
      }
      happens_after(packet.get());
      shuffle(std::chrono::microseconds(500));
      const std::uint64_t start = ticks();
      for (const auto& dependence : packet->signals.dependences()) dependence->wait_for_zero();
      packet->signals.start();
      std::atomic_ref(slots[read_index % visible.size].words[0]).store(HSA_PACKET_TYPE_INVALID);
      happens_before(&read_index);
      ++read_index;
      packets.pop_front();
      if (!packet->dispatch) {
        complete(*packet, start);
        continue;
      }
      ++running;
      happens_before(packet.get());
      run_on_own_thread([self = shared_from_this(), packet, start] { self->run(*packet, start); });
    }
  }

  // After a fault, the packet never completes.
  void run(Packet& packet, std::uint64_t start) {
    shuffle(std::chrono::microseconds(3000));
    happens_after(&packet);
    const int crash = packet.dispatch ? packet.dispatch->run() : 0;
    if (crash == SIGILL) {
      const Unlocked unlocked;
      insist(on_error != nullptr, "a kernel has trapped, and its queue has no callback");
      on_error(HSA_STATUS_ERROR_EXCEPTION, &visible, error_data);
    } else if (crash != 0) {
      report_memory_fault();
    } else {
      happens_before(&running);
      --running;
      has_changed.notify_all();
      complete(packet, start);
    }
  }

  void complete(Packet& packet, std::uint64_t start) const {
    is_profiled ? packet.signals.complete({start, ticks()}) : packet.signals.complete();
  }

  hsa_queue_t visible{};
  std::size_t number = 0;
  void (*on_error)(hsa_status_t, hsa_queue_t*, void*) = nullptr;
  void* error_data = nullptr;
  std::vector<Slot> slots;
  std::uint64_t write_index = 0;
  std::uint64_t read_index = 0;
  std::deque<std::shared_ptr<Packet>> packets;  // From the read index on.
  int running = 0;
  bool is_profiled = false;
  bool is_destroyed = false;
  std::condition_variable has_changed;
};

Queue& queue_of(const hsa_queue_t* queue) { return *Objects<Queue>::get(queue->id); }

}  // namespace

hsa_status_t hsa_queue_create(hsa_agent_t agent, std::uint32_t size, hsa_queue_type32_t type,
                              void (*on_error)(hsa_status_t, hsa_queue_t*, void*), void* data,
                              std::uint32_t /*private_bytes*/, std::uint32_t /*group_bytes*/,
                              hsa_queue_t** made) {
  return call([&] {
    refuse_unless(agent.handle == kGpu, HSA_STATUS_ERROR_INVALID_AGENT);
    refuse_unless(std::has_single_bit(size) && size >= 64 && size <= 131072);
    refuse_unless(Objects<Queue>::all().size() < kMostQueues, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    const auto queue = std::make_shared<Queue>();
    queue->number = Objects<Queue>::all().size();
    queue->on_error = on_error;
    queue->error_data = data;
    queue->slots.resize(size);
    const auto doorbell = std::make_shared<Signal>();
    doorbell->ring = [&own = *queue](hsa_signal_value_t index) { own.ring(index); };
    queue->visible.type = type;
    queue->visible.features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
    queue->visible.base_address = queue->slots.data();
    queue->visible.doorbell_signal = {Objects<Signal>::add(doorbell)};
    queue->visible.size = size;
    queue->visible.id = Objects<Queue>::add(queue);
    run_on_own_thread([queue] { queue->process(); });
    *made = &queue->visible;
  });
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* handle) {
  return call([&] {
    Queue& queue = queue_of(handle);
    insist(queue.packets.empty() && queue.running == 0,
           "a queue is destroyed before its packets have ended");
    queue.is_destroyed = true;
    queue.has_changed.notify_all();
    Objects<Signal>::all().erase(handle->doorbell_signal.handle);
    Objects<Queue>::all().erase(std::uint64_t{handle->id});
  });
}

std::uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t* handle) {
  const Locked locked;
  return queue_of(handle).write_index;
}

std::uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t* handle, std::uint64_t count) {
  const Locked locked;
  shuffle(std::chrono::microseconds(200));
  return (queue_of(handle).write_index += count) - count;
}

std::uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* handle) {
  const Locked locked;
  happens_after(&queue_of(handle).read_index);
  return queue_of(handle).read_index;
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t* handle, int is_enabled) {
  return call([&] { queue_of(handle).is_profiled = is_enabled != 0; });
}
