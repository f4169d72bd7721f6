# shellcheck shell=bash
# bash completion for wgprobe. The build appends _wgprobe_commands and _wgprobe_arguments.

# Sets `words` to the line up to the cursor. Unlike COMP_WORDS, they are not cut at : and =.
_wgprobe_words() {
    local rest=${COMP_LINE:0:COMP_POINT} i
    for ((i = 0; i <= COMP_CWORD; i++)); do
        if ((i == 0)) || [[ $rest == [[:space:]]* ]]; then
            words+=('')
        fi
        rest=${rest#"${rest%%[![:space:]]*}"}
        words[-1]+=${rest:0:${#COMP_WORDS[i]}}
        rest=${rest:${#COMP_WORDS[i]}}
    done
}

# Each of these sets COMPREPLY to what may stand for `word`.
_wgprobe_one_word() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word")
}

_wgprobe_word_list() {
    mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$1" -- "${word##*,}")
}

_wgprobe_devices() {
    local ids
    ids=$("${words[0]}" list --timeout 2 2>/dev/null | grep -o '^[a-z]*:[0-9][0-9]*')
    _wgprobe_one_word "$1 $ids"
    # bash replaces only what follows the colon.
    if [[ $word == *:* && $COMP_WORDBREAKS == *:* ]]; then
        COMPREPLY=("${COMPREPLY[@]#*:}")
    fi
}

_wgprobe_files() {
    compopt -o default
}

_wgprobe_folders() {
    compopt -o dirnames
}

_wgprobe_option_or_file() {
    if [[ $word == -* ]]; then
        _wgprobe_one_word "$1"
    else
        _wgprobe_files
    fi
}

_wgprobe() {
    local words=() word option
    _wgprobe_words
    word=${words[-1]}
    option=${words[-2]}
    if [[ $word == --*=* ]]; then
        option=${word%%=*}
        word=${word#*=}
    fi

    COMPREPLY=()
    if ((${#words[@]} == 2)) || [[ ${words[1]} == help ]]; then
        _wgprobe_commands
    else
        _wgprobe_arguments "${words[1]} $option"
    fi
}

complete -F _wgprobe wgprobe
