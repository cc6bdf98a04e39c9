#pragma once

#include <array>

#include "device/device.h"
#include "linalg/call.h"
#include "support/address.h"

namespace sluice::linalg {

/// Finds out where the memory of calls lies. Asking the driver would take longer than all the rest
/// of a small call, so it remembers the last answer for each argument. Not thread safe.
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
  void forget() { known_ = {}; }

 private:
  enum class Residence { device, other_device, reachable, ordinary };
  struct Known {
    Address begin = 0;
    Address end = 0;
    Residence residence = Residence::ordinary;
    int device = 0;
  };

  Residence residence_of(const void* pointer, Known& known);
  Residence own_residence_of(const char* name, const void* pointer, Known& known);

  Device& device_;
  std::array<Known, kMostOperands + 1> known_;  // The last is for the result.
};

}  // namespace sluice::linalg
