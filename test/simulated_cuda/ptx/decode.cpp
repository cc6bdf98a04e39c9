// What each instruction calculates. The approximate ones are exact here, and .ftz is ignored.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <ranges>

#include "program.h"

namespace simulated::ptx {
namespace {

using Kind = Instruction::Kind;
using Word = std::uint64_t;
using Table = std::map<std::string_view, Calculation>;
__extension__ using Wide = __int128;

double real(Type type, Word bits) {
  return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                         : std::bit_cast<double>(bits);
}
Word bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
Word bits_of(double value) { return std::bit_cast<Word>(value); }

Wide whole(Type type, Word bits) {
  return type.kind == 's' ? Wide{static_cast<std::int64_t>(type.extend(bits))} : type.extend(bits);
}

template <auto Function>
Word on_reals(const Instruction& self, const Inputs& in) {
  const auto as_float = [&](Word bits) { return static_cast<float>(real(self.type, bits)); };
  if (self.type.bits == 32)
    return bits_of(float{Function(as_float(in[0]), as_float(in[1]), as_float(in[2]))});
  return bits_of(Function(real(self.type, in[0]), real(self.type, in[1]), real(self.type, in[2])));
}

template <auto Function>
Word on_integers(const Instruction& self, const Inputs& in) {
  return static_cast<Word>(
      Function(whole(self.type, in[0]), whole(self.type, in[1]), in[2], self.type.bits));
}

Wide product(Wide a, Wide b) {
  __extension__ using Bits = unsigned __int128;
  return static_cast<Wide>(static_cast<Bits>(a) * static_cast<Bits>(b));
}

Word field_mask(Word length) { return length >= 64 ? ~Word{0} : (Word{1} << length) - 1; }

Word extract_field(const Instruction& self, const Inputs& in) {
  const auto length = static_cast<unsigned>(std::min<Word>(in[2] & 0xFFU, 64));
  const auto shifted = static_cast<Word>(whole(self.type, in[0]) >> std::min<Word>(in[1], 64));
  return length == 0 ? 0 : Type{self.type.kind, length}.extend(shifted);
}

Word insert_field(const Instruction& /*self*/, const Inputs& in) {
  const Word mask = field_mask(in[3] & 0xFFU) << (in[2] & 63U);
  return (in[1] & ~mask) | ((in[0] << (in[2] & 63U)) & mask);
}

Word joined(const Inputs& in) { return (in[1] << 32U) | (in[0] & 0xFFFFFFFFU); }

Word permute(const Instruction& /*self*/, const Inputs& in) {
  Word result = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const Word choice = in[2] >> (4 * byte);
    const Word value = (joined(in) >> (8 * (choice & 7U))) & 0xFFU;
    result |= ((choice & 8U) != 0 ? (value >> 7U) * 0xFF : value) << (8 * byte);
  }
  return result;
}

Word funnel_shift(const Instruction& self, const Inputs& in) {
  const Word count = self.has("clamp") ? std::min<Word>(in[2] & 0xFFFFFFFFU, 32) : in[2] & 31U;
  return self.has("l") ? joined(in) << count >> 32U : joined(in) >> count;
}

Word move(const Instruction& self, const Inputs& in) {
  const auto bits = static_cast<unsigned>(self.type.bits / self.vector_length);
  Word packed = 0;
  for (unsigned part = 0; part < self.vector_length; ++part)
    packed |= (in.at(part) & field_mask(bits)) << (part * bits % 64);
  return packed;
}

Word convert_to_real(const Instruction& self, const Inputs& in) {
  const Type from = self.input_type;
  long double value =
      from.kind == 'f' ? real(from, in[0]) : static_cast<long double>(whole(from, in[0]));
  if (self.has("rni") || self.has("rzi") || self.has("rmi") || self.has("rpi"))
    value = std::nearbyint(value);
  if (self.has("sat")) value = value > 0 ? std::min(value, 1.0L) : 0;
  return self.type.bits == 32 ? bits_of(static_cast<float>(value))
                              : bits_of(static_cast<double>(value));
}

Word real_to_integer(const Instruction& self, const Inputs& in) {
  const long double value = std::nearbyint(real(self.input_type, in[0]));
  const bool has_sign = self.type.kind == 's';
  const long double most = std::ldexp(1.0L, static_cast<int>(self.type.bits) - (has_sign ? 1 : 0));
  if (std::isnan(value)) return 0;
  return static_cast<Word>(static_cast<Wide>(std::clamp(value, has_sign ? -most : 0, most - 1)));
}

Calculation conversion(const Instruction& self) {
  if (self.type.kind == 'f') return convert_to_real;
  if (self.input_type.kind == 'f') return real_to_integer;
  return [](const Instruction& each, const Inputs& in) { return each.input_type.extend(in[0]); };
}

/// The bits of `Holds` stand for less, equal, greater and unordered.
template <unsigned Holds>
Word compare(const Instruction& self, const Inputs& in) {
  const std::partial_ordering order = self.type.kind == 'f'
                                          ? real(self.type, in[0]) <=> real(self.type, in[1])
                                          : whole(self.type, in[0]) <=> whole(self.type, in[1]);
  const unsigned outcome = (order < 0 ? 1U : 0) | (order == 0 ? 2U : 0) | (order > 0 ? 4U : 0);
  return (Holds & (outcome != 0 ? outcome : 8U)) != 0 ? 1 : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REAL(expression) \
  on_reals<[](auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) { return expression; }>
#define INTEGER(expression)                                                \
  on_integers<[](Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] Word c, \
                 [[maybe_unused]] unsigned bits) { return expression; }>
// NOLINTEND(bugprone-macro-parentheses)

const Table& real_operations() {
  static const Table table{
      {"add", REAL(a + b)},
      {"sub", REAL(a - b)},
      {"mul", REAL(a * b)},
      {"div", REAL(a / b)},
      {"fma", REAL(std::fma(a, b, c))},
      {"mad", REAL(std::fma(a, b, c))},
      {"neg", REAL(-a)},
      {"abs", REAL(std::abs(a))},
      {"min", REAL(std::fmin(a, b))},
      {"max", REAL(std::fmax(a, b))},
      {"copysign", REAL(std::copysign(b, a))},
      {"rcp", REAL(1 / a)},
      {"sqrt", REAL(std::sqrt(a))},
      {"rsqrt", REAL(1 / std::sqrt(a))},
      {"ex2", REAL(std::exp2(a))},
      {"lg2", REAL(std::log2(a))},
      {"sin", REAL(std::sin(a))},
      {"cos", REAL(std::cos(a))},
  };
  return table;
}

// An atomic instruction passes the old value first.
const Table& integer_operations() {
  static const Table table{
      {"add", INTEGER(a + b)},
      {"sub", INTEGER(a - b)},
      {"mul", INTEGER(product(a, b))},
      {"mul.hi", INTEGER(product(a, b) >> bits)},
      {"mad", INTEGER(product(a, b) + c)},
      {"mad.hi", INTEGER((product(a, b) >> bits) + c)},
      {"div", INTEGER(b != 0 ? a / b : -1)},
      {"rem", INTEGER(b != 0 ? a % b : -1)},
      {"neg", INTEGER(-a)},
      {"abs", INTEGER(a < 0 ? -a : a)},
      {"min", INTEGER(std::min(a, b))},
      {"max", INTEGER(std::max(a, b))},
      {"and", INTEGER(a & b)},
      {"or", INTEGER(a | b)},
      {"xor", INTEGER(a ^ b)},
      {"not", INTEGER(~a)},
      {"shl",
       INTEGER(static_cast<std::uint32_t>(b) < bits ? a << static_cast<std::uint32_t>(b) : 0)},
      {"shr", INTEGER(a >> std::min(static_cast<std::uint32_t>(b), bits))},
      {"popc", INTEGER(std::popcount(static_cast<Word>(a)))},
      {"clz", INTEGER(bits - static_cast<unsigned>(std::bit_width(static_cast<Word>(a))))},
      {"bfind.shiftamt", INTEGER(a == 0 ? -1 : Wide{bits} - std::bit_width(static_cast<Word>(a)))},
      {"brev", INTEGER(__builtin_bitreverse64(static_cast<Word>(a)) >> (64 - bits))},
      {"inc", INTEGER(a >= b ? 0 : a + 1)},
      {"dec", INTEGER(a == 0 || a > b ? b : a - 1)},
      {"bfe", extract_field},
      {"bfi", insert_field},
      {"prmt", permute},
      {"shf", funnel_shift},
  };
  return table;
}

const Table& operations_on_any_type() {
  static const Table table{
      {"mov", move},
      {"cvta", move},
      {"selp", INTEGER((c & 1U) != 0 ? a : b)},
      {"exch", INTEGER((static_cast<void>(a), b))},
      {"cas", INTEGER(((a ^ b) & field_mask(bits)) == 0 ? c : a)},
      {"setp.lt", compare<1>},
      {"setp.eq", compare<2>},
      {"setp.le", compare<3>},
      {"setp.gt", compare<4>},
      {"setp.ne", compare<5>},
      {"setp.ge", compare<6>},
      {"setp.lo", compare<1>},
      {"setp.ls", compare<3>},
      {"setp.hi", compare<4>},
      {"setp.hs", compare<6>},
      {"setp.num", compare<7>},
      {"setp.nan", compare<8>},
      {"setp.ltu", compare<9>},
      {"setp.equ", compare<10>},
      {"setp.leu", compare<11>},
      {"setp.gtu", compare<12>},
      {"setp.neu", compare<13>},
      {"setp.geu", compare<14>},
  };
  return table;
}

#undef REAL
#undef INTEGER

Calculation find_calculation(const Instruction& self, const std::string& name) {
  const Table& by_type = self.type.kind == 'f' ? real_operations() : integer_operations();
  for (const Table* const table : {&by_type, &operations_on_any_type()}) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return nullptr;
}

Kind kind_of(const Instruction& self, std::string_view first_part) {
  static const std::map<std::string_view, Kind> kinds{
      {"ld", Kind::load},
      {"st", Kind::store},
      {"atom", Kind::atomic},
      {"bra", Kind::branch},
      {"brx", Kind::branch_by_index},
      {"call", Kind::call},
      {"ret", Kind::leave},
      {"exit", Kind::exit},
      {"trap", Kind::trap},
      {"membar", Kind::nothing},
      {"fence", Kind::nothing},
      {"nanosleep", Kind::nothing},
      {"bar", Kind::barrier},
      {"barrier", Kind::barrier},
      {"shfl", Kind::in_warp},
      {"vote", Kind::in_warp},
      {"activemask", Kind::active_lanes},
      {"isspacep", Kind::is_in_memory},
      {"addc", Kind::carry},
      {"subc", Kind::carry},
      {"madc", Kind::carry},
  };
  if (self.has("warp")) return Kind::in_warp;
  if (self.has("unpack")) return Kind::unpack;
  if (self.has("cc")) return Kind::carry;
  const auto found = kinds.find(first_part);
  return found != kinds.end() ? found->second : Kind::calculate;
}

void read_types(Instruction& self, const std::vector<std::string>& parts) {
  std::vector<Type> types;
  for (const std::string& part : parts) {
    if (part == "shared") self.names_shared_memory = true;
    if (part == "pred") types.push_back({'b', 1});
    if (part.size() > 1 && std::string_view("busf").find(part[0]) != std::string_view::npos &&
        std::isdigit(part[1]) != 0) {
      types.push_back({part[0], static_cast<unsigned>(std::stoul(part.substr(1)))});
    }
    if (part == "rz" || part == "rzi") self.rounding = FE_TOWARDZERO;
    if (part == "rm" || part == "rmi") self.rounding = FE_DOWNWARD;
    if (part == "rp" || part == "rpi") self.rounding = FE_UPWARD;
  }
  if (types.empty()) return;
  self.type = types.front();
  self.input_type = types.back();
}

bool is_interpreted(Type type) { return type.bits <= 64 && (type.kind != 'f' || type.bits >= 32); }

}  // namespace

void decode(Instruction& instruction) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(instruction.name, '.'))
    parts.emplace_back(part.begin(), part.end());
  read_types(instruction, parts);
  Kind kind = kind_of(instruction, parts[0]);
  Calculation& calculation = instruction.calculation;
  if (parts[0] == "cvt") {
    calculation = conversion(instruction);
  } else if (kind == Kind::atomic) {
    calculation = find_calculation(instruction, parts[parts.size() - 2]);
  } else if (kind == Kind::calculate && parts.size() > 1) {
    calculation = find_calculation(instruction, parts[0] + '.' + parts[1]);
    if (calculation == nullptr) calculation = find_calculation(instruction, parts[0]);
  }
  const bool lacks_calculation =
      calculation == nullptr && (kind == Kind::calculate || kind == Kind::atomic);
  if (lacks_calculation || !is_interpreted(instruction.type) ||
      !is_interpreted(instruction.input_type)) {
    kind = Kind::unknown;
  }
  instruction.kind = kind;
}

std::uint64_t calculate_with_carry(const Instruction& instruction, const Inputs& in, bool& carry) {
  const Type bits{'u', instruction.type.bits};
  Wide a = whole(bits, in[0]);
  Wide b = whole(bits, in[1]);
  if (instruction.name.starts_with("mad")) {
    const Wide all = product(whole(instruction.type, in[0]), whole(instruction.type, in[1]));
    a = whole(bits, static_cast<Word>(instruction.has("hi") ? all >> bits.bits : all));
    b = whole(bits, in[2]);
  }
  if (instruction.name[3] == 'c' && carry) ++b;
  const Wide result = instruction.name.starts_with("sub") ? a - b : a + b;
  if (instruction.has("cc")) carry = result >> bits.bits != 0;
  return static_cast<Word>(result);
}

}  // namespace simulated::ptx
