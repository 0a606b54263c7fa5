#!/bin/sh
# What health-check, prolog and epilog share. They must stay in one folder with it.

# slurmd gives its scripts no PATH.
export PATH="${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin"

# Settings are lines such as GPUVET_URL=http://127.0.0.1:9477; docs/sharing.md lists them.
settings=${GPUVET_SLURM_SETTINGS:-/etc/default/gpuvet-slurm}
if [ -r "$settings" ]; then
	set -a
	# shellcheck source=/dev/null
	. "$settings"
	set +a
fi

node=${SLURMD_NODENAME:-$(hostname -s)}

# slurmd throws the scripts' output away.
say() {
	logger -t gpuvet-slurm -- "$*"
}

# usage: attempt COMMAND...
# Silent, unless it fails.
attempt() {
	words=$("$@" 2>&1) && return
	say "$1 $2 failed: $words"
	return 1
}

# Prints "listed" if Slurm numbers this node's GPUs as gres.conf lists them, "address" if it does so by PCI address,
# as with AutoDetect, and both if the file leaves that open.
gpu_orders() {
	for gres in "$(dirname "${SLURM_CONF:-/etc/slurm/slurm.conf}")/gres.conf" /run/slurm/conf/gres.conf /dev/null; do
		[ -r "$gres" ] && break
	done
	awk '
		{ sub(/#.*/, ""); $0 = tolower($0); read = 1 }
		$1 == "include" || (/autodetect *=/ && /nodename *=/) { unsure = 1 }
		/autodetect *=/ && !/autodetect *= *"?off/ { detects = 1 }
		END { print unsure || !read ? "listed address" : detects ? "address" : "listed" }' "$gres"
}

# GPUVET_GPUS in the order of their addresses, or nothing if one is named in another way.
gpus_by_address() {
	echo "${GPUVET_GPUS:-}" | awk '{
		for (i = 1; i <= NF; i++) if ($i !~ /^([0-9a-fA-F]+:)?[0-9a-fA-F]+:[0-9a-fA-F]+\.[0-7]$/) exit
		for (i = 1; i <= NF; i++) print substr("00000000:", 1, 16 - length($i)) tolower($i), $i
	}' | LC_ALL=C sort | awk '{ printf "%s ", $2 }'
}

# The selector of the job's GPUs. Empty stands for the whole node, as does a number that GPUVET_GPUS lacks.
job_devices() {
	for order in $(gpu_orders); do
		if [ "$order" = listed ]; then echo "${GPUVET_GPUS:-}"; else gpus_by_address && echo; fi
	done | awk -v numbers="${SLURM_JOB_GPUS:-}" '{
		for (i = split(numbers, number, ","); i >= 1; i--) {
			if (number[i] !~ /^[0-9]+$/ || number[i] >= NF) unknown = 1
			else if (!seen[$(number[i] + 1)]++) selector = $(number[i] + 1) (selector ? "," : "") selector
		}
	} END { if (!unknown) print selector }'
}

# Where Slurm's GPUs are named, a job that was given none is taken to use none.
job_has_no_gpu() {
	[ -n "${GPUVET_GPUS:-}" ] && [ -z "${SLURM_JOB_GPUS:-}" ]
}

# The ids of the jobs that have a hold, one a line.
held_jobs() {
	timeout --foreground 3 gpuvet status --json 2>/dev/null | sed -n 's/^ *"name": "slurm-\([0-9][0-9]*\)",$/\1/p'
}

# Lifts the holds of jobs that are no longer on this node.
# The holds are read first: a job that starts meanwhile is then never taken for one that has ended.
expire_orphans() {
	held=$(held_jobs)
	[ -n "$held" ] || return
	present=$(timeout --foreground 2 squeue --all --noheader --nodelist="$node" --format=%A) || return
	for job in $held; do
		if ! echo "$present" | grep -qx " *$job *" && attempt gpuvet resume --hold "slurm-$job"; then
			say "lifted the hold of job $job, which ended without releasing it"
		fi
	done
}
