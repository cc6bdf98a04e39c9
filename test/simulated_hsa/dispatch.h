#pragma once

#include "executables.h"
#include "memory.h"

namespace simulated {

/// The launch that one packet asks for. Making it checks the packet against the kernel's metadata.
class Dispatch {
 public:
  /// `queue` is a number for the log.
  Dispatch(const hsa_kernel_dispatch_packet_t& packet, std::size_t queue);

  /// Gives up the lock meanwhile. Returns the signal with which the twin has crashed, or zero.
  [[nodiscard]] int run();

 private:
  void check_sizes() const;
  void check_hidden_arguments() const;
  void check_arguments_unchanged() const;
  void log(std::size_t queue) const;
  [[nodiscard]] std::uint64_t value_of(const Kernel::Argument& argument) const;

  const hsa_kernel_dispatch_packet_t packet_;
  const std::shared_ptr<Kernel> kernel_;
  std::shared_ptr<Region> memory_of_arguments_;
  std::vector<std::byte> arguments_;
};

}  // namespace simulated
