#!/bin/bash
# What bench/sharing and bench/resident share: a daemon on the machine's one GPU, a job beside it, and a table's rows.
scratch=$(mktemp -d)
# One cache for all daemons, so that only the first waits for the compiler.
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$scratch} CUDA_CACHE_PATH=${CUDA_CACHE_PATH:-$scratch/nvidia}
daemon='' job='' missed=0
trap 'kill $job $daemon 2>/dev/null; wait; rm -rf "$scratch"' EXIT

now_ms() { echo $(($(date +%s%N) / 1000000)); }
device() { curl -fsS --noproxy '*' "$GPUVET_URL/api/v1/status" | jq -er ".devices[0] | $1"; }

# usage: await JQ-CONDITION [SECONDS]
await() {
	local deadline=$((SECONDS + ${2:-120}))
	until device "$1" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { echo "${0##*/}: gave up waiting for $1" >&2 && device . >&2 && exit 1; }
		sleep 0.02
	done
}

# usage: row MEASURE FIGURE JQ-CONDITION
# shellcheck disable=SC2034 # the script exits with it
row() {
	local verdict=met
	device "$3" >/dev/null || verdict=missed missed=1
	echo "| $1 | $2 | $verdict |"
}

stop_job() {
	kill "$job"
	wait "$job" || true
	job=''
}

# usage: start_daemon [FLAG]...
start_daemon() {
	rm -rf "$scratch/state"
	gpuvetd --config /dev/null --listen 127.0.0.1:0 --state-dir "$scratch/state" --deep never "$@" 2>"$scratch/log" &
	daemon=$!
	until grep -qs 'listening on' "$scratch/log"; do
		kill -0 $daemon 2>/dev/null || { cat "$scratch/log" >&2 && exit 1; }
		sleep 0.1
	done
	GPUVET_URL=$(sed -n 's|.*listening on \(.*\)/$|\1|p' "$scratch/log")
	export GPUVET_URL GPUVET_TOKEN_FILE=$scratch/state/token
}

stop_daemon() {
	kill "$daemon"
	wait "$daemon"
	daemon=''
	rm "$scratch/log"
}
