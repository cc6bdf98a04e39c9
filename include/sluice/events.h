/* Events and timers. None of them depends on a current device, and all functions are thread safe.
 */
#ifndef SLUICE_EVENTS_H
#define SLUICE_EVENTS_H

#include "linalg.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A place in a queue or on an interop object, and the time at which the device got there. */
/* NOLINTNEXTLINE(modernize-use-using) */
typedef struct sluice_opaque_event* sluice_event;

/* An event has no device until it is recorded, and then that of its last recording. */
sluice_status sluice_event_create(sluice_event* event);

/* Does not wait, and ignores a null event. */
sluice_status sluice_event_destroy(sluice_event event);

/* Puts the event behind the earlier calls. Waits for an earlier recording are not affected. */
sluice_status sluice_event_record(sluice_event event, sluice_queue queue);

/* Puts the event behind the object's constructs, its stream's work and its queue's calls. */
sluice_status sluice_event_record_on_interop(sluice_event event, void* interop);

/* These refuse an event that has never been recorded. */

sluice_status sluice_event_query(sluice_event event, int* is_reached);
sluice_status sluice_event_synchronize(sluice_event event);

/* Later calls follow the event, which may be of another device. Does not wait. */
sluice_status sluice_queue_wait_event(sluice_queue queue, sluice_event event);

/* Waits for both. They must be of one device, since each device has its own clock. */
sluice_status sluice_event_elapsed(sluice_event start, sluice_event stop, double* seconds);

/* Measures how long each device is busy: with at least one of the regions, copies and calls on
 * queues that reach it while the timer runs. Wait for earlier work before starting one. */
/* NOLINTNEXTLINE(modernize-use-using) */
typedef struct sluice_opaque_timer* sluice_timer;

sluice_status sluice_timer_start(sluice_timer* timer);

/* Waits for that work and for all threads' pending calls, and ends the timer. It delivers no `info`
 * or `result`. `seconds` gets a value for each device; `count` must be at least their number. */
sluice_status sluice_timer_stop(sluice_timer timer, double* seconds, int count);

#ifdef __cplusplus
}
#endif

#endif
