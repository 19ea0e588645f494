// STL, in binary and as text. Either may start with the word "solid".
#include "lib/file.h"
#include "lib/srgb.h"
#include "meshes/model.h"
#include "meshes/words.h"

enum { TITLE_SIZE = 80, HEADER_SIZE = 84 };

typedef struct __attribute__((packed)) {
    float normal[3], corners[3][3];
    uint16_t color;
} Facet;

// A colour has five bits for each channel. Most programs put blue lowest, and set the top bit if
// there is one. Magics does both the other way round, and puts a `shared` colour in the title.
static bool find_color(uint16_t bits, const uint8_t *shared, float color[4]) {
    bool is_marked = bits >> 15;
    if (!shared && !is_marked) return false;
    for (int c = 0; c < 3; c++) {
        double level = (bits >> 5 * (shared ? c : 2 - c) & 31) / 31.0;
        // Zero is what a program writes that has only copied the title.
        if (shared && (is_marked || !bits)) level = shared[c] / 255.0;
        color[c] = (float)srgb_to_linear(level);
    }
    return true;
}

static bool read_binary(const Text *file, size_t count, Model *model, Error *error) {
    const Facet *facets = (const Facet *)(file->data + HEADER_SIZE);
    size_t held = (file->length - HEADER_SIZE) / sizeof *facets;
    bool is_whole = (file->length - HEADER_SIZE) % sizeof *facets == 0;
    // A program that writes as it goes may never come back to fill in the count.
    if (!count && is_whole) count = held;
    static const char padding[sizeof *facets];
    if (count > held || (count < held && is_whole &&
                         memcmp((const char *)&facets[count], padding, sizeof padding) != 0))
        return fail(error, "it is %s: its header claims %zu triangles, but it holds %zu",
                    count > held ? "cut short, or is not an STL file" : "damaged", count, held);
    if (!model_check_room(model, 3 * count, count, error)) return false;
    const uint8_t *shared = memmem(file->data, TITLE_SIZE - 4, "COLOR=", 6);
    for (uint32_t i = 0; i < count; i++) {
        Facet facet = facets[i];
        motes_vertex vertex = {.color = {1, 1, 1, 1}};
        if (find_color(facet.color, shared ? shared + 6 : NULL, vertex.color))
            model->has_color = true;
        for (int corner = 0; corner < 3; corner++) {
            for (int c = 0; c < 3; c++) {
                vertex.position[c] = facet.corners[corner][c];
                vertex.normal[c] = facet.normal[c];
            }
            array_push(&model->vertices, vertex);
        }
        array_push(&model->triangles, (Triangle){{3 * i, 3 * i + 1, 3 * i + 2}});
    }
    return true;
}

// Programs break their lines in different places. Null at the end of the file.
static char *next_word(Words *words) {
    char *word = words_next(words);
    while (!word && words_next_line(words)) word = words_next(words);
    return word;
}

// Reads from `word` to the end of the facet.
static bool read_facet(Words *words, char *word, Model *model, Error *error) {
    size_t first = model->vertices.count;
    motes_vertex vertex = {.color = {1, 1, 1, 1}};
    while (word && !word_is(word, "endloop") && !word_is(word, "endfacet")) {
        bool is_vertex = word_is(word, "vertex"), is_normal = word_is(word, "normal");
        if (!is_vertex && !is_normal && !word_is(word, "outer") && !word_is(word, "loop"))
            return words_fail(words, error, "'%.60s' does not belong in a facet", word);
        word = next_word(words);
        for (int c = 0; c < 3 && word && (is_vertex || is_normal); c++) {
            double value = 0;
            if (is_normal && word_is(word, "outer")) break; // The normal is left blank.
            if (!word_number(word, true, &value))
                return words_fail(words, error, "'%.60s' is not a number", word);
            (is_vertex ? vertex.position : vertex.normal)[c] = (float)value;
            word = next_word(words);
        }
        if (is_vertex) array_push(&model->vertices, vertex);
    }
    if (!word) return words_fail(words, error, "it is cut short, in the middle of a facet");
    if (model->vertices.count - first < 3 && model->vertices.count > first)
        return words_fail(words, error, "this facet has fewer than 3 vertices");
    return model_close_face(model, first, error);
}

// Between facets there are only the starts and ends of solids, whose names may be any words.
static bool read_text(const char *path, Text *file, Model *model, Error *error) {
    Words words;
    if (!words_start(&words, path, file, error)) return false;
    const char *last = NULL;
    for (char *word; (word = next_word(&words)); last = word) {
        bool starts = word_is(last, "facet") && word_is(word, "normal");
        starts |= word_is(last, "outer") && word_is(word, "loop");
        starts |= word_is(last, "facet") && word_is(word, "vertex");
        if (starts && !read_facet(&words, word, model, error)) return false;
    }
    return true;
}

bool stl_read(const char *path, Model *model, Error *error) {
    Text file = {0};
    bool ok = file_read(path, SIZE_MAX, &file, error);
    uint32_t count = 0;
    if (file.length >= HEADER_SIZE) memcpy(&count, file.data + TITLE_SIZE, sizeof count);
    // Text has no zero byte, and its letters would count far more triangles than the limit.
    bool is_utf16 =
        ok && (string_starts(file.data, "\xFF\xFE") || string_starts(file.data, "\xFE\xFF"));
    bool is_binary = file.length >= HEADER_SIZE && !is_utf16 &&
                     (count <= MESH_TRIANGLE_LIMIT || memchr(file.data, 0, HEADER_SIZE));
    if (ok)
        ok = is_binary ? read_binary(&file, count, model, error)
                       : read_text(path, &file, model, error);
    text_free(&file);
    return ok;
}
