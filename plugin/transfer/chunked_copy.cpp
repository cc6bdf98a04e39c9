#include "transfer/chunked_copy.h"

#include <algorithm>
#include <array>
#include <optional>

#include "support/small_vector.h"
#include "transfer/shared_copy.h"

namespace sluice {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{2} << 20;
// A series keeps its queue locked while it is enqueued, and the driver takes only so much at a
// time.
constexpr std::size_t kChunksPerSeries = 32;

/// A range of the transfer's packed form: whole rows, or a part of one.
struct Chunk {
  std::size_t begin;
  std::size_t end;
};

Chunk chunk_at(const Transfer& transfer, std::size_t begin) {
  const std::size_t row = transfer.bytes;
  const std::size_t bytes =
      row <= kChunkBytes ? kChunkBytes / row * row : std::min(kChunkBytes, row - (begin % row));
  return {.begin = begin, .end = std::min(begin + bytes, transfer.total_bytes())};
}

/// Some chunks that have the buffer to themselves, from the first step to the last. The steps run
/// one after the other, though not all on one thread.
class ChunkSeries : Immovable {
 public:
  ChunkSeries(Direction direction, std::shared_ptr<const Transfer> transfer, std::size_t begin,
              std::byte* buffer)
      : direction_(direction), transfer_(std::move(transfer)), buffer_(buffer) {
    while (begin < transfer_->total_bytes() && chunks_.size() < kChunksPerSeries) {
      begin = chunks_.emplace_back(chunk_at(*transfer_, begin)).end;
    }
  }

  [[nodiscard]] std::size_t end() const { return chunks_.back().end; }

  /// Calls each function with the number of each chunk, in the order that their steps have to run.
  template <class OnHost, class OnDevice>
  void for_each_step(const OnHost& on_host, const OnDevice& on_device) const {
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
      if (uploads()) on_host(index);
      on_device(index);
      if (!uploads()) on_host(index);
    }
  }

  // The other half's copy goes on during the device's step that follows.
  void host_step(std::size_t index) {
    const bool is_last = index + 1 == chunks_.size();
    if (uploads()) {
      if (index == 0) start_copy(index);
      if (!is_last) start_copy(index + 1);
      finish_copy(index);
    } else {
      start_copy(index);
      if (index > 0) finish_copy(index - 1);
      if (is_last) finish_copy(index);
    }
  }

  [[nodiscard]] backend::Copy device_step(std::size_t index) const {
    const Transfer& whole = *transfer_;
    const auto [begin, end] = chunks_[index];
    const std::size_t bytes = std::min(end - begin, whole.bytes);
    const std::size_t rows = (end - begin) / bytes;
    std::byte* const device =
        whole.device + (begin / whole.bytes * whole.device_pitch) + (begin % whole.bytes);
    if (uploads()) return {device, half(index), {bytes, rows, whole.device_pitch, bytes}};
    return {half(index), device, {bytes, rows, bytes, whole.device_pitch}};
  }

 private:
  [[nodiscard]] bool uploads() const { return direction_ == Direction::to_device; }
  [[nodiscard]] std::byte* half(std::size_t index) const {
    return buffer_ + (index % 2 * kChunkBytes);
  }

  void start_copy(std::size_t index) {
    const Chunk chunk = chunks_[index];
    copies_[index % 2].emplace(
        chunk.begin, chunk.end, [this, index](std::size_t begin, std::size_t end) {
          std::byte* const staging = half(index) + (begin - chunks_[index].begin);
          uploads() ? transfer_->pack(begin, end, staging) : transfer_->unpack(begin, end, staging);
        });
  }

  void finish_copy(std::size_t index) { copies_[index % 2].reset(); }

  const Direction direction_;
  const std::shared_ptr<const Transfer> transfer_;
  std::byte* const buffer_;
  std::vector<Chunk> chunks_;
  std::array<std::optional<SharedCopy>, 2> copies_;  // Of each half.
};

void run_here(Submission& submission, ChunkSeries& series) {
  series.for_each_step(
      [&](std::size_t index) {
        submission.synchronize();
        series.host_step(index);
      },
      [&](std::size_t index) { submission.enqueue(series.device_step(index)); });
}

// As one group, so that all the streams of a queue can take turns with one buffer.
void run_in_queue(Submission& submission, const std::shared_ptr<ChunkSeries>& series) {
  SmallVector<backend::Operation, 4> steps;
  series->for_each_step(
      [&](std::size_t index) {
        steps.emplace_back(backend::HostCall{[series, index] { series->host_step(index); }});
      },
      [&](std::size_t index) { steps.emplace_back(series->device_step(index)); });
  submission.enqueue_together(steps);
}

}  // namespace

void copy_in_chunks(Submission& submission, Direction direction, const Transfer& transfer) {
  const auto buffer = submission.chunk_buffer(2 * kChunkBytes);
  const auto shared = std::make_shared<const Transfer>(transfer);
  for (std::size_t done = 0; done < transfer.total_bytes();) {
    const auto series = std::make_shared<ChunkSeries>(direction, shared, done, buffer->data());
    submission.policy().may_block ? run_here(submission, *series)
                                  : run_in_queue(submission, series);
    done = series->end();
  }
  submission.stream()->keep(buffer);
}

}  // namespace sluice
