#!/bin/bash
# shellcheck disable=SC2154 # bench/history and daemon.sh set the rest
# Each measure_NAME adds rows to the table.

# usage: row TITLE FIGURE UNIT [MOST]
row() {
	awk -v title="$1" -v figure="$2" -v unit="${3:+ $3}" -v most="${4-}" 'BEGIN {
		shown = sprintf(figure >= 100 ? "%.0f" : "%.3g", figure)
		verdict = most == "" ? "-" : figure != "" && figure + 0 <= most + 0 ? "met" : "missed"
		printf "| %s | %s%s | %s | %s |\n", title, shown, unit, most == "" ? "-" : "at most " most unit, verdict
	}' | tee -a "$scratch/rows" >&2
}

measure_disk() {
	local most=''
	[ "$devices" != 8 ] || most=500
	row "on disk" "$(stat -c %s "$history"/gpuvet.db* | jq -s 'add / 1e6')" MB "$most"
}

# usage: time_query ROUTE
time_query() {
	for _ in 1 2 3 4 5; do
		api "$1" -o "$scratch/answer" -w '%{time_total}\n'
	done >"$scratch/times"
	row "\`$1\`: slowest of 5" "$(jq -s 'max * 1000' "$scratch/times")" ms 50
}

measure_queries() {
	local card=device=nvidia-card03 most=limit=1000 check=check=throughput.memory_bandwidth route
	local fortnight oldest newest
	daemon_need
	fortnight=from=$(date -u -d '14 days ago' +%FT%TZ)
	oldest=$(ask "SELECT min(id) FROM results WHERE outcome = 'fail'")
	newest=$(ask 'SELECT max(id) FROM results WHERE known_id NOT NULL')
	for route in runs "runs?$most" "runs?$card&$most" "runs?outcome=fail&$most" "runs?$card&outcome=crash" \
		"runs?$most&before=$(ask "SELECT min(id) + 5000 FROM runs WHERE outcome = 'pass'")" \
		"runs/$(ask 'SELECT min(id) FROM runs')" "runs/$(ask "SELECT max(id) FROM runs WHERE profile = 'deep'")" \
		"incidents?$most" "incidents/$(ask 'SELECT max(id) FROM incidents')" "comparisons?$most" \
		"days?$most" "days?$card&$most" "days?$check&$most" "days?$card&$check&$most" "days?check=no.such_check" \
		"results/$oldest" "results/$newest" "results/$newest/reproducer.c" "results/$newest/report.md" \
		"grid?$card" "grid?$card&$fortnight" "series?$card" "series?$card&$fortnight" "series?$card&$check" \
		"series?$card&$check&$fortnight"; do
		time_query "$route"
	done
}

measure_export() {
	local before cpu size
	daemon_need
	before=$(daemon_resident_mb) cpu=$(daemon_cpu_ns)
	# This makes the peak start again from what is resident now.
	echo 5 >"/proc/$daemon_pid/clear_refs"
	size=$(api export.csv -o /dev/null -w '%{size_download}')
	row "export of everything ($((size / 1000000)) MB of CSV): processor" "$(jq -n "($(daemon_cpu_ns) - $cpu) / 1e9")" s
	row "export of everything: peak resident (from $before MB)" \
		"$(awk '/^VmHWM:/ { print $2 * 1024 / 1e6 }' "/proc/$daemon_pid/status")" MB
}

load_status() {
	"$build/history-load" "${daemon_url##*:}" /api/v1/status 10000 $((seconds * 10000)) >"$scratch/load"
}

load_row() {
	row "status at 10,000/s$1: p99 (median $(jq .p50 "$scratch/load") ms)" "$(jq .p99 "$scratch/load")" ms 5
}

# One backup follows another until the load ends.
load_during_backups() {
	local load backup ended=''
	load_status &
	load=$!
	while kill -0 "$load" 2>/dev/null; do
		"$build/gpuvet" backup "$scratch/backup" --state-dir "$history" >/dev/null &
		backup=$!
		wait -n -p ended "$load" "$backup"
		if [ "$ended" = "$load" ]; then
			kill "$backup" 2>/dev/null || true
			wait "$backup" 2>/dev/null || true
		fi
		rm -f "$scratch"/backup*
	done
}

measure_status() {
	daemon_need
	load_status
	load_row ''
	load_during_backups
	load_row ', during a backup'
	touch "$scratch/hang"
	daemon_trigger --devices nvidia-card00
	wait_until "a worker" status_holds 'any(.devices[]; .activity == "running")'
	load_status
	daemon_has_worker || refuse "the worker did not hang for as long as the load; lower --seconds"
	load_row ', while a worker hangs'
	# Stopping drops the run, so the hang leaves no incident in the history.
	daemon_stop
	rm "$scratch/hang"
}

measure_idle() {
	local before
	daemon_need
	before=$(daemon_cpu_ns)
	sleep "$seconds"
	row "idle: processor" "$(jq -n "($(daemon_cpu_ns) - $before) / $seconds / 1e7")" "% of a core" 0.1
	row "idle: resident" "$(daemon_resident_mb)" MB 16
	row "idle: workers" "$(daemon_workers)" '' 0
	row "idle: open devices" $(($(daemon_descriptors '/dev/dri/*') + $(daemon_descriptors '/dev/nvidia*') + \
	$(daemon_descriptors /dev/kfd))) '' 0
}

newest_run() {
	api 'runs?limit=1' | jq '.runs[0].id'
}

has_run() {
	(($(newest_run) >= $1))
}

# usage: run_then_rest COUNT
run_then_rest() {
	local control=(--url "$daemon_url" --token-file "$daemon_state/token")
	wait_until "$1 runs" has_run $(($(newest_run) + $1))
	"$build/gpuvet" pause "${control[@]}" >/dev/null
	wait_until "rest" daemon_rests
	resident=$(daemon_resident_mb) descriptors=$(daemon_descriptors)
	"$build/gpuvet" resume "${control[@]}" >/dev/null
}

# Each run has a pass, a known defect and a throughput check, with its baseline.
measure_growth() {
	local resident descriptors first_resident first_descriptors
	daemon_stop
	mkdir "$scratch/copy"
	cp --reflink=auto "$history"/gpuvet.db* "$scratch/copy/"
	daemon_start "$scratch/copy" --interval 10ms --check indexing.ids --check offset.beyond_32_bits --check throughput.fp32
	run_then_rest $((runs / 10 + devices))
	first_resident=$resident first_descriptors=$descriptors
	run_then_rest "$runs"
	# The heap's layout moves the figure by some pages; a leak of 32 bytes a run, the least there is, would show.
	row "growth over $runs runs: resident (from $first_resident MB)" "$(jq -n "$resident - $first_resident")" MB 0.3
	row "growth over $runs runs: descriptors (from $first_descriptors)" $((descriptors - first_descriptors)) '' 0
	daemon_stop
	rm -r "$scratch/copy"
}

measure_kills() {
	local failed=0
	GPUVET_BUILD_DIR=$build GPUVET_TEST_KILLS=200 node --test "$here/../tests/scenarios/kills.test.js" >&2 || failed=1
	row "200 random SIGKILLs: tests failed" "$failed" '' 0
}
