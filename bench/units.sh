#!/bin/bash
# shellcheck disable=SC2154,SC2016 # the other files set variables; jq expands its own
# Measures the search for rare faults of one compute unit, and the verified load.

# What each check gets of ten minutes of hunt on an H100, which has 25 variants and gives the first two shares.
hunt_share_seconds=23

bad_unit() {
	echo $(($(device_field limits.compute_units) * 7 / 12))
}

# usage: rare_run "LAYER-SETTINGS" FLAG...
# Runs with a bit that is rarely wrong on one unit.
rare_run() {
	planted_run "name=rare_on_unit unit=$(bad_unit) bit=9 $1" "${@:2}"
}

# Prints, for each variant of the last run that named just the bad unit, its check and how many operations were wrong.
# The launch that a matrix check compares with the host is too short for a rare fault, and is left out.
caught_operations() {
	jq -c --argjson unit "$(bad_unit)" '[.runs[0].results[] | .check as $check | .evidence.faults[]?
		| select(.units == [$unit]) | (.message | capture("also wrong: (?<list>.*)").list // "") as $others
		| {$check, count: (1 + ($others | split("; ") | map(select(test("exact") | not)) | length)
			+ ($others | capture(" and (?<n>[0-9]+) more").n // 0 | tonumber))}]' "$scratch/run.json"
}

count_other_units() {
	jq --argjson unit "$(bad_unit)" '[.runs[0].results[].units[]? | select(. != $unit)] | length' "$scratch/run.json"
}

# A frequent fault strikes every operation, and so counts them.
list_operations() {
	use_cache on
	[ -s "$scratch/operations.json" ] && return
	rare_run rarity=14 --check unit --check matrix && caught_operations >"$scratch/operations.json"
}

# usage: add_rare_rows PROFILE RARITY CAUGHT OTHER-UNITS
add_rare_rows() {
	echo "$3" >"$scratch/caught.series"
	table_add caught "\`$1\`: operations caught at one wrong result in 2^$2 on unit $(bad_unit)" operations \
		at-least "$(jq 'map(.count) | add // 1' "$scratch/operations.json")"
	echo "$4" >"$scratch/others.series"
	table_add others "\`$1\`: other units named" units at-most 0
}

measure_rare_quick() {
	list_operations && rare_run rarity=20 || return
	add_rare_rows quick 20 "$(caught_operations | jq 'map(.count) | add // 0')" "$(count_other_units)"
}

# usage: deep_on_operation NUMBER
# Prints in how many variants that entry of the list was caught, and how many other units were named.
deep_on_operation() {
	local checks
	checks=$(jq -r --argjson n "$1" 'map(select(.count > $n).check) | unique | join(",")' "$scratch/operations.json")
	rare_run "rarity=26 operation=$1" --profile deep --check "$checks" || return
	echo "[$(caught_operations | jq length), $(count_other_units)]"
}

# A check stops at the first round that fails, so each operation needs a run of its own.
measure_rare_deep() {
	list_operations || return
	# shellcheck disable=SC2046 # one word for each operation
	for_each deep_on_operation $(jq 'range(map(.count) | max // 0)' "$scratch/operations.json") >"$scratch/deep" || return
	add_rare_rows deep 26 "$(jq -s 'map(.[0]) | add // 0' "$scratch/deep")" "$(jq -s 'map(.[1]) | add // 0' "$scratch/deep")"
}

# One check's share stands for the ten minutes, and five seconds of it give the rate of results.
measure_rare_hunt() {
	local flags=(--profile hunt --check unit.fp32) rarity
	use_cache on
	gpuvet_run "${flags[@]}" --duration 5s &&
		sample results ".metrics | .operations.value / .units.value / 6 / 5 * $hunt_share_seconds / 1e9" &&
		sample power .metrics.mean_power.value || return
	# A fault that strikes three times on average is found in 19 hunts of 20.
	rarity=$(jq '. * 1e9 / 3 | log2 | floor' "$scratch/results.series")
	table_add results 'ten minutes of `hunt`: results of each FP32 operation on each unit' billion
	table_add power '`hunt`: mean power' W
	rare_run "rarity=$rarity operation=2" "${flags[@]}" --duration "${hunt_share_seconds}s" || return
	caught_operations | jq length >"$scratch/caught.series"
	table_add caught "ten minutes of \`hunt\`: \`fma\` caught at one wrong result in 2^$rarity" operations at-least 1
}

measure_hunt() {
	use_cache on
	print_faults --profile hunt --duration "${duration:-5m}" >"$scratch/faults" || return
	add_fault_row "faults in ${duration:-5m} of \`hunt\`"
	jq '[.runs[0].results[].metrics.operations.value // 0] | add / 1e12' "$scratch/run.json" >"$scratch/operations.series"
	table_add operations '`hunt`: operations verified' trillion
}

measure_bf16() {
	local i peer
	use_cache on
	for ((i = 0; i < $1; i++)); do
		gpuvet_run --profile deep --check throughput.bf16 && sample rate '.metrics.flop_rate.value / 1000' || return
	done
	peer=$(cublas_figure tflops)
	table_add rate 'verified BF16 matrix work' TFLOP/s at-least "$peer" cuBLAS "$peer"
}

measure_soak() {
	use_cache on
	gpuvet_run --profile soak --duration "${duration:-20s}" && sample power .metrics.mean_power.value &&
		sample share .metrics.share_of_power_limit.value || return
	table_add power '`soak`: mean power' W '' '' cuBLAS "$(cublas_figure watts)"
	table_add share '`soak`: share of the power limit' % at-least 98
}
