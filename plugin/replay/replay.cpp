#include "replay/replay.h"

#include <algorithm>
#include <atomic>
#include <cassert>

#include "replay/buffered_launches.h"

namespace sluice {

std::shared_ptr<Stream> Replay::begin(ReplayResources& device, const SiblingOrder& order,
                                      const char* kernel) {
  // Trimming waits for the device, which is likely to be idle only after a wait of the parent's.
  if (order.serial != serial_ + 1 && device.graphs.needs_trim() && device.queues.is_idle())
    device.graphs.trim();
  const std::uint64_t epoch = device.graphs.epoch();
  if (order.serial != serial_ + 1 || &device != device_ || epoch != epoch_) start_afresh();
  device_ = &device;
  epoch_ = epoch;
  serial_ = order.serial;
  current_.key = {.dependences = order.dependences, .unordered = order.unordered, .kernel = kernel};
  if (period_.empty()) return nullptr;
  // The first region of a replay finds a stream and waits as any region does.
  std::shared_ptr<Stream> stream = stream_.lock();
  const bool goes_on =
      buffered_ == 0 || (stream && stream->is_buffering() && !device.loops.is_crowded());
  if (goes_on && current_.key == period_[buffered_ % period_.size()].key) return stream;
  stop();
  return order.unordered == 0 ? stream : nullptr;  // As a successor of all that is on it.
}

bool Replay::offer(const std::shared_ptr<Stream>& stream, const backend::Launch& launch) {
  current_.function = launch.function;
  current_.geometry = launch.geometry;
  current_.argument_bytes = launch.arguments.size();
  if (period_.empty()) return false;
  if (current_ == period_[buffered_ % period_.size()] && (buffered_ > 0 || try_start(stream))) {
    ++buffered_;
    return true;
  }
  stop();
  return false;
}

bool Replay::end(bool only_launched) {
  if (!only_launched) {
    start_afresh();
    return false;
  }
  history_.add(current_);
  if (period_.empty() && --until_next_look_ == 0) look_for_period();
  return buffered_ > 0;
}

void Replay::look_for_period() {
  until_next_look_ = kLeastPatience;
  Period step = history_.repeating_period(patience_);
  if (step.empty()) return;
  const std::optional<std::size_t> until_cut = regions_until_cut(step);
  if (until_cut == 0) {
    period_ = std::move(step);
  } else if (until_cut) {
    until_next_look_ = *until_cut;
  } else {
    back_off();  // It may be part of a longer step that has a cut.
  }
}

bool Replay::try_start(const std::shared_ptr<Stream>& stream) {
  assert(buffered_ == 0 && !period_.empty());
  device_->loops.note(own_number(), stream);
  if (device_->loops.is_crowded()) return false;
  std::shared_ptr<backend::Graph> graph =
      device_->graphs.find_or_make({.nodes = nodes_for(period_),
                                    .user = {own_number(), current_.key.dependences},
                                    .epoch = epoch_,
                                    .is_lasting = patience_ == kMostPatience});
  if (!graph) return false;
  stream->start_buffering(std::make_shared<BufferedLaunches>(std::move(graph), period_.size()));
  stream_ = stream;
  first_serial_ = serial_;
  return true;
}

// A replay is not known by its address, which the next task may get while this one's regions are
// still running.
std::uint64_t Replay::own_number() {
  static std::atomic<std::uint64_t> last{0};  // Relaxed: it only tells them apart.
  if (number_ == 0) number_ = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return number_;
}

void Replay::stop() {
  if (period_.empty()) return;
  if (const auto stream = std::exchange(stream_, {}).lock()) stream->stop_buffering();
  if (buffered_ < std::max(kLeastPatience, period_.size()) * 2) {
    back_off();
  } else {
    until_next_look_ = patience_ = kLeastPatience;
  }
  period_.clear();
  buffered_ = 0;
}

void Replay::start_afresh() {
  stop();
  history_.clear();
  until_next_look_ = patience_;
}

void Replay::back_off() { until_next_look_ = patience_ = std::min(2 * patience_, kMostPatience); }

}  // namespace sluice
