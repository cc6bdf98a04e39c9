#include "support/thread_group.h"

#include <utility>

#include "support/thread.h"

namespace sluice {

void ThreadGroup::start(const char* name, Body body) {
  threads_.push_back(start_thread(name, stack::Use::program, prepare(std::move(body))));
}

bool ThreadGroup::try_start(const char* name, Body body) {
  const auto thread = try_start_thread(name, stack::Use::program, prepare(std::move(body)));
  if (thread) threads_.push_back(*thread);
  return thread.has_value();
}

std::function<void()> ThreadGroup::prepare(Body body) {
  threads_.reserve(threads_.size() + 1);  // So that a thread that has started is never lost.
  return [body = std::move(body), stop = stop_.get_token()] { body(stop); };
}

void ThreadGroup::dismiss(std::unique_lock<std::mutex> lock,
                          std::condition_variable& where_they_sleep) {
  std::exchange(stop_, {}).request_stop();
  const std::vector<pthread_t> leaving = std::exchange(threads_, {});
  where_they_sleep.notify_all();
  lock.unlock();
  for (const pthread_t thread : leaving) pthread_join(thread, nullptr);
}

}  // namespace sluice
