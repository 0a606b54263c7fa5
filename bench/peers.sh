#!/bin/bash
# shellcheck disable=SC2154 # process.sh sets scratch, program and device_id
# Runs clpeak, cuBLAS and the Khronos CTS on gpuvet's device. Each function prints a figure, or nothing.

# A program and its tests: about what quick covers. With no test named, all run.
cts_subset=(
	"test_basic global_work_offsets get_global_offset work_item_functions work_item_functions_out_of_range
		work_item_functions_out_of_range_hardcoded barrier intmath_int intmath_long"
	"test_thread_dimensions quick_1d_explicit_local quick_2d_explicit_local quick_3d_explicit_local"
	"test_atomics"
	"test_integer_ops quick_int_math quick_int_logic quick_int_shift quick_int_compare quick_long_math
		quick_long_logic quick_long_shift quick_long_compare quick_ulong_math integer_clz integer_hadd
		integer_rhadd integer_mul_hi integer_rotate integer_clamp integer_mad_sat integer_mad_hi integer_min
		integer_max integer_upsample integer_abs integer_abs_diff integer_add_sat integer_sub_sat"
)
# Without doubles or relaxed math, and as scalars only.
cts_sin="test_bruteforce -d -r -1 sin"
declare -A cts_programs=()

# usage: cts_find FOLDER
# Takes the programs side by side, or in the folders of a CMake build.
cts_find() {
	local line name path
	for line in "${cts_subset[@]}" "$cts_sin"; do
		name=${line%% *}
		for path in "$1"/{,*/,test_conformance/*/}"$name"; do
			if [ -f "$path" ] && [ -x "$path" ]; then cts_programs[$name]=$path; fi
		done
		[ -n "${cts_programs[$name]-}" ] || refuse "there is no $name under '$1'; give the CTS's build folder"
	done
}

# usage: device_index [FIELD]
# The device's place among those of its driver, or among those that also share the field with it.
device_index() {
	"$program" devices --json | jq --arg id "$device_id" --arg field "${1-library}" '
		.devices | (.[] | select(.id == $id)) as $it
		| map(select(.library == $it.library and .[$field] == $it[$field]).id) | index([$id])'
}

# usage: peer_run COMMAND...
# With only the device's driver in sight, its platform is number 0.
peer_run() {
	local library
	library=$(device_field library)
	OCL_ICD_VENDORS=$library OCL_ICD_FILENAMES=$library timed "$@" >"$scratch/peer.log" 2>&1 </dev/null
}

# usage: peer_named_device NAME
peer_named_device() {
	[[ $(<"$scratch/peer.log") == *"$(device_field name)"* ]] && return
	say "$1 did not run on $(device_field name); it ended with:"
	tail -n 5 "$scratch/peer.log" >&2
	return 1
}

# usage: clpeak_best TEST-FLAG
# The best of all vector widths, by the host's clock and by the device's, which gpuvet uses.
clpeak_best() {
	local timer index
	if ! command -v clpeak >/dev/null; then
		say "clpeak is not on PATH, so there is nothing to compare with"
		return
	fi
	index=$(device_index)
	for timer in '' --use-event-timer; do
		say "clpeak $1 $timer"
		if peer_run clpeak -p 0 -d "$index" "$1" ${timer:+"$timer"} && peer_named_device clpeak; then
			cat "$scratch/peer.log"
		fi
	done | jq -Rn '[inputs | capture("^ *float[0-9]* *: *(?<n>[0-9.]+) *$").n | tonumber] | max // empty'
}

# usage: cts_seconds "PROGRAM ARGUMENT..."...
cts_seconds() {
	local line words index status total=0
	[ ${#cts_programs[@]} != 0 ] || return 0
	index=$(device_index type)
	use_cache off
	for line; do
		read -rd '' -a words <<<"$line" || true
		status=0
		CL_PLATFORM_INDEX=0 CL_DEVICE_TYPE=$(device_field type) CL_DEVICE_INDEX=$index \
			peer_run "${cts_programs[${words[0]}]}" "${words[@]:1}" || status=$?
		say "${words[0]}: $(<"$scratch/seconds") s"
		peer_named_device "${words[0]}" || return 0
		if [ "$status" != 0 ]; then
			table_note "The CTS's ${words[0]} failed with status $status, so it may have ended early."
			tail -n 5 "$scratch/peer.log" >&2
		fi
		total=$(jq ". + $total" "$scratch/seconds")
	done
	echo "$total"
}

# usage: cublas_figure tflops|watts
# BF16 products of 8192 by 8192 matrices, on CUDA's first device. The rate is the better of two kinds of operands:
# normally distributed ones, and gpuvet's, which lie from 1 to 2 with either sign.
cublas_figure() {
	[ -s "$scratch/cublas.json" ] || python3 - >"$scratch/cublas.json" <<'END' || say "cuBLAS did not run; python3 needs torch and pynvml"
import json, statistics, torch

SIZE, BATCH = 8192, 60

def measure(a, b, batches):
    rates, watts = [], []
    for _ in range(batches):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(BATCH):
            a @ b
        end.record()
        watts.append(torch.cuda.power_draw() / 1000)
        end.synchronize()
        rates.append(2 * SIZE**3 * BATCH / start.elapsed_time(end) / 1e9)
    return rates, watts

normal = [torch.randn(SIZE, SIZE, device="cuda").bfloat16() for _ in range(2)]
narrow = [((1 + torch.rand_like(each)) * each.sign()) for each in normal]
narrow_rates, _ = measure(*narrow, 12)
normal_rates, watts = measure(*normal, 48)
# As gpuvet does: the median of about a second, after three batches to warm up.
tflops = max(statistics.median(rates[3:12]) for rates in (narrow_rates, normal_rates))
print(json.dumps({"tflops": tflops, "watts": statistics.mean(watts[24:])}))
END
	jq ".$1" "$scratch/cublas.json"
}
