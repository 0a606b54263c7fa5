#!/bin/bash
# shellcheck disable=SC2154,SC2016 # the other files set variables; jq expands its own
# Measures which of the tests' planted faults quick catches on a real device.

# Prints "CHECK FAULT" for each row of the table, but for those that need deep. A GPU machine seldom has node.
list_planted_faults() {
	awk -F "'" '/^const faultsByCheck/, /^};/ {
		if (/^    \047/) check = $2
		if (!/profile:/ && match($0, /\[\047[a-z0-9_]+\047,/)) print check, substr($0, RSTART + 2, RLENGTH - 4)
	}' "$here/../tests/catalogue/faults.js" |
		grep -wFf <("$program" checks --json | jq -r '.checks[] | select(.profiles | index("quick")).name')
}

# Only a wrong answer counts: a crash or an error may be the planted code's own.
planted_verdict() {
	jq -r '[.runs[0].results[] | select(.outcome == "fail").known.id]
		| if any(. == null) then "caught" elif any(. == "unadvertised") then "unadvertised" else "missed" end' "$scratch/run.json"
}

# usage: try_planted_fault "CHECK FAULT"
# Tries the fault's own check, then its family and then all of quick, each on one of the table's three seeds.
try_planted_fault() {
	local check fault
	read -r check fault <<<"$1"
	planted_run "name=$fault" --seed 1 --check "$check" || true
	[ "$(planted_verdict)" != missed ] || planted_run "name=$fault" --seed 2 --check "${check%.*}" || true
	[ "$(planted_verdict)" != missed ] || planted_run "name=$fault" --seed 0 || return
	echo "$(planted_verdict) $fault"
}

measure_planted() {
	local faults verdict
	use_cache on
	gpuvet_run --seed 0 || return
	mapfile -t faults < <(list_planted_faults)
	for_each try_planted_fault "${faults[@]}" >"$scratch/verdicts" || return
	grep -c '^caught' "$scratch/verdicts" >"$scratch/caught.series" || true
	table_add caught "planted faults that \`quick\` catches, of ${#faults[@]}" faults
	for verdict in unadvertised missed; do
		! grep -q "^$verdict" "$scratch/verdicts" || table_note "$verdict: $(sed -n "s/^$verdict //p" "$scratch/verdicts" | sort | xargs)"
	done
}
