#pragma once

#include <vector>

#include "device/environments.h"
#include "support/address.h"
#include "support/lifetime.h"

namespace sluice {

/// While it lives, a host device's kernels can find one program's indirect functions and virtual
/// tables by their host addresses. On a GPU, the device library does that.
class IndirectCalls : Immovable {
 public:
  /// The pairs are in order of host address.
  IndirectCalls(int device, std::vector<AddressPair> pairs);
  ~IndirectCalls();

  /// Returns `host` itself if no program has listed it.
  static Address translate(int device, Address host);

 private:
  const int device_;
  const std::vector<AddressPair> pairs_;
};

}  // namespace sluice
