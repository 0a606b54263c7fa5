#!/bin/bash
# shellcheck disable=SC2154 # process.sh sets scratch
# Gathers rows and notes, and prints them as Markdown.

# usage: table_add SERIES TITLE UNIT [at-most|at-least TARGET [PEER-NAME PEER-FIGURE]]
# Uses the series up. An empty target or figure is none.
table_add() {
	jq -rs --arg title "$2" --arg unit "$3" --arg sense "${4-}" --arg target "${5-}" \
		--arg peer "${6-}" --arg peer_figure "${7-}" '
		def digits: if . >= 100 or . == 0 then round
			else pow(10; 2 - (log10 | floor)) as $scale | (. * $scale | round) / $scale end;
		def figure: "\(tonumber | digits) \($unit)";
		sort | ((.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2) as $median
		| [$title,
			($median | figure) + if length > 1 then " (\(min | digits) to \(max | digits), n=\(length))" else "" end,
			if $peer_figure == "" then "-" else "\($peer): \($peer_figure | figure)" end,
			if $target == "" then "-" else "\($sense | sub("-"; " ")) \($target | figure)" end,
			if $target == "" then "-"
			elif ($median - ($target | tonumber)) * (if $sense == "at-most" then 1 else -1 end) <= 0 then "met"
			else "missed" end]
		| "| \(join(" | ")) |"' "$scratch/$1.series" | tee -a "$scratch/rows" >&2
	rm "$scratch/$1.series"
}

# usage: table_add_failure MEASURE
table_add_failure() {
	rm -f "$scratch"/*.series
	echo "| $1 | no figure: a run did not count | - | - | missed |" >>"$scratch/rows"
}

# Prints a driver's words as a code span, in which Markdown and HTML stay text.
table_quote() {
	local tick='`'
	echo "$tick${1//[${tick}[:cntrl:]]/ }$tick"
}

table_note() {
	echo "- $1" >>"$scratch/notes"
}

# usage: table_print HEADING
# Fails if a target was missed.
table_print() {
	printf '%s\n\n| measure | gpuvet: median (range) | peer | target | verdict |\n|---|---|---|---|---|\n' "$1"
	cat "$scratch/rows"
	[ ! -e "$scratch/notes" ] || printf '\n%s\n' "$(<"$scratch/notes")"
	[[ $(<"$scratch/rows") != *'| missed |'* ]]
}
