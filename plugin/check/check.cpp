#include "check/check.h"

#include "check/history.h"
#include "support/options.h"

namespace sluice::check {

// `cold` puts it apart from the rest of the check, so that other runs load none of those pages.
[[gnu::cold]] void start() {
  if (options().check_file.empty()) return;
  watch_for_fork();
  verdicts::start();
  detail::on.store(true, std::memory_order_relaxed);
}

void give_up(std::string_view reason) {
  if (!is_on()) return;
  verdicts::stopped(reason);
  History::Locked()->stop();
}

void note_free(Address begin, std::size_t bytes) { History::Locked()->note_free(begin, bytes); }

void forget_kernels() {
  if (is_on()) History::Locked()->drop_reruns();
}

void finish() {
  if (is_on()) verdicts::totals();
}

}  // namespace sluice::check
