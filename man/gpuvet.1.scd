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

An id, a UUID or a PCI address, as *gpuvet devices* shows them
	That device. Globs work, as in '0000:4?:00.0'.

Any other text or glob, such as h100
	The devices whose name contains or matches it.

*!*_TERM_
	Leaves those devices out. A list of only such terms starts from *gpu*.

# FINDING THE DAEMON

The address is the first of *--url*, $GPUVET_URL, *listen* in the daemon's configuration file, and http://127.0.0.1:9477.
It may be http or https, with a path prefix; rig7:9477 stands for http://rig7:9477. The usual proxy variables apply,
except to loopback. Redirects are not followed. The daemon has 5 s to accept the connection and 15 s in all, or 30 s for
a change. Its answer may be up to 16 MiB.

A command that changes something needs the daemon's token. It takes the first of *--token-file*, $GPUVET_TOKEN,
$GPUVET_TOKEN_FILE, and the file _token_ in *--state-dir*.

With none of those, and only for an address on loopback with no path prefix, it tries these files until the daemon
accepts one: the configuration's *token_file*; then _token_ in its *state_dir*, in $STATE_DIRECTORY, in
$XDG_STATE_HOME/gpuvet, in ~/.local/state/gpuvet, in the installation's var/lib/gpuvet and in /var/lib/gpuvet.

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
