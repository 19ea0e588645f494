#include "support.h"

#include "gpu/card.h"

#define MIB(count) ((size_t)(count) << 20)

static void cards_are_told_apart(void **state) {
    (void)state;
    static const struct {
        const char *renderer;
        size_t own_memory;
        CardKind kind;
    } cards[] = {
        {"llvmpipe (LLVM 15.0.6, 256 bits)", 0, CARD_SOFTWARE},
        {"zink Vulkan 1.3(llvmpipe (LLVM 19.1.7, 256 bits))", MIB(16384), CARD_SOFTWARE},
        {"Mesa Intel(R) Xe Graphics (TGL GT2)", 0, CARD_INTEGRATED},
        {"Mesa Intel(R) Arc(tm) Graphics (MTL)", MIB(16384), CARD_INTEGRATED},
        {"Mesa Intel(R) Arc(tm) A750 Graphics (DG2)", 0, CARD_DISCRETE},
        {"AMD Radeon Graphics (radeonsi, renoir, LLVM 19.1.7, DRM 3.61)", MIB(512),
         CARD_INTEGRATED},
        {"AMD Radeon 780M Graphics (radeonsi, phoenix, DRM 3.61)", MIB(4096), CARD_INTEGRATED},
        {"AMD Radeon 780M (radeonsi, gfx1103_r1, DRM 3.57)", MIB(512), CARD_INTEGRATED},
        {"AMD Radeon RX 6800 XT (radeonsi, navi21, DRM 3.61)", MIB(16384), CARD_DISCRETE},
        {"AMD Radeon RX 480 Graphics (radeonsi, polaris10, DRM 3.61)", MIB(8192), CARD_DISCRETE},
        {"AMD Radeon (TM) Pro WX 7100 Graphics (POLARIS10, DRM 3.40.0)", MIB(8192), CARD_DISCRETE},
        {"AMD Radeon Graphics (radeonsi, gfx1201, DRM 3.61)", MIB(16384), CARD_DISCRETE},
        {"AMD Radeon RX Vega 11 Graphics (radeonsi, raven, DRM 3.61)", MIB(4096), CARD_INTEGRATED},
        {"AMD Radeon Graphics (radeonsi, navi31, DRM 3.49)", MIB(24576), CARD_DISCRETE},
        {"NVIDIA H100 80GB HBM3/PCIe/SSE2", MIB(81559), CARD_DISCRETE},
        {"NVIDIA GeForce MX150/PCIe/SSE2", MIB(2048), CARD_INTEGRATED},
        {"NVIDIA Tegra Orin (nvgpu)/integrated", MIB(32768), CARD_INTEGRATED},
        {"a card that nobody has heard of", 0, CARD_INTEGRATED},
    };
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        if (card_kind(cards[i].renderer, cards[i].own_memory) != cards[i].kind)
            assert_string_equal(cards[i].renderer, "a card that is judged rightly");
}

// On a machine of 16 GiB, half of which is free.
static size_t free_memory(CardKind kind, size_t own, size_t own_free, size_t borrowed_free) {
    return card_free_memory(kind,
                            (MemoryReport){own, own_free, borrowed_free, MIB(16384), MIB(8192)});
}

static void a_discrete_card_has_only_its_own_memory(void **state) {
    (void)state;
    assert_int_equal(free_memory(CARD_DISCRETE, MIB(8192), MIB(100), MIB(8192)), MIB(100));
    assert_int_equal(free_memory(CARD_DISCRETE, MIB(8192), 0, 0), 0);
    assert_int_equal(free_memory(CARD_DISCRETE, 0, 0, 0), SIZE_MAX);
}

static void an_apu_borrows_what_the_driver_and_the_machine_allow(void **state) {
    (void)state;
    assert_int_equal(free_memory(CARD_INTEGRATED, MIB(512), MIB(12), MIB(4000)), MIB(4012));
    assert_int_equal(free_memory(CARD_INTEGRATED, MIB(512), MIB(12), MIB(8000)), MIB(6156));
    assert_int_equal(free_memory(CARD_INTEGRATED, MIB(2048), MIB(1000), 0), MIB(1000));
}

static void shared_memory_is_a_part_of_what_the_machine_has_free(void **state) {
    (void)state;
    assert_int_equal(free_memory(CARD_INTEGRATED, 0, 0, 0), MIB(6144));
    assert_int_equal(free_memory(CARD_INTEGRATED, MIB(16384), MIB(16000), 0), MIB(6144));
    assert_int_equal(free_memory(CARD_INTEGRATED, MIB(16384), MIB(16000), MIB(16000)), MIB(6144));
    assert_int_equal(free_memory(CARD_SOFTWARE, 0, 0, 0), MIB(8192));
    assert_int_equal(card_free_memory(CARD_INTEGRATED, (MemoryReport){0}), SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_are_told_apart),
        cmocka_unit_test(a_discrete_card_has_only_its_own_memory),
        cmocka_unit_test(an_apu_borrows_what_the_driver_and_the_machine_allow),
        cmocka_unit_test(shared_memory_is_a_part_of_what_the_machine_has_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
