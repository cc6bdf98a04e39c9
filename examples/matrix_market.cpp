#include "matrix_market.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace {

using Words = std::vector<std::string>;

/// Splits the input into lines of lower-case words, and knows where it is for messages.
class Lines {
 public:
  Lines(std::istream& input, std::string name) : input_(input), name_(std::move(name)) {}

  /// The next line that is not blank; empty at the end.
  Words next() {
    for (std::string line; read_line(line);) {
      if (number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
      for (char& c : line) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
      std::istringstream stream(line);
      Words words(std::istream_iterator<std::string>{stream}, {});
      if (!words.empty()) return words;
    }
    return {};
  }

  /// The words of the next line that is neither empty nor a comment.
  Words next_data() {
    Words words = next();
    while (!words.empty() && words[0].starts_with('%')) words = next();
    return words;
  }

  Words expect(std::size_t count, const std::string& what) {
    Words words = next_data();
    if (words.empty()) fail("the file ends where " + what + " should be");
    if (words.size() != count) fail("expected " + what + ", separated by spaces");
    return words;
  }

  [[nodiscard]] int integer(const std::string& word, int least, int most, const char* what) const {
    int value = 0;
    if (!parse(word, value) || value < least || value > most) {
      fail(std::string(what) + " is '" + word + "', not a whole number from " +
           std::to_string(least) + " to " + std::to_string(most));
    }
    return value;
  }

  [[nodiscard]] double real(const std::string& word) const {
    std::string text = word;
    std::ranges::replace(text, 'd', 'e');  // Fortran's exponent.
    double value = 0;
    if (!parse(text, value) || !std::isfinite(value)) {
      fail("'" + word + "' is not a finite number such as -1.5e3");
    }
    return value;
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error(name_ + ":" + std::to_string(std::max(number_, 1L)) + ": " + problem);
  }

 private:
  template <class Number>
  static bool parse(const std::string& word, Number& value) {
    const char* const end = word.data() + word.size();
    const bool plus = word.starts_with('+') && !word.starts_with("+-");
    const auto result = std::from_chars(word.data() + (plus ? 1 : 0), end, value);
    return result.ec == std::errc{} && result.ptr == end;
  }

  // A line ends with LF, CR LF or CR.
  bool read_line(std::string& line) {
    line.clear();
    char c = 0;
    while (input_.get(c) && c != '\n' && c != '\r') line += c;
    if (!input_ && line.empty()) return false;
    if (c == '\r' && input_.peek() == '\n') input_.ignore();
    ++number_;
    return true;
  }

  std::istream& input_;
  std::string name_;
  long number_ = 0;
};

struct Banner {
  bool coordinate = false;
  bool pattern = false;
  int mirror = 0;  // The factor between an entry and its transpose; 0 without symmetry.
};

Banner read_banner(Lines& lines) {
  const Words words = lines.next();
  if (!words.empty() && (words[0].starts_with("\xFF\xFE") || words[0].starts_with("\xFE\xFF"))) {
    lines.fail("the file is UTF-16; save it as ASCII or UTF-8");
  }
  if (!words.empty() && words[0].starts_with("\x1F\x8B")) lines.fail("unpack it with gunzip first");
  if (words.size() != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix") {
    lines.fail("expected the banner '%%MatrixMarket matrix FORMAT FIELD SYMMETRY'");
  }
  const auto choose = [&](const std::string& word, const Words& allowed) {
    if (std::ranges::find(allowed, word) != allowed.end()) return word;
    std::string list;
    for (const std::string& each : allowed) list += (list.empty() ? "" : ", ") + each;
    lines.fail("'" + word + "' is not supported; expected one of " + list);
  };
  Banner banner;
  banner.coordinate = choose(words[2], {"coordinate", "array"}) == "coordinate";
  banner.pattern = choose(words[3], {"real", "double", "integer", "pattern"}) == "pattern";
  const std::string symmetry = choose(words[4], {"general", "symmetric", "skew-symmetric"});
  if (symmetry != "general") banner.mirror = symmetry == "symmetric" ? 1 : -1;
  if (banner.pattern && !banner.coordinate) lines.fail("a pattern needs the coordinate format");
  return banner;
}

class Entries {
 public:
  explicit Entries(int mirror) : mirror_(mirror) {}

  void add(int row, int column, double value) {
    by_column_[{column, row}] += value;
    if (mirror_ != 0 && row != column) by_column_[{row, column}] += mirror_ * value;
  }

  [[nodiscard]] SparseMatrix compress(int order) const {
    SparseMatrix matrix;
    matrix.order = order;
    matrix.column_starts.resize(static_cast<std::size_t>(order) + 1);
    for (const auto& [place, value] : by_column_) {
      ++matrix.column_starts[static_cast<std::size_t>(place.first) + 1];
      matrix.rows.push_back(place.second);
      matrix.values.push_back(value);
    }
    std::partial_sum(matrix.column_starts.begin(), matrix.column_starts.end(),
                     matrix.column_starts.begin());
    return matrix;
  }

 private:
  int mirror_;
  std::map<std::pair<int, int>, double> by_column_;
};

void read_coordinates(Lines& lines, const Banner& banner, int order, int count, Entries& entries) {
  int triangle = 0;
  for (int k = 1; k <= count; ++k) {
    const Words words =
        lines.expect(banner.pattern ? 2 : 3,
                     std::string(banner.pattern ? "row and column" : "row, column and value") +
                         " of entry " + std::to_string(k) + " of " + std::to_string(count));
    const int row = lines.integer(words[0], 1, order, "the row") - 1;
    const int column = lines.integer(words[1], 1, order, "the column") - 1;
    const double value = banner.pattern ? 1 : lines.real(words[2]);
    if (banner.mirror != 0 && row != column) {
      // With both triangles listed, mirroring would count each entry twice.
      const int side = row > column ? 1 : -1;
      if (std::exchange(triangle, side) == -side) {
        lines.fail("a symmetric file lists one triangle only; call it 'general' to list both");
      }
    } else if (banner.mirror < 0 && value != 0) {
      lines.fail("a skew-symmetric matrix has only zeros on its diagonal");
    }
    entries.add(row, column, value);
  }
}

void read_array(Lines& lines, const Banner& banner, int order, Entries& entries) {
  for (int column = 0; column < order; ++column) {
    const int below_diagonal = banner.mirror < 0 ? column + 1 : column;
    for (int row = banner.mirror == 0 ? 0 : below_diagonal; row < order; ++row) {
      const double value = lines.real(lines.expect(1, "one value")[0]);
      if (value != 0) entries.add(row, column, value);
    }
  }
}

}  // namespace

SparseMatrix read_matrix_market(std::istream& input, const std::string& name, int largest_order) {
  Lines lines(input, name);
  const Banner banner = read_banner(lines);
  const Words size = banner.coordinate ? lines.expect(3, "the numbers of rows, columns and entries")
                                       : lines.expect(2, "the numbers of rows and columns");
  const int order = lines.integer(size[0], 1, largest_order, "the number of rows");
  if (lines.integer(size[1], 1, INT_MAX, "the number of columns") != order) {
    lines.fail("the matrix is " + size[0] + " x " + size[1] + ", not square");
  }
  Entries entries(banner.mirror);
  if (banner.coordinate) {
    const int count = lines.integer(size[2], 0, INT_MAX, "the number of entries");
    read_coordinates(lines, banner, order, count, entries);
  } else {
    read_array(lines, banner, order, entries);
  }
  if (!lines.next_data().empty()) lines.fail("there are more entries than the size line says");
  return entries.compress(order);
}
