#pragma once

#include <sys/uio.h>

#include <cerrno>

#include "support/address.h"
#include "support/thread_list.h"

namespace sluice {

enum class Read { done, nothing_there, forbidden };

/// Copies memory that may not be there, or may belong to anything. The kernel does the reading.
inline Read safe_read(void* to, Address from, std::size_t bytes) {
  const iovec own{.iov_base = to, .iov_len = bytes};
  const iovec other{.iov_base = pointer_to(from), .iov_len = bytes};
  const ssize_t copied = process_vm_readv(thread_list::own_id(), &own, 1, &other, 1, 0);
  if (copied < 0 && errno != EFAULT) return Read::forbidden;
  return copied == static_cast<ssize_t>(bytes) ? Read::done : Read::nothing_there;
}

}  // namespace sluice
