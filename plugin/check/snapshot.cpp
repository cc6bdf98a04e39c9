#include "check/snapshot.h"

#include <cstring>

#include "device/submission.h"

namespace sluice::check {
namespace {

constexpr std::size_t kStagingBytes = 128 * Snapshot::kChunkBytes;

bool is_in_reach(const Memory& memory) {
  return memory.device == nullptr || memory.device->backend().description().is_host;
}

void append(Snapshot& snapshot, std::span<const std::byte> contents, const Snapshot& earlier) {
  while (!contents.empty()) {
    const auto part = contents.first(std::min(contents.size(), Snapshot::kChunkBytes));
    const std::size_t index = snapshot.chunks.size();
    const bool is_same =
        !earlier.chunks.empty() &&
        std::memcmp(part.data(), earlier.chunks[index]->bytes.data(), part.size()) == 0;
    snapshot.chunks.push_back(
        is_same ? earlier.chunks[index]
                : std::make_shared<const Snapshot::Chunk>(std::vector(part.begin(), part.end())));
    contents = contents.subspan(part.size());
  }
}

}  // namespace

Snapshot Snapshot::of(const Memory& memory, const Snapshot& earlier) {
  const auto* const first = static_cast<const std::byte*>(pointer_to(memory.begin));
  Snapshot snapshot;
  if (is_in_reach(memory)) {
    append(snapshot, {first, memory.bytes}, earlier);
    return snapshot;
  }
  Submission submission(*memory.device, Submission::kBlocking);
  std::byte* const staging =
      submission.scratch(std::min(memory.bytes, kStagingBytes), backend::MemoryKind::pinned);
  for (std::size_t done = 0; done < memory.bytes; done += kStagingBytes) {
    const std::size_t bytes = std::min(kStagingBytes, memory.bytes - done);
    submission.enqueue(backend::Copy{staging, first + done, {.bytes = bytes}});
    submission.synchronize();
    append(snapshot, {staging, bytes}, earlier);
  }
  submission.finish();
  return snapshot;
}

// Equal chunks are left alone, since a constant may lie in memory that cannot be written.
void Snapshot::restore(const Memory& memory, const Snapshot& present) const {
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    const std::vector<std::byte>& bytes = chunks[index]->bytes;
    if (chunks[index] == present.chunks[index] || bytes == present.chunks[index]->bytes) continue;
    void* const to = pointer_to(memory.begin + (index * kChunkBytes));
    if (is_in_reach(memory)) {
      std::memcpy(to, bytes.data(), bytes.size());
      continue;
    }
    Submission submission(*memory.device, Submission::kBlocking);
    submission.upload_value(to, bytes.data(), bytes.size());
    submission.finish();
  }
}

}  // namespace sluice::check
