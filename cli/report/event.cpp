#include "cli/report/event.h"

#include <cmath>

#include "support/error.h"

namespace sluice::report {
namespace {

constexpr double kLongestRunMicroseconds = 1e14;  // Three years.

[[noreturn]] void refuse_value(std::string_view name, std::string_view expected) {
  throw Error("'", name, "' must be ", expected);
}

void check_type(const Value& value, Value::Type type, std::string_view name,
                std::string_view expected) {
  if (value.type != type) refuse_value(name, expected);
}

}  // namespace

std::uint64_t as_whole(const Value& value, std::string_view name) {
  if (!value.is_whole) refuse_value(name, "a whole number from 0 to 2^64 - 1");
  return value.whole;
}

Fields as_object(const Value& value, std::string_view name) {
  check_type(value, Value::Type::object, name, "an object");
  return Fields(value);
}

Fields as_array(const Value& value, std::string_view name) {
  check_type(value, Value::Type::array, name, "an array");
  return Fields(value);
}

const Value* Fields::find(std::string_view key) const {
  for (std::size_t at = 0; at < values_.size(); at += 1 + values_[at].contained) {
    if (values_[at].key == key && values_[at].type != Value::Type::null) return &values_[at];
  }
  return nullptr;
}

bool Fields::flag(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return false;
  check_type(*value, Value::Type::boolean, key, "true or false");
  return value->whole != 0;
}

std::uint64_t Fields::whole(std::string_view key) const {
  const Value* const value = find(key);
  return value != nullptr ? as_whole(*value, key) : 0;
}

double Fields::time(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return 0;
  check_type(*value, Value::Type::number, key, "a number");
  const double number = value->number;
  if (std::abs(number) > kLongestRunMicroseconds) refuse_value(key, "within 1e14 microseconds");
  return number;
}

double Fields::duration(std::string_view key) const {
  const double number = time(key);
  if (number < 0) refuse_value(key, "0 or more");
  return number;
}

std::string_view Fields::text(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr) return "";
  check_type(*value, Value::Type::text, key, "a string");
  return value->text;
}

std::string_view Fields::text_or_empty(std::string_view key) const {
  const Value* const value = find(key);
  if (value == nullptr || value->type != Value::Type::text) return "";
  return value->text;
}

Fields Fields::object(std::string_view key) const {
  const Value* const value = find(key);
  return value != nullptr ? as_object(*value, key) : Fields();
}

Fields Fields::array(std::string_view key) const {
  const Value* const value = find(key);
  return value != nullptr ? as_array(*value, key) : Fields();
}

}  // namespace sluice::report
