#include "cli/report/text.h"

#include <algorithm>

namespace sluice::report {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kMostRows = 10;

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

/// Breaks `text` at spaces, and indents its further lines to the end of `label`.
void add_paragraph(std::string& out, std::string_view label, std::string_view text) {
  out += label;
  std::size_t column = label.size();
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (column > label.size() && column + 1 + width_of(word) > kColumns) {
      out.append("\n").append(label.size(), ' ');
      column = label.size();
    } else if (column > label.size()) {
      out += ' ';
      ++column;
    }
    out += word;
    column += width_of(word);
  }
  out += '\n';
}

void add_figures(std::string& out, const std::vector<Summary::Figure>& figures) {
  std::size_t width = 0;
  for (const Summary::Figure& figure : figures) width = std::max(width, figure.name.size());
  for (const Summary::Figure& figure : figures) {
    add_paragraph(out, figure.name + std::string(width + 2 - figure.name.size(), ' '),
                  figure.value);
  }
}

void add_table(std::string& out, const Summary::Table& table) {
  if (table.rows.empty()) return;
  std::vector<const Summary::Table::Row*> rows{&table.heading};
  const std::size_t shown = std::min(kMostRows, table.rows.size());
  for (std::size_t at = 0; at < shown; ++at) rows.push_back(&table.rows[at]);
  std::vector<std::size_t> widths(table.heading.size());
  for (const auto* const row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) {
      widths[at] = std::max(widths[at], width_of((*row)[at]));
    }
  }
  out.append("\n").append(table.title).append("\n");
  for (const auto* const row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at) {
      const std::size_t padding = widths[at] - width_of((*row)[at]);
      const bool is_number = at < table.number_columns;
      out.append(is_number ? 2 + padding : 2, ' ').append((*row)[at]);
      if (!is_number && at + 1 < widths.size()) out.append(padding, ' ');
    }
    out += '\n';
  }
  if (shown < table.rows.size()) {
    out += "  and " + std::to_string(table.rows.size() - shown) + " more, which --html lists\n";
  }
}

}  // namespace

std::string to_text(const Summary& summary) {
  std::string out = summary.title + "\n\n";
  for (const std::string& note : summary.notes) add_paragraph(out, "Note: ", note);
  if (!summary.notes.empty()) out += '\n';
  add_figures(out, summary.figures);
  for (const Summary::Table& table : summary.tables) add_table(out, table);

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
