#pragma once

#include <memory>

#include "replay/active_loops.h"
#include "replay/graph_cache.h"
#include "replay/region_history.h"
#include "replay/sibling_order.h"
#include "resources/stream_manager.h"

namespace sluice {

/// What the replays on one device share. Thread safe.
struct ReplayResources {
  QueueManager& queues;
  GraphCache graphs;
  ActiveLoops loops;
};

/// Notices when the deferred regions of one parent repeat. It then keeps them on one stream, whose
/// queue buffers their launches and sends them as graphs: a *replay*. Only the parent uses it.
///
/// Each construct with dependences that the parent enqueues itself calls `begin` and `end`.
class Replay : Immovable {
 public:
  /// `kernel` is null for a construct without one. Returns the replay's stream if it is to go
  /// there.
  std::shared_ptr<Stream> begin(ReplayResources& device, const SiblingOrder& order,
                                const char* kernel);

  /// Whether the replay's stream follows that predecessor already.
  [[nodiscard]] bool implies(const SiblingOrder& predecessor) const {
    return buffered_ > 0 && predecessor.serial + SiblingOrder::kWindow >= first_serial_;
  }

  /// For a launch that is the construct's first operation. Returns whether it continues a replay,
  /// and so fits the stream's buffer, if that is still there.
  [[nodiscard]] bool offer(const std::shared_ptr<Stream>& stream, const backend::Launch& launch);

  /// `only_launched`: it did nothing but the launch that it offered.
  /// Returns whether the replay goes on, and so needs the construct's stream for itself.
  bool end(bool only_launched);

 private:
  static constexpr std::size_t kLeastPatience = 16;
  static constexpr std::size_t kMostPatience = RegionHistory::kLength;

  void look_for_period();
  bool try_start(const std::shared_ptr<Stream>& stream);
  std::uint64_t own_number();
  void stop();
  void start_afresh();
  void back_off();

  std::uint64_t number_ = 0;
  ReplayResources* device_ = nullptr;
  std::uint64_t epoch_ = 0;   // Of the device's graphs.
  std::uint64_t serial_ = 0;  // Of the latest construct, which is also `current_`.
  Signature current_;
  RegionHistory history_;

  // How many regions must have repeated before a replay. It grows while replays come to nothing,
  // and then also finds the long step that has short loops in it.
  std::size_t patience_ = kLeastPatience;
  std::size_t until_next_look_ = kLeastPatience;

  Period period_;  // Empty unless a replay is expected or under way.
  std::size_t buffered_ = 0;
  std::uint64_t first_serial_ = 0;
  std::weak_ptr<Stream> stream_;
};

}  // namespace sluice
