#include "module.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "../simulation/kernel.h"
#include "../simulation/twin.h"
#include "device.h"
#include "memory.h"
#include "profiler.h"
#include "ptx/grid.h"

using namespace simulated;

namespace {

// What an OpenMP kernel has of its own, on an H100.
constexpr int kStaticSharedBytes = 1040;
constexpr int kRegisters = 32;

struct Module {
  Context* context = nullptr;
  std::optional<Twin> twin;
  std::optional<ptx::Program> program;  // If interpreted; its functions are `ptx::Function`s.
  std::map<std::string, Twin::Symbol> symbols;
  std::map<std::string, CUfunction> functions;
  DeviceEnvironment environment{};
};

struct Function {
  std::weak_ptr<Module> module;
  void* code = nullptr;
  int most_threads = kMostThreads;
  int most_dynamic_bytes = kUsualSharedBytes - kStaticSharedBytes;
};

using Modules = Handles<CUmodule, Module>;
using Functions = Handles<CUfunction, Function>;

void copy_kernel(void* to, const void* from, std::size_t bytes) { std::memmove(to, from, bytes); }
void fill_kernel(void* to, int value, std::size_t bytes) { std::memset(to, value, bytes); }

// It has one large parameter, so it gets the address of all the words.
void store_kernel(const std::uint64_t* words, const std::uint64_t* end) {
  while (end - words >= 2 && words[0] != 0) {
    const auto bytes = static_cast<std::uint32_t>(words[1]);
    const bool is_indirect = bytes != words[1];
    std::memcpy(pointer_to(words[0]), is_indirect ? pointer_to(words[2]) : words + 2, bytes);
    words += is_indirect ? 3 : 2 + ((bytes + 7) / 8);
  }
}

/// The back end's own kernels have twins here, which are much quicker than their PTX.
bool offer_own_twins(const char* text, Module& module) {
  const auto offer = [&](const std::string& name, auto* code) {
    if (std::strstr(text, (".entry " + name + '(').c_str()) == nullptr) return;
    module.symbols[name] = {reinterpret_cast<void*>(code), 0, true};
  };
  offer("sluice_copy", copy_kernel);
  offer("sluice_fill", fill_kernel);
  offer("sluice_store", store_kernel);
  return !module.symbols.empty();
}

void require_no_crash(int signal) {
  require(signal == 0, signal == SIGILL ? CUDA_ERROR_LAUNCH_FAILED : CUDA_ERROR_ILLEGAL_ADDRESS);
}

// relabel.c has passed it off as a cubin.
void load_twin(const void* image, Module& module) {
  require(static_cast<const Elf64_Ehdr*>(image)->e_machine == EM_CUDA,
          CUDA_ERROR_NO_BINARY_FOR_GPU);
  const Unlocked unlocked;
  require(module.twin.emplace(image).is_loaded(), CUDA_ERROR_INVALID_IMAGE);
  module.symbols = module.twin->symbols();
  module.symbols["__omp_rtl_device_environment"] = {&module.environment, sizeof module.environment,
                                                    false};
}

void load_program(decltype(&ptx::link) link, const void* image, Module& module) {
  try {
    link(image, module.program.emplace());
  } catch (const ptx::Fault& fault) {
    std::fprintf(stderr, "simulated GPU: %s\n", fault.what());
    throw Failure{CUDA_ERROR_NO_BINARY_FOR_GPU};
  }
  for (const auto& [name, symbol] : module.program->symbols) {
    if (symbol.address.base == ptx::Base::none)
      module.symbols[name] = {ptx::at(symbol.address.number), symbol.bytes,
                              symbol.function != nullptr};
  }
}

void interpret(const ptx::Launch& launch, std::uint64_t seed) {
  bool has_failed = false;
  require_no_crash(run_as_kernel([&] {
    try {
      ptx::run(launch, seed);
    } catch (const ptx::Fault& fault) {
      std::fprintf(stderr, "simulated GPU: in %s: %s\n", launch.kernel.name.c_str(), fault.what());
      has_failed = true;
    }
  }));
  require(!has_failed, CUDA_ERROR_LAUNCH_FAILED);
}

const Twin::Symbol& symbol_of(const Module& module, const char* name, bool is_function) {
  const auto found = module.symbols.find(name);
  require(found != module.symbols.end() && found->second.is_function == is_function,
          CUDA_ERROR_NOT_FOUND);
  return found->second;
}

// A twin does not say how many parameters it has, so they have to come in one buffer.
std::vector<void*> words_of(const CUDA_KERNEL_NODE_PARAMS& launch) {
  require(launch.kernelParams == nullptr, CUDA_ERROR_NOT_SUPPORTED);
  const void* buffer = nullptr;
  std::size_t bytes = 0;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  for (void** key = launch.extra; key != nullptr && *key != CU_LAUNCH_PARAM_END; key += 2) {
    if (*key == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = key[1];
    if (*key == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = *static_cast<std::size_t*>(key[1]);
  }
  // NOLINTEND(performance-no-int-to-ptr)
  std::vector<void*> words((bytes + sizeof(void*) - 1) / sizeof(void*));
  require(words.size() <= kMostArgumentWords && (buffer != nullptr || bytes == 0));
  if (bytes > 0) std::memcpy(static_cast<void*>(words.data()), buffer, bytes);
  return words;
}

}  // namespace

Work simulated::kernel_work(const CUDA_KERNEL_NODE_PARAMS& launch, const Context& context) {
  const auto function = Functions::get(launch.func);
  require(function->module.lock()->context == &context, CUDA_ERROR_INVALID_HANDLE);
  const std::size_t threads = std::size_t{launch.blockDimX} * launch.blockDimY * launch.blockDimZ;
  require(threads > 0 && std::cmp_less_equal(threads, function->most_threads));
  require(launch.gridDimX > 0 && launch.gridDimY > 0 && launch.gridDimZ > 0);
  require(std::cmp_less_equal(launch.sharedMemBytes, function->most_dynamic_bytes));
  return {[function, launch, words = words_of(launch), seed = shuffle_seed()] {
    const Module* module = nullptr;
    {
      const Locked locked;
      module = function->module.lock().get();  // To unload it waits for this launch.
    }
    require(module != nullptr, CUDA_ERROR_ILLEGAL_ADDRESS);  // A graph has outlived it.
    if (function->code == reinterpret_cast<void*>(store_kernel)) {
      const auto* const first = reinterpret_cast<const std::uint64_t*>(words.data());
      store_kernel(first, first + words.size());
    } else if (module->program) {
      interpret({*module->program,
                 *static_cast<const ptx::Function*>(function->code),
                 {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
                 {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
                 launch.sharedMemBytes,
                 std::as_bytes(std::span(words))},
                seed);
    } else {
      require_no_crash(run_kernel(reinterpret_cast<Code>(function->code), words,
                                  launch.sharedMemBytes, module->environment));
    }
  }};
}

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return call([&] {
    const auto module = std::make_shared<Module>();
    module->context = &Context::current();
    module->context->wait_for_all();
    const auto* const text = static_cast<const char*>(image);
    if (std::strncmp(text, ELFMAG, SELFMAG) != 0) {
      require(std::strstr(text, ".entry ") != nullptr, CUDA_ERROR_NO_BINARY_FOR_GPU);
      if (!offer_own_twins(text, *module)) load_program(ptx::link_text, image, *module);
    } else if (static_cast<const Elf64_Ehdr*>(image)->e_type == ET_DYN) {
      load_twin(image, *module);
    } else {
      load_program(ptx::link, image, *module);
    }
    *handle = Modules::add(module);
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return call([&] {
    Context::current();
    const auto module = Modules::remove(handle);
    for (const auto& [name, function] : module->functions) Functions::remove(function);
    module->context->wait_for_all();
    for (const auto& [name, symbol] : module->symbols) {
      if (!symbol.is_function) remove_variable(symbol.address);
    }
    const Unlocked unlocked;
    module->twin.reset();
  });
}

// The driver loads a kernel when it is first asked for.
CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module_handle, const char* name) {
  return call([&] {
    Context::current();
    const auto module = Modules::get(module_handle);
    Function function{module, symbol_of(*module, name, true).address};
    if (module->program)
      function.most_threads =
          static_cast<int>(static_cast<ptx::Function*>(function.code)->most_threads);
    if (!module->functions.contains(name)) {
      module->functions[name] = Functions::add(std::make_shared<Function>(function));
      module->context->wait_for_all();
    }
    *handle = module->functions[name];
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule handle,
                           const char* name) {
  return call([&] {
    Context::current();
    const auto module = Modules::get(handle);
    const Twin::Symbol& variable = symbol_of(*module, name, false);
    add_variable(variable.address, variable.bytes, *module->context);
    if (address != nullptr) *address = address_of(variable.address);
    if (bytes != nullptr) *bytes = variable.bytes;
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction handle) {
  return call([&] {
    const auto function = Functions::get(handle);
    switch (attribute) {
      case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        *value = function->most_threads;
        break;
      case CU_FUNC_ATTRIBUTE_NUM_REGS:
        *value = kRegisters;
        break;
      case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        *value = kStaticSharedBytes;
        break;
      case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        *value = function->most_dynamic_bytes;
        break;
      default:
        throw Failure{CUDA_ERROR_NOT_SUPPORTED};
    }
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* teams, CUfunction handle, int threads,
                                                     std::size_t /*shared_bytes*/) {
  return call([&] {
    Context::current();
    Functions::get(handle);
    require(threads > 0);
    *teams = std::min(2048 / threads, 32);
  });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return call([&] {
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CUDA_ERROR_NOT_SUPPORTED);
    require(value >= 0 && value <= kMostSharedBytes - kStaticSharedBytes);
    Functions::get(handle)->most_dynamic_bytes = value;
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned teams_x, unsigned teams_y, unsigned teams_z,
                        unsigned threads_x, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream handle, void** parameters, void** extra) {
  const Launching launching(Launching::Function::cuLaunchKernel);
  return call([&] {
    Stream& stream = Stream::for_work(handle);
    Work work = kernel_work({function, teams_x, teams_y, teams_z, threads_x, threads_y, threads_z,
                             shared_bytes, parameters, extra, nullptr, nullptr},
                            stream.context);
    stream.submit(stream.capture ? std::move(work) : launching.recorded(std::move(work)));
  });
}
