#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

namespace sluice::check {

/// A tick of the check's own clock. A construct is known by the one at which it ran.
using Tick = std::uint64_t;

/// The constructs that OpenMP orders before some point of the program. Guarded by the lock of the
/// History.
class Past {
 public:
  [[nodiscard]] bool has(Tick construct) const {
    return std::ranges::binary_search(constructs_, construct);
  }
  [[nodiscard]] const std::vector<Tick>& constructs() const { return constructs_; }

  /// When the latest host code before that point ran. By a lock or an atomic, it may have learnt of
  /// whatever any thread had waited for until then.
  [[nodiscard]] Tick host_code_until() const { return host_code_until_; }
  void note_host_code(Tick now) { host_code_until_ = now; }

  void add(Tick construct) {
    if (!has(construct))
      constructs_.insert(std::ranges::lower_bound(constructs_, construct), construct);
  }

  void add(const Past& other) {
    host_code_until_ = std::max(host_code_until_, other.host_code_until_);
    std::vector<Tick> both;
    std::ranges::set_union(constructs_, other.constructs_, std::back_inserter(both));
    constructs_ = std::move(both);
  }

  template <class Predicate>
  void remove_if(const Predicate& is_gone) {
    std::erase_if(constructs_, is_gone);
  }

 private:
  std::vector<Tick> constructs_;  // Sorted.
  Tick host_code_until_ = 0;
};

}  // namespace sluice::check
