#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "support/wording.h"

namespace sluice::trace {

/// Stands for a line of the program, or for a routine. Whoever fills an Account has the names.
using Label = std::uint32_t;
inline constexpr Label kNoLabel = ~Label{0};
inline constexpr Label kStartLabel = kNoLabel - 1;
inline constexpr Label kExitLabel = kNoLabel - 2;

/// A kernel's launch, as far as it is known. A device without a grid has none of this.
struct LaunchFacts {
  /// Whose code carries out a reduction across teams.
  enum class Reduction : std::uint8_t { none, llvm, sluice };

  std::uint64_t teams = 0;
  std::uint64_t iterations = 0;
  std::uint32_t threads = 0;           // In each team.
  std::uint32_t resident_threads = 0;  // How many of this kernel's the device can run at once.
  std::uint32_t registers = 0;
  Reduction reduction = Reduction::none;

  [[nodiscard]] double all_threads() const { return static_cast<double>(teams) * threads; }
};

/// Divides the time of a run, so that each moment counts once: for the first of these that goes on.
enum class Use : std::uint8_t {
  kernel,  // Or a library's work.
  copy,
  start,
  construct,  // A thread is inside Sluice.
  wait,       // A thread is in a join. That counts as a wait for launches if work is...
  enqueued,   // ...still to begin, and otherwise as host work.
};

/// For a wait of that name in the trace. Only a join may also be waiting for host tasks.
inline Use use_of_wait(std::string_view name) {
  return name == "pending" || name == "queue" ? Use::construct : Use::wait;
}

/// Where the time of a run went. It takes intervals in any order, and keeps them only until they
/// are folded into its totals. Not thread safe.
class Account {
 public:
  /// Times for which no device worked and no thread was inside Sluice, between the same two lines.
  struct HostWork {
    /// A shorter gap is what any loop of regions has.
    static constexpr Microseconds kLeastLongGap = 50;

    Microseconds time = 0;
    std::size_t gaps = 0;
    Microseconds time_in_long_gaps = 0;
    std::size_t long_gaps = 0;
  };

  struct Kernel {
    Microseconds time = 0;
    std::size_t calls = 0;
    LaunchFacts least;  // These two have the range of teams and of threads.
    LaunchFacts most;
    double occupied_time = 0;  // Each launch's time, multiplied by its occupancy.
  };

  struct Totals {
    Microseconds kernels = 0;
    Microseconds copies = 0;
    Microseconds launches = 0;
    Microseconds start = 0;
    Microseconds host = 0;
  };

  explicit Account(Microseconds begin) : folded_(begin) {}

  /// What lies before the time that has been folded is lost to other uses.
  void add(Use use, Microseconds begin, Microseconds end, Label label = kNoLabel);
  /// For the table of kernels alone. `device_threads` is how many any kernel can have at once.
  void count_kernel(Label label, Microseconds time, const LaunchFacts& launch,
                    double device_threads);

  /// Keeps its memory bounded. No interval that is still to come should begin before that time.
  void fold_some(Microseconds until);
  void finish(Microseconds end);

  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] const std::map<std::pair<Label, Label>, HostWork>& host_work() const {
    return host_work_;
  }
  [[nodiscard]] const std::map<Label, Kernel>& kernels() const { return kernels_; }
  [[nodiscard]] std::size_t kept_edges() const { return edges_.size(); }

 private:
  struct Edge {
    Microseconds time;
    Label label;
    Use use;
    bool begins;
  };

  void sort_edges();
  void fold(std::size_t edges);
  void advance(Microseconds time);
  void end_gap(Label label);
  [[nodiscard]] bool goes_on(Use use) const { return open_[static_cast<std::size_t>(use)] > 0; }

  std::vector<Edge> edges_;
  std::size_t next_fold_ = 0;
  Microseconds folded_;
  std::array<std::ptrdiff_t, 6> open_{};  // By Use.
  Label last_label_ = kStartLabel;
  Microseconds gap_ = 0;  // The host work since then.

  Totals totals_;
  std::map<std::pair<Label, Label>, HostWork> host_work_;
  std::map<Label, Kernel> kernels_;
};

}  // namespace sluice::trace
