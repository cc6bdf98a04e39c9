#include "transfer/chunked_copy.h"

#include <cstring>

#include "support.h"
#include "transfer/streaming_copy.h"

namespace sluice::test {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::size_t kChunk = std::size_t{2} << 20;

Bytes pattern(std::size_t bytes, std::size_t period) {
  Bytes result(bytes);
  for (std::size_t i = 0; i < std::min(bytes, period); ++i)
    result[i] = static_cast<std::byte>(i + 1);
  for (std::size_t done = period; done < bytes; done *= 2) {
    std::memcpy(&result[done], result.data(), std::min(done, bytes - done));
  }
  return result;
}

struct Rectangle {
  std::size_t bytes;
  std::size_t rows;
};

class ChunkedCopyTest : public testing::TestWithParam<std::tuple<bool, Direction, Rectangle>> {};

TEST_P(ChunkedCopyTest, CopiesTheRowsAndNothingBetweenThem) {
  const auto [is_blocking, direction, rectangle] = GetParam();
  const auto [bytes, rows] = rectangle;
  Bytes host = pattern((bytes + 3) * rows, 251);
  Bytes on_device = pattern((bytes + 8) * rows, 241);
  Bytes expected_on_host = host;
  Bytes expected_on_device = on_device;
  for (std::size_t row = 0; row < rows; ++row) {
    std::byte* from = &expected_on_host[row * (bytes + 3)];
    std::byte* to = &expected_on_device[row * (bytes + 8)];
    if (direction == Direction::from_device) std::swap(from, to);
    std::memcpy(to, from, bytes);
  }

  Device device(std::make_unique<RationedBackend>(), 0, [] {});
  Submission submission(device, is_blocking ? Submission::kBlocking : Submission::kDeferred);
  copy_in_chunks(submission, direction,
                 {host.data(), on_device.data(), bytes, {}, rows, bytes + 3, bytes + 8});
  submission.finish().wait();
  EXPECT_EQ(std::memcmp(host.data(), expected_on_host.data(), host.size()), 0);
  EXPECT_EQ(std::memcmp(on_device.data(), expected_on_device.data(), on_device.size()), 0);
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, ChunkedCopyTest,
    testing::Combine(testing::Bool(), testing::Values(Direction::to_device, Direction::from_device),
                     testing::Values(Rectangle{1, 1}, Rectangle{(3 * kChunk) + 1, 1},
                                     Rectangle{1000, 5000}, Rectangle{kChunk + 5, 3})));

TEST(Transfer, AnyCutKeepsEachSidesPointer) {
  constexpr std::size_t kBytes = 40;
  void* const device_value = &immortal<int>();
  const Bytes original = pattern(kBytes, 251);
  Bytes as_on_device = original;
  for (const std::size_t offset : {3U, 11U, 32U}) {
    std::memcpy(&as_on_device[offset], static_cast<const void*>(&device_value), sizeof(void*));
  }
  for (std::size_t cut = 0; cut <= kBytes; ++cut) {
    Bytes host = original;
    const Transfer transfer{
        .host = host.data(),
        .bytes = kBytes,
        .attached = {{3, device_value}, {11, device_value}, {32, device_value}}};
    Bytes staging(kBytes);
    transfer.pack(0, cut, staging.data());
    transfer.pack(cut, kBytes, staging.data() + cut);
    EXPECT_EQ(staging, as_on_device);
    host[0] = host[19] = host[31] = {};
    transfer.unpack(0, cut, staging.data());
    transfer.unpack(cut, kBytes, staging.data() + cut);
    EXPECT_EQ(host, original);
  }
}

TEST(StreamingCopy, TakesAnyAlignmentAndLength) {
  const Bytes from = pattern(40000, 251);
  for (std::size_t offset = 0; offset < 70; ++offset) {
    const std::size_t bytes = 32760 + (3 * offset);
    Bytes copied(from.size());
    Bytes expected(from.size());
    streaming_copy(&copied[offset], &from[5], bytes);
    std::memcpy(&expected[offset], &from[5], bytes);
    EXPECT_EQ(std::memcmp(copied.data(), expected.data(), from.size()), 0);
  }
}

}  // namespace
}  // namespace sluice::test
