#!/bin/bash
# shellcheck disable=SC2154,SC2016 # the other files set variables; jq expands $seconds
# Each measure takes a number of runs and adds its rows, or fails if a run does not count.

# SHARD_COUNT in kernels/harness/check.h: seeds this far apart build the same programs.
shard_count=20

# usage: target FOR-A-GPU [FOR-A-CPU]
# The figures for a GPU are set for an H100, and those for a CPU for PoCL on two cores.
target() {
	if [ "$(device_field type)" = cpu ]; then echo "${2-}"; else echo "$1"; fi
}

fresh_seed() {
	echo $((RANDOM << 30 | RANDOM << 15 | RANDOM))
}

measure_quick_cold() {
	local i seed
	seed=$(fresh_seed)
	for ((i = 0; i < $1; i++)); do
		use_cache off
		gpuvet_run --seed $((seed + i)) && sample time '$seconds' || return
	done
	table_add time '`quick`, driver cache off' s at-most "$(target 6 45)" \
		'CTS subset' "$(cts_seconds "${cts_subset[@]}")"
}

measure_quick_warm() {
	local i seed
	seed=$(fresh_seed)
	use_cache on
	gpuvet_run --seed "$seed" || return
	for ((i = 1; i <= $1; i++)); do
		gpuvet_run --seed $((seed + i * shard_count)) && sample time '$seconds' || return
	done
	table_add time '`quick`, warm cache' s at-most "$(target 3 10)"
}

# The first run fills the cache with the programs that all shards share, and is not timed.
measure_quick_shards() {
	local i seed series
	seed=$(fresh_seed)
	use_cache on
	gpuvet_run --seed "$seed" || return
	for ((i = 1; i < shard_count + $1; i++)); do
		if ((i < shard_count)); then series=new; else series=cached; fi
		gpuvet_run --seed $((seed + i)) && sample "$series" '$seconds' || return
	done
	jq -s max "$scratch/new.series" >"$scratch/slowest.series"
	table_add cached '`quick` on a shard that is in the cache' s at-most "$(target 3)"
	table_add new '`quick` on a new shard' s
	table_add slowest '`quick` on the slowest new shard' s at-most "$(target 3)"
}

measure_deep() {
	use_cache off
	gpuvet_run --profile deep && sample time '$seconds' || return
	table_add time '`deep`, driver cache off' s at-most "$(target 90)"
}

# Opening a context can take longer than the check, so both times are given.
measure_all_floats() {
	local i
	for ((i = 0; i < $1; i++)); do
		use_cache off
		gpuvet_run --profile deep --check arithmetic.all_floats_sin && sample time '$seconds' &&
			sample check '.wall_ns / 1e9' && sample coverage .metrics.coverage.value || return
	done
	table_add time '`sin` over all floats: whole process' s at-most "$(target 0.25)" \
		'CTS `sin`' "$(cts_seconds "$cts_sin")"
	table_add check '`sin` over all floats: the check, with its build' s at-most "$(target 0.25)"
	table_add coverage '`sin` over all floats: inputs covered' % at-least "$(target 100)"
}

measure_bandwidth() {
	local i peer
	use_cache on
	for ((i = 0; i < $1; i++)); do
		gpuvet_run --check throughput.memory_bandwidth && sample write .metrics.write_bandwidth.value &&
			sample read .metrics.read_bandwidth.value || return
	done
	peer=$(clpeak_best --global-bandwidth)
	table_add write 'memory write' GB/s at-least "$(target "$peer")" clpeak "$peer"
	table_add read 'memory read and verify' GB/s at-least "$(target "$peer")" clpeak "$peer"
}

measure_fp32() {
	local i peer
	use_cache on
	for ((i = 0; i < $1; i++)); do
		gpuvet_run --check throughput.fp32 && sample rate .metrics.flop_rate.value || return
	done
	peer=$(clpeak_best --compute-sp)
	table_add rate 'verified FP32 load' GFLOP/s at-least "$(target "$(jq '. * 0.9' <<<"$peer")")" clpeak "$peer"
}

# In runs of its own, since watching takes time from the worker. The compiler needs the most, so no cache.
measure_host_memory() {
	local i seed pid peak status
	seed=$(fresh_seed)
	for ((i = 0; i < $1; i++)); do
		use_cache off
		gpuvet_exec --seed $((seed + i)) &
		pid=$! status=0
		peak=$(worker_peak_kib "$pid")
		wait "$pid" || status=$?
		run_counts "$status" || return
		if [ "$peak" = 0 ]; then
			say "/proc showed no worker's memory"
			return 1
		fi
		jq -n "$peak * 1024 / 1e6" >>"$scratch/peak.series"
	done
	table_add peak "worker's peak host memory in \`quick\`" MB at-most "$(target 600)"
}

# usage: print_faults FLAG...
# Here a fault is the figure, so only a run that tested nothing spoils it.
print_faults() {
	gpuvet_run "$@" || run_faults | grep .
}

# usage: add_fault_row TITLE
add_fault_row() {
	local fault
	while read -r fault; do table_note "$(table_quote "$fault")"; done <"$scratch/faults"
	wc -l <"$scratch/faults" >"$scratch/faults.series"
	table_add faults "$1" faults at-most 0
}

run_fresh_seed() {
	print_faults --profile quick || return
	(($1 % 10)) || say "run $1 is done"
}

measure_fresh_seeds() {
	use_cache on
	# shellcheck disable=SC2046 # one word for each run
	for_each run_fresh_seed $(seq "$1") >"$scratch/faults" || return
	add_fault_row "new faults in $1 \`quick\` runs with fresh seeds"
}
