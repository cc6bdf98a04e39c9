// Runs a kernel's threads, and brings them together at barriers and in operations across a warp.
#include "grid.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace simulated::ptx {
namespace {

using Threads = std::span<Thread>;

constexpr unsigned kInstructionsPerTurn = 300;

std::uint32_t read_32(const Thread& thread, const Operand& operand) {
  return static_cast<std::uint32_t>(thread.read(operand));
}

bool waits_for(const Thread& thread, Instruction::Kind kind) {
  return thread.waits_at() != nullptr && thread.waits_at()->kind == kind;
}

Threads warp_of(Threads all, std::size_t thread) {
  const std::size_t first = thread / kWarpSize * kWarpSize;
  return all.subspan(first, std::min<std::size_t>(kWarpSize, all.size() - first));
}

/// The operands are a result and a vote if it reduces, and between those a number and maybe a
/// count.
struct Arrival {
  explicit Arrival(const Thread& thread)
      : barrier(thread.waits_at()), reduces(barrier->has("red")) {
    const std::size_t first = reduces ? 1 : 0;
    number = read_32(thread, barrier->operands[first]);
    if (barrier->operands.size() > 1 + (2 * first))
      count = read_32(thread, barrier->operands[first + 1]);
  }
  [[nodiscard]] bool is_aligned() const { return barrier->has("bar") || barrier->has("aligned"); }

  const Instruction* barrier;
  bool reduces;
  std::uint32_t number = 0;
  std::uint32_t count = 0;  // Zero for the whole block.
};

void let_go(const std::vector<Thread*>& arrived, const Arrival& wanted) {
  std::uint32_t votes = 0;
  for (const Thread* const thread : arrived) {
    if (thread->waits_at()->has("red") != wanted.reduces)
      throw Fault("a barrier both reduces and does not");
    if (wanted.reduces) votes += read_32(*thread, thread->waits_at()->operands.back()) & 1U;
  }
  if (!wanted.barrier->has("popc"))
    votes = (wanted.barrier->has("or") ? votes > 0 : votes == arrived.size()) ? 1 : 0;
  for (Thread* const thread : arrived) {
    if (wanted.reduces) thread->write(thread->waits_at()->operands[0], votes);
    thread->resume();
  }
}

/// A warp arrives once all its threads that have not ended do. Returns whether any was let go.
bool try_to_pass_barrier(Threads all, const Arrival& wanted) {
  std::vector<Thread*> arrived;
  std::uint32_t in_whole_warps = 0;
  bool is_everyone = true;
  for (std::size_t first = 0; first < all.size(); first += kWarpSize) {
    const std::size_t before = arrived.size();
    for (Thread& thread : warp_of(all, first)) {
      if (thread.has_ended()) continue;
      if (!waits_for(thread, Instruction::Kind::barrier) ||
          Arrival(thread).number != wanted.number) {
        is_everyone = false;
        arrived.resize(before);
        break;
      }
      arrived.push_back(&thread);
      if (arrived[before]->waits_at() != thread.waits_at() &&
          (Arrival(thread).is_aligned() || Arrival(*arrived[before]).is_aligned())) {
        throw Fault("the threads of a warp are at different aligned barriers");
      }
      // An H200 ends such a kernel with an illegal instruction.
      if (arrived[before]->waits_at() != thread.waits_at() && Arrival(thread).reduces)
        throw Fault("the threads of a warp are at different barriers that reduce");
    }
    in_whole_warps += arrived.size() > before ? kWarpSize : 0;
  }
  if (wanted.count > 0 ? in_whole_warps < wanted.count : !is_everyone) return false;
  let_go(arrived, wanted);
  return true;
}

std::uint32_t source_lane(const Thread& thread, std::uint32_t lane) {
  const Instruction& shuffle = *thread.waits_at();
  const std::uint32_t given = read_32(thread, shuffle.operands.end()[-3]) % kWarpSize;
  const std::uint32_t bounds = read_32(thread, shuffle.operands.end()[-2]);
  const std::uint32_t segment = (bounds >> 8U) % kWarpSize;
  const std::uint32_t limit = (lane & segment) | (bounds % kWarpSize & ~segment);
  if (shuffle.has("up")) return lane >= given && lane - given >= limit ? lane - given : lane;
  std::uint32_t source = (lane & segment) | (given & ~segment);
  if (shuffle.has("down")) source = lane + given;
  if (shuffle.has("bfly")) source = lane ^ given;
  return source <= limit ? source : lane;
}

/// The last operand of each such instruction has the lanes that take part.
bool try_to_meet_in_warp(Threads warp, std::uint32_t own_lane) {
  const Instruction& own = *warp[own_lane].waits_at();
  const std::uint32_t lanes = read_32(warp[own_lane], own.operands.back());
  if ((lanes >> own_lane & 1U) == 0) throw Fault("a lane is not in the mask that it passes");
  const bool is_shuffle = own.has("shfl");
  std::array<std::uint32_t, kWarpSize> values{};
  values.fill(kArbitraryByte * 0x01010101U);
  std::vector<std::uint32_t> present;
  std::uint32_t votes = 0;
  for (std::uint32_t lane = 0; lane < warp.size(); ++lane) {
    if ((lanes >> lane & 1U) == 0 || warp[lane].has_ended()) continue;
    const Instruction* const other = warp[lane].waits_at();
    if (other == nullptr || other->name != own.name ||
        read_32(warp[lane], other->operands.back()) != lanes) {
      return false;
    }
    present.push_back(lane);
    if (own.operands.size() == 1) continue;
    values.at(lane) = read_32(warp[lane], other->operands.end()[is_shuffle ? -4 : -2]);
    votes |= (values.at(lane) & 1U) << lane;
  }
  if (own.has("any")) votes = votes != 0 ? 1 : 0;
  if (own.has("all")) votes = std::cmp_equal(std::popcount(votes), present.size()) ? 1 : 0;
  for (const std::uint32_t lane : present) {
    Thread& thread = warp[lane];
    if (own.operands.size() > 1) {
      thread.write(thread.waits_at()->operands[0],
                   is_shuffle ? values.at(source_lane(thread, lane)) : votes);
    }
    thread.resume();
  }
  return true;
}

/// Returns whether any thread may go on.
bool meet(Threads all) {
  bool has_met = false;
  std::uint32_t tried_barriers = 0;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    if (waits_for(all[index], Instruction::Kind::in_warp))
      has_met |= try_to_meet_in_warp(warp_of(all, index), index % kWarpSize);
    if (!waits_for(all[index], Instruction::Kind::barrier)) continue;
    const Arrival arrival(all[index]);
    if ((tried_barriers >> arrival.number & 1U) == 0) has_met |= try_to_pass_barrier(all, arrival);
    tried_barriers |= 1U << arrival.number;
  }
  return has_met;
}

void run_block(Threads all, std::span<const std::uint32_t> order) {
  while (!std::ranges::all_of(all, &Thread::has_ended)) {
    bool can_go_on = false;
    for (const std::uint32_t index : order) {
      Thread& thread = all[index];
      can_go_on = can_go_on || (!thread.has_ended() && thread.waits_at() == nullptr);
      thread.run(kInstructionsPerTurn);
    }
    if (!meet(all) && !can_go_on) throw Fault("the threads of a block all wait for each other");
  }
}

// Each stream keeps them, as fresh pages cost more than a small kernel does. They are not from the
// heap, which some tests watch.
std::span<std::byte> stacks_for(std::size_t threads) {
  thread_local std::span<std::byte> kept;
  const std::size_t bytes = threads * kStackBytes;
  if (kept.size() < bytes) {
    void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw Fault("there is no memory for the threads' stacks");
    if (!kept.empty()) munmap(kept.data(), kept.size());
    kept = {static_cast<std::byte*>(pages), bytes};
  }
  return kept.first(bytes);
}

}  // namespace

void run(const Launch& launch, std::uint64_t seed) {
  constexpr std::size_t kSharedAlignment = 1024;
  const auto product = [](Dimensions size) { return std::size_t{size[0]} * size[1] * size[2]; };
  const std::size_t thread_count = product(launch.threads);
  const std::size_t static_bytes = aligned(launch.program.shared_bytes, kSharedAlignment);
  std::vector<std::byte> shared(kSharedAlignment + static_bytes + launch.dynamic_shared_bytes);
  std::byte* const start = at(aligned(std::bit_cast<std::size_t>(shared.data()), kSharedAlignment));
  Block block{{},
              launch.blocks,
              launch.threads,
              {start, static_bytes + launch.dynamic_shared_bytes},
              start + static_bytes,
              stacks_for(thread_count)};

  std::mt19937_64 random(seed);
  std::vector<std::uint32_t> order(thread_count);
  std::iota(order.begin(), order.end(), 0);
  if (seed != 0) std::ranges::shuffle(order, random);
  const std::size_t first = seed != 0 ? random() % product(launch.blocks) : 0;
  std::vector<Thread> threads;
  for (std::size_t count = 0; count < product(launch.blocks); ++count) {
    std::size_t number = first + count;
    for (std::size_t dimension = 0; dimension < 3; number /= launch.blocks.at(dimension++))
      block.index.at(dimension) = static_cast<std::uint32_t>(number % launch.blocks.at(dimension));
    std::ranges::fill(shared, std::byte{kArbitraryByte});
    threads.clear();
    for (std::uint32_t index = 0; index < thread_count; ++index)
      threads.emplace_back(block, index, launch.kernel, launch.arguments);
    run_block(threads, order);
  }
}

}  // namespace simulated::ptx
