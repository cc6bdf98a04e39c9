#include "thread.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <chrono>
#include <cstring>

namespace simulated::ptx {
namespace {

constexpr std::size_t kFrameAlignment = 256;

bool lies_in(std::uint64_t address, std::span<std::byte> memory) {
  return address - std::bit_cast<std::uint64_t>(memory.data()) < memory.size();
}

std::uint64_t load_bytes(const std::byte* from, std::size_t bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, from, std::min(bytes, sizeof value));
  return value;
}

std::uint64_t calculate(const Instruction& instruction, const Inputs& in) {
  if (instruction.rounding == 0) return instruction.calculation(instruction, in);
  std::fesetround(instruction.rounding);
  const std::uint64_t result = instruction.calculation(instruction, in);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class Number>
std::uint64_t update_atomically(const Instruction& instruction, std::byte* place, Inputs in) {
  auto* const number = reinterpret_cast<Number*>(place);
  Number old = __atomic_load_n(number, __ATOMIC_RELAXED);
  const auto changed = [&] {
    return static_cast<Number>(calculate(instruction, {old, in[0], in[1]}));
  };
  while (!__atomic_compare_exchange_n(number, &old, changed(), true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_RELAXED)) {
  }
  return old;
}

// A GPU's calls are not checked, so one that does not match would pass nonsense.
void copy_parameters(const std::vector<Parameter>& from, const std::byte* from_frame,
                     const std::vector<Parameter>& to, std::byte* to_frame) {
  if (!std::ranges::equal(from, to, {}, &Parameter::bytes, &Parameter::bytes))
    throw Fault("a call does not match its function");
  for (std::size_t index = 0; index < from.size(); ++index)
    std::memcpy(to_frame + to[index].offset, from_frame + from[index].offset, to[index].bytes);
}

}  // namespace

Thread::Thread(const Block& block, std::uint32_t number, const Function& kernel,
               std::span<const std::byte> arguments)
    : block_(&block),
      number_(number),
      stack_(block.stacks.subspan(number * kStackBytes, kStackBytes)) {
  enter(kernel);
  // The parameters come first in the frame, laid out as in the launch's buffer.
  const std::vector<Parameter>& all = kernel.parameters;
  const std::size_t bytes = all.empty() ? 0 : all.back().offset + all.back().bytes;
  if (arguments.size() < bytes) throw Fault("a launch has too few arguments");
  std::copy_n(arguments.begin(), bytes, memory_);
}

void Thread::run(unsigned count) {
  for (; count > 0 && !has_ended() && waits_at_ == nullptr; --count) {
    const Instruction& instruction = *next_++;
    if ((read(instruction.guard) & 1U) != 0) execute(instruction);
  }
}

std::uint64_t Thread::read(const Operand& operand) const {
  switch (operand.base) {
    case Base::reg:
      return (registers_[operand.index] ^ (operand.is_negated ? 1 : 0)) + operand.number;
    case Base::frame:
      return std::bit_cast<std::uint64_t>(memory_) + operand.number;
    case Base::shared:
      return std::bit_cast<std::uint64_t>(block_->shared.data()) + operand.number;
    case Base::dynamic_shared:
      return std::bit_cast<std::uint64_t>(block_->dynamic_shared) + operand.number;
    case Base::special:
      return special(operand.index);
    default:
      return operand.number;
  }
}

std::uint64_t Thread::special(std::uint32_t index) const {
  const Dimensions& size = block_->threads;
  const std::uint32_t dimension = index % 3;
  if (static_cast<Special>(index) == Special::clock)
    return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  switch (static_cast<Special>(index - dimension)) {
    case Special::tid:
      return Dimensions{number_ % size[0], number_ / size[0] % size[1],
                        number_ / size[0] / size[1]}[dimension];
    case Special::ntid:
      return size[dimension];
    case Special::ctaid:
      return block_->index[dimension];
    case Special::nctaid:
      return block_->blocks[dimension];
    default:
      return number_ % kWarpSize;
  }
}

Inputs Thread::inputs(const Instruction& instruction, std::size_t first) const {
  Inputs in{};
  for (std::size_t index = first; index < instruction.operands.size(); ++index)
    in.at(index - first) = read(instruction.operands[index]);
  return in;
}

void Thread::execute(const Instruction& instruction) {
  using enum Instruction::Kind;
  const std::vector<Operand>& operands = instruction.operands;
  switch (instruction.kind) {
    case calculate:
      return write(operands[0], ptx::calculate(instruction, inputs(instruction, 1)));
    case carry:
      return write(operands[0], calculate_with_carry(instruction, inputs(instruction, 1), carry_));
    case unpack:
      for (std::size_t part = 0, whole = read(operands.back()); part < instruction.vector_length;
           ++part)
        write(operands[part], whole >> (part * instruction.type.bits / instruction.vector_length));
      return;
    case load:
    case store:
    case atomic:
      return access(instruction);
    case branch:
      next_ = &frame_->function->code[operands[0].number];
      return;
    case branch_by_index:
      next_ = &frame_->function->code[operands.at(1 + (read(operands[0]) & 0xFFFFFFFFU)).number];
      return;
    case Instruction::Kind::call:
      return Thread::call(instruction);
    case Instruction::Kind::leave:
      return Thread::leave();
    case exit:
      frame_ = nullptr;
      return;
    case is_in_memory:
      return write(operands[0],
                   memory_at(read(operands[1])) == instruction.name.substr(std::strlen("isspacep."))
                       ? 1
                       : 0);
    case nothing:
      return;
    case barrier:
    case in_warp:
      waits_at_ = &instruction;
      return;
    case active_lanes:  // The lanes of a warp need never run together.
      return write(operands[0], 1U << (number_ % kWarpSize));
    case trap:
      throw Fault("a kernel has trapped");
    case unknown:
      throw Fault("cannot interpret " + instruction.name);
  }
}

std::string_view Thread::memory_at(std::uint64_t address) const {
  if (lies_in(address, block_->stacks)) return "local";
  return lies_in(address, block_->shared) ? "shared" : "global";
}

// On a GPU, the address of another thread's stack leads to the thread's own.
std::byte* Thread::checked(const Instruction& instruction, const Operand& address) const {
  const std::size_t bytes = instruction.type.bits / 8 * instruction.vector_length;
  std::uint64_t number = read(address);
  if (instruction.names_shared_memory) {  // nvcc keeps only 32 bits of such an address.
    const auto start = std::bit_cast<std::uint64_t>(block_->shared.data());
    number = start + static_cast<std::uint32_t>(number - start);
    if (!lies_in(number + bytes - 1, block_->shared))
      throw Fault("an address is outside the shared memory");
  }
  if (lies_in(number, block_->stacks) && !lies_in(number, stack_))
    throw Fault("a thread uses another's stack");
  if (number % bytes != 0) throw Fault("an address is misaligned");
  return at(number);
}

void Thread::access(const Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  const std::size_t bytes = instruction.type.bits / 8;
  const std::size_t length = instruction.vector_length;
  if (instruction.kind == Instruction::Kind::load) {
    const std::byte* const from = checked(instruction, operands[length]);
    for (std::size_t part = 0; part < length; ++part)
      write(operands[part], instruction.type.extend(load_bytes(from + (part * bytes), bytes)));
  } else if (instruction.kind == Instruction::Kind::store) {
    std::byte* const to = checked(instruction, operands[0]);
    for (std::size_t part = 0; part < length; ++part) {
      const std::uint64_t value = read(operands[1 + part]);
      std::memcpy(to + (part * bytes), &value, bytes);
    }
  } else {
    std::byte* const place = checked(instruction, operands[1]);
    if (lies_in(read(operands[1]), stack_)) throw Fault("an atomic operation is on a stack");
    const auto update = bytes == 8   ? update_atomically<std::uint64_t>
                        : bytes == 4 ? update_atomically<std::uint32_t>
                                     : update_atomically<std::uint16_t>;
    write(operands[0], update(instruction, place, inputs(instruction, 2)));
  }
}

void Thread::call(const Instruction& instruction) {
  const Function& callee = *at<const Function>(read(instruction.operands[0]));
  std::byte* const own_memory = memory_;
  if (callee.is_defined) {
    frame_->next = next_;
    enter(callee);
    copy_parameters(instruction.arguments, own_memory, callee.parameters, memory_);
    return;
  }
  std::vector<std::uint64_t> arguments;
  arguments.reserve(instruction.arguments.size());
  for (const Parameter& argument : instruction.arguments)
    arguments.push_back(load_bytes(memory_ + argument.offset, argument.bytes));
  const std::uint64_t result = call_driver(callee.name, arguments);
  for (const Parameter& place : instruction.results)
    std::memcpy(memory_ + place.offset, &result, place.bytes);
}

void Thread::enter(const Function& function) {
  std::byte* start = stack_.data();
  if (frame_ != nullptr)
    start = reinterpret_cast<std::byte*>(registers_ + frame_->function->registers);
  use(new (start) Frame{&function, frame_, function.code.data()});
  if (reinterpret_cast<std::byte*>(registers_ + function.registers) + sizeof(Frame) >
      stack_.data() + stack_.size()) {
    throw Fault("a thread's stack is full");
  }
}

void Thread::leave() {
  const Function& callee = *frame_->function;
  const std::byte* const its_memory = memory_;
  frame_ = frame_->caller;
  if (frame_ == nullptr) return;
  use(frame_);
  // Callers may ignore a result.
  if (const std::vector<Parameter>& results = next_[-1].results; !results.empty())
    copy_parameters(callee.results, its_memory, results, memory_);
}

void Thread::use(Frame* frame) {
  frame_ = frame;
  next_ = frame->next;
  memory_ = at(aligned(std::bit_cast<std::size_t>(frame + 1), kFrameAlignment));
  registers_ = reinterpret_cast<std::uint64_t*>(memory_ + aligned(frame->function->frame_bytes, 8));
}

}  // namespace simulated::ptx
