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

# The selector of the job's GPUs. Empty stands for the whole node, as does a number that GPUVET_GPUS lacks.
job_devices() {
	echo "${SLURM_JOB_GPUS:-}" | awk -F, -v cards="${GPUVET_GPUS:-}" '{
		known = split(cards, card, " ")
		for (i = 1; i <= NF; i++) {
			if ($i !~ /^[0-9]+$/ || $i >= known) exit
			selector = selector (i > 1 ? "," : "") card[$i + 1]
		}
		print selector
	}'
}

# Where Slurm's GPUs are named, a job that was given none is taken to use none.
job_has_no_gpu() {
	[ -n "${GPUVET_GPUS:-}" ] && [ -z "${SLURM_JOB_GPUS:-}" ]
}

# The ids of the jobs that have a hold, one a line.
held_jobs() {
	timeout --foreground 3 gpuvet status --json 2>/dev/null | sed -n 's/^ *"name": "slurm-\([0-9][0-9]*\)",$/\1/p'
}

# Lifts the holds of jobs that are no longer on this node. Succeeds if there was one.
# The holds are read first: a job that starts meanwhile is then never taken for one that has ended.
expire_orphans() {
	held=$(held_jobs) lifted=false
	[ -n "$held" ] || return 1
	present=$(timeout --foreground 2 squeue --all --noheader --nodelist="$node" --format=%A) || return 1
	for job in $held; do
		if ! echo "$present" | grep -qx " *$job *" && attempt gpuvet resume --hold "slurm-$job"; then
			say "lifted the hold of job $job, which ended without releasing it"
			lifted=true
		fi
	done
	$lifted
}

# usage: test_free_devices SELECTOR [FLAG]...
# Where jobs hold the whole node, only the last to leave has it tested.
test_free_devices() {
	selector=$1
	shift
	[ -n "${GPUVET_GPUS:-}" ] || [ -z "$(held_jobs)" ] || return 0
	gpuvet trigger --profile quick ${selector:+--devices "$selector"} "$@" >/dev/null 2>&1
}
