#pragma once

#include <span>

#include "program.h"

namespace simulated::ptx {

using Dimensions = std::array<std::uint32_t, 3>;

inline constexpr std::uint32_t kWarpSize = 32;
inline constexpr std::size_t kStackBytes = std::size_t{256} << 10U;
/// What shared memory and the heap have before they are written.
inline constexpr int kArbitraryByte = 0xA5;

/// What the threads of one block have in common.
struct Block {
  Dimensions index;
  Dimensions blocks;
  Dimensions threads;
  std::span<std::byte> shared;  // The dynamic part is its end.
  std::byte* dynamic_shared;
  std::span<std::byte> stacks;
};

/// One thread of a kernel. It runs by itself, up to the next instruction that needs others.
class Thread {
 public:
  Thread(const Block& block, std::uint32_t number, const Function& kernel,
         std::span<const std::byte> arguments);

  /// Runs at most that many instructions.
  void run(unsigned count);

  [[nodiscard]] bool has_ended() const { return frame_ == nullptr; }
  /// The barrier or the operation across a warp that it has reached, if any.
  [[nodiscard]] const Instruction* waits_at() const { return waits_at_; }
  void resume() { waits_at_ = nullptr; }

  [[nodiscard]] std::uint64_t read(const Operand& operand) const;
  void write(const Operand& operand, std::uint64_t value) { registers_[operand.index] = value; }

 private:
  /// Lies on the thread's stack, before the function's memory and its registers.
  struct Frame {
    const Function* function;
    Frame* caller;
    const Instruction* next;  // While it is calling.
  };

  void execute(const Instruction& instruction);
  [[nodiscard]] Inputs inputs(const Instruction& instruction, std::size_t first) const;
  [[nodiscard]] std::uint64_t special(std::uint32_t index) const;
  [[nodiscard]] std::string_view memory_at(std::uint64_t address) const;
  [[nodiscard]] std::byte* checked(const Instruction& instruction, const Operand& address) const;
  void access(const Instruction& instruction);
  void call(const Instruction& instruction);
  void enter(const Function& function);
  void leave();
  void use(Frame* frame);

  const Block* block_;
  std::uint32_t number_;
  std::span<std::byte> stack_;
  Frame* frame_ = nullptr;
  std::byte* memory_ = nullptr;  // This and the next two are those of the frame.
  std::uint64_t* registers_ = nullptr;
  const Instruction* next_ = nullptr;
  const Instruction* waits_at_ = nullptr;
  bool carry_ = false;
};

/// Carries out one of the functions that the driver supplies, such as `malloc`.
std::uint64_t call_driver(std::string_view name, const std::vector<std::uint64_t>& arguments);

}  // namespace simulated::ptx
