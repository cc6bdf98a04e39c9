#pragma once

#include <memory>
#include <span>

#include "check/check.h"
#include "check/reach.h"
#include "device/submission.h"

namespace sluice::check {

/// One construct or memory routine. While it lives it has the *turn*, so that no other runs, and it
/// records what is copied and launched. At its end it reports its races. While the check is off, it
/// costs the test of one flag.
class Construct : Immovable {
 public:
  /// One end of a copy. `device` is null for the host.
  struct End {
    Device* device;
    const void* memory;
    std::size_t pitch = 0;
  };

  Construct(const Site& site, bool is_nowait) {
    if (is_on()) [[unlikely]]
      begin(site, is_nowait);
  }
  ~Construct() {
    if (state_ != nullptr) [[unlikely]]
      end();
  }

  /// The calling thread's. Null while the check is off.
  static Construct* current() { return is_on() ? innermost() : nullptr; }

  // A data construct changes the reference count of the mapping with that device memory.
  void enters_present(Address memory);
  void exits(Address memory);
  void releases(std::shared_ptr<Block> block);

  /// Precedes a copy, or a fill if `from.memory` is null. Several may come before `after_copies`.
  void before_copy(Submission& submission, const End& to, const End& from, std::size_t bytes,
                   std::size_t rows, bool is_mapping_step);
  void after_copies(Submission& submission);

  /// The kernel may write memory that is no block, and that could not be put back after a rerun.
  void rule_out_rerun();
  /// `scratch` is the region's own memory, or null. `has_host_pointer`: the kernel is given a
  /// pointer to host memory of unknown extent.
  void before_launch(Submission& submission, std::span<const Given> given,
                     const std::shared_ptr<const Buffer>& scratch, bool has_host_pointer);
  void after_launch(Submission& submission, const backend::Launch& launch, bool may_print);

 private:
  struct State;

  static Construct* innermost();
  void begin(const Site& site, bool is_nowait);
  void end() noexcept;

  State* state_ = nullptr;  // Owned. A smart pointer would cost a call while the check is off.
};

/// The program lets go of the block that begins there, if there is one.
void release_block(Address memory);

}  // namespace sluice::check
