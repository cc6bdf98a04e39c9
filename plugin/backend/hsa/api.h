#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <vector>

/// The back end for AMD's GPUs, on the HSA runtime of ROCm.
namespace sluice::backend::hsa {

#define SLUICE_HSA_FUNCTIONS(X)                \
  X(hsa_agent_get_info)                        \
  X(hsa_agent_iterate_isas)                    \
  X(hsa_amd_agent_iterate_memory_pools)        \
  X(hsa_amd_agents_allow_access)               \
  X(hsa_amd_memory_async_copy)                 \
  X(hsa_amd_memory_lock)                       \
  X(hsa_amd_memory_pool_allocate)              \
  X(hsa_amd_memory_pool_free)                  \
  X(hsa_amd_memory_pool_get_info)              \
  X(hsa_amd_memory_unlock)                     \
  X(hsa_amd_pointer_info)                      \
  X(hsa_amd_profiling_get_dispatch_time)       \
  X(hsa_amd_profiling_set_profiler_enabled)    \
  X(hsa_amd_register_system_event_handler)     \
  X(hsa_amd_signal_async_handler)              \
  X(hsa_code_object_reader_create_from_memory) \
  X(hsa_code_object_reader_destroy)            \
  X(hsa_executable_create_alt)                 \
  X(hsa_executable_destroy)                    \
  X(hsa_executable_freeze)                     \
  X(hsa_executable_get_symbol_by_name)         \
  X(hsa_executable_load_agent_code_object)     \
  X(hsa_executable_symbol_get_info)            \
  X(hsa_init)                                  \
  X(hsa_isa_get_info_alt)                      \
  X(hsa_iterate_agents)                        \
  X(hsa_memory_copy)                           \
  X(hsa_queue_add_write_index_relaxed)         \
  X(hsa_queue_create)                          \
  X(hsa_queue_destroy)                         \
  X(hsa_queue_load_read_index_scacquire)       \
  X(hsa_queue_load_write_index_relaxed)        \
  X(hsa_signal_create)                         \
  X(hsa_signal_load_relaxed)                   \
  X(hsa_signal_load_scacquire)                 \
  X(hsa_signal_store_screlease)                \
  X(hsa_status_string)                         \
  X(hsa_system_get_info)

struct Api {
#define SLUICE_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(*-macro-parentheses)
  SLUICE_HSA_FUNCTIONS(SLUICE_DECLARE)
#undef SLUICE_DECLARE
};

/// Loads and starts the HSA runtime at the first call. Throws, saying why, if that has failed.
void start_api();
/// Only after `start_api`.
const Api& api();

void check(hsa_status_t status, const char* call);

/// Asks `get_info` about one attribute of `subject`.
template <class Value, class Subject, class Attribute>
Value info(hsa_status_t (*get_info)(Subject, Attribute, void*), Subject subject, auto attribute) {
  Value value{};
  check(get_info(subject, static_cast<Attribute>(attribute), &value), "asking for an attribute");
  return value;
}

/// All that `iterate` visits.
template <class Item>
std::vector<Item> list(auto iterate, auto... owner) {
  std::vector<Item> items;
  const auto keep = [](Item item, void* data) {
    static_cast<std::vector<Item>*>(data)->push_back(item);
    return HSA_STATUS_SUCCESS;
  };
  check(iterate(owner..., +keep, &items), "listing what there is");
  return items;
}

}  // namespace sluice::backend::hsa
