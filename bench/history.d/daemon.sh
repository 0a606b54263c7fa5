#!/bin/bash
# shellcheck disable=SC2154 # bench/history sets build, devices, history and scratch
# Starts, asks and stops the real gpuvetd, with the stand-in as its worker.

daemon_pid='' daemon_url='' daemon_state=''

# usage: wait_until WHAT COMMAND...
wait_until() {
	local deadline=$((SECONDS + 900))
	until "${@:2}"; do
		if ((SECONDS > deadline)) || ! kill -0 "$daemon_pid" 2>/dev/null; then
			say "gave up waiting for $1; gpuvetd said:"
			tail "$scratch/log" >&2
			exit 1
		fi
		sleep 0.2
	done
}

# usage: daemon_start STATE-DIR [FLAG]...
# gpuvetd finds its worker beside itself, so both are copied to a folder of their own.
daemon_start() {
	daemon_stop
	daemon_state=$1
	mkdir -p "$scratch/bin" "$scratch/sys"
	cp "$build/gpuvetd" "$scratch/bin/"
	cp "$build/history-stand-in" "$scratch/bin/gpuvet-worker"
	: >"$scratch/log"
	OCL_ICD_VENDORS=libstand-in.so GPUVET_SYSFS=$scratch/sys GPUVET_SYSROOT=$scratch/sys \
		STAND_IN_CARDS=$devices STAND_IN_HANG=$scratch/hang \
		"$scratch/bin/gpuvetd" --config /dev/null --listen 127.0.0.1:0 --stagger 0 --state-dir "$@" 2>"$scratch/log" &
	daemon_pid=$!
	wait_until "the start" grep -q 'listening on' "$scratch/log"
	daemon_url=$(sed -n 's|.*listening on \(.*\)/$|\1|p' "$scratch/log")
}

# Leaves it at rest on the history, after a run on every card.
daemon_need() {
	[ -z "$daemon_pid" ] || return 0
	daemon_start "$history"
	wait_until "the cards" status_holds "[.devices[] | select(.state != \"missing\")] | length == $devices"
	wait_until "a run on every card" daemon_trigger --wait
	wait_until "rest" daemon_rests
}

daemon_stop() {
	[ -n "$daemon_pid" ] || return 0
	kill "$daemon_pid" 2>/dev/null || true
	wait "$daemon_pid" || say "gpuvetd ended with status $?"
	daemon_pid=''
}

daemon_trigger() {
	"$build/gpuvet" trigger --url "$daemon_url" --token-file "$daemon_state/token" "$@" >/dev/null
}

# usage: api ROUTE [CURL-FLAG]...
api() {
	curl -fsS --noproxy '*' "${@:2}" "$daemon_url/api/v1/$1"
}

status_holds() {
	api status | jq -e "$1" >/dev/null
}

daemon_workers() {
	grep -ls "^PPid:[[:space:]]*$daemon_pid\$" /proc/[0-9]*/status | wc -l || true
}

daemon_has_worker() {
	[ "$(daemon_workers)" != 0 ]
}

daemon_cpu_ns() {
	cat "/proc/$daemon_pid"/task/*/schedstat | jq -Rn '[inputs | split(" ")[0] | tonumber] | add'
}

# No worker, and under a hundredth of a core: retention has finished too.
daemon_rests() {
	local before
	before=$(daemon_cpu_ns)
	sleep 0.5
	! daemon_has_worker && (($(daemon_cpu_ns) - before < 5000000))
}

daemon_resident_mb() {
	awk '/^VmRSS:/ { print $2 * 1024 / 1e6 }' "/proc/$daemon_pid/status"
}

# usage: daemon_descriptors [TARGET-GLOB]
daemon_descriptors() {
	find "/proc/$daemon_pid/fd" -lname "${1-*}" | wc -l
}

# usage: ask SQL
ask() {
	sqlite3 -readonly "$history/gpuvet.db" "$1"
}
