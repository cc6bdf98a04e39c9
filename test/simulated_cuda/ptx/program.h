#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// An interpreter of PTX, NVIDIA's assembly language. Nothing here needs the driver's lock.
///
/// All kinds of memory have addresses of the host, and every value travels as 64 bits.
namespace simulated::ptx {

/// The program has broken a rule of the GPU, or uses something that is not interpreted.
struct Fault : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Type {
  char kind = 'b';  // Bits, unsigned, signed or floating-point, as PTX spells them.
  unsigned bits = 64;

  /// The low bits of `value`, extended as the kind demands.
  [[nodiscard]] std::uint64_t extend(std::uint64_t value) const {
    const unsigned spare = 64 - bits;
    if (kind != 's') return value << spare >> spare;
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare) >> spare);
  }
};

/// What an operand's number is added to.
enum class Base : std::uint8_t { none, reg, frame, shared, dynamic_shared, special };

enum class Special : std::uint8_t { tid = 0, ntid = 3, ctaid = 6, nctaid = 9, lane = 12, clock };

struct Operand {
  Base base = Base::none;
  bool is_negated = false;  // Of a predicate.
  std::uint32_t index = 0;  // Of the register or the special register.
  std::uint64_t number = 0;
};

/// A parameter's place in its function's frame.
struct Parameter {
  std::size_t offset;
  std::size_t bytes;
  std::size_t alignment;
};

struct Instruction;
using Inputs = std::array<std::uint64_t, 4>;
using Calculation = std::uint64_t (*)(const Instruction&, const Inputs&);

struct Instruction {
  enum class Kind : std::uint8_t {
    unknown,
    calculate,
    carry,  // A calculation that also reads or writes the carry flag.
    unpack,
    load,
    store,
    atomic,
    branch,
    branch_by_index,
    call,
    leave,
    exit,
    trap,
    nothing,
    barrier,
    in_warp,
    active_lanes,
    is_in_memory,
  };

  /// Whether its name has that part, such as "wide".
  [[nodiscard]] bool has(std::string_view part) const {
    for (std::size_t at = name.find(part); at != std::string::npos; at = name.find(part, at + 1)) {
      const std::size_t end = at + part.size();
      if ((at == 0 || name[at - 1] == '.') && (end == name.size() || name[end] == '.')) return true;
    }
    return false;
  }

  std::string name;  // Such as "mul.wide.s32".
  Kind kind = Kind::unknown;
  Type type;         // The first in the name.
  Type input_type;   // The last.
  int rounding = 0;  // For fesetround.
  bool names_shared_memory = false;
  Calculation calculation = nullptr;
  Operand guard{.number = 1};
  std::vector<Operand> operands;  // The elements of vectors stand among them.
  std::size_t vector_length = 1;
  std::vector<Parameter> results;  // Of a call.
  std::vector<Parameter> arguments;
};

struct Function {
  std::string name;
  bool is_defined = false;  // Otherwise the driver has to supply it.
  std::vector<Parameter> results;
  std::vector<Parameter> parameters;
  std::size_t frame_bytes = 0;
  std::uint32_t registers = 0;
  std::uint64_t most_threads = 1024;
  std::vector<Instruction> code;
};

struct Symbol {
  Operand address;
  std::size_t bytes = 0;
  Function* function = nullptr;
};

struct Program {
  std::map<std::string, Symbol, std::less<>> symbols;  // Those that are not private to a file.
  std::deque<Function> functions;
  std::deque<std::vector<std::byte>> variables;
  std::size_t shared_bytes = 0;
};

/// Links the PTX that ptxas leaves in a cubin whose code has line tables. Throws if there is none.
void link(const void* cubin, Program& program);
/// The same for one file of PTX.
void link_text(const void* text, Program& program);

/// Works out what an instruction does from its name and its operands.
void decode(Instruction& instruction);

/// The result of an instruction of the kind `carry`, which updates that flag.
std::uint64_t calculate_with_carry(const Instruction& instruction, const Inputs& in, bool& carry);

inline std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

template <class T = std::byte>
T* at(std::uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace simulated::ptx
