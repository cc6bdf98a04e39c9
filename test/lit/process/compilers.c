// A program of any release finds Sluice under its runtime's name. What Sluice cannot read is
// refused by name.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t
// BUILD: %cc -fno-ident %s -o %t.nameless
// BUILD: sed -E 's/clang version [0-9]{2}/clang version 42/' %t > %t.later && chmod +x %t.later
// RUN: %run %t
//
// RUN: sh -c 'for n in 18 19 20 21 22 23; do cmp %{tree}/lib/sluice/libomptarget.so.$n.1 %{tree}/lib/libsluice.so || exit; done'
//
// RUN: not %run %t.later 2>&1 | FileCheck %s --check-prefix=LATER
// RUN: not %{sluice} info %t.later | FileCheck %s --check-prefix=LATER
// LATER: was compiled by clang 42, which is newer than this Sluice; use clang 18 to 23
//
// RUN: printf '\020\377\020\255' > %t.wrapped
// RUN: not %run %t %t.wrapped 2>&1 | FileCheck %s --check-prefix=WRAPPED
// WRAPPED: was linked by clang 17 or before; use clang 18 to 23
//
// RUN: not %run %t 4 version 2>&1 | FileCheck %s --check-prefix=VERSION -DN=4
// RUN: not %run %t 6 version 2>&1 | FileCheck %s --check-prefix=VERSION -DN=6
// VERSION: kernel arguments of version [[N]] are not supported; use clang 18 to 23
//
// RUN: %if clang-18 %{ not %run %t.nameless 2>&1 | FileCheck %s --check-prefix=NAMELESS %} %else %{ %run %t.nameless %}
// NAMELESS: does not show whether clang 18 or an earlier one compiled the region
#include "by_hand.h"

int __tgt_target_kernel(void* location, long device, int teams, int threads, const void* region,
                        void* arguments);

int main(int argc, char** argv) {
  if (argc == 3) {
    long arguments[13] = {argv[1][0] - '0'};
    return __tgt_target_kernel(NULL, 0, 1, 1, main, arguments);
  }
  if (argc == 2) return __tgt_target(0, register_kernel(argv[1], "any"), 0, NULL, NULL, NULL, NULL);
  int a = 1, b = 2;
  const float step = 20;
#pragma omp target map(a, b)
  {
    a += 10;
    b += (int)step;
  }
  EXPECT(a == 11 && b == 22);
}
