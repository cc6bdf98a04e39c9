#include "device/replay.h"

#include <algorithm>

#include "support/address.h"

namespace sluice {

std::shared_ptr<Stream> Replay::begin(Device& device, const Lineage& lineage, const char* kernel) {
  // Only after a join is the device likely to be idle.
  if (lineage.serial != serial_ + 1) device.trim_graphs_if_idle();
  const std::uint64_t generation = device.graphs().generation();
  if (lineage.serial != serial_ + 1 || &device != device_ || generation != generation_)
    start_afresh();
  device_ = &device;
  generation_ = generation;
  serial_ = lineage.serial;
  current_.place = {
      .dependences = lineage.dependences, .unordered = lineage.unordered, .kernel = kernel};
  if (period_.empty()) return nullptr;
  if (current_.place == period_[held_ % period_.size()].place) {
    if (held_ == 0) return nullptr;  // The first finds a stream and waits as any region does.
    if (auto stream = stream_.lock(); stream && stream->is_holding()) return stream;
  }
  stop();
  return nullptr;
}

bool Replay::try_hold(const std::shared_ptr<Stream>& stream, const backend::Function& function,
                      const backend::Geometry& geometry, backend::Arguments arguments,
                      const Site& site) {
  current_.function = function;
  current_.geometry = geometry;
  current_.argument_bytes = arguments.size();
  if (period_.empty()) return false;
  if (current_ == period_[held_ % period_.size()] && (held_ > 0 || try_start(stream)) &&
      stream->try_hold(arguments, site)) {
    ++held_;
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
  return held_ > 0;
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
  std::shared_ptr<backend::Graph> graph =
      device_->graphs().find_or_make({.nodes = nodes_for(period_),
                                      .user = address_of(this) ^ current_.place.dependences,
                                      .generation = generation_,
                                      .is_lasting = patience_ == kMostPatience});
  if (!graph) return false;
  stream->start_holding({std::move(graph), period_.size()});
  stream_ = stream;
  first_serial_ = serial_;
  return true;
}

void Replay::stop() {
  if (period_.empty()) return;
  if (const auto stream = std::exchange(stream_, {}).lock()) stream->stop_holding();
  if (held_ < std::max(kLeastPatience, period_.size()) * 2) {
    back_off();
  } else {
    until_next_look_ = patience_ = kLeastPatience;
  }
  period_.clear();
  held_ = 0;
}

void Replay::start_afresh() {
  stop();
  history_.clear();
  until_next_look_ = patience_;
}

void Replay::back_off() { until_next_look_ = patience_ = std::min(2 * patience_, kMostPatience); }

}  // namespace sluice
