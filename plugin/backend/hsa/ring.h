#pragma once

#include <span>

#include "backend/hsa/hsa_module.h"

namespace sluice::backend::hsa {

/// An HSA queue: the ring of packets that a GPU reads. It starts them in order, but they may then
/// run side by side. The program may write packets too, if it has been given the ring.
/// Not thread safe.
class Ring : Immovable {
 public:
  /// Whether a packet starts only when all before it have finished, which is its *barrier bit*.
  enum class Start : std::uint8_t { at_once, after_all };

  explicit Ring(const Gpu& gpu);
  ~Ring();

  // These wait while the ring is full.

  void dispatch(const Launch& launch, std::byte* arguments, Start start, hsa_signal_t completion);
  /// Holds back all later packets until the signals are zero.
  void wait_for(std::span<const hsa_signal_t> signals);
  /// A packet that does nothing but finish after all before it.
  void mark(hsa_signal_t completion);

  [[nodiscard]] bool ends_with_foreign_packet() const { return write_index() != own_end_; }
  [[nodiscard]] bool is_full() const { return !has_room_for(write_index()); }
  [[nodiscard]] hsa_queue_t* handle() const { return queue_; }

 private:
  [[nodiscard]] std::uint64_t write_index() const;
  [[nodiscard]] bool has_room_for(std::uint64_t index) const;
  template <class Packet>
  void write(const Packet& packet, hsa_packet_type_t type, Start start);

  hsa_queue_t* queue_ = nullptr;
  std::uint64_t own_end_ = 0;  // The index after that of the last packet that was written here.
  const std::size_t most_shared_bytes_;
};

}  // namespace sluice::backend::hsa
