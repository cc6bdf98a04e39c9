#pragma once

#include <array>

#include "device/device.h"
#include "linalg/call.h"
#include "support/address.h"

namespace sluice::linalg {

/// Finds out where the memory of calls lies. Asking the driver would take longer than all the rest
/// of a small call, so it remembers the last few answers. Not thread safe.
class Locator {
 public:
  explicit Locator(Device& device) : device_(device) {}

  /// Sets the call's `result_memory`, and returns whether an operand is not device memory.
  /// Throws an Error whose cause is bad_argument if the device cannot reach one, or if any is
  /// another device's.
  bool locate(Call& call);
  bool touches_host(const Copy& copy);

  /// To be called whenever the program may have learnt that calls have finished, and so may free
  /// their memory.
  void forget() { answers_ = 0; }

 private:
  enum class Residence { device, other_device, reachable, ordinary };
  struct Known {
    Address begin = 0;
    Address end = 0;
    Residence residence = Residence::ordinary;
    int device = 0;
  };

  const Known& find(const void* pointer);
  Residence own_residence_of(const char* name, const void* pointer);
  // These are kept out of the path of each call.
  [[gnu::noinline]] const Known& ask(const void* pointer);
  [[noreturn, gnu::noinline]] void refuse_other_device(const char* name, int device);

  Device& device_;
  std::array<Known, 2 * kMostOperands> known_;  // A new answer replaces the oldest.
  std::size_t answers_ = 0;
};

}  // namespace sluice::linalg
