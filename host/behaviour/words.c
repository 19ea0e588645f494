#include "behaviour/words.h"

#include "glsl/arithmetic.h"

#include <stdio.h>

void words_declare_struct(const Outline *outline, Span declaration, Listing *listing) {
    for (const Token *token = declaration.first; token < declaration.end;) {
        Origin origin = origin_of(outline->source, token);
        int64_t length = 0;
        if (token_is(token, "[") && arithmetic_array_length(outline, token, &length)) {
            listing_line(listing, origin, "[%jd]", (intmax_t)length);
            token = token_skip(token);
        } else {
            listing_line(listing, origin, "%s", token++->text);
        }
    }
}

FlatName words_member(const Field *field, uint32_t component) {
    FlatName member;
    if (field->type.width > 1)
        snprintf(member.text, sizeof member.text, "%s.%c", field->name, "xyzw"[component]);
    else
        string_put(member.text, sizeof member.text, field->name);
    return member;
}

void words_of_component(const Field *field, uint32_t component, uint32_t word, Text *out) {
    text_format(out, " MOTES_X(%uu, %s, %s)", word, words_member(field, component).text,
                scalar_name(field->type.scalar));
}

void words_of_layout(const Layout *layout, Text *out) {
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        for (uint32_t c = 0; c < field->type.width; c++)
            words_of_component(field, c, field_word(field, c), out);
}

CopiedWords words_of_copy(const Outline *outline, Text *out) {
    const Layout *layout = &outline->layout;
    CopiedWords words = {0};
    for (uint32_t i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        if (!outline->is_copied[i]) continue;
        for (uint32_t c = 0; out && c < field->type.width; c++)
            words_of_component(field, c, words.count + field_word(field, c) - field->offset, out);
        for (uint32_t word = 0; word < type_words(field->type); word++)
            words.from[words.count++] = field->offset + word;
        if (i == 0 && outline->neighbours) words.from[words.count++] = layout->words;
    }
    return words;
}

uint32_t words_quads_in_copy(const CopiedWords *words) {
    return MAX(DIVIDE_UP(words->count, 4), 1);
}
