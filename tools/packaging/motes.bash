# shellcheck shell=bash
# Completion for motes. The words come from `motes --help` and `motes list`.

# Adds each line of the input that starts with the word so far. No line is expanded.
_motes_offer() {
    local line
    while IFS= read -r line; do
        [[ $line == "$1"* ]] && COMPREPLY+=("$line")
    done
}

_motes() {
    local motes=${1/#\~/$HOME} word=$2 before=$3 help usage
    help=$("$motes" --help 2>/dev/null) || return
    # The usage line of the subcommand, if there is one.
    ((COMP_CWORD > 1)) && usage=$(grep -F -- "  motes ${COMP_WORDS[1]}" <<<"$help" | grep -wF -- "${COMP_WORDS[1]}")
    COMPREPLY=()

    if [[ $word == -* ]]; then
        _motes_offer "$word" < <(grep -oE -- '--[a-z-]+' <<<"${usage:-$(grep -E '^ +-' <<<"$help" | cut -c-25)}")
    elif [[ $before == --set ]]; then
        compopt -o nospace 2>/dev/null
        _motes_offer "$word" < <(sed -nE 's/^  ([a-z]+\.[a-z_]+) .*/\1=/p' <<<"$help")
    elif [[ $before == -* ]] && grep -qE -- "^ +(-., )?$before(, --[a-z]+)? [A-Z[]" <<<"$help"; then
        grep -qF -- "$before FILE" <<<"$help" && compopt -o default 2>/dev/null
    elif [[ $before == --from || -z $usage || $usage == *TARGET* ]]; then
        compopt -o filenames 2>/dev/null
        _motes_offer "$word" < <(
            ((COMP_CWORD == 1)) && sed -nE 's/^  motes ([a-z]+).*/\1/p' <<<"$help"
            "$motes" list 2>/dev/null | grep -oE '^[^ ]+'
        )
        _motes_offer "" < <(compgen -d -- "$word"; compgen -f -- "$word" | grep -iE '\.(comp|so|ini|motes|csv|ply|npy|npz|xyz|extxyz|lammpstrj|dump|txt|pts|tsv|obj|stl|gltf|glb)$')
    fi
    return 0
}

complete -F _motes motes
