#pragma once

#include <functional>

namespace sluice {

/// Runs `work` under the dynamic loader's lock, so that no module comes or goes meanwhile.
///
/// Modules register, offload and unregister with that lock held. Any lock of Sluice's under which
/// the loader is called therefore has to be taken inside it.
void under_loader_lock(const std::function<void()>& work);

}  // namespace sluice
