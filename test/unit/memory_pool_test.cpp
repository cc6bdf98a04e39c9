#include "resources/memory_pool.h"

#include "device/device.h"
#include "support.h"

namespace sluice::test {
namespace {

using backend::MemoryKind;

constexpr std::size_t kMib = std::size_t{1} << 20;

TEST(MemoryPool, ReusesABlockOfTheSameClass) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, 64 * kMib);
  for (const auto& [first, second] :
       {std::pair{std::size_t{600}, std::size_t{1024}}, std::pair{(4 * kMib) + 1, 6 * kMib}}) {
    const std::byte* const data = pool.allocate(first).data();
    EXPECT_EQ(pool.allocate(second).data(), data);
  }
}

TEST(MemoryPool, CachesLargeBlocksOnlyUpToItsLimit) {
  RationedBackend backend;
  backend.blocks_left = 10;
  MemoryPool pool(backend, MemoryKind::device, 10 * kMib);
  static_cast<void>(pool.allocate(4 * kMib));
  static_cast<void>(pool.allocate(6 * kMib));
  EXPECT_EQ(backend.blocks_left, 8);
  static_cast<void>(pool.allocate(12 * kMib));  // Too large to keep.
  EXPECT_EQ(backend.blocks_left, 8);
  static_cast<void>(pool.allocate(8 * kMib));  // Displaces the first two.
  EXPECT_EQ(backend.blocks_left, 9);
}

TEST(DeviceMemory, ReclaimsFromWorkInFlightBeforeFailing) {
  auto owned = std::make_unique<RationedBackend>();
  owned->blocks_left = 1;
  Device device(std::move(owned), 5);
  {
    const auto stream = device.streams().acquire();
    Stall stall(*stream);
    stream->keep(std::make_shared<Buffer>(device.allocate(100, MemoryKind::device)));
  }
  const Buffer other_size = device.allocate(5000, MemoryKind::device);
  const std::string error =
      error_of([&] { static_cast<void>(device.allocate(1, MemoryKind::device)); });
  EXPECT_TRUE(error.starts_with("device 5 is out of memory: Sluice holds 8192 bytes, ")) << error;
  EXPECT_TRUE(error.ends_with(" are free, and 1 more are needed")) << error;
}

TEST(DeviceMemory, WaitsRatherThanHoldGibibytesOfTheHostsInFlight) {
  Device device(std::make_unique<RationedBackend>(), 0);
  const std::size_t bytes = 600 * kMib;  // Never touched.
  const auto stream = device.streams().acquire();
  Stall stall(*stream);
  for (int k = 0; k < 2; ++k)
    stream->keep(std::make_shared<Buffer>(device.allocate(bytes, MemoryKind::device)));
  EXPECT_FALSE(device.try_allocate(bytes, MemoryKind::device));
  stall.open();
  // What lasts does not count.
  std::vector<Buffer> lasting;
  lasting.reserve(3);
  for (int k = 0; k < 3; ++k) lasting.push_back(device.allocate(bytes, MemoryKind::device));
  EXPECT_TRUE(device.try_allocate(bytes, MemoryKind::device));
}

TEST(MemoryPool, StaysWithinItsLimit) {
  RationedBackend backend;
  MemoryPool pool(backend, MemoryKind::device, 64 * kMib, 6 * kMib);
  const Buffer first = pool.allocate(4 * kMib);
  EXPECT_EQ(error_of([&] { static_cast<void>(pool.allocate(4 * kMib)); }),
            "cannot allocate 4194304 bytes");
  EXPECT_EQ(pool.free_bytes(), 2 * kMib);
  static_cast<void>(pool.allocate(2 * kMib));
  EXPECT_EQ(pool.held_bytes(), 6 * kMib);
  EXPECT_EQ(pool.lent_bytes(), 4 * kMib);
}

}  // namespace
}  // namespace sluice::test
