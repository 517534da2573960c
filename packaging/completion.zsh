#compdef carafe
# Completion for carafe(1). Commands and options come from its help, so this keeps up with them.

local program=$words[1]
if ((CURRENT == 2)); then
    compadd -- $($program --help | awk '/^  [a-z]/ { print $1 }')
    return
fi
case $words[2] in
run)
    shift words
    ((CURRENT--))
    words[1]=java
    _normal
    ;;
warm) _files -g '*.jar' ;;
why | evict) compadd -- --json $($program apps --json 2>/dev/null | grep -oP '"name": *"\K[^"]+') ;;
*) compadd -- $($program $words[2] --help 2>/dev/null | grep -oP -- '--[a-z-]+') ;;
esac
