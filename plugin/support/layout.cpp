#include "support/layout.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kMostRows = 10;

std::size_t width_of(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

}  // namespace

std::vector<Table::Row> heaviest_first(RowsByWeight by_weight) {
  std::vector<Table::Row> rows;
  for (auto& [weight, row] : by_weight) rows.push_back(std::move(row));
  return rows;
}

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

void add_table(std::string& out, const Table& table, std::string_view more) {
  if (table.rows.empty()) return;
  std::vector<const Table::Row*> rows{&table.heading};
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
    out.append("  and " + std::to_string(table.rows.size() - shown) + " more").append(more) += '\n';
  }
}

}  // namespace sluice
