// OpenMP's queries on interop objects.
#include <array>
#include <cstdint>
#include <variant>

#include "interop/interop_object.h"
#include "libomp/interop_scheduling.h"
#include "runtime/exported.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

/// `omp_interop_rc_t`.
enum ReturnCode : int {
  kNoValue = 1,
  kSuccess = 0,
  kEmpty = -1,
  kOutOfRange = -2,
  kTypeInt = -3,
  kTypePtr = -4,
  kTypeStr = -5,
  kOther = -6,
};

/// In the order of the return codes for the wrong type.
using Value = std::variant<std::intptr_t, void*, const char*, std::monostate>;

struct Property {
  const char* name;
  const char* type;
  Value (*read)(InteropObject& object, const backend::Description& device);
};

/// `omp_interop_property_t` -1 is the first.
constexpr auto kProperties = std::to_array<Property>({
    {"fr_id", "omp_interop_fr_t",
     [](auto&, auto& device) -> Value { return std::intptr_t{device.foreign_runtime_id}; }},
    {"fr_name", "const char *",
     [](auto&, auto& device) -> Value { return device.foreign_runtime_name; }},
    {"vendor", "int", [](auto&, auto& device) -> Value { return std::intptr_t{device.vendor_id}; }},
    {"vendor_name", "const char *",
     [](auto&, auto& device) -> Value { return device.vendor_name; }},
    {"device_num", "int",
     [](auto& object, auto&) -> Value { return std::intptr_t{object.device().number()}; }},
    {"platform", nullptr, [](auto&, auto&) -> Value { return std::monostate{}; }},
    {"device", "int", [](auto&, auto& device) -> Value { return device.native_device; }},
    {"device_context", "void *",
     [](auto& object, auto&) -> Value {
       void* const context = object.device().backend().native_context();
       return context == nullptr ? Value(std::monostate{}) : Value(context);
     }},
    {"targetsync", "void *",
     [](auto& object, auto&) -> Value {
       hand_out(object);
       return object.native_stream();
     }},
});

const Property* find_property(int id) {
  if (id >= 0 || id < -static_cast<int>(kProperties.size())) return nullptr;
  return &kProperties[static_cast<std::size_t>(-id - 1)];
}

template <class Type>
ReturnCode read(const void* handle, int id, Type& result) {
  if (handle == nullptr) return kEmpty;
  const std::shared_ptr<InteropObject> object = InteropObject::find(handle);
  if (!object) return kOther;
  const Property* const property = find_property(id);
  if (property == nullptr) return kOutOfRange;
  const Value value = property->read(*object, object->device().backend().description());
  if (!std::holds_alternative<Type>(value)) {
    return std::array{kTypeInt, kTypePtr, kTypeStr, kNoValue}[value.index()];
  }
  result = std::get<Type>(value);
  return kSuccess;
}

template <class Type>
Type get(const void* handle, int id, int* return_code) noexcept {
  Type result{};
  const ReturnCode code = or_fatal([&] { return read(handle, id, result); });
  if (return_code != nullptr) *return_code = code;
  return result;
}

}  // namespace

// Library handles come from functions of sluice/sluice.h, not from further properties.
SLUICE_EXPORT int omp_get_num_interop_properties(const void* /*handle*/) noexcept { return 0; }

SLUICE_EXPORT std::intptr_t omp_get_interop_int(const void* handle, int id, int* code) noexcept {
  return get<std::intptr_t>(handle, id, code);
}

SLUICE_EXPORT void* omp_get_interop_ptr(const void* handle, int id, int* code) noexcept {
  return get<void*>(handle, id, code);
}

SLUICE_EXPORT const char* omp_get_interop_str(const void* handle, int id, int* code) noexcept {
  return get<const char*>(handle, id, code);
}

SLUICE_EXPORT const char* omp_get_interop_name(const void* /*handle*/, int id) noexcept {
  const Property* const property = find_property(id);
  return property == nullptr ? nullptr : property->name;
}

SLUICE_EXPORT const char* omp_get_interop_type_desc(const void* /*handle*/, int id) noexcept {
  const Property* const property = find_property(id);
  return property == nullptr ? nullptr : property->type;
}

SLUICE_EXPORT const char* omp_get_interop_rc_desc(const void* /*handle*/, int code) noexcept {
  constexpr auto kTexts = std::to_array({
      "the property has no value on this device",
      "success",
      "the object is omp_interop_none",
      "there is no such property",
      "the property is an integer: use omp_get_interop_int",
      "the property is a pointer: use omp_get_interop_ptr",
      "the property is a string: use omp_get_interop_str",
      "the object was never initialised, or is destroyed",
  });
  if (code > kNoValue || code < kOther) return nullptr;
  return kTexts[static_cast<std::size_t>(kNoValue - code)];
}

// libomp forwards omp_get_interop_rc_desc to this misspelling.
SLUICE_EXPORT const char* omp_get_interop_rec_desc(const void* handle, int code) noexcept {
  return omp_get_interop_rc_desc(handle, code);
}
