#include "backend/host/host_module.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "backend/host/crash_report.h"
#include "support/error.h"
#include "support/origin.h"
#include "support/processor.h"

namespace sluice::backend::host {
namespace {

constexpr std::string_view kProc = "/proc/";
constexpr std::string_view kDescriptors = "/fd/";

[[noreturn]] void fail_to_store() {
  throw Error("cannot store the device image in memory: ", std::generic_category().message(errno));
}

class MemoryFile : Immovable {
 public:
  MemoryFile() : descriptor_(memfd_create("sluice-image", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail_to_store();
  }
  ~MemoryFile() {
    if (!kept_open_) close(descriptor_);
  }

  void append(ElfImage::Bytes bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail_to_store();
      if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
  }

  /// The path has the numbers that `self` stands for, since a debugger opens it from its own
  /// process.
  [[nodiscard]] std::string path(const char* self) const {
    std::error_code ignored;
    const std::string numbers = std::filesystem::read_symlink(concat(kProc, self), ignored);
    return concat(kProc, numbers, kDescriptors, descriptor_);
  }
  void keep_open() { kept_open_ = true; }

 private:
  int descriptor_;
  bool kept_open_ = false;
};

class HostModule final : public Module {
 public:
  explicit HostModule(const ElfImage& image) {
    file_.append(image.bytes());
    // The process's path lasts longer than this thread's, but ends with the main thread.
    for (const char* const self : {"self", "thread-self"}) {
      path_ = file_.path(self);
      // Lazily, as an image may name functions that no kernel calls and no library has.
      handle_ = dlopen(path_.c_str(), RTLD_LAZY | RTLD_LOCAL);
      if (handle_ != nullptr) return;
    }
    throw Error("cannot load the ", processor::kName, " image: ", dlerror());
  }

  ~HostModule() override {
    dlclose(handle_);
    // The loader knows objects by path. If it kept this one, no other image may get that path.
    if (dlopen(path_.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr) file_.keep_open();
  }

  std::optional<Function> function(const std::string& name) override {
    void* const code = dlsym(handle_, name.c_str());
    if (code == nullptr) return std::nullopt;
    const Site site{.construct = "target", .kernel = name.c_str()};
    return Function{.handle = code, .label = keep_for_good(site.describe().c_str())};
  }

  void* variable(const std::string& name) override { return dlsym(handle_, name.c_str()); }

 private:
  MemoryFile file_;
  std::string path_;
  void* handle_ = nullptr;
};

}  // namespace

std::unique_ptr<Module> load_host_module(const ElfImage& image) {
  report_kernel_crashes();
  return std::make_unique<HostModule>(image);
}

bool is_host_module_path(std::string_view path) {
  return path.starts_with(kProc) && path.find(kDescriptors) != std::string_view::npos;
}

}  // namespace sluice::backend::host
