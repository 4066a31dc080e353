# shellcheck shell=bash
# Completion of ccviz for bash. The build appends _ccviz_grammar, made from the commands' own tables: given a
# command it sets `flags` (each to the name of its value) and `operands`, and given none, `commands`.

_ccviz_offer_words() {
    local word
    for word; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

# An empty reply then gets bash's own completion of paths, which knows how to quote them.
_ccviz_offer_paths() {
    compopt -o "$1" 2> /dev/null
}

_ccviz_offer_value() {
    local choices
    case $1 in
    FILE | TRACE* | PATH) _ccviz_offer_paths default ;;
    DIR | FOLDER) _ccviz_offer_paths dirnames ;;
    PID*)
        choices=(/proc/[0-9]*)
        _ccviz_offer_words "${choices[@]#/proc/}"
        ;;
    [[:lower:]]*\|*)
        IFS='|' read -ra choices <<< "$1"
        _ccviz_offer_words "${choices[@]}"
        ;;
    esac
}

# Words after `--` belong to the program that ccviz runs.
_ccviz_offer_program() {
    if declare -F _command_offset > /dev/null; then
        _command_offset "$1"
    elif (($1 == COMP_CWORD)) && [[ $current != */* ]]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$current")
    else
        _ccviz_offer_paths default
    fi
}

_ccviz() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} commands operands i
    local -A flags
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        _ccviz_grammar ''
        [[ $current != -* ]] || commands=(--help --version)
        _ccviz_offer_words "${commands[@]}"
        return
    fi
    _ccviz_grammar "${COMP_WORDS[1]}"
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- && $operands == program ]]; then
            _ccviz_offer_program $((i + 1))
            return
        fi
    done

    # Bash splits --flag=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $previous == -* && ${flags[$previous]-} ]]; then
        _ccviz_offer_value "${flags[$previous]}"
    elif [[ $current == -* || $operands != files ]]; then
        [[ ${current#-} ]] || current=--
        _ccviz_offer_words "${!flags[@]}" --help
    else
        _ccviz_offer_paths default
    fi
}

complete -F _ccviz ccviz

