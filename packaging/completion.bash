# shellcheck shell=bash
# Completion for carafe(1). Commands and options come from its help, so this keeps up with them.

_carafe() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | awk '/^  [a-z]/ { print $1 }')
    elif [[ ${COMP_WORDS[1]} == @(run|warm) ]]; then
        return # File names.
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oP -- '--[a-z-]+')
    elif [[ ${COMP_WORDS[1]} == @(why|evict) ]]; then
        choices=$("$1" apps --json 2>/dev/null | grep -oP '"name": *"\K[\w./-]+(?=")')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _carafe carafe
