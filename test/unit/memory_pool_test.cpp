#include "resources/memory_pool.h"

#include "device/device.h"
#include "support.h"

namespace sluice::test {
namespace {

using backend::MemoryKind;

constexpr std::size_t kMib = std::size_t{1} << 20;

Buffer take(MemoryPool& pool, std::size_t bytes, TrackedQueue* queue = nullptr) {
  std::optional<Buffer> buffer = pool.try_allocate(bytes, queue);
  if (!buffer) throw Error("no memory");
  return std::move(*buffer);
}

TEST(MemoryPool, CutsSmallBlocksFromSlabs) {
  RationedBackend backend;
  backend.blocks_left = 4;
  MemoryPool pool(backend, MemoryKind::device, {.cache_bytes = 64 * kMib});
  std::vector<Buffer> buffers;
  for (std::size_t i = 0; i < 1024; ++i) {
    buffers.push_back(take(pool, 200));
    EXPECT_EQ(buffers[i].data(), buffers[i / 256 * 256].data() + (i % 256 * 256));
  }
  EXPECT_FALSE(pool.try_allocate(200));
  EXPECT_EQ(pool.bytes_left_in_block(buffers[7].data() + 56), 200U);
  const std::byte* const last = buffers.back().data();
  buffers.pop_back();
  EXPECT_EQ(take(pool, 1).data(), last);
}

TEST(MemoryPool, TakesTheBestFitUnlessThatWastesMuch) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, {.cache_bytes = 64 * kMib});
  const std::byte* const larger = take(pool, 14 * kMib).data();
  const std::byte* smaller = nullptr;
  {
    const Buffer first = take(pool, 12 * kMib);
    EXPECT_EQ(first.data(), larger);
    smaller = take(pool, 12 * kMib).data();
  }
  EXPECT_EQ(take(pool, 9 * kMib).data(), smaller);
  EXPECT_EQ(pool.total_bytes(), 26 * kMib);
  static_cast<void>(take(pool, 4 * kMib));
  EXPECT_EQ(pool.total_bytes(), 30 * kMib);
}

TEST(MemoryPool, FreesOnlyWhenTrimmedAndCountsAllIdleMemory) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, {.cache_bytes = 10 * kMib});
  static_cast<void>(take(pool, 4 * kMib));
  static_cast<void>(take(pool, 6 * kMib));
  EXPECT_FALSE(pool.wants_trim());
  static_cast<void>(take(pool, 12 * kMib));
  EXPECT_TRUE(pool.wants_trim());
  EXPECT_EQ(pool.total_bytes(), 22 * kMib);
  pool.trim();  // What is too large to keep displaces nothing.
  EXPECT_EQ(pool.total_bytes(), 10 * kMib);
  static_cast<void>(take(pool, kMib / 4));
  pool.trim();  // The slab displaces the oldest.
  EXPECT_EQ(pool.total_bytes(), 8 * kMib);
  EXPECT_FALSE(pool.wants_trim());
}

TEST(MemoryPool, ContainsAnAddressOnlyWhileItHasItsSegment) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, {});
  MemoryPool other(backend, MemoryKind::pinned, {});
  const std::byte* last = nullptr;
  {
    const Buffer buffer = take(pool, 4 * kMib);
    last = buffer.data() + (4 * kMib) - 1;
    EXPECT_FALSE(pool.contains(last + 1));
    EXPECT_TRUE(pool.contains(last));
    EXPECT_FALSE(other.contains(last));
  }
  EXPECT_TRUE(pool.contains(last));
  pool.trim(0);
  EXPECT_FALSE(pool.contains(last));
}

TEST(MemoryPool, StaysWithinItsLimit) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, {.cache_bytes = 64 * kMib, .most_bytes = 7 * kMib});
  const Buffer first = take(pool, 4 * kMib);
  EXPECT_FALSE(pool.try_allocate(4 * kMib));
  EXPECT_EQ(pool.free_bytes(), 3 * kMib);
  const Buffer small = take(pool, 1);
  EXPECT_TRUE(pool.try_allocate(2 * kMib)) << "a slab must not crowd out what fits";
}

TEST(MemoryPool, WithoutAThresholdGivesExactBlocksOnce) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, {.cache_bytes = 64 * kMib, .threshold = 0});
  const std::byte* const first = take(pool, 100).data();
  EXPECT_NE(take(pool, 100).data(), first);
  EXPECT_EQ(pool.total_bytes(), 200U);
  pool.trim();
  EXPECT_EQ(pool.total_bytes(), 0U);
}

TEST(MemoryManager, ReusesABlockInFlightOnlyBehindAllItsUses) {
  Device device(std::make_unique<RationedBackend>(), 0);
  const auto take_for = [&](Stream* stream) {
    return device.memory().take(4 * kMib, MemoryKind::device, stream);
  };
  const auto first = device.streams().acquire();
  const auto second = device.streams().acquire();
  Stall first_stall(*first);
  Stall second_stall(*second);
  const std::byte* used = nullptr;
  {
    const Buffer buffer = take_for(first.get());
    buffer.keep_until(first->tail());
    used = buffer.data();
  }
  EXPECT_NE(take_for(nullptr).data(), used);
  EXPECT_NE(take_for(second.get()).data(), used);
  {
    const Buffer buffer = take_for(first.get());
    EXPECT_EQ(buffer.data(), used);
    EXPECT_EQ(buffer.earlier_use(), first->tail());
    buffer.keep_until(second->tail());
  }
  EXPECT_NE(take_for(first.get()).data(), used);
  first_stall.open();
  first->tail().wait();
  const Buffer other = take_for(nullptr);
  const Buffer another = take_for(nullptr);
  EXPECT_TRUE(other.data() != used && another.data() != used);
  second_stall.open();
  second->tail().wait();
  EXPECT_EQ(take_for(nullptr).data(), used);
}

TEST(MemoryManager, ReclaimsFromWorkInFlightBeforeFailing) {
  auto owned = std::make_unique<RationedBackend>();
  owned->blocks_left = 1;
  Device device(std::move(owned), 5);
  MemoryManager& memory = device.memory();
  {
    const auto stream = device.streams().acquire();
    Stall stall(*stream);
    memory.allocate(100, MemoryKind::device).keep_until(stream->tail());
  }
  const Buffer other_size = memory.allocate(4 * kMib, MemoryKind::device);
  const std::string error =
      error_of([&] { static_cast<void>(memory.allocate(1, MemoryKind::device)); });
  EXPECT_TRUE(error.starts_with("device 5 is out of memory: Sluice holds 4194304 bytes, "))
      << error;
  EXPECT_TRUE(error.ends_with(" are free, and 1 more are needed")) << error;
}

TEST(MemoryManager, WaitsRatherThanHoldGibibytesOfTheHostsInFlight) {
  Device device(std::make_unique<RationedBackend>(), 0);
  const std::size_t bytes = 600 * kMib;  // Never touched.
  // What lasts does not count.
  std::vector<Buffer> lasting;
  lasting.reserve(3);
  for (int k = 0; k < 3; ++k)
    lasting.push_back(device.memory().allocate(bytes, MemoryKind::device));

  const auto stream = device.streams().acquire();
  Stall stall(*stream);
  for (int k = 0; k < 2; ++k)
    device.memory().allocate(bytes, MemoryKind::device).keep_until(stream->tail());
  const Buffer small = device.memory().allocate(1, MemoryKind::pinned);
  stall.open();
  ASSERT_FALSE(stream->tail().known_reached());
  static_cast<void>(device.memory().allocate(bytes, MemoryKind::device));
  EXPECT_TRUE(stream->tail().known_reached());
}

}  // namespace
}  // namespace sluice::test
