#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "support/lifetime.h"
#include "trace/json.h"

namespace sluice::trace {

/// A list of events that is a whole JSON document after every write, since each write ends the
/// document and the next overwrites that ending. A pipe gets it only once. Not thread safe.
class File : Immovable {
 public:
  /// Throws if it cannot be written. If another process is writing it, takes a name beside it.
  explicit File(const std::filesystem::path& path);
  ~File();

  void add(const Members& event);
  /// If that fails, it warns, keeps the events that were written, and drops all others.
  void flush();
  /// Later events are dropped.
  void close();

 private:
  [[nodiscard]] bool try_open(const std::filesystem::path& path);
  [[nodiscard]] bool try_write(std::string_view text) const;
  void give_up();

  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_regular_ = false;
  bool is_empty_ = true;
  off_t end_of_events_ = 0;
  std::string unwritten_;
};

}  // namespace sluice::trace
