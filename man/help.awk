# Turns the --help of gpuvetd, or of a command of gpuvet, into roff.
/^usage: / { print bold(substr($0, length("usage: ") + 1)); next }
/^$/ { is_after_gap = 1; next }

/^  --/ {
	help = substr($0, length("  " $1) + 1)
	has_value = help ~ /^ ([A-Z]|[a-z]+\|)/
	if (has_value) help = substr(help, length(" " $2) + 1)
	sub(/^ +/, "", help)
	print ".TP"
	print bold($1) (has_value ? " " italic($2) : "")
	if (help != "") print prose(help)
	is_after_gap = 0
	next
}

{
	if (is_after_gap || /^Exit status/) print ".PP"
	is_after_gap = 0
	sub(/^ +/, "")
	print prose($0)
}
