// The functions that the CUDA driver supplies to kernels.
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "thread.h"

namespace simulated::ptx {
namespace {

constexpr std::size_t kHeapBytes = std::size_t{8} << 20U;

/// The arguments lie one after another, each aligned to its size.
template <class Value>
void print_next(const std::string& format, std::uint64_t& next) {
  next = aligned(next, sizeof(Value));
  std::printf(format.c_str(), *at<Value>(next));
  next += sizeof(Value);
}

void print(std::string_view format, std::uint64_t next) {
  while (!format.empty()) {
    const bool is_field = format[0] == '%' && !format.starts_with("%%");
    if (!is_field) {
      std::putchar(format[0]);
      format.remove_prefix(format[0] == '%' ? 2 : 1);
      continue;
    }
    const std::string field(format.substr(0, format.find_first_of("cdiouxXpsaAeEfgG") + 1));
    if (field.empty()) throw Fault("a format has no end");
    format.remove_prefix(field.size());
    if (std::strchr("aAeEfgG", field.back()) != nullptr) {
      print_next<double>(field, next);
    } else if (field.find_first_of("lzps") != std::string::npos) {
      print_next<std::uint64_t>(field, next);
    } else {
      print_next<int>(field, next);
    }
  }
  std::fflush(stdout);
}

}  // namespace

std::uint64_t call_driver(std::string_view name, const std::vector<std::uint64_t>& arguments) {
  if (name == "malloc") {
    if (arguments.at(0) > kHeapBytes) return 0;
    void* const memory = std::malloc(arguments[0]);
    return std::bit_cast<std::uint64_t>(std::memset(memory, kArbitraryByte, arguments[0]));
  }
  if (name == "free") {
    std::free(at(arguments.at(0)));
  } else if (name == "vprintf") {
    print(at<char>(arguments.at(0)), arguments.at(1));
  } else if (name == "__assertfail") {
    throw Fault(std::string(at<char>(arguments.at(1))) + ':' + std::to_string(arguments.at(2)) +
                ": Assertion `" + at<char>(arguments[0]) + "` failed.");
  } else {
    throw Fault("the driver has no function " + std::string(name));
  }
  return 0;
}

}  // namespace simulated::ptx
