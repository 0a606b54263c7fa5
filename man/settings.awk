# Turns the commented gpuvet.ini into roff: a comment describes the settings that follow it.
/^\[/ { print ".SS " roff($0); is_in_section = 1; next }
!is_in_section { next }

/^#[a-z_]+ *=/ {
	print settings++ ? ".TQ" : ".TP"
	key = substr($0, 2)
	sub(/ *=.*/, "", key)
	print bold(key) roff(substr($0, length(key) + 2))
	next
}

/^#/ {
	if (settings) finish()
	sub(/^# */, "")
	if ($0 != "") comment = comment prose($0) "\n"
	next
}

{ finish() }
END { finish() }

function finish() {
	printf "%s%s", comment != "" && !settings ? ".PP\n" : "", comment
	comment = ""
	settings = 0
}
