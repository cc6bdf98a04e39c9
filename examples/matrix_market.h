#pragma once

#include <istream>
#include <string>
#include <vector>

/// A square matrix in compressed-column form, with rows numbered from 0.
struct SparseMatrix {
  int order = 0;
  std::vector<int> column_starts;
  std::vector<int> rows;
  std::vector<double> values;
};

/// Reads a real, integer or pattern matrix in coordinate or array format, expanding any symmetry
/// and summing repeated entries. Throws std::runtime_error with `name` and the line at fault.
SparseMatrix read_matrix_market(std::istream& input, const std::string& name, int largest_order);
