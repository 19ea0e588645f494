// Places the meshes of a glTF scene as a viewer does before any animation plays.
#include "meshes/gltf_data.h"
#include "meshes/model.h"

#include <cglm/struct.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
enum { DEPTH_LIMIT = 2000, JOINT_SET_LIMIT = 8 };

// The starts of the names of extensions that are read, or that change no surface.
static const char *const known_extensions[] = {"KHR_mesh_quantization",
                                               "KHR_draco_mesh_compression",
                                               "EXT_meshopt_compression",
                                               "EXT_mesh_gpu_instancing",
                                               "KHR_node_visibility",
                                               "KHR_materials_",
                                               "KHR_texture_",
                                               "EXT_texture_",
                                               "MSFT_texture_",
                                               "KHR_lights_",
                                               "EXT_lights_",
                                               "KHR_animation_",
                                               "KHR_technique",
                                               "KHR_xmp"};

// One primitive of a node's mesh.
typedef struct {
    Gltf *gltf;
    Json json, draco;
    Packed packed;
    Numbers positions, normals, colors, indices;
    Numbers joints[JOINT_SET_LIMIT], weights[JOINT_SET_LIMIT];
    Json material;
    float color[4], alpha_cutoff;
    const char *alpha_mode;
} Piece;

// Leaves `out` as it is where the list is missing or short.
static void read_floats(Json list, float *out, int count) {
    Json item = list ? list->child : NULL;
    for (int i = 0; item && i < count; i++, item = item->next) out[i] = (float)item->valuedouble;
}

static void copy_row(const Numbers *numbers, size_t row, float *out, size_t most) {
    if (!numbers->values || row >= numbers->count) return;
    for (size_t c = 0; c < MIN(most, numbers->width); c++)
        out[c] = (float)numbers->values[row * numbers->width + c];
}

static mat4s compose(vec3s translation, versors rotation, vec3s scale) {
    mat4s turned = glms_quat_mat4(glms_quat_normalize(rotation));
    return glms_scale(glms_mat4_mul(glms_translate_make(translation), turned), scale);
}

static mat4s local_matrix(Json node) {
    vec3s translation = {{0}}, scale = {{1, 1, 1}};
    versors rotation = {{0, 0, 0, 1}};
    read_floats(json_get(node, "translation"), translation.raw, 3);
    read_floats(json_get(node, "rotation"), rotation.raw, 4);
    read_floats(json_get(node, "scale"), scale.raw, 3);
    mat4s matrix = compose(translation, rotation, scale);
    read_floats(json_get(node, "matrix"), (float *)&matrix, 16);
    return matrix;
}

static mat4s world_matrix(Gltf *gltf, const GltfItem *node) {
    mat4s matrix = glms_mat4_identity();
    for (int depth = 0; node && depth < DEPTH_LIMIT; node = node->parent, depth++)
        matrix = glms_mat4_mul(local_matrix(node->json), matrix);
    if (node) gltf_damaged(gltf, "a node is its own ancestor");
    return matrix;
}

// For each joint, the matrix from the mesh's space to the scene's. The caller frees them.
static Numbers read_joints(Gltf *gltf, Json skin) {
    Json joint = NULL, joints = json_get(skin, "joints");
    size_t count = (size_t)cJSON_GetArraySize(joints), row = 0;
    Numbers binds =
        gltf_numbers(gltf, json_get(skin, "inverseBindMatrices"), 16, count, NULL, NULL);
    Numbers poses = {memory_new(sizeof(double) * 16 * count), count, 16};
    cJSON_ArrayForEach(joint, joints) {
        mat4s matrix = glms_mat4_identity();
        copy_row(&binds, row, (float *)&matrix, 16);
        matrix = glms_mat4_mul(world_matrix(gltf, gltf_item(gltf, GLTF_NODES, joint)), matrix);
        for (size_t i = 0; i < 16; i++) poses.values[16 * row + i] = matrix.raw[i / 4][i % 4];
        row++;
    }
    free(binds.values);
    return poses;
}

static Numbers read_attribute(Piece *piece, const char *name, size_t width) {
    return gltf_numbers(piece->gltf, json_get(json_get(piece->json, "attributes"), name), width,
                        piece->positions.count, &piece->packed,
                        json_get(json_get(piece->draco, "attributes"), name));
}

static void morph(Piece *piece, Json weights, const char *name, Numbers *numbers) {
    Json target = NULL, targets = json_get(piece->json, "targets");
    Json weight = weights ? weights->child : NULL;
    cJSON_ArrayForEach(target, targets) {
        if (!weight) break;
        Numbers shifts = {0};
        if (weight->valuedouble != 0)
            shifts =
                gltf_numbers(piece->gltf, json_get(target, name), 3, numbers->count, NULL, NULL);
        for (size_t i = 0; shifts.values && i < numbers->count; i++)
            for (size_t c = 0; c < MIN(shifts.width, numbers->width); c++)
                numbers->values[i * numbers->width + c] +=
                    weight->valuedouble * shifts.values[i * shifts.width + c];
        free(shifts.values);
        weight = weight->next;
    }
}

static void read_material(Piece *piece) {
    Json material = gltf_find(piece->gltf, GLTF_MATERIALS, json_get(piece->json, "material"));
    Json older = json_extension(material, "KHR_materials_pbrSpecularGlossiness");
    Json cutoff = json_get(material, "alphaCutoff");
    read_floats(json_get(json_get(material, "pbrMetallicRoughness"), "baseColorFactor"),
                piece->color, 4);
    read_floats(json_get(older, "diffuseFactor"), piece->color, 4);
    piece->material = material;
    piece->alpha_mode = material ? json_text(material, "alphaMode") : "BLEND";
    piece->alpha_cutoff = cutoff ? (float)cutoff->valuedouble : 0.5F;
}

static void read_piece(Piece *piece, Json weights) {
    Gltf *gltf = piece->gltf;
    Packed *packed = &piece->packed;
    piece->draco = json_extension(piece->json, "KHR_draco_mesh_compression");
    if (piece->draco) {
        Bytes bytes = gltf_view(gltf, json_get(piece->draco, "bufferView"));
        if (bytes.data)
            packed->mesh = draco_open(bytes.data, bytes.size, &packed->vertices, &packed->corners);
        if (!packed->mesh) gltf_damaged(gltf, "its Draco data does not unpack");
        piece->indices =
            (Numbers){memory_new(sizeof(double) * packed->corners), packed->corners, 1};
        if (packed->mesh) draco_corners(packed->mesh, piece->indices.values);
    } else {
        piece->indices = gltf_numbers(gltf, json_get(piece->json, "indices"), 1, 0, NULL, NULL);
    }
    piece->positions = read_attribute(piece, "POSITION", 3);
    piece->normals = read_attribute(piece, "NORMAL", 3);
    piece->colors = read_attribute(piece, "COLOR_0", 3);
    morph(piece, weights, "POSITION", &piece->positions);
    morph(piece, weights, "NORMAL", &piece->normals);
    morph(piece, weights, "COLOR_0", &piece->colors);
    for (int set = 0; set < JOINT_SET_LIMIT; set++) {
        char name[24];
        snprintf(name, sizeof name, "JOINTS_%d", set);
        piece->joints[set] = read_attribute(piece, name, 4);
        snprintf(name, sizeof name, "WEIGHTS_%d", set);
        piece->weights[set] = read_attribute(piece, name, 4);
    }
    read_material(piece);
}

static void free_piece(Piece *piece) {
    draco_close(piece->packed.mesh);
    free(piece->positions.values);
    free(piece->normals.values);
    free(piece->colors.values);
    free(piece->indices.values);
    for (int set = 0; set < JOINT_SET_LIMIT; set++) {
        free(piece->joints[set].values);
        free(piece->weights[set].values);
    }
}

// Joints place a vertex instead of its node, whose `matrix` is used only if none has any weight.
static mat4s skin_matrix(const Piece *piece, const Numbers *poses, size_t vertex, mat4s matrix) {
    double sum[16] = {0}, total = 0;
    for (int set = 0; set < JOINT_SET_LIMIT; set++) {
        float joints[4] = {0}, weights[4] = {0};
        copy_row(&piece->joints[set], vertex, joints, 4);
        copy_row(&piece->weights[set], vertex, weights, 4);
        for (int i = 0; i < 4; i++) {
            if (weights[i] == 0) continue;
            if (!(joints[i] >= 0 && joints[i] < (double)poses->count)) {
                gltf_damaged(piece->gltf, "a vertex has a joint that does not exist");
                return matrix;
            }
            for (size_t c = 0; c < 16; c++)
                sum[c] += weights[i] * poses->values[16 * (size_t)joints[i] + c];
            total += weights[i];
        }
    }
    for (int c = 0; c < 16 && total != 0; c++) matrix.raw[c / 4][c % 4] = (float)(sum[c] / total);
    return matrix;
}

// Returns whether the matrix is a mirror.
static bool add_vertex(Model *model, const Piece *piece, size_t row, mat4s matrix) {
    vec3s position = {{0}}, normal = {{0}};
    motes_vertex vertex = {.color = {1, 1, 1, 1}};
    copy_row(&piece->positions, row, position.raw, 3);
    copy_row(&piece->normals, row, normal.raw, 3);
    copy_row(&piece->colors, row, vertex.color, 4);
    for (int c = 0; c < 4; c++) vertex.color[c] *= piece->color[c];
    if (!string_is(piece->alpha_mode, "BLEND"))
        vertex.color[3] =
            string_is(piece->alpha_mode, "MASK") && vertex.color[3] < piece->alpha_cutoff ? 0 : 1;

    // Normals turn by the matrix's cofactors, which even a flattened node has. They are scaled
    // first, so that tiny units do not round them to nothing.
    mat3s axes = glms_mat4_pick3(matrix), cofactors;
    float size =
        glms_vec3_norm(axes.col[0]) + glms_vec3_norm(axes.col[1]) + glms_vec3_norm(axes.col[2]);
    axes = glms_mat3_scale(axes, 1 / size);
    for (int c = 0; c < 3; c++)
        cofactors.col[c] = glms_vec3_cross(axes.col[(c + 1) % 3], axes.col[(c + 2) % 3]);
    bool is_mirror = glms_vec3_dot(axes.col[0], cofactors.col[0]) < 0;
    normal = glms_vec3_scale_as(glms_mat3_mulv(cofactors, normal), is_mirror ? -1 : 1);
    position = glms_mat4_mulv3(matrix, position, 1);
    memcpy(vertex.position, position.raw, sizeof vertex.position);
    memcpy(vertex.normal, normal.raw, sizeof vertex.normal);
    array_push(&model->vertices, vertex);
    return is_mirror;
}

static void add_piece(Model *model, const Piece *piece, int mode, const Numbers *poses,
                      mat4s matrix) {
    Gltf *gltf = piece->gltf;
    const double *indices = piece->indices.values;
    size_t base = model->vertices.count, count = piece->positions.count;
    size_t corners = indices ? piece->indices.count : count, step = mode == MODE_TRIANGLES ? 3 : 1;
    if (!count || gltf->error->count ||
        !model_check_room(model, count, corners / step, gltf->error))
        return;
    if (piece->material || piece->colors.values) model->has_color = true;
    bool *mirrored = memory_new(count);
    for (size_t i = 0; i < count; i++)
        mirrored[i] = add_vertex(model, piece, i,
                                 poses->count ? skin_matrix(piece, poses, i, matrix) : matrix);
    for (size_t first = 0; first + 3 <= corners; first += step) {
        size_t places[] = {mode == MODE_FAN ? 0 : first, first + 1, first + 2};
        Triangle triangle;
        for (int c = 0; c < 3; c++) {
            double index = indices ? indices[places[c]] : (double)places[c];
            bool exists = index >= 0 && index < (double)count;
            if (!exists) gltf_damaged(gltf, "a face has a vertex that does not exist");
            triangle.corners[c] = (uint32_t)base + (exists ? (uint32_t)index : 0);
        }
        // Every other triangle of a strip runs clockwise, and so does a mirror image.
        if ((mode == MODE_STRIP && first % 2) != mirrored[triangle.corners[0] - base])
            SWAP(triangle.corners[1], triangle.corners[2]);
        array_push(&model->triangles, triangle);
    }
    free(mirrored);
}

// Adds the piece once, or once for each of the node's instances.
static void add_instances(Model *model, const Piece *piece, int mode, Json node, mat4s matrix) {
    Gltf *gltf = piece->gltf;
    Json attributes = json_get(json_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Numbers poses = read_joints(gltf, gltf_find(gltf, GLTF_SKINS, json_get(node, "skin"))),
            parts[3];
    size_t count = 0;
    for (int i = 0; i < 3; i++) {
        parts[i] = gltf_numbers(gltf, json_get(attributes, names[i]), 3, count, NULL, NULL);
        if (!count) count = parts[i].count;
    }
    if (!count) add_piece(model, piece, mode, &poses, matrix);
    size_t corners = MAX(piece->indices.count, piece->positions.count);
    if (!gltf->error->count)
        model_check_room(model, count * piece->positions.count, count * corners / 3, gltf->error);
    for (size_t i = 0; i < count; i++) {
        vec3s translation = {{0}}, scale = {{1, 1, 1}};
        versors rotation = {{0, 0, 0, 1}};
        copy_row(&parts[0], i, translation.raw, 3);
        copy_row(&parts[1], i, rotation.raw, 4);
        copy_row(&parts[2], i, scale.raw, 3);
        add_piece(model, piece, mode, &poses,
                  glms_mat4_mul(matrix, compose(translation, rotation, scale)));
    }
    for (int i = 0; i < 3; i++) free(parts[i].values);
    free(poses.values);
}

static void add_mesh(Model *model, Gltf *gltf, Json mesh, Json node, mat4s matrix) {
    Json weights = json_get(json_get(node, "weights") ? node : mesh, "weights");
    Json primitive = NULL, primitives = json_get(mesh, "primitives");
    cJSON_ArrayForEach(primitive, primitives) {
        int mode =
            json_get(primitive, "mode") ? json_get(primitive, "mode")->valueint : MODE_TRIANGLES;
        if (mode < MODE_TRIANGLES || mode > MODE_FAN) continue; // Points and lines.
        Piece piece = {gltf, primitive, .color = {1, 1, 1, 1}};
        read_piece(&piece, weights);
        // Draco gives separate triangles, even for a strip.
        add_instances(model, &piece, piece.draco ? MODE_TRIANGLES : mode, node, matrix);
        free_piece(&piece);
    }
}

static void add_node(Model *model, Gltf *gltf, const GltfItem *node) {
    if (!node ||
        cJSON_IsFalse(json_get(json_extension(node->json, "KHR_node_visibility"), "visible")))
        return;
    mat4s matrix = world_matrix(gltf, node);
    add_mesh(model, gltf, gltf_find(gltf, GLTF_MESHES, json_get(node->json, "mesh")), node->json,
             matrix);
    Json child = NULL, children = json_get(node->json, "children");
    cJSON_ArrayForEach(child, children) add_node(model, gltf, gltf_item(gltf, GLTF_NODES, child));
}

static void find_parents(Gltf *gltf) {
    array_each (node, &gltf->lists[GLTF_NODES]) {
        Json index = NULL, children = json_get(node->json, "children");
        cJSON_ArrayForEach(index, children) {
            GltfItem *child = gltf_item(gltf, GLTF_NODES, index);
            if (child && child->parent)
                gltf_damaged(gltf, "nodes[%d] has two parents", index->valueint);
            if (child) child->parent = node;
        }
    }
}

// A file with no scene is a library of nodes, or only of meshes, and all of them are taken.
static void add_scene(Model *model, Gltf *gltf) {
    find_parents(gltf);
    Json scene = gltf_find(gltf, GLTF_SCENES, json_get(gltf->root, "scene"));
    if (!scene && gltf->lists[GLTF_SCENES].count) scene = gltf->lists[GLTF_SCENES].items[0].json;
    Json index = NULL, roots = json_get(scene, "nodes");
    cJSON_ArrayForEach(index, roots) add_node(model, gltf, gltf_item(gltf, GLTF_NODES, index));
    if (scene) return;
    array_each (node, &gltf->lists[GLTF_NODES])
        if (!node->parent) add_node(model, gltf, node);
    if (gltf->lists[GLTF_NODES].count) return;
    array_each (mesh, &gltf->lists[GLTF_MESHES])
        add_mesh(model, gltf, mesh->json, NULL, glms_mat4_identity());
}

static bool check_extensions(const Gltf *gltf, Error *error) {
    Json item = NULL, required = json_get(gltf->root, "extensionsRequired");
    cJSON_ArrayForEach(item, required) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
            is_known |= string_starts(name, known_extensions[i]);
        if (!is_known)
            return fail(error,
                        "it needs the glTF extension %.80s, which motes does not read; export it "
                        "without that",
                        name);
    }
    return true;
}

bool gltf_read(const char *path, Model *model, Error *error) {
    Gltf gltf;
    if (gltf_open(&gltf, path, error) && check_extensions(&gltf, error)) {
        // glTF 1, whose meshes have names instead of numbers, goes to assimp. That ignores skins.
        if (!cJSON_IsObject(json_get(gltf.root, "meshes")))
            add_scene(model, &gltf);
        else if (gltf.lists[GLTF_SKINS].count || !assimp_read(path, model, &(Error){0}))
            fail(error, "it is glTF 1, of which motes reads only some; convert it to glTF 2");
    }
    gltf_close(&gltf);
    return !error->count;
}
