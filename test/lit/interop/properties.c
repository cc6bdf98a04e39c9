// The standard queries, and Sluice's own functions on objects that cannot serve them.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t | FileCheck %s --check-prefixes=CHECK,%{device}
// host: fr_id 100, fr_name host, vendor 0, vendor_name unknown
// cuda: fr_id 1, fr_name cuda, vendor 11, vendor_name nvidia
// hsa: fr_id 7, fr_name hsa, vendor 1, vendor_name amd
// hsa: device_context: the property has no value on this device
// host: device_context: the property has no value on this device
// cuda: device_context: success
// CHECK: targetsync as a number: the property is a pointer: use omp_get_interop_ptr
// host: cuBLAS and cuSOLVER need an object of a CUDA device
// CHECK: the host function is null
// CHECK: the interop object is omp_interop_none
// CHECK: the interop object was never initialised, or is destroyed
#include <sluice/sluice.h>

#include "test.h"

int main(void) {
  const int last = omp_get_num_devices() - 1;
  int code = omp_irc_other;
  omp_interop_t object = omp_interop_none, other = omp_interop_none;
#pragma omp interop init(target, targetsync : object) device(last)
#pragma omp interop init(targetsync : other) device(last)
  printf("%s %ld, %s %s, %s %ld, %s %s\n", omp_get_interop_name(object, omp_ipr_fr_id),
         omp_get_interop_int(object, omp_ipr_fr_id, NULL),
         omp_get_interop_name(object, omp_ipr_fr_name),
         omp_get_interop_str(object, omp_ipr_fr_name, NULL),
         omp_get_interop_name(object, omp_ipr_vendor),
         omp_get_interop_int(object, omp_ipr_vendor, NULL),
         omp_get_interop_name(object, omp_ipr_vendor_name),
         omp_get_interop_str(object, omp_ipr_vendor_name, NULL));
  EXPECT(omp_get_interop_int(object, omp_ipr_device_num, &code) == last && code == omp_irc_success);
  const void* stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
  EXPECT(stream && stream != omp_get_interop_ptr(other, omp_ipr_targetsync, NULL));
  EXPECT(omp_get_num_interop_properties(object) == 0);
  EXPECT(omp_get_interop_type_desc(object, omp_ipr_targetsync));

  omp_get_interop_ptr(object, omp_ipr_device_context, &code);
  printf("device_context: %s\n", omp_get_interop_rc_desc(object, code));
  EXPECT(omp_get_interop_int(object, omp_ipr_targetsync, &code) == 0);
  printf("targetsync as a number: %s\n", omp_get_interop_rc_desc(object, code));
  EXPECT(!omp_get_interop_ptr(object, omp_ipr_fr_id, &code) && code == omp_irc_type_int);
  EXPECT(!omp_get_interop_ptr(object, omp_ipr_fr_name, &code) && code == omp_irc_type_str);
  EXPECT(!omp_get_interop_ptr(object, omp_ipr_platform, &code) && code == omp_irc_no_value);
  EXPECT(!omp_get_interop_ptr(object, 0, &code) && code == omp_irc_out_of_range);
  EXPECT(!omp_get_interop_name(object, omp_ipr_first - 1));

  if (omp_get_interop_int(object, omp_ipr_fr_id, NULL) == SLUICE_IFR_HOST) {
    EXPECT(!sluice_cublas(object) && !sluice_cusolver(object));
    puts(sluice_last_error());
  }
  EXPECT(sluice_enqueue_host_function(object, NULL, NULL) == SLUICE_INVALID_ARGUMENT);
  puts(sluice_last_error());
  omp_interop_t stale = object;
#pragma omp interop destroy(object) destroy(other)
  EXPECT(!sluice_cublas(object));
  puts(sluice_last_error());
  EXPECT(!sluice_cusolver(stale));
  puts(sluice_last_error());
  EXPECT(!omp_get_interop_ptr(stale, omp_ipr_targetsync, &code) && code == omp_irc_other);
}
