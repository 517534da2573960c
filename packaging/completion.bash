# shellcheck shell=bash
# Completion for carafe(1). The commands come from its help, so this keeps up with them.

_carafe() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    if ((COMP_CWORD == 1)); then
        choices=$("$1" --help | awk '/^  [a-z]/ { print $1 }')
    else
        case ${COMP_WORDS[1]} in
        run | warm) return ;; # File names.
        why | evict) choices="--json $("$1" apps --json 2>/dev/null | grep -oP '"name": *"\K[\w./-]+(?=")')" ;;
        *) choices=--json ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _carafe carafe
