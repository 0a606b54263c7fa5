gpuvetd(1) "gpuvet @VERSION@" "gpuvet"

# NAME

gpuvetd - validate every GPU on a schedule

# SYNOPSIS

*gpuvetd* [_OPTION_]...

# DESCRIPTION

*gpuvetd* runs OpenCL validation kernels on every GPU at intervals, stores the results in SQLite, and serves them over
HTTP as a dashboard, a table, JSON and Prometheus metrics. Only short-lived workers load a driver, and they make way for
other jobs.

It stays in the foreground and logs to standard error. As *gpuvet.service*, it shows the rig's verdict in
*systemctl status gpuvet*.

# OPTIONS

An option overrides its setting, which *gpuvet.ini*(5) describes in full. Defaults are in parentheses.
A value follows its option after a space or *=*. Durations read 500ms, 90s, 15m, 1h30m or 7d.

@REFERENCE@

# ENVIRONMENT

*GPUVET_KERNEL_LOG*
	A file to follow in place of _/dev/kmsg_, with records in the same format.

# SIGNALS

*SIGHUP*
	Reads the configuration, your own checks, the known defects, the token and the webhook's file again. Options still
	override the file. A wrong check is skipped. If anything else is wrong, the old configuration stays in force,
	and the log and the status name the line.

*SIGTERM*, *SIGINT*
	Stops. Finished runs are stored. A run in progress is dropped, unless it has found a wrong answer.

# EXIT STATUS

*0*
	Stopped by a signal.

*1*
	Could not start: the port, the state directory, the database or the worker.

*2*
	A wrong option, setting or file of known defects.

With no driver or no GPU the daemon stays up, says why, and reports the rig as untested.

# JOURNAL

Entries carry the fields *GPUVET_DEVICE*, *GPUVET_CHECK*, *GPUVET_RUN* and *GPUVET_INCIDENT*, where they apply:

	*journalctl GPUVET_CHECK=memory.patterns*

# FILES

_@sysconfdir@/gpuvet/gpuvet.ini_
	The configuration. It may be absent.

_@sysconfdir@/gpuvet/checks.d/_
	Your own checks, one .cl file each.

_@sysconfdir@/gpuvet/known-defects.d/_
	Known bugs of drivers, besides those that gpuvet ships.

_/var/lib/gpuvet/_
	The service's state: the database and the token. *gpuvetd --help* names the folder that it would use for you.

_/var/cache/gpuvet/_
	The service's compiled kernels.

# SEE ALSO

*gpuvet*(1), *gpuvet.ini*(5)

The whole manual starts at _@docdir@/README.md_.
