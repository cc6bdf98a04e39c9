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
  EXPECT_EQ(error_of([&] { static_cast<void>(device.allocate(1, MemoryKind::device)); }),
            "device 5 is out of memory: 1 more bytes are needed");
}

}  // namespace
}  // namespace sluice::test
