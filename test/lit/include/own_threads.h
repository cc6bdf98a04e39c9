// What Linux says about the threads of this process.
#ifndef SLUICE_OWN_THREADS_H
#define SLUICE_OWN_THREADS_H

#include <glob.h>
#include <string.h>

#include "test.h"

struct Thread {
  int id;
  char name[32];
  char state;  // 'R' while it runs or could, 'S' while it sleeps.
  long switches;
};

static inline int read_thread(const char* path, struct Thread* thread) {
  FILE* file = fopen(path, "r");
  if (!file) return 0;
  memset(thread, 0, sizeof *thread);
  for (char line[256]; fgets(line, sizeof line, file);) {
    const char* const value = strchr(line, '\t');
    if (!value) continue;
    if (strstr(line, "Name:") == line) snprintf(thread->name, sizeof thread->name, "%s", value + 1);
    if (strstr(line, "Pid:") == line) thread->id = (int)strtol(value, NULL, 10);
    if (strstr(line, "State:") == line) thread->state = value[1];
    if (strstr(line, "ctxt_switches:")) thread->switches += strtol(value, NULL, 10);
  }
  fclose(file);
  return 1;
}

// Returns how many of Sluice's own there are.
static inline int list_runtime_threads(struct Thread* threads, int most) {
  glob_t files;
  EXPECT(glob("/proc/self/task/*/status", 0, NULL, &files) == 0);
  int count = 0;
  for (size_t i = 0; i < files.gl_pathc && count < most; ++i) {
    if (read_thread(files.gl_pathv[i], &threads[count]) && strstr(threads[count].name, "sluice-"))
      ++count;
  }
  globfree(&files);
  return count;
}

// Starts each kind: queues, the watcher, workers, copy threads and, in the flood, submit threads.
static inline void start_runtime_threads(void) {
  static char large[1 << 20];
  int x = 0;
#pragma omp target nowait map(tofrom : large)
  ++large[0];
  for (int k = 0; k < 200; ++k) {
#pragma omp target nowait
#pragma omp parallel num_threads(1)
    pause_us(1);
  }
  for (int k = 0; k < 3; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    {
      pause_us(2000);
      ++x;
    }
#pragma omp target nowait depend(inout : x) map(tofrom : x) if (0)
    ++x;
  }
#pragma omp taskwait
  EXPECT(x == 6);
}

#endif
