# Text for roff. Hyphens and quotes stay ASCII, so that what is copied from a page works in a shell.
function roff(text,    out, i, letter) {
	out = text ~ /^\./ ? "\\&" : ""
	for (i = 1; i <= length(text); i++) {
		letter = substr(text, i, 1)
		if (letter == "\\") letter = "\\e"
		else if (letter == "-") letter = "\\-"
		else if (letter == "'") letter = "\\(aq"
		else if (letter == "\"") letter = "\\(dq"
		else if (letter == "`") letter = "\\(ga"
		out = out letter
	}
	return out
}

function bold(text) { return "\\fB" roff(text) "\\fR" }
function italic(text) { return "\\fI" roff(text) "\\fR" }

# What stands in `backquotes` becomes bold, also across lines.
function prose(text,    pieces, count, i, out) {
	count = split(text, pieces, "`")
	for (i = 1; i <= count; i++) {
		if (i > 1) out = out ((quoting = !quoting) ? "\\fB" : "\\fR")
		out = out roff(pieces[i])
	}
	return out
}
