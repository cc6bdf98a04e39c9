#include "linalg/reader.h"

#include <algorithm>
#include <cstdlib>

#include "support/address.h"
#include "support/error.h"

namespace sluice::linalg {
namespace {

template <class... Parts>
[[noreturn, gnu::cold]] void refuse(const Parts&... parts) {
  throw Error(Error::Cause::bad_argument, parts...);
}

[[noreturn]] void refuse_letter(const char* name, char given, std::string_view letters) {
  std::string allowed;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char* const separator = i + 1 < letters.size() ? ", " : " or ";
    allowed += concat(i == 0 ? "" : separator, '\'', letters[i], '\'');
  }
  const bool is_printable = given >= ' ' && given <= '~';
  refuse(name, " is ", is_printable ? concat('\'', given, '\'') : concat(int{given}),
         ", but must be ", allowed);
}

// Larger than any address space, and small enough for sums not to overflow.
constexpr std::size_t kMostBytes = std::size_t{1} << 60;

std::size_t product(const char* name, std::size_t count, std::size_t bytes) {
  std::size_t total = 0;
  if (__builtin_mul_overflow(count, bytes, &total) || total > kMostBytes) {
    refuse(name, " is larger than any memory");
  }
  return total;
}

void check_address(const char* name, const void* address, std::size_t alignment) {
  if (address == nullptr) refuse(name, " is null");
  if ((address_of(address) & (alignment - 1)) != 0) {
    refuse(name, " is ", address, ", which is not a multiple of ", alignment);
  }
}

}  // namespace

Reader::Reader(const Request& request, std::span<const Word> words, Call& call)
    : request_(request), words_(words), call_(call), form_(call.form) {
  form_.name = request.name;
  form_.routine = request.routine;
  form_.precision = request.precision;
}

char Reader::option(const char* name, std::string_view letters) {
  const auto given = static_cast<char>(take(Argument::Type::letter));
  const char letter = given >= 'a' && given <= 'z' ? static_cast<char>(given - 'a' + 'A') : given;
  if (std::ranges::find(letters, letter) == letters.end()) refuse_letter(name, given, letters);
  last().word = word_of(letter);
  return letter;
}

bool Reader::transposes(const char* name, std::string_view complex_letters) {
  if (is_complex(form_.precision)) return option(name, complex_letters) != 'N';
  if (option(name, "NTC") == 'N') return false;
  last().word = word_of('T');
  return true;
}

int Reader::size(const char* name) {
  const auto value = static_cast<int>(take(Argument::Type::integer));
  if (value < 0) refuse(name, " is ", value, ", but must not be negative");
  return value;
}

bool Reader::scalar(Number number) {
  const void* const value = pointer_to(take(Argument::Type::scalar));
  last().word = scalar_count_;
  form_.scalar_bytes = static_cast<std::uint8_t>(bytes_of(number));
  std::memcpy(form_.scalars[scalar_count_++].words.data(), value, form_.scalar_bytes);
  return form_.is_zero_scalar(form_.argument_count - 1U);
}

int Reader::terms_and_factor(const char* name, Number number) {
  const int terms = size(name);
  Argument& count = last();
  if (scalar(number)) count.word = 0;
  return terms;
}

void Reader::matrix(const char* name, Access access, int rows, int columns) {
  operand(name, access, form_.element_bytes());
  const auto leading = static_cast<int>(take(Argument::Type::integer));
  if (leading < std::max(rows, 1)) {
    refuse("ld", name, " is ", leading, ", but must be at least ", std::max(rows, 1));
  }
  if (rows == 0 || columns == 0) return;
  set_extent(static_cast<std::size_t>((std::int64_t{leading} * (columns - 1)) + rows),
             static_cast<std::size_t>(rows));
}

void Reader::spaced_vector(const char* name, Access access, int length) {
  operand(name, access, form_.element_bytes());
  const std::int64_t increment = static_cast<int>(take(Argument::Type::integer));
  if (access == Access::written) refuse_zero_increment();
  if (length > 0) set_extent(static_cast<std::size_t>((std::abs(increment) * (length - 1)) + 1), 1);
}

void Reader::vector(const char* name, Access access, int length, Number number) {
  operand(name, access, bytes_of(number));
  set_extent(static_cast<std::size_t>(length), static_cast<std::size_t>(length));
}

void Reader::pivots(Access access, int length) {
  operand("ipiv", access, sizeof(int));
  set_extent(static_cast<std::size_t>(length), static_cast<std::size_t>(length));
}

void Reader::refuse_zero_increment() const {
  if (last().integer() == 0)
    refuse("inc", form_.operands[operand_count_ - 1].name, " must not be 0");
}

void Reader::ignore_direction() {
  last().word = word_of(std::abs(std::max(last().integer(), -INT32_MAX)));
}

void Reader::finish(Result result) {
  if (request_.repetition) read_repetition(*request_.repetition);
  for (std::size_t i = 0; i < operand_count_; ++i) {
    Operand& each = form_.operands[i];
    if (form_.is_empty) each.bytes = 0;
    if (each.bytes > 0) check_address(each.name, call_.first.operands[i], each.element_bytes);
  }
  form_.is_small &= !form_.is_empty;
  form_.result = result;
  call_.first.result = static_cast<std::byte*>(request_.result);
  if (form_.has_number_as_result()) {
    check_address("result", request_.result, real_bytes(form_.precision));
  } else if (request_.result != nullptr) {
    check_address("info", request_.result, sizeof(int));
  }
}

std::size_t Reader::bytes_of(Number number) const {
  return number == Number::real ? real_bytes(form_.precision) : form_.element_bytes();
}

Word Reader::take(Argument::Type type) {
  const Word word = words_[form_.argument_count];
  form_.all_arguments[form_.argument_count++] = {.word = word, .type = type};
  return word;
}

void Reader::operand(const char* name, Access access, std::size_t element_bytes) {
  const std::size_t index = operand_count_++;
  call_.first.operands[index] = static_cast<std::byte*>(pointer_to(take(Argument::Type::operand)));
  last().word = index;
  form_.operands[index] = {.name = name,
                           .is_written = access == Access::written,
                           .element_bytes = static_cast<std::uint8_t>(element_bytes)};
}

void Reader::set_extent(std::size_t elements, std::size_t adjacent) {
  const std::size_t index = operand_count_ - 1;
  Operand& added = form_.operands[index];
  added.bytes = product(added.name, elements, added.element_bytes);
  adjacent_elements_[index] = adjacent;
}

// A stride may be less than the whole of an operand: the columns of the matrices may alternate.
void Reader::read_repetition(const Repetition& repetition) {
  if (repetition.count < 0) refuse("count is ", repetition.count, ", but must not be negative");
  Strides& strides =
      call_.strides.emplace(Strides{.count = static_cast<std::size_t>(repetition.count)});
  form_.is_empty |= strides.count == 0;
  form_.is_small = false;
  if (strides.count < 2 || form_.is_empty) return;
  for (std::size_t i = 0; i < operand_count_; ++i) {
    const Operand& each = form_.operands[i];
    const auto least = static_cast<std::ptrdiff_t>(each.is_written ? adjacent_elements_[i] : 0);
    if (repetition.strides[i] < least) {
      refuse("stride_", each.name, " is ", repetition.strides[i], ", but must be at least ", least);
    }
    strides.bytes[i] =
        product(each.name, static_cast<std::size_t>(repetition.strides[i]), each.element_bytes);
    product(each.name, strides.count, strides.bytes[i]);
  }
}

}  // namespace sluice::linalg
