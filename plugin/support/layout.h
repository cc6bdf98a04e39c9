#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Paragraphs and tables for a terminal.
namespace sluice {

struct Table {
  using Row = std::vector<std::string>;

  std::string title;
  std::size_t number_columns = 0;  // They come first.
  Row heading;
  std::vector<Row> rows;  // The greatest first.
};

using RowsByWeight = std::multimap<double, Table::Row, std::greater<>>;

std::vector<Table::Row> heaviest_first(RowsByWeight by_weight);

/// Breaks `text` at spaces, and indents its further lines to the end of `label`.
void add_paragraph(std::string& out, std::string_view label, std::string_view text);

/// Only its first rows, and nothing if it has none. `more` ends the line that counts the others.
void add_table(std::string& out, const Table& table, std::string_view more);

}  // namespace sluice
