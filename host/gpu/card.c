#include "gpu/card.h"

#include "lib/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define NAMES_ANY(text, ...) names_any(text, (const char *const[]){__VA_ARGS__, NULL})

static bool names_any(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strcasestr(text, *words)) return true;
    return false;
}

CardKind card_kind(const char *renderer, size_t own_memory) {
    if (NAMES_ANY(renderer, "llvmpipe", "softpipe")) return CARD_SOFTWARE;
    // Intel sells both kinds as Arc, so only the chip's name tells them apart.
    if (NAMES_ANY(renderer, "Intel"))
        return NAMES_ANY(renderer, "DG1", "DG2", "BMG") ? CARD_DISCRETE : CARD_INTEGRATED;
    // Firmware can give an APU many gigabytes, but AMD names nearly all of them "... Graphics".
    // The few cards that are named so too are known by their chips.
    bool has_card_chip =
        NAMES_ANY(renderer, "polaris", "vegam", "vega10", "vega12", "vega20", "navi", "gfx120");
    bool is_apu = NAMES_ANY(renderer, "AMD", "Radeon") &&
                  NAMES_ANY(renderer, "Graphics", "vangogh") && !has_card_chip;
    if (is_apu || NAMES_ANY(renderer, "Tegra", "Apple")) return CARD_INTEGRATED;
    if (own_memory) return own_memory > (size_t)2 << 30 ? CARD_DISCRETE : CARD_INTEGRATED;
    return NAMES_ANY(renderer, "NVIDIA", "GeForce", "Radeon") ? CARD_DISCRETE : CARD_INTEGRATED;
}

size_t card_free_memory(CardKind kind, MemoryReport memory) {
    // Other programs need the machine's memory too.
    size_t spare = memory.machine_free / 4 * 3;
    if (kind == CARD_SOFTWARE) return memory.machine / 2;
    if (kind == CARD_DISCRETE) return memory.own ? memory.own_free : SIZE_MAX;
    if (!memory.own) return memory.machine_free ? spare : SIZE_MAX;
    // Some drivers report the machine's memory as the card's own.
    if (memory.own >= memory.machine / 4 * 3) return MIN(memory.own_free, spare);
    return memory.own_free + MIN(memory.borrowed_free, spare);
}
