#include "check/watch.h"

#include <functional>
#include <string_view>

#include "check/record.h"
#include "support/safe_read.h"

namespace sluice::check {

std::optional<std::size_t> Watch::digest_of(const Rows& rows) {
  constexpr std::size_t kPartBytes = std::size_t{256} << 10;
  constexpr std::size_t kOddMultiplier = 0x9e3779b97f4a7c15;
  std::vector<char> part(std::min(rows.bytes, kPartBytes));
  std::size_t digest = 0;
  for (std::size_t row = 0; row < rows.count; ++row) {
    for (std::size_t done = 0; done < rows.bytes; done += part.size()) {
      const std::size_t bytes = std::min(part.size(), rows.bytes - done);
      if (safe_read(part.data(), rows.start_of(row) + done, bytes) != Read::done)
        return std::nullopt;
      digest = (digest * kOddMultiplier) + std::hash<std::string_view>()({part.data(), bytes});
    }
  }
  return digest;
}

void Watch::verify(const Record& record) const {
  if (suspensions > 0) return;
  const Access& copy = record.accesses[access];
  const std::optional<std::size_t> now = is_freed ? std::nullopt : digest_of(copy.rows);
  if (now == digest) return;
  const Action action = copy.kind == Access::Kind::source ? Action::reads : Action::writes;
  verdicts::host_race({&record, &copy, action}, now ? Action::writes : Action::frees);
}

}  // namespace sluice::check
