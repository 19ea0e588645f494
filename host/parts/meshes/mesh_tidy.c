// Copies of a face may be cut into triangles differently, so they are found by their edges: two
// triangles that leave an edge in the same direction lie on each other.
//
// A sheet is all the triangles that carry on from one another across edges. A patch is those that
// do so across edges that no third triangle has, so that each copy of a face is its own patch.
// Edge e is the one of triangle e / 3 that starts at its corner e % 3.
#include "parts/meshes/mesh_tidy.h"

#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static const uint32_t NONE = UINT32_MAX;
// The cosine of the angle within which directions are the same. Copies of a bent face differ.
static const double SAME_DIRECTION = 0.9;

// A member of a set. The root of each set is its own parent.
typedef struct {
    uint32_t parent;
    bool is_turned; // Whether it points the other way from its parent.
} Link;

typedef struct {
    // Of a sheet or a patch. Its triangles count as if they were turned to agree with its root.
    double area, agreement, volume, facing[3];
    bool is_wall, is_covered;
} Totals;

typedef struct {
    float normal[3], area;
    bool is_wall;
} Face;

typedef struct {
    Mesh *mesh;
    Face *faces;
    uint32_t *places; // For each vertex, the first one with the same position.
    uint32_t *next;   // For each edge, another between the same places, or NONE.
    uint32_t *sides;  // For each edge of a copied face, one that stands for all the copies.
    Link *sheets, *patches;
} Tidier;

// For each key, finds the first that equals it. The caller frees the result.
static uint32_t *find_firsts(uint32_t (*keys)[3], uint32_t count) {
    size_t size = 2 * (size_t)count + 1;
    uint32_t *table = memory_new(size * sizeof *table),
             *firsts = memory_new(count * sizeof *firsts);
    // Each key's slot is found beforehand, so that memory can be fetched ahead of its use.
    for (uint32_t i = 0; i < count; i++)
        firsts[i] = (uint32_t)((XXH3_64bits(keys[i], sizeof *keys) >> 32) * size >> 32);
    for (uint32_t i = 0; i < count; i++) {
        if (i + 16 < count) __builtin_prefetch(&table[firsts[i + 16]]);
        size_t slot = firsts[i];
        while (table[slot] && memcmp(keys[table[slot] - 1], keys[i], sizeof *keys) != 0)
            slot = slot ? slot - 1 : size - 1;
        if (!table[slot]) table[slot] = i + 1;
        firsts[i] = table[slot] - 1;
    }
    free(table);
    return firsts;
}

static uint32_t corner_of(const Tidier *tidier, uint32_t edge, uint32_t step) {
    return tidier->places[tidier->mesh->triangles[edge / 3][(edge + step) % 3]];
}

// Fills `places` and `next`. Returns for each edge the first of its list.
static uint32_t *match_edges(Tidier *tidier) {
    const Mesh *mesh = tidier->mesh;
    uint32_t edges = 3 * mesh->triangle_count;
    uint32_t(*keys)[3] = memory_new(MAX(edges, mesh->vertex_count) * sizeof *keys);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->vertices[i].position;
        // Adding zero makes -0 into 0.
        memcpy(keys[i], (float[]){at[0] + 0.0F, at[1] + 0.0F, at[2] + 0.0F}, sizeof *keys);
    }
    tidier->places = find_firsts(keys, mesh->vertex_count);
    for (uint32_t edge = 0; edge < edges; edge++) {
        uint32_t from = corner_of(tidier, edge, 0), to = corner_of(tidier, edge, 1);
        keys[edge][0] = MIN(from, to);
        keys[edge][1] = MAX(from, to);
        keys[edge][2] =
            tidier->faces[edge / 3].area > 0 ? NONE : edge; // A mere line matches nothing.
    }
    uint32_t *firsts = find_firsts(keys, edges);
    free(keys);
    for (uint32_t edge = 0; edge < edges; edge++) {
        tidier->next[edge] = firsts[edge] == edge ? NONE : tidier->next[firsts[edge]];
        if (firsts[edge] != edge) tidier->next[firsts[edge]] = edge;
    }
    return firsts;
}

static Link find_root(Link *links, uint32_t member) {
    Link root = {member, false};
    while (links[root.parent].parent != root.parent) {
        Link *link = &links[root.parent], above = links[link->parent];
        *link = (Link){above.parent, link->is_turned != above.is_turned}; // Halves the path.
        root = (Link){link->parent, root.is_turned != link->is_turned};
    }
    return root;
}

static void join(Link *links, uint32_t a, uint32_t b, bool is_turned) {
    Link low = find_root(links, a), high = find_root(links, b);
    if (low.parent > high.parent) SWAP(low, high);
    if (low.parent != high.parent)
        links[high.parent] = (Link){low.parent, is_turned != (low.is_turned != high.is_turned)};
}

static bool run_same_way(const Tidier *tidier, uint32_t a, uint32_t b) {
    return corner_of(tidier, a, 0) == corner_of(tidier, b, 0);
}

static bool lie_together(const Tidier *tidier, uint32_t a, uint32_t b) {
    const float *one = tidier->faces[a / 3].normal, *other = tidier->faces[b / 3].normal;
    double cosine = one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
    return (run_same_way(tidier, a, b) ? cosine : -cosine) > SAME_DIRECTION;
}

// Where solids touch, each needs its own copy of the wall between them. Such a wall ends at edges
// that also have a face of each solid, with no copy.
static bool ends_wall(const Tidier *tidier, uint32_t first) {
    int singles = 0;
    for (uint32_t edge = first; edge != NONE; edge = tidier->next[edge]) {
        uint32_t other = first;
        while (other != NONE && (other == edge || !lie_together(tidier, edge, other)))
            other = tidier->next[other];
        if (other == NONE) singles++;
    }
    return singles >= 2;
}

// Joins the triangles that share an edge, if they leave it in just two directions.
static void join_across(Tidier *tidier, uint32_t first) {
    uint32_t across = NONE, count = 1;
    bool branches = false;
    for (uint32_t edge = tidier->next[first]; edge != NONE; edge = tidier->next[edge], count++) {
        if (lie_together(tidier, first, edge)) continue;
        if (across == NONE)
            across = edge;
        else if (!lie_together(tidier, across, edge))
            branches = true;
    }
    if (across == NONE) return;
    bool is_wall = branches && ends_wall(tidier, first);
    if (count == 2)
        join(tidier->patches, first / 3, across / 3, run_same_way(tidier, first, across));
    for (uint32_t edge = first; edge != NONE; edge = tidier->next[edge]) {
        if (is_wall) tidier->faces[edge / 3].is_wall = true;
        if (branches || (count == 2 && edge == first)) continue;
        bool is_near = edge == first || (edge != across && lie_together(tidier, first, edge));
        uint32_t opposite = is_near ? across : first;
        join(tidier->sheets, edge / 3, opposite / 3, run_same_way(tidier, edge, opposite));
        if (count > 2) tidier->sides[edge] = is_near ? first : across;
    }
}

// Gives each root the totals of its set, and links each member straight to its root.
static void add_up(const Tidier *tidier, Link *links, Totals *totals) {
    const Mesh *mesh = tidier->mesh;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        links[i] = find_root(links, i);
        Totals *total = &totals[links[i].parent];
        const float *at = mesh->vertices[mesh->triangles[i][0]].position;
        const float *base = mesh->vertices[mesh->triangles[links[i].parent][0]].position;
        const Face *face = &tidier->faces[i];
        double turned = links[i].is_turned ? -face->area : face->area;
        total->area += face->area;
        total->agreement += turned;
        total->is_wall |= face->is_wall;
        for (int c = 0; c < 3; c++) {
            total->facing[c] += turned * face->normal[c];
            total->volume += turned * face->normal[c] * ((double)at[c] - base[c]);
        }
    }
}

static bool is_flat(const Totals *total, double cosine) {
    return hypot(total->facing[0], hypot(total->facing[1], total->facing[2])) >=
           cosine * total->area;
}

// Marks each flat patch that lies on an earlier one. A patch's root is its first triangle.
static void find_covered(const Tidier *tidier, Totals *patches) {
    uint32_t count = tidier->mesh->triangle_count;
    // Triangles are listed by patch, so that each patch is settled before the next.
    uint32_t *after = memory_new(count * sizeof *after);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = tidier->patches[i].parent;
        after[i] = root == i ? NONE : after[root];
        if (root != i) after[root] = i;
    }
    bool *is_taken = memory_new(3 * (size_t)count);
    for (uint32_t root = 0; root < count; root++) {
        if (tidier->patches[root].parent != root) continue;
        bool overlaps = false;
        for (uint32_t i = root; i != NONE; i = after[i])
            for (uint32_t edge = 3 * i; edge < 3 * i + 3; edge++)
                if (tidier->sides[edge] != NONE) overlaps |= is_taken[tidier->sides[edge]];
        patches[root].is_covered = overlaps && is_flat(&patches[root], SAME_DIRECTION);
        for (uint32_t i = root; i != NONE && !patches[root].is_covered; i = after[i])
            for (uint32_t edge = 3 * i; edge < 3 * i + 3; edge++)
                if (tidier->sides[edge] != NONE) is_taken[tidier->sides[edge]] = true;
    }
    free(is_taken);
    free(after);
}

// A sheet points as most of it did, so that a hollow stays one. If it is undecided, it points out.
static void keep_one_layer(const Tidier *tidier, const Totals *sheets, const Totals *patches) {
    Mesh *mesh = tidier->mesh;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const Totals *sheet = &sheets[tidier->sheets[i].parent];
        bool is_decided = fabs(sheet->agreement) > sheet->area / 2;
        bool is_left_alone = !is_decided && (sheet->is_wall || is_flat(sheet, 0.999));
        if (!is_left_alone) {
            if (patches[tidier->patches[i].parent].is_covered) continue;
            if (tidier->sheets[i].is_turned !=
                ((is_decided ? sheet->agreement : sheet->volume) < 0))
                SWAP(mesh->triangles[i][1], mesh->triangles[i][2]);
        }
        memmove(mesh->triangles[kept++], mesh->triangles[i], sizeof *mesh->triangles);
    }
    mesh->triangle_count = kept;
}

static uint64_t hash_edge(const Mesh *mesh, uint32_t edge) {
    float ends[2][3];
    for (uint32_t end = 0; end < 2; end++)
        for (int c = 0; c < 3; c++)
            ends[end][c] =
                mesh->vertices[mesh->triangles[edge / 3][(edge + end) % 3]].position[c] + 0.0F;
    return XXH3_64bits(ends, sizeof ends);
}

// There is something to tidy only if two triangles run the same way along an edge. This compares
// hashes, so it is quick, and at worst it suspects a mesh that is in order.
static bool may_repeat_an_edge(const Mesh *mesh) {
    enum { AHEAD = 16 }; // A slot is fetched this many edges before its use.
    uint32_t edges = 3 * mesh->triangle_count;
    size_t size = edges + edges / 2 + 1;
    uint32_t *table = memory_new(size * sizeof *table);
    uint64_t hashes[AHEAD] = {0};
    bool repeats = false;
    for (uint32_t i = 0; i < edges + AHEAD && !repeats; i++) {
        uint64_t *hash = &hashes[i % AHEAD];
        if (i >= AHEAD) {
            uint32_t mark = (uint32_t)*hash | 1;
            size_t slot = (*hash >> 32) * size >> 32;
            while (table[slot] && table[slot] != mark) slot = slot ? slot - 1 : size - 1;
            repeats = table[slot] == mark;
            table[slot] = mark;
        }
        if (i < edges) *hash = hash_edge(mesh, i);
        __builtin_prefetch(&table[(*hash >> 32) * size >> 32]);
    }
    free(table);
    return repeats;
}

void mesh_tidy(Mesh *mesh) {
    if (!may_repeat_an_edge(mesh)) return;
    size_t count = mesh->triangle_count;
    Tidier tidier = {mesh,
                     .faces = memory_new(count * sizeof(Face)),
                     .next = memory_new(3 * count * sizeof(uint32_t)),
                     .sides = memory_new(3 * count * sizeof(uint32_t)),
                     .sheets = memory_new(count * sizeof(Link)),
                     .patches = memory_new(count * sizeof(Link))};
    memset(tidier.sides, 0xFF, 3 * count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        double normal[3], area = mesh_face(mesh, i, normal);
        tidier.faces[i] =
            (Face){{(float)normal[0], (float)normal[1], (float)normal[2]}, (float)area};
        tidier.sheets[i].parent = tidier.patches[i].parent = i;
    }
    uint32_t *firsts = match_edges(&tidier);
    for (uint32_t edge = 0; edge < 3 * count; edge++)
        if (firsts[edge] == edge) join_across(&tidier, edge);
    free(firsts);

    // Only the totals of roots are touched, so these take little real memory.
    Totals *sheets = memory_new(count * sizeof *sheets),
           *patches = memory_new(count * sizeof *patches);
    add_up(&tidier, tidier.sheets, sheets);
    add_up(&tidier, tidier.patches, patches);
    find_covered(&tidier, patches);
    keep_one_layer(&tidier, sheets, patches);
    free(sheets);
    free(patches);
    free(tidier.places);
    free(tidier.next);
    free(tidier.sides);
    free(tidier.sheets);
    free(tidier.patches);
    free(tidier.faces);
}
