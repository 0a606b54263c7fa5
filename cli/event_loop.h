/* The event loop of a command that starts workers, and its end by SIGINT, SIGTERM or SIGHUP. */
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

/* NULL, after logging an error, if there can be none. */
sd_event *event_loop_open(void);
/* Takes NULL. */
void event_loop_close(sd_event *loop);
/* Runs the loop until `*done` is set. False if a signal or an error came first; both get reported. */
bool event_loop_wait(sd_event *loop, const bool *done);
/* Ends the process by the signal that was caught, if any, so that a calling shell stops too. */
void event_loop_die_if_interrupted(void);
/* As event_loop_wait, whatever signal has come: for work that is sure to end soon. */
void event_loop_finish(sd_event *loop, const bool *done);
