// Splits an integral over all devices, from one thread, and prints how long each was busy.
#include <math.h>
#include <omp.h>
#include <sluice/events.h>
#include <stdio.h>
#include <stdlib.h>

enum { kMostDevices = 64, kSteps = 1 << 25 };

static void check(sluice_status status) {
  if (status == SLUICE_SUCCESS) return;
  fprintf(stderr, "%s\n", sluice_last_error());
  exit(1);
}

/// Of 4 / (1 + x^2) from 0 to 1.
static double integrate(int devices) {
  double parts[kMostDevices] = {0};
  for (int device = 0; device < devices; ++device) {
    const long first = (long)kSteps * device / devices;
    const long end = (long)kSteps * (device + 1) / devices;
    double* const part = &parts[device];
#pragma omp target device(device) nowait map(tofrom : part[0 : 1])
#pragma omp teams distribute parallel for reduction(+ : part[0 : 1])
    for (long i = first; i < end; ++i) {
      const double x = ((double)i + 0.5) / (double)kSteps;
      part[0] += 4 / (1 + x * x) / (double)kSteps;
    }
  }
#pragma omp taskwait
  double sum = 0;
  for (int device = 0; device < devices; ++device) sum += parts[device];
  return sum;
}

int main(void) {
  const int devices = omp_get_num_devices();
  if (devices < 1 || devices > kMostDevices) {
    fprintf(stderr, "there are %d devices; this needs 1 to %d\n", devices, kMostDevices);
    return 1;
  }
  integrate(devices);  // A device's first region starts it.

  sluice_timer timer = NULL;
  double busy[kMostDevices];
  check(sluice_timer_start(&timer));
  const double start = omp_get_wtime();
  const double pi = integrate(devices);
  const double whole = omp_get_wtime() - start;
  check(sluice_timer_stop(timer, busy, kMostDevices));

  for (int device = 0; device < devices; ++device)
    printf("device %d: busy for %.3f ms\n", device, busy[device] * 1e3);
  printf("pi = %.9f, in %.3f ms\n", pi, whole * 1e3);
  return fabs(pi - acos(-1)) < 1e-9 ? 0 : 1;
}
