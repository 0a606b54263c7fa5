gpuvet(1) "gpuvet @VERSION@" "gpuvet"

# NAME

gpuvet - test whether every GPU still computes the right answers

# SYNOPSIS

*gpuvet* _COMMAND_ [_FLAG_]...++
*gpuvet* *--help* | *--version*

# DESCRIPTION

*gpuvet* runs OpenCL validation kernels on the GPUs of this machine and compares their results with the host's. It also
queries and controls *gpuvetd*(1), which does the same on a schedule and keeps the history.

A value follows its flag after a space or *=*. Durations read 500ms, 90s, 15m, 1h30m or 7d. Every command takes *--help*.

Results go to standard output; warnings, errors and progress go to standard error. Only a terminal gets colour and lines
of progress.

# COMMANDS

@REFERENCE@

# SELECTING DEVICES

A SELECTOR is a list of terms with commas between them. Letter case does not matter.

*gpu*, *cpu*, *accelerator*, *other*, *all*
	The devices of that type.

An id, a UUID, a PCI address or a serial number, as *gpuvet devices* shows them
	That device. Globs work, as in '0000:4?:00.0'.

Any other text or glob, such as h100
	The devices whose name contains or matches it. A number under 100 matches no part of a name.

*!*_TERM_
	Leaves those devices out. A list of only such terms starts from *gpu*.

# FINDING THE DAEMON

The address is the first of *--url*, $GPUVET_URL, *listen* in the daemon's configuration file, and http://127.0.0.1:9477.

A command that changes something needs the daemon's token. It takes the first of *--token-file*, $GPUVET_TOKEN,
$GPUVET_TOKEN_FILE, and the file _token_ in *--state-dir*. With none of those, it looks for the token of a daemon on this
machine. _@docdir@/docs/api.md_ says where, and covers https, proxies and time limits.

# EXIT STATUS

Unless a command says otherwise:

*0*
	Success; for a run, no fault but known defects.

*1*
	A fault on any device that is no known defect, or a change that the daemon cannot make.

*2*
	A wrong command, flag, value, check file or file of known defects, or a token that is missing or refused.

*3*
	No answer: a device was not tested, the daemon did not answer, or the output could not be written.

*125*
	With *gpuvet run --bisect*: the driver could not be tested.

# SIGNALS

SIGINT, SIGTERM and SIGHUP make *gpuvet run* kill its workers. It prints the runs that had finished, and what fuzz has
found, and then ends by the same signal. *gpuvet qualify* stops, writes its record, and ends likewise.

# ENVIRONMENT

*GPUVET_URL*, *GPUVET_TOKEN*, *GPUVET_TOKEN_FILE*
	The daemon's address, its token, and a file that holds the token.

*KUBERNETES_SERVICE_HOST*, *KUBERNETES_SERVICE_PORT*
	The API server of *gpuvet kubernetes*, as the kubelet sets them. It has 5 s for each answer, and no proxy is used.

*NO_COLOR*
	Turns colour off. TERM=dumb turns off the lines of progress too.

Workers inherit OpenCL's variables, such as *OCL_ICD_VENDORS* and *RUSTICL_ENABLE*.

# FILES

_@sysconfdir@/gpuvet/gpuvet.ini_
	The daemon's configuration, which tells where it listens.

_@sysconfdir@/gpuvet/checks.d/_
	Your own checks, one .cl file each.

_@sysconfdir@/gpuvet/known-defects.d/_
	Known bugs of drivers, besides those that gpuvet ships.

_/var/lib/gpuvet/token_
	The service's token. Root and the group gpuvet can read it.

# EXAMPLES

Test every GPU now:

	*gpuvet run*

Return a repaired node to service:

	*sudo gpuvet qualify --note "new riser"*

Run a check of your own, and excuse no fault:

	*gpuvet run --expect /dev/null average.cl*

Keep the daemon off the GPUs during a driver upgrade, and test afterwards:

	*sudo gpuvet pause --hold upgrade*++
*sudo gpuvet resume upgrade*++
*sudo gpuvet trigger --wait*

# SEE ALSO

*gpuvetd*(1), *gpuvet.ini*(5)

The whole manual starts at _@docdir@/README.md_.
