// The element of an atom, from its symbol or from a label such as C1, OW or 13C.
#include "text/csv.h"

#include <ctype.h>
#include <string.h>

// Two characters for each atomic number. X stands for no element.
static const char symbols[] =
    "X H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRh"
    "PdAgCdInSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPa"
    "U NpPuAmCmBkCfEsFmMdNoLrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";
enum { ELEMENTS = sizeof symbols / 2 };

// Symbols that, in capitals, are also what force fields call atoms of H, C, N, O, P and S.
static const char also_names[] =
    "Ca Cd Ce Cf Cm Cn Co Cr Cs He Hf Hg Ho Hs Nb Nd Ne Nh No Np Og Os Pa Pb Po Sc Sg Sm";

const char *element_symbol(double number) {
    return number >= 0 && number < ELEMENTS ? symbols + 2 * (size_t)number : NULL;
}

// From the first one or two letters, in any case.
static int find_symbol(const char *letters, size_t length) {
    int first = toupper((unsigned char)letters[0]);
    int second = length > 1 ? tolower((unsigned char)letters[1]) : ' ';
    for (size_t i = 0; i < ELEMENTS; i++)
        if (symbols[2 * i] == first && symbols[2 * i + 1] == second) return (int)i;
    bool is_heavy_hydrogen = length == 1 && (first == 'D' || first == 'T');
    return is_heavy_hydrogen ? 1 : ELEMENT_UNKNOWN;
}

bool element_is_symbol(const char *label) {
    return strlen(label) <= 2 && find_symbol(label, strlen(label)) >= 0;
}

int element_of_label(const char *label, bool among_labels) {
    label += strspn(label, "0123456789"); // An isotope's mass.
    size_t length = 0;
    while (isalpha((unsigned char)label[length])) length++;
    if (!length) return ELEMENT_UNKNOWN;
    int number = find_symbol(label, length);
    // OW is oxygen, and so is OXT. But CLA is a chloride and SOD is sodium, so those are left.
    if (number < 0 && strchr(length > 2 ? "HO" : "HCNOPS", toupper((unsigned char)*label)))
        return find_symbol(label, 1);
    if (number < 0 || length > 2) return ELEMENT_UNKNOWN;
    const char *symbol = element_symbol(number);
    if (length == 1 || !strncmp(label, symbol, 2)) return number;
    // A protein's backbone may have no other label than CA to show what it is.
    bool is_doubtful = among_labels ? memmem(also_names, sizeof also_names, symbol, 2) != NULL
                                    : !strncmp(symbol, "Ca", 2);
    return is_doubtful ? ELEMENT_AMBIGUOUS : number;
}
