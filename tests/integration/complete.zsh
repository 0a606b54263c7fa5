# usage: zsh complete.zsh FOLDER LINE...
# Types each LINE and Tab into an interactive zsh with FOLDER's completions, and prints a line of what it offers.
zmodload zsh/zpty
export COMPLETIONS=$1 TERM=dumb
export SETUP='
fpath=($COMPLETIONS $fpath)
autoload compinit && compinit -D -u
zstyle ":completion:*" verbose no
compadd() {
	local -a found
	if (( ! ${@[(I)-[ADO]]} )); then
		builtin compadd -O found "$@"
		offered+=($found)
	fi
	builtin compadd "$@"
}
report() {
	offered=()
	zle complete-word
	BUFFER=
	print "\nOFFERED $offered END"
}
zle -N report
bindkey "^I" report
unsetopt auto_list
print READY'
zpty shell zsh -f -i
zpty -w shell 'eval $SETUP'
zpty -r -m shell answer '*READY*'
for line in ${@:2}; do
	zpty -w -n shell $line$'\t'
	zpty -r -m shell answer '*OFFERED * END*'
	print -r -- ${${answer##*OFFERED }%% END*}
done
zpty -d shell
