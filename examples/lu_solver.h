#pragma once

#include <omp.h>

/// One dense system. All pointers are device addresses.
struct LuProblem {
  int order;
  double* matrix;    // Column by column; overwritten by its factors.
  double* solution;  // Starts as the right-hand side.
  int* pivots;
  double* workspace;
  int* info;  // Two values: of the factorisation, then of the solve.
};

/// Puts an LU factorisation and solve on an interop object's stream, without waiting for them.
struct LuSolver {
  const char* name;
  int (*workspace_length)(omp_interop_t object, int order);
  /// `problem` must live until the work has finished.
  void (*enqueue)(omp_interop_t object, LuProblem& problem);
};

/// cuSOLVER on a GPU, LAPACK on the host device. Throws if the demo was built without it.
LuSolver lu_solver_for(omp_interop_t object);
