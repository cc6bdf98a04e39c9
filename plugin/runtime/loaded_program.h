#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "device/device.h"
#include "device/environments.h"
#include "device/kernel.h"
#include "runtime/indirect_calls.h"
#include "runtime/program.h"

namespace sluice {

/// A program's image on one device, ready to launch from.
class LoadedProgram : Immovable {
 public:
  struct Variable {
    void* host;
    void* device;
    std::size_t bytes;
    const char* name;
  };

  /// Blocks while the image's constructors run. Throws if the device cannot use the program.
  LoadedProgram(const Program& program, Device& device, int device_count);

  /// Blocks while the image's destructors run.
  void run_destructors() { run_structors("fini"); }

  /// By region id.
  [[nodiscard]] const std::vector<std::pair<const void*, Kernel>>& kernels() const {
    return kernels_;
  }
  /// Includes the indirect functions, as one byte each, so that pointers to them are translated.
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }

 private:
  LoadedProgram(const Program& program, Device& device, int device_count,
                const backend::ElfImage& image);
  void resolve(const Program& program);
  void point_at_host_variables();
  std::vector<AddressPair> resolve_indirect(const Program& program);
  void describe_device(int device_count, std::span<const AddressPair> indirects);
  void run_structors(const char* stage);

  Device& device_;
  const backend::ElfImage::Symbols symbols_;
  std::unique_ptr<backend::Module> module_;
  std::vector<std::pair<const void*, Kernel>> kernels_;
  std::vector<Variable> variables_;
  std::optional<Buffer> indirect_table_;
  std::optional<IndirectCalls> indirect_calls_;
};

}  // namespace sluice
