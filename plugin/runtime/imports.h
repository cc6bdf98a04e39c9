#pragma once

#include <atomic>
#include <functional>
#include <string_view>
#include <vector>

#include "runtime/loaded_modules.h"
#include "support/processor.h"

namespace sluice {

/// How a loaded module refers to other modules' functions. All of it needs the loader's lock, which
/// must have been held since the module was listed.
class Imports {
 public:
  explicit Imports(const LoadedModule& module);

  /// Whether any name that it imports or exports contains that text.
  [[nodiscard]] bool mentions(std::string_view text) const;
  [[nodiscard]] std::vector<std::string_view> names_with_prefix(std::string_view prefix) const;
  /// The slots where the loader puts that function's address for the module's calls.
  [[nodiscard]] std::vector<void**> slots_of(std::string_view function) const;
  /// Somewhere that the loader puts the address of another module's function.
  struct Function {
    const char* name;
    void** slot;
    bool is_variable;  // Of the module's own, which may have changed it since.
  };
  void for_each_function(const std::function<void(const Function&)>& visit) const;
  /// Whether the module's calls of a function of its own can lead to another module's.
  [[nodiscard]] bool can_be_interposed(std::string_view function) const {
    return !is_symbolic_ && !slots_of(function).empty();
  }
  /// Makes the calls through that slot go to `function`. False if the system refuses.
  [[nodiscard]] bool try_redirect(void** slot, void* function) const;

 private:
  using Relocations = std::span<const ElfW(Rela)>;

  void read_dynamic_section(const ElfW(Dyn) * entries);

  const Address base_;
  std::string_view names_;  // Each is ended by a null.
  const ElfW(Sym) * symbols_ = nullptr;
  Relocations of_calls_;
  Relocations of_data_;
  bool is_symbolic_ = false;
  // What the loader has made read-only after relocating it.
  Address sealed_begin_ = 0;
  Address sealed_end_ = 0;
};

/// For code that a redirected slot leads to: what was stored in `target` before the slot was
/// changed. A call through a slot is no acquire, so on Arm that store may be seen only a little
/// later.
template <class Pointer>
Pointer await_target(const std::atomic<Pointer>& target) {
  for (;; processor::pause()) {
    if (const Pointer found = target.load(std::memory_order_acquire)) return found;
  }
}

}  // namespace sluice
