#include "cli/report/text.h"

#include <algorithm>

namespace sluice::report {
namespace {

constexpr std::string_view kWhereMore = ", which --html lists";

void add_figures(std::string& out, const std::vector<Summary::Figure>& figures) {
  std::size_t width = 0;
  for (const Summary::Figure& figure : figures) width = std::max(width, figure.name.size());
  for (const Summary::Figure& figure : figures) {
    add_paragraph(out, figure.name + std::string(width + 2 - figure.name.size(), ' '),
                  figure.value);
  }
}

}  // namespace

std::string to_text(const Summary& summary) {
  std::string out = summary.title + '\n';
  if (!summary.notes.empty()) out += '\n';
  for (const std::string& note : summary.notes) add_paragraph(out, "Note: ", note);
  for (const Table& table : summary.account) add_table(out, table, kWhereMore);
  out += '\n';
  add_figures(out, summary.figures);
  for (const Table& table : summary.tables) add_table(out, table, kWhereMore);

  if (summary.advice.empty()) return out + '\n' + summary.without_findings + '\n';
  out += "\nFindings: " + std::to_string(summary.advice.size()) + '\n';
  for (std::size_t at = 0; at < summary.advice.size(); ++at) {
    const Advice& advice = summary.advice[at];
    out += '\n' + std::to_string(at + 1) + ". " + advice.title + '\n';
    add_paragraph(out, "   Loss:   ", advice.loss);
    add_paragraph(out, "   Why:    ", advice.evidence);
    add_paragraph(out, "   Remedy: ", advice.remedy);
  }
  return out;
}

}  // namespace sluice::report
