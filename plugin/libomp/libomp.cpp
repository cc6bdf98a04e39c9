#include "libomp/libomp.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "runtime/imports.h"
#include "runtime/loader_lock.h"
#include "support/bound_once.h"

namespace sluice {
namespace {

static_assert(sizeof(KmpTask) == 40 && sizeof(Dependence) == 24 && sizeof(SourceLocation) == 24);

std::optional<LoadedModule> find_loaded_libomp() {
  const std::vector<LoadedModule> copies = copies_of_libomp();
  return copies.empty() ? std::nullopt : std::optional(copies.front());
}

// libomp looks the function up once, as it starts, and aborts if it later has to do without.
bool has_found_sluices_poll(const LoadedModule& runtime) {
  bool found = false;
  under_loader_lock([&] {
    const std::vector<LoadedModule> modules = loaded_modules();
    const auto sluice = std::ranges::find_if(modules, &LoadedModule::is_sluice);
    const Imports program(modules.front());
    const bool came_in_time =
        sluice < std::ranges::find(modules, runtime.begin, &LoadedModule::begin) ||
        program.mentions("libomptarget.so") || program.mentions("libsluice.so");
    found = came_in_time && sluice->contains(modules.front().lookup("__tgt_target_nowait_query"));
  });
  return found;
}

Libomp bind_libomp() {
  std::optional<LoadedModule> module = find_loaded_libomp();
  if (!module) {
    static_cast<void>(SharedLibrary({"libomp.so.5", "libomp.so"}));
    module = find_loaded_libomp();
  }
  if (!module) throw Error("LLVM's libomp is not in the process and cannot be loaded");

  return {SharedLibrary({module->path.c_str()}), module->begin, module->end,
          has_found_sluices_poll(*module)};
}

}  // namespace

// By what it defines, not by name: programs also bring it along as libiomp5 or in a wheel.
std::vector<LoadedModule> copies_of_libomp() {
  std::vector<LoadedModule> copies = modules_naming_libomp();
  std::erase_if(copies, [](const LoadedModule& module) {
    return !module.contains(module.lookup("__kmpc_global_thread_num"));
  });
  return copies;
}

bool may_have_tool() {
  const std::optional<LoadedModule> runtime = find_loaded_libomp();
  if (!runtime) return false;
  return std::getenv("OMP_TOOL_LIBRARIES") != nullptr ||
         std::ranges::any_of(loaded_modules(), [&](const LoadedModule& module) {
           return module.begin != runtime->begin &&
                  module.contains(module.lookup("ompt_start_tool"));
         });
}

const Libomp& libomp() {
  static constinit BoundOnce<Libomp> bound;
  return bound.get([] { return or_fatal(bind_libomp); });
}

}  // namespace sluice
