#include "check/rerun.h"

#include <chrono>
#include <cstring>

#include "check/history.h"
#include "device/submission.h"
#include "support/alarm.h"

namespace sluice::check {
namespace {

using Clock = Alarm::Clock;

constexpr std::chrono::seconds kLeastPatience{10};
constexpr int kPatienceFactor = 20;

/// All that the kernel could have a way to, since a pointer can be hidden in ways that no search
/// finds. Empty if that takes too much memory.
std::vector<Rerun::Contents> save_memory(const Device& device,
                                         std::span<const Rerun::Contents> known) {
  std::vector<std::shared_ptr<const Block>> all;
  for (const Rerun::Contents& each : known) all.push_back(each.block);
  std::size_t bytes = 0;
  for (const std::shared_ptr<Block>& block : blocks::all()) {
    if (block->device != &device || block->may_be_disturbed()) continue;
    if (std::ranges::count(known, block, &Rerun::Contents::block) == 0) all.push_back(block);
    bytes += block->bytes;
  }
  std::vector<Rerun::Contents> saved;
  if (bytes > memory_budget()) return saved;
  saved.reserve(all.size());
  for (const auto& block : all) saved.push_back({block});
  return saved;
}

/// Whether it may have a pointer to memory that the program has taken from the driver itself.
bool leads_to_foreign_memory(Device& device, const Rerun::Contents& contents) {
  // Two small integers side by side stay below the addresses that a driver gives out.
  constexpr Address kLowest = Address{1} << 44U;
  for (const auto& chunk : contents.before.chunks) {
    for (std::size_t at = 0; at + kPointerBytes <= chunk->bytes.size(); at += kPointerBytes) {
      Address word = 0;
      std::memcpy(&word, &chunk->bytes[at], sizeof word);
      if (word < kLowest || !may_be_address(word) ||
          word - contents.block->memory < contents.block->bytes)
        continue;
      if (device.backend().classify(pointer_to(word)) && !blocks::find(word)) return true;
    }
  }
  return false;
}

}  // namespace

Rerun::Rerun(Device& device, const backend::Launch& launch, bool may_print,
             std::vector<Contents> all)
    : device_(device),
      launch_(launch),
      may_print_(may_print),
      arguments_(launch.arguments.begin(), launch.arguments.end()),
      all_(std::move(all)) {
  launch_.arguments = arguments_;
}

Rerun::Outcome Rerun::without(std::span<const Change* const> changes, const Block& block,
                              const std::function<void(bool)>& announce) const {
  const auto is_usable = [this](const Contents& each) {
    if (blocks::has_foreign_code() && leads_to_foreign_memory(device_, each)) return false;
    return (each.owner || !each.block->is_removed.load(std::memory_order_relaxed)) &&
           !each.block->may_be_disturbed();
  };
  if (!std::ranges::all_of(all_, is_usable)) return Outcome::impossible;
  const std::vector<Contents> saved = save_memory(device_, all_);
  if (saved.empty()) return Outcome::impossible;

  Clock::duration patience = Clock::duration::max() / 2;
  const auto try_once = [&](bool toggles) {
    announce(toggles);
    const Clock::time_point start = Clock::now();
    Alarm watchdog([=]() -> std::optional<Clock::time_point> {
      if (Clock::now() - start > patience) fatal("a region that `sluice check` reran does not end");
      return Clock::now() + std::chrono::seconds(1);
    });
    watchdog.set(start + std::chrono::seconds(1));
    const Outcome outcome = run(toggles ? changes : changes.first(0), block);
    if (!toggles) patience = kLeastPatience + (kPatienceFactor * (Clock::now() - start));
    for (const Contents& each : saved) each.block->restore(each.before);
    return outcome;
  };
  if (try_once(false) != Outcome::same) return Outcome::not_repeatable;
  const Outcome outcome = try_once(true);
  // A kernel whose results vary may have come out the same by chance.
  const bool is_confirmed =
      outcome == Outcome::same || (try_once(false) == Outcome::same && try_once(true) == outcome);
  return is_confirmed ? outcome : Outcome::not_repeatable;
}

Rerun::Outcome Rerun::run(std::span<const Change* const> changes, const Block& block) const {
  const auto toggled = [&](const Contents& each, Snapshot snapshot) {
    if (each.block.get() != &block) return snapshot;
    for (const Change* const change : changes) change->toggle(block.begin, snapshot);
    return snapshot;
  };
  for (const Contents& each : all_) each.block->restore(toggled(each, each.before));
  Submission submission(device_, Submission::kBlocking);
  submission.enqueue(launch_);
  submission.finish();
  const auto gives = [this](const auto& expected_for) {
    return std::ranges::all_of(all_, [&](const Contents& each) {
      const Snapshot expected = expected_for(each);
      return expected.chunks.empty() || each.block->snapshot_beside(expected) == expected;
    });
  };
  if (gives([&](const Contents& each) { return toggled(each, each.after); })) return Outcome::same;
  return gives([](const Contents& each) { return each.after; }) ? Outcome::overwrites
                                                                : Outcome::differs;
}

std::size_t Rerun::kept_bytes() const {
  std::size_t bytes = 0;
  for (const Contents& each : all_) bytes += each.block->bytes;
  return bytes;
}

}  // namespace sluice::check
