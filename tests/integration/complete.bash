#!/bin/bash
# usage: complete.bash FOLDER LINE...
# Prints a line of what FOLDER's completions offer for each LINE, which it splits as readline does.
# shellcheck source=/dev/null
. "$1/gpuvetd"
for line in "${@:2}"; do
	read -ra COMP_WORDS <<<"${line//=/ = }"
	[[ $line != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	read -r _ _ function _ < <(complete -p "${COMP_WORDS[0]}")
	"$function" "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[COMP_CWORD - 1]}"
	echo "${COMPREPLY[*]}"
done
