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

# usage: fuzz_query JQ-FILTER
# The filter sees the run's $summary, its $faults and the $findings among them.
fuzz_query() {
	jq -e '.runs[0] | first(.results[] | select(.variant == "programs")) as $summary
		| (.results | map(select(.outcome | IN("fail", "crash", "timeout", "error")))) as $faults
		| ($faults | map(select(.evidence.repeatable))) as $findings | '"$1" "$scratch/run.json"
}

# usage: fuzz_add JQ-FILTER TITLE UNIT [at-most|at-least TARGET]
fuzz_add() {
	fuzz_query "$1 | numbers" >"$scratch/fuzz.series" && table_add fuzz "\`fuzz\`: $2" "${@:3}" && return
	say "the run did not report: $2"
	return 1
}

# usage: fuzz_counts EXIT-STATUS
# Findings are what the run is for, so they do not spoil its figures. A fault that was never tried again
# is not a kernel's: the worker has died, or the device would not open.
fuzz_counts() {
	(($1 <= 1)) && fuzz_query '.counts.busy == 0 and $summary.outcome == "pass"
		and $summary.evidence.processes_lost == null and all($faults[]; .evidence.repeatable != null)' >/dev/null &&
		return
	say "the run found no kernel right, lost a process, was stopped or found the device busy (exit status $1)"
	return 1
}

fuzz_add_rows() {
	fuzz_add '$summary.wall_ns / 1e9' 'length of the run' s &&
		fuzz_add '$summary.metrics.programs.value' 'kernels that were right' kernels &&
		fuzz_add '$summary.metrics.rate.value' rate kernels/s at-least "$(target 50)" &&
		fuzz_add '$findings | length' findings findings &&
		fuzz_add '$findings | map(select(.outcome == "fail")) | length' 'wrong answers among them' findings &&
		fuzz_add '$findings | map(select(.evidence.reduced | not)) | length' 'unreduced among them' findings &&
		fuzz_add '($faults | length) - ($findings | length)' 'faults that did not repeat' faults at-most 0 || return
	if fuzz_query '$findings != []' >/dev/null; then
		fuzz_add '$findings[].evidence.lines' 'length of the findings' lines &&
			fuzz_add '$findings | 100 * (map(select(.evidence.lines < 25)) | length) / length' \
				'findings under 25 lines' % at-least 90 || return
	fi
	fuzz_add_peak cores "\`fuzz\`: most of the host's cores that were busy" cores
	fuzz_add_peak memory "\`fuzz\`: most host memory of its processes" MB
}

measure_fuzz() {
	local pid status=0 finding flags=()
	[ "$(device_field type)" != cpu ] || flags+=(--jobs 2)
	[ -z "$keep" ] || flags+=(--report "$keep")
	use_cache on
	gpuvet_exec --profile fuzz --seed "$fuzz_seed" --duration "${duration:-$(target 5m 10m)}" "${flags[@]}" &
	pid=$!
	fuzz_watch "$pid"
	wait "$pid" || status=$?
	while IFS= read -r finding; do table_note "$(table_quote "$finding")"; done < <(jq -r '.runs[0].results[]
		| select(.variant != "programs") | "\(.variant // .check): \(.message | gsub("\n"; " "))"' "$scratch/run.json")
	[ -z "$keep" ] || cp -- "$scratch/run.json" "$keep/fuzz.json" || return
	fuzz_counts "$status" && fuzz_add_rows
}
