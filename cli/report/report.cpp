#include "cli/report/report.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "cli/report/html.h"
#include "cli/report/text.h"
#include "support/error.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

bool are_one_file(const std::string& first, const std::string& second) {
  struct stat a{};
  struct stat b{};
  return stat(first.c_str(), &a) == 0 && stat(second.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

Run load(const std::string& path) {
  try {
    std::ifstream file(path);
    // A directory can be opened, and fails only when it is read.
    file.peek();
    if (file.fail()) throw Error(std::strerror(errno));
    return Run(read_trace(file));
  } catch (const Error& error) {
    throw error.in(concat("cannot read the trace '", printable(path), '\''));
  }
}

}  // namespace

void report(const Request& request, std::ostream& out) {
  if (are_one_file(request.trace_file, request.html_file)) {
    throw Error("the page would overwrite the trace '", printable(request.trace_file), '\'');
  }
  const Run run = load(request.trace_file);
  const std::vector<Queueing> queueing = find_queueing(run);
  const std::vector<Finding> findings =
      find_causes(run, queueing, run.trace.duration() * request.min_loss_percent / 100);
  const Summary summary = summarize(run, queueing, findings, request.min_loss_percent);

  // The page comes first, since a reader of the text, such as `head`, may end this process.
  if (!request.html_file.empty()) {
    std::ofstream page(request.html_file);
    if (page) write_html(page, run, findings, summary);
    if (page) page.close();
    if (!page) {
      throw Error("cannot write the page '", printable(request.html_file),
                  "': ", std::strerror(errno));
    }
  }
  if (!(out << to_text(summary) << std::flush))
    throw Error("cannot print the report: ", std::strerror(errno));
}

}  // namespace sluice::report
