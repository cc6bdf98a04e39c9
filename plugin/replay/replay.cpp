#include "replay/replay.h"

#include <algorithm>
#include <cassert>

namespace sluice {
namespace {

// As a bit of `unordered`, it also stands for all earlier launches, and rules out any cut nearby.
constexpr std::uint64_t kOldestLaunch = std::uint64_t{1} << (SiblingOrder::kWindow - 1);

// Fewer buffered launches than this do not make up for the start and the end of a replay.
constexpr std::size_t kLeastUsefulLaunches = 64;
constexpr std::size_t kLeastUsefulSteps = 4;
// The first graph takes as long to make as it saves on this many blocking constructs.
constexpr std::uint64_t kConstructsBeforeFirstGraph = 256;

}  // namespace

std::shared_ptr<Stream> Replay::begin(ReplayResources& device, const SiblingOrder& order,
                                      const char* kernel) {
  // Trimming waits for the device, which is likely to be idle only after a wait of the parent's.
  if (order.serial != serial_ + 1 && device.graphs.needs_trim())
    device.queues.while_idle([&] { device.graphs.trim(); });
  const std::uint64_t epoch = device.graphs.epoch();
  if (order.serial != serial_ + 1 || &device != device_ || epoch != epoch_) start_afresh();
  since_wait_ = order.serial == serial_ + 1 ? since_wait_ + 1 : 0;
  device_ = &device;
  epoch_ = epoch;
  serial_ = order.serial;
  launches_ = 0;
  current_.key = {.dependences = order.dependences,
                  .unordered = in_launches(order.unordered),
                  .kernel = kernel};
  if (period_.empty()) return nullptr;
  if (current_.key == expected().key) {
    // The first construct of a replay finds a stream and waits as any other does.
    if (buffered_ == 0) return nullptr;
    if (std::shared_ptr<Stream> stream = stream_of_expected()) return stream;
  }
  // A successor of all that is on the first stream may go on there.
  std::shared_ptr<Stream> first =
      order.unordered == 0 && !streams_.empty() ? streams_[0].lock() : nullptr;
  stop(End::deviated);
  return first;
}

bool Replay::try_buffer(const std::shared_ptr<Stream>& stream, const OperationGroup& group) {
  const backend::Launch& launch = *group.launch();
  current_.function = launch.function;
  current_.geometry = launch.geometry;
  current_.argument_bytes = launch.arguments.size();
  current_.is_region = group.region != nullptr;
  current_.begins_construct = launches_++ == 0;
  const bool is_buffered = !period_.empty() && current_ == expected() && try_continue(stream) &&
                           Stream::try_buffer(stream, group);
  is_buffered ? count_buffered() : stop(End::deviated);
  history_.add(current_);
  current_.key.unordered =
      (current_.key.unordered << 1U) | (current_.key.unordered & kOldestLaunch);
  return is_buffered;
}

void Replay::count_buffered() {
  ++buffered_;
  if (++next_launch_ == period_.size()) next_launch_ = 0;
  if (++next_node_ == branches_.size()) next_node_ = 0;
}

bool Replay::end(bool only_launched) {
  const ScopeExit give_back([this] { is_taken_.clear(std::memory_order_release); });
  // A task that launches nothing still passes order on, which a graph would not.
  if (!only_launched || (launches_ == 0 && waits_ == Waits::for_any_construct)) {
    start_afresh();
    return false;
  }
  launches_by_serial_[serial_ % SiblingOrder::kWindow] =
      static_cast<std::uint8_t>(std::min<std::size_t>(launches_, SiblingOrder::kWindow));
  single_launches_ = launches_ == 1 ? single_launches_ + 1 : 0;
  if (period_.empty()) {
    end_back_off_if_due();
    until_next_look_ -= std::min(until_next_look_, launches_);
    if (until_next_look_ == 0) look_for_period();
  }
  return buffered_ > 0;
}

// Turns one bit for each earlier sibling into one for each of their launches.
std::uint64_t Replay::in_launches(std::uint64_t siblings) const {
  if (single_launches_ >= SiblingOrder::kWindow) return siblings;
  std::uint64_t launches = 0;
  std::size_t bit = 0;
  for (std::uint64_t serial = serial_ - 1; siblings != 0; siblings >>= 1U, --serial) {
    const std::size_t count = launches_by_serial_[serial % SiblingOrder::kWindow];
    if (bit + count >= SiblingOrder::kWindow) return launches | kOldestLaunch;
    if ((siblings & 1U) != 0) launches |= ((std::uint64_t{1} << count) - 1) << bit;
    bit += count;
  }
  return launches;
}

std::shared_ptr<Stream> Replay::stream_of_expected() {
  if (device_->loops.is_crowded()) return nullptr;
  if (expected_branch() == streams_.size()) return device_->streams.acquire();
  std::shared_ptr<Stream> stream = streams_[expected_branch()].lock();
  return stream && stream->is_buffering() ? stream : nullptr;
}

void Replay::look_for_period() {
  until_next_look_ = kLeastPatience;
  if (waits_ == Waits::for_all && serial_ < kConstructsBeforeFirstGraph) return;
  Period step = history_.repeating_period(patience_);
  if (step.empty()) return;
  const std::optional<std::size_t> until_cut = launches_until_cut(step);
  if (until_cut == 0) {
    period_ = std::move(step);
  } else if (until_cut) {
    until_next_look_ = *until_cut;
  } else {
    back_off();  // It may be part of a longer step that has a cut.
  }
}

// Makes the stream that of the expected launch's branch, unless it is already.
bool Replay::try_continue(const std::shared_ptr<Stream>& stream) {
  if (buffered_ > 0 && expected_branch() < streams_.size()) return true;
  const std::shared_ptr<BufferedLaunches> all = buffered_ == 0 ? start(stream) : buffer_.lock();
  std::shared_ptr<LaunchBuffer> branch = all ? all->add_branch(stream->queue().native()) : nullptr;
  if (!branch) return false;
  stream->start_buffering(std::move(branch));
  streams_.push_back(stream);
  return true;
}

std::shared_ptr<BufferedLaunches> Replay::start(const std::shared_ptr<Stream>& stream) {
  assert(streams_.empty() && !period_.empty());
  device_->loops.note(own_number(), stream);
  if (device_->loops.is_crowded()) return nullptr;
  std::shared_ptr<backend::Graph> graph =
      device_->graphs.find_or_make({.nodes = nodes_for(period_),
                                    .user = {own_number(), current_.key.dependences},
                                    .epoch = epoch_,
                                    .is_lasting = patience_ == kMostPatience});
  if (!graph) return nullptr;
  branches_ = graph->branches();
  first_serial_ = serial_;
  const auto regions_per_step =
      static_cast<std::size_t>(std::ranges::count_if(period_, &Signature::is_region));
  const BufferedLaunches::Sizes sizes{
      .kept_back = kept_back(),
      .regions_per_graph = branches_.size() / period_.size() * regions_per_step};
  auto all = std::make_shared<BufferedLaunches>(std::move(graph), sizes, device_->queues.events());
  buffer_ = all;
  return all;
}

// A replay is not known by its address, which the next task may get while this one's regions are
// still running.
std::uint64_t Replay::own_number() {
  static std::atomic<std::uint64_t> last{0};  // Relaxed: it only tells them apart.
  if (number_ == 0) number_ = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return number_;
}

// A chain that is interrupted gains as soon as it has sent a graph. One that merely deviates may be
// part of a longer step, which would gain more, and which only backing off can find.
bool Replay::was_useful(End end) const {
  const bool is_whole_chain = end == End::interrupted && streams_.size() == 1;
  const std::size_t least = is_whole_chain ? branches_.size() + kept_back() : kLeastUsefulLaunches;
  return buffered_ >= std::max(least, kLeastUsefulSteps * period_.size());
}

void Replay::stop(End end) {
  if (period_.empty()) return;
  for (const std::weak_ptr<Stream>& each : streams_) {
    if (const auto stream = each.lock()) stream->stop_buffering();
  }
  if (was_useful(end)) {
    until_next_look_ = patience_ = kLeastPatience;
    back_off_length_ = kShortestBackOff;
  } else {
    back_off();
  }
  streams_.clear();
  period_.clear();
  buffered_ = next_launch_ = next_node_ = 0;
}

void Replay::start_afresh() {
  stop(End::interrupted);
  history_.clear();
  launches_by_serial_.fill(1);
  single_launches_ = SiblingOrder::kWindow;
  until_next_look_ = patience_;
}

// The next loop of the same length ends before it is replayed.
void Replay::back_off() {
  until_next_look_ = patience_ =
      std::min(patience_ + std::max(patience_, buffered_ + kLeastPatience), kMostPatience);
  since_back_off_ = 0;
}

// One delay of the thread can cut a replay short, and a program goes on to other loops. The next
// look stays where it is, since a replay that starts late in a short loop would come to little.
void Replay::end_back_off_if_due() {
  if (patience_ == kLeastPatience) return;
  since_back_off_ += launches_;
  if (since_back_off_ < back_off_length_) return;
  patience_ = kLeastPatience;
  back_off_length_ *= 2;
}

}  // namespace sluice
