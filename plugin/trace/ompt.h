#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/lifetime.h"

/// OpenMP's callbacks for devices and target constructs. A tool registers them with libomp, and the
/// offload runtime raises them. Without a tool, each use costs the test of one flag.
namespace sluice::ompt {

namespace detail {
inline std::atomic<bool> connected{false};  // Its release store publishes libomp's entry points.
}

[[nodiscard]] inline bool has_tool() { return detail::connected.load(std::memory_order_acquire); }

/// Whether a tool has asked to be told of constructs, or of their copies or kernels.
[[nodiscard]] bool tool_watches_constructs();

/// Takes libomp's `ompt_libomp_connect`, a function that makes the calling thread known to libomp
/// and so to the tool, and the host's device number.
void connect(void (*libomp_connect)(void*), void (*introduce)(), int host);

/// Stands for the host, whose number depends on how many devices there are.
inline constexpr int kHost = -1;

void initialize_device(int device, const char* type, void* identity);
void finalize_device(int device);
void load(int device, const char* file, const void* image, std::size_t bytes, const void* module);
void unload(int device, const void* module);

/// `ompt_data_t`.
using ToolData = std::uint64_t;

/// A construct, from the start of its mapping to the end of its enqueueing or its wait. Only if
/// there is a tool.
class TargetScope : Immovable {
 public:
  enum class Kind { region = 1, enter_data = 2, exit_data = 3, update = 4 };

  TargetScope(Kind kind, bool nowait, int device, const void* caller);
  ~TargetScope();

 private:
  friend class DataOperation;
  friend class SubmitScope;

  static constexpr int kNowait = 8;

  void raise(int endpoint);

  const int kind_;
  const int device_;
  const void* const caller_;
  TargetScope* const outer_;
  const std::uint64_t id_;
  ToolData task_data_ = 0;
  ToolData data_ = 0;
};

/// Part of the calling thread's construct, or of a routine if it is in none.
class DataOperation : Immovable {
 public:
  enum class Kind {
    allocate = 1,
    to_device = 2,
    from_device = 3,
    free = 4,
    associate = 5,
    disassociate = 6,
    to_device_deferred = 18,
    from_device_deferred = 19,
  };

  struct End {
    const void* address = nullptr;
    int device = kHost;
  };

  DataOperation(Kind kind, End from, End to, std::size_t bytes)
      : kind_(kind), from_(from), to_(to), bytes_(bytes) {
    if (is_raised_) [[unlikely]]
      begin();
  }
  ~DataOperation() {
    if (is_raised_) [[unlikely]]
      end();
  }

  /// One that takes no time of its own.
  static void raise(Kind kind, End from, End to, std::size_t bytes) {
    const DataOperation operation(kind, from, to, bytes);
  }

  void allocated(const void* address) { to_.address = address; }

 private:
  void begin();
  void end();
  bool try_raise_paired(int endpoint);

  const bool is_raised_ = has_tool();
  const Kind kind_;
  const End from_;
  End to_;
  const std::size_t bytes_;
  std::uint64_t id_ = 0;
  ToolData routine_data_ = 0;
};

/// The submission of a kernel.
class SubmitScope : Immovable {
 public:
  explicit SubmitScope(unsigned teams) : teams_(teams) {
    if (has_tool()) [[unlikely]]
      begin();
  }
  ~SubmitScope() {
    if (construct_ != nullptr) [[unlikely]]
      end();
  }

 private:
  void begin();
  void end();

  const unsigned teams_;
  TargetScope* construct_ = nullptr;
  std::uint64_t id_ = 0;
};

}  // namespace sluice::ompt
