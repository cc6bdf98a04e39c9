#include "matrix_market.h"

#include <sstream>

#include "support.h"

namespace sluice::test {
namespace {

/// Column by column.
using Dense = std::vector<double>;

Dense read(const std::string& text) {
  std::istringstream input(text);
  const SparseMatrix matrix = read_matrix_market(input, "m", 100);
  const auto order = static_cast<std::size_t>(matrix.order);
  Dense dense(order * order);
  std::size_t column = 0;
  for (std::size_t k = 0; k < matrix.values.size(); ++k) {
    while (static_cast<int>(k) >= matrix.column_starts[column + 1]) ++column;
    dense[(column * order) + static_cast<std::size_t>(matrix.rows[k])] = matrix.values[k];
  }
  return dense;
}

Dense read_as(const std::string& kind, const std::string& body) {
  return read("%%MatrixMarket matrix " + kind + "\n" + body);
}

std::string complaint(const std::string& kind, const std::string& body) {
  return error_of([&] { read_as(kind, body); });
}

TEST(MatrixMarket, ReadsEveryFormatAndSymmetry) {
  EXPECT_EQ(read_as("coordinate real general", "2 2 3\n1 2 5\n2 1 1\n1 2 .5"),
            (Dense{0, 1, 5.5, 0}));
  EXPECT_EQ(read_as("coordinate integer symmetric", "2 2 2\n1 1 4\n2 1 -1\n"),
            (Dense{4, -1, -1, 0}));
  EXPECT_EQ(read_as("coordinate pattern general", "2 2 1\n2 2\n"), (Dense{0, 0, 0, 1}));
  EXPECT_EQ(read_as("array real general", "2 2\n1\n2\n3\n4\n"), (Dense{1, 2, 3, 4}));
  EXPECT_EQ(read_as("array real symmetric", "2 2\n1\n2\n3\n"), (Dense{1, 2, 2, 3}));
  EXPECT_EQ(read_as("array real skew-symmetric", "2 2\n2\n"), (Dense{0, 2, -2, 0}));
}

TEST(MatrixMarket, TakesFilesAsOtherToolsSaveThem) {
  EXPECT_EQ(read("\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Real General \r\n% note\r\n\r\n"
                 " 1\t1  1\r+1 1 +1.5D+2\r\n\r\n"),
            (Dense{150}));
}

TEST(MatrixMarket, NamesTheLineAndTheFault) {
  const std::string general = "coordinate real general";
  EXPECT_EQ(complaint(general, "2 3 0\n"), "m:2: the matrix is 2 x 3, not square");
  EXPECT_EQ(complaint(general, "2 2 1\n0 1 1\n"),
            "m:3: the row is '0', not a whole number from 1 to 2");
  EXPECT_EQ(complaint(general, "2 2 1\n1 1 1,5\n"),
            "m:3: '1,5' is not a finite number such as -1.5e3");
  EXPECT_EQ(complaint(general, "2 2 1\n1 1 +-1\n"),
            "m:3: '+-1' is not a finite number such as -1.5e3");
  EXPECT_EQ(complaint(general, "2 2 2\n1 1 1\n"),
            "m:3: the file ends where row, column and value of entry 2 of 2 should be");
  EXPECT_EQ(complaint(general, "2 2 0\n1 1 1\n"),
            "m:3: there are more entries than the size line says");
  EXPECT_TRUE(complaint("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n")
                  .starts_with("m:4: a symmetric file lists one triangle only"));
  EXPECT_TRUE(complaint("coordinate complex general", "").starts_with("m:1: 'complex' is not"));
}

}  // namespace
}  // namespace sluice::test
