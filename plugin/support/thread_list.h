#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/address.h"

/// What Linux tells about the threads of this process.
namespace sluice::thread_list {

/// The calling thread's id. glibc has a function for it only from 2.30 on.
pid_t own_id();

/// It may miss some while others start or end. A main thread that has ended stays in it.
std::vector<pid_t> ids();

/// One field of the thread's status file; empty if the thread is gone.
std::string status(pid_t thread, std::string_view field);

/// The function that was given to `pthread_create` for that thread, or 0 if that cannot be told.
/// `own` is that of the calling thread.
Address start_function(pid_t thread, Address own);

}  // namespace sluice::thread_list
