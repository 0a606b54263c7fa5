#!/bin/bash
# shellcheck disable=SC2154,SC2016 # the other files set variables; jq expands its own
# Measures one run of generated kernels: its rate, its findings and what it takes of the machine.

fuzz_seed=2026
fuzz_sample_seconds=10

# Prints the ticks in which the machine's cores worked, and all their ticks.
processor_ticks() {
	local _ user nice system idle iowait irq softirq steal busy
	read -r _ user nice system idle iowait irq softirq steal _ </proc/stat
	busy=$((user + nice + system + irq + softirq))
	echo "$busy $((busy + idle + iowait + steal))"
}

# usage: descendants_kib PID
# Pages that several of the processes share count once for each.
descendants_kib() {
	local file status pid total=0
	local -A parents=() sizes=()
	for file in /proc/[0-9]*/status; do
		status='' pid=${file//[^0-9]/}
		{ read -rd '' status <"$file"; } 2>/dev/null || true
		if [[ $status =~ PPid:[[:space:]]*([0-9]+) ]]; then parents[$pid]=${BASH_REMATCH[1]}; fi
		if [[ $status =~ VmRSS:[[:space:]]*([0-9]+) ]]; then sizes[$pid]=${BASH_REMATCH[1]}; fi
	done
	for pid in "${!sizes[@]}"; do
		local ancestor=$pid
		while [ "$ancestor" != "$1" ] && [ "$ancestor" != 0 ]; do ancestor=${parents[$ancestor]-0}; done
		[ "$ancestor" = 0 ] || total=$((total + ${sizes[$pid]}))
	done
	echo "$total"
}

# usage: fuzz_watch PID
# Samples until the process ends, into $scratch/samples.
fuzz_watch() {
	local busy all busy_before all_before second=0
	: >"$scratch/samples"
	read -r busy_before all_before < <(processor_ticks)
	while sleep 1 && kill -0 "$1" 2>/dev/null; do
		((++second % fuzz_sample_seconds == 0)) || continue
		read -r busy all < <(processor_ticks)
		jq -n --argjson busy $((busy - busy_before)) --argjson all $((all - all_before)) \
			--argjson cores "$(nproc --all)" --argjson kib "$(descendants_kib "$1")" \
			'{cores: (if $all > 0 then $cores * $busy / $all else null end), memory: ($kib * 1024 / 1e6)}' \
			>>"$scratch/samples"
		busy_before=$busy all_before=$all
	done
}

# usage: fuzz_add_peak FIELD TITLE UNIT
# A short run has no sample, and some sandboxes count no ticks; either leaves the row out.
fuzz_add_peak() {
	jq -s "map(.$1) | max | numbers" "$scratch/samples" >"$scratch/$1.series"
	if [ -s "$scratch/$1.series" ]; then table_add "$1" "$2" "$3"; else table_note "$2: no sample"; fi
}

# usage: fuzz_add JQ-FILTER TITLE UNIT [at-most|at-least TARGET]
# The filter sees the run's $summary and its $faults. No value, no row.
fuzz_add() {
	jq '.runs[0].results | (.[] | select(.variant == "programs")) as $summary
		| map(select(.outcome | IN("fail", "crash", "timeout", "error"))) as $faults | '"$1" \
		"$scratch/run.json" >"$scratch/fuzz.series"
	[ ! -s "$scratch/fuzz.series" ] || table_add fuzz "${@:2}"
}

# Findings are what the run is for, so they do not spoil its figures.
measure_fuzz() {
	local pid status=0 finding flags=()
	[ "$(device_field type)" != cpu ] || flags+=(--jobs 2)
	[ -z "$keep" ] || flags+=(--report "$keep")
	use_cache on
	gpuvet_exec --profile fuzz --seed "$fuzz_seed" --duration "${duration:-$(target 5m 10m)}" "${flags[@]}" &
	pid=$!
	fuzz_watch "$pid"
	wait "$pid" || status=$?
	[ -z "$keep" ] || cp "$scratch/run.json" "$keep/fuzz.json"
	if ((status > 1)) || ! jq -es '.[0].runs[0] | .counts.busy == 0
		and any(.results[]?; .variant == "programs" and .outcome == "pass")' "$scratch/run.json" >/dev/null; then
		say "the run found no kernel right, was stopped or found the device busy (exit status $status)"
		return 1
	fi
	fuzz_add '$summary.wall_ns / 1e9' '`fuzz`: length of the run' s
	fuzz_add '$summary.metrics.programs.value' '`fuzz`: kernels that were right' kernels
	fuzz_add '$summary.metrics.rate.value' '`fuzz`: rate' kernels/s at-least "$(target 50)"
	fuzz_add '$faults | map(select(.evidence.repeatable)) | length' '`fuzz`: findings' findings
	fuzz_add '$faults | map(select(.evidence.repeatable and .outcome == "fail")) | length' \
		'`fuzz`: wrong answers among them' findings
	fuzz_add '$faults[].evidence | select(.reduced) | .lines' '`fuzz`: reduced kernels' lines at-most 24
	fuzz_add '$faults | map(select(.evidence.repeatable | not)) | length' \
		'`fuzz`: faults that did not repeat' faults at-most 0
	fuzz_add_peak cores "\`fuzz\`: most of the host's cores that were busy" cores
	fuzz_add_peak memory "\`fuzz\`: most host memory of its processes" MB
	while IFS= read -r finding; do table_note "$finding"; done < <(jq -r '.runs[0].results[]
		| select(.variant != "programs") | "\(.variant): \(.message | gsub("\n"; " "))"' "$scratch/run.json")
}
