#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "replay/active_loops.h"
#include "replay/buffered_launches.h"
#include "replay/graph_cache.h"
#include "replay/launch_history.h"
#include "replay/sibling_order.h"
#include "resources/stream_manager.h"

namespace sluice {

/// What the replays on one device share. Thread safe.
struct ReplayResources {
  QueueManager& queues;
  StreamManager& streams;
  GraphCache graphs;
  ActiveLoops loops;
};

/// Notices when a sequence of constructs repeats: the children of one parent, or those that run
/// ahead. It then gives each branch of the loop a stream, whose launches are buffered and sent as
/// graphs: a *replay*.
///
/// Each construct calls `try_take`, and if that succeeds, `begin` and `end`.
class Replay : Immovable {
 public:
  /// What the program can wait for.
  enum class Waits { for_any_construct, for_all };

  explicit Replay(Waits waits) : waits_(waits) {}

  /// False while another thread is between this and `end`. All else here needs that turn.
  [[nodiscard]] bool try_take() { return !is_taken_.test_and_set(std::memory_order_acquire); }

  /// `kernel` is null for a construct without one. Returns the stream that it is to go to, if any.
  std::shared_ptr<Stream> begin(ReplayResources& device, const SiblingOrder& order,
                                const char* kernel);

  /// Whether the construct's launch will follow that predecessor anyway, provided it is buffered.
  [[nodiscard]] bool implies(const SiblingOrder& predecessor) const {
    return buffered_ > 0 && predecessor.serial + SiblingOrder::kWindow >= first_serial_;
  }
  /// Whether the construct follows all earlier ones, the last of which only launched, in what may
  /// be a loop. A task has to be well into one, as a kernel of another may be waiting for it.
  [[nodiscard]] bool follows_launch() const {
    return !history_.is_empty() && current_.key.unordered == 0 &&
           (waits_ == Waits::for_all || since_wait_ >= kLeastPatience);
  }

  /// For each launch of a construct, up to its first other operation. Returns whether it continues
  /// a replay, and is now in the stream's buffer.
  [[nodiscard]] bool try_buffer(const std::shared_ptr<Stream>& stream, const OperationGroup& group);

  /// `only_launched`: it did nothing but the launches that it offered.
  /// Returns whether the replay goes on, and so needs the construct's stream for itself.
  bool end(bool only_launched);

 private:
  static constexpr std::size_t kLeastPatience = 16;
  static constexpr std::size_t kMostPatience = LaunchHistory::kLength;
  static constexpr std::size_t kShortestBackOff = 1024;

  enum class End {
    deviated,     // A launch was not the expected one.
    interrupted,  // By a wait, or by a construct that no step can contain.
  };

  [[nodiscard]] std::size_t kept_back() const {
    return waits_ == Waits::for_all ? 0 : period_.size();
  }
  [[nodiscard]] std::uint64_t in_launches(std::uint64_t siblings) const;
  [[nodiscard]] const Signature& expected() const { return period_[next_launch_]; }
  [[nodiscard]] std::size_t expected_branch() const { return branches_[next_node_]; }
  void count_buffered();
  std::shared_ptr<Stream> stream_of_expected();
  void look_for_period();
  bool try_continue(const std::shared_ptr<Stream>& stream);
  std::shared_ptr<BufferedLaunches> start(const std::shared_ptr<Stream>& stream);
  std::uint64_t own_number();
  [[nodiscard]] bool was_useful(End end) const;
  void stop(End end);
  void start_afresh();
  void back_off();
  void end_back_off_if_due();

  const Waits waits_;
  std::atomic_flag is_taken_;  // Release and acquire pass on all that follows.

  std::uint64_t number_ = 0;
  ReplayResources* device_ = nullptr;
  std::uint64_t epoch_ = 0;       // Of the device's graphs.
  std::uint64_t serial_ = 0;      // Of the latest construct.
  std::uint64_t since_wait_ = 0;  // The constructs before it.
  Signature current_;             // Of its next launch.
  std::size_t launches_ = 0;      // That it has made.
  std::array<std::uint8_t, SiblingOrder::kWindow> launches_by_serial_{};
  std::uint64_t single_launches_ = 0;  // The latest constructs in a row that made one launch each.
  LaunchHistory history_;

  // How many launches must have repeated before a replay. It grows while replays come to little,
  // and then also finds the long step that has short loops in it.
  std::size_t patience_ = kLeastPatience;
  std::size_t until_next_look_ = kLeastPatience;
  // For how many launches a grown patience lasts, and how many there have been since it grew.
  std::size_t back_off_length_ = kShortestBackOff;
  std::size_t since_back_off_ = 0;

  Period period_;  // Empty unless a replay is expected or under way.
  std::size_t buffered_ = 0;
  std::size_t next_launch_ = 0;  // In period_.
  std::size_t next_node_ = 0;    // In the graph.
  std::uint64_t first_serial_ = 0;
  // The queues own these two, so that an unused graph is idle.
  std::weak_ptr<BufferedLaunches> buffer_;
  std::vector<std::weak_ptr<Stream>> streams_;  // By branch, for those that have begun.
  std::vector<std::size_t> branches_;           // The graph's.
};

}  // namespace sluice
