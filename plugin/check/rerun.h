#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "check/blocks.h"
#include "check/change.h"

namespace sluice::check {

/// A kernel's launch, with the memory that it began and ended with. Nothing shows what a kernel
/// reads, but it must have read the bytes whose values make a difference to its results.
class Rerun {
 public:
  enum class Outcome {
    same,
    overwrites,  // It writes those bytes, although that changed nothing the first time.
    differs,
    not_repeatable,
    impossible,
  };

  struct Contents {
    std::shared_ptr<const Block> block;
    Snapshot before = block->snapshot();
    Snapshot after = {};  // Empty for scratch memory, which holds no results.
    std::shared_ptr<const void> owner = block->owner.lock();
  };

  Rerun(Device& device, const backend::Launch& launch, bool may_print, std::vector<Contents> all);

  /// Runs the kernel as it ran, and again with those changes to `block` toggled. It then puts all
  /// memory back. `announce` precedes each run, and is told whether they are toggled. Needs the
  /// turn.
  [[nodiscard]] Outcome without(std::span<const Change* const> changes, const Block& block,
                                const std::function<void(bool)>& announce) const;

  [[nodiscard]] bool may_print() const { return may_print_; }
  /// At most, since snapshots share their chunks.
  [[nodiscard]] std::size_t kept_bytes() const;

 private:
  /// Runs it, and compares its results with the first ones.
  [[nodiscard]] Outcome run(std::span<const Change* const> changes, const Block& block) const;

  Device& device_;
  backend::Launch launch_;
  const bool may_print_;
  const std::vector<std::byte> arguments_;
  const std::vector<Contents> all_;
};

}  // namespace sluice::check
