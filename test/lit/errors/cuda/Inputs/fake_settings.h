// What the parts of the fake driver and the fake libraries share.
#ifndef SLUICE_TEST_FAKE_SETTINGS_H
#define SLUICE_TEST_FAKE_SETTINGS_H

#include <stdlib.h>

enum { kMostSharedBytes = 100000 };

static inline int setting(const char* name, int otherwise) {
  const char* value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : otherwise;
}

#endif
