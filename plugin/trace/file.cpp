#include "trace/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "support/error.h"

namespace sluice::trace {
namespace {

// Perfetto stops reading at a member that it does not know, so there is none but this.
constexpr std::string_view kBeginning = R"({"traceEvents":[)";
constexpr std::string_view kEnding = "\n]}\n";
constexpr std::size_t kMostUnwrittenBytes = std::size_t{1} << 20;

std::string describe_failure(const std::filesystem::path& path) {
  const int cause = errno;
  return concat("SLUICE_TRACE: cannot write ", path.string(), ": ",
                std::generic_category().message(cause));
}

}  // namespace

File::File(const std::filesystem::path& path) : unwritten_(kBeginning) {
  if (try_open(path)) return;
  std::filesystem::path own = path;
  own.replace_extension(concat(".pid", getpid(), path.extension().string()));
  if (!try_open(own)) throw Error("SLUICE_TRACE: another process is writing ", own.string());
  warn(concat("another process is writing ", path.string(), ", so this one's trace is ",
              own.string()));
}

File::~File() { close(); }

void File::add(const Members& event) {
  if (descriptor_ < 0) return;
  unwritten_.append(std::exchange(is_empty_, false) ? "\n" : ",\n").append(event.braced());
  if (unwritten_.size() > kMostUnwrittenBytes) flush();
}

void File::flush() {
  if (descriptor_ < 0 || unwritten_.empty()) return;
  const auto bytes = static_cast<off_t>(unwritten_.size());
  if (is_regular_) unwritten_ += kEnding;
  if (try_write(unwritten_)) {
    end_of_events_ += bytes;
  } else {
    give_up();
  }
  unwritten_.clear();
}

void File::close() {
  if (!is_regular_) unwritten_ += kEnding;
  flush();
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

bool File::try_open(const std::filesystem::path& path) {
  path_ = path;
  descriptor_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error(describe_failure(path));
  struct stat status{};
  is_regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  if (!is_regular_) return true;
  // A forked child would keep a lock by flock. Some file systems have no locks at all.
  if (lockf(descriptor_, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    ::close(std::exchange(descriptor_, -1));
    return false;
  }
  if (ftruncate(descriptor_, 0) != 0) throw Error(describe_failure(path));
  return true;
}

bool File::try_write(std::string_view text) const {
  if (is_regular_ && lseek(descriptor_, end_of_events_, SEEK_SET) < 0) return false;
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void File::give_up() {
  warn(describe_failure(path_) + "; the trace ends here");
  const off_t whole = end_of_events_ + static_cast<off_t>(kEnding.size());
  if (is_regular_ && end_of_events_ > 0 && ftruncate(descriptor_, whole) == 0)
    static_cast<void>(try_write(kEnding));
  ::close(std::exchange(descriptor_, -1));
}

}  // namespace sluice::trace
