#!/bin/bash
# shellcheck disable=SC2154 # run sets job_count and layer
# Runs whole processes on the chosen device, with the drivers' caches in a known state.

# usage: process_open GPUVET SELECTOR
process_open() {
	local count
	program=$1
	scratch=$(mktemp -d)
	trap process_close EXIT
	use_cache off
	"$program" devices --devices "$2" --json >"$scratch/selected.json" || exit 2
	count=$(jq '.devices | length' "$scratch/selected.json")
	[ "$count" = 1 ] || refuse "'$2' selects $count devices; give --devices one id from 'gpuvet devices'"
	device_id=$(device_field id)
}

# A run that is being watched is in the background, and would keep the device after bench is stopped.
process_close() {
	local pid
	for pid in $(jobs -pr); do kill "$pid" 2>/dev/null || true; done
	wait
	rm -rf "$scratch"
}

device_field() {
	jq -r ".devices[0].$1" "$scratch/selected.json"
}

# usage: use_cache on|off
# Either way the cache starts empty, and the user's own is left alone.
use_cache() {
	local folder=$scratch/cache
	rm -rf "$folder"
	mkdir "$folder"
	export XDG_CACHE_HOME=$folder CUDA_CACHE_PATH=$folder POCL_CACHE_DIR=$folder NEO_CACHE_DIR=$folder \
		AMD_COMGR_CACHE_DIR=$folder MESA_SHADER_CACHE_DIR=$folder
	if [ "$1" = on ]; then
		export CUDA_CACHE_DISABLE=0 POCL_KERNEL_CACHE=1 NEO_CACHE_PERSISTENT=1 AMD_COMGR_CACHE=1 \
			MESA_SHADER_CACHE_DISABLE=false
	else
		export CUDA_CACHE_DISABLE=1 POCL_KERNEL_CACHE=0 NEO_CACHE_PERSISTENT=0 AMD_COMGR_CACHE=0 \
			MESA_SHADER_CACHE_DISABLE=true
	fi
}

# usage: timed COMMAND...
# Leaves the time that it took in $scratch/seconds.
timed() {
	local TIMEFORMAT=%3R
	{ time "$@" 2>&3; } 3>&2 2>"$scratch/seconds"
}

# usage: gpuvet_exec FLAG...
# For a subshell, whose process id then is gpuvet's.
gpuvet_exec() {
	((job_count == 1)) || set -- --force "$@"
	exec "$program" run --devices "$device_id" --json "$@" >"$scratch/run.json"
}

gpuvet_subshell() {
	(gpuvet_exec "$@")
}

# usage: gpuvet_run FLAG...
gpuvet_run() {
	local status=0
	timed gpuvet_subshell "$@" || status=$?
	run_counts "$status"
}

# usage: planted_run "LAYER-SETTINGS" FLAG...
# The same under a planted fault, so that a run that fails counts too.
planted_run() {
	[ -f "$layer" ] || refuse "there is no fault layer at '$layer'; run 'make check', or give --layer PATH"
	echo "fault $1" >"$scratch/plan"
	shift
	OPENCL_LAYERS=$(realpath "$layer") GPUVET_LAYER_PLAN=$scratch/plan GPUVET_SHRINK=0 timed gpuvet_subshell "$@" || [ $? = 1 ]
}

# usage: run_job NUMBER FUNCTION ITEM...
run_job() {
	local shared=$scratch scratch items=("${@:3}") i
	scratch=$(mktemp -d -p "$shared")
	cp "$shared"/*.json "$scratch"
	for ((i = $1; i < ${#items[@]}; i += job_count)); do "$2" "${items[i]}" || return; done
}

# usage: for_each FUNCTION ITEM...
# Calls the function on each item, in `job_count` subshells that have their own scratch folders, and prints what
# the calls print. Fails if one does.
for_each() {
	local job pid pids=() status=0
	for ((job = 0; job < job_count; job++)); do
		(run_job "$job" "$@") &
		pids+=($!)
	done
	for pid in "${pids[@]}"; do wait "$pid" || status=$?; done
	return "$status"
}

# The last run's faults that are not known defects, one a line.
run_faults() {
	jq -r '.runs[] | .seed as $seed | .results[]
		| select(.known == null and (.outcome | IN("fail", "crash", "timeout", "error")))
		| "seed \($seed): \(.check): \(.outcome), \(.signature): \(.message | gsub("\n"; " "))"' "$scratch/run.json"
}

# usage: run_counts EXIT-STATUS
# A run that failed, or left out work because the device was busy, would flatter its figure.
run_counts() {
	if [ "$1" = 0 ] && jq -es '.[0].runs[0] | .outcome == "pass" and .counts.busy == 0' \
		"$scratch/run.json" >/dev/null; then
		return
	fi
	say "the run had a new fault, tested nothing or found the device busy (exit status $1)"
	run_faults >&2
	return 1
}

# usage: sample SERIES JQ-FILTER
# Adds a number from the last run to a series. The filter sees its first result, and $seconds.
sample() {
	jq -e --argjson seconds "$(<"$scratch/seconds")" ".runs[0].results[0] | $2 | numbers" \
		"$scratch/run.json" >>"$scratch/$1.series" && return
	say "the run did not report $2"
	return 1
}

# usage: worker_peak_kib PID
# Watches the process's children until it ends. The kernel keeps each one's high-water mark, so only growth
# in a worker's last moment can be missed. Sandboxes that keep no mark give the current size.
worker_peak_kib() {
	local peak=0 file status field
	while kill -0 "$1" 2>/dev/null; do
		for file in /proc/[0-9]*/status; do
			status=''
			{ read -rd '' status <"$file"; } 2>/dev/null || true
			[[ $status == *$'\nPPid:\t'"$1"$'\n'* ]] || continue
			for field in VmHWM VmRSS; do
				if [[ $status =~ $field:[[:space:]]*([0-9]+) ]] && ((BASH_REMATCH[1] > peak)); then
					peak=${BASH_REMATCH[1]}
				fi
			done
		done
		sleep 0.05
	done
	echo "$peak"
}
