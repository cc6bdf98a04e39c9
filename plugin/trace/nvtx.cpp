#include "trace/nvtx.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace sluice::nvtx {

// Without a profiler, NVTX gives no domain.
void attach() {
  if (Range::attached_domain.load(std::memory_order_acquire) == nullptr)
    Range::attached_domain.store(nvtxDomainCreateA("Sluice"), std::memory_order_release);
}

void Range::push(const std::string& name) const {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name.c_str();
  nvtxDomainRangePushEx(static_cast<nvtxDomainHandle_t>(domain_), &attributes);
}

void Range::pop() const { nvtxDomainRangePop(static_cast<nvtxDomainHandle_t>(domain_)); }

}  // namespace sluice::nvtx

#else

// A build without the CUDA toolkit, which has NVTX, never attaches.
namespace sluice::nvtx {

void attach() {}
void Range::push(const std::string& /*name*/) const {}
void Range::pop() const {}

}  // namespace sluice::nvtx

#endif
