// PLY, glTF 1, and whatever else the assimp library knows.
#include "lib/srgb.h"
#include "meshes/model.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

// False for the grey that assimp makes up for a piece that has no material.
static bool find_material_color(const struct aiMaterial *material, struct aiColor4D *color) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    return !string_is(name.data, AI_DEFAULT_MATERIAL_NAME) &&
           aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, color) == aiReturn_SUCCESS;
}

// Some programs write colours as floats from 0 to 255.
static float full_color_of(const struct aiMesh *piece) {
    const struct aiColor4D *colors = piece->mColors[0];
    for (uint32_t i = 0; colors && i < piece->mNumVertices; i++)
        if (colors[i].r >= 2 || colors[i].g >= 2 || colors[i].b >= 2) return 255;
    return 1;
}

static void add_piece(Model *model, const struct aiScene *scene, const struct aiMesh *piece) {
    struct aiColor4D material = {1, 1, 1, 1};
    const struct aiColor4D *colors = piece->mColors[0];
    model->has_color |= find_material_color(scene->mMaterials[piece->mMaterialIndex], &material);
    model->has_color |= colors != NULL;
    uint32_t base = (uint32_t)model->vertices.count;
    for (uint32_t i = 0; i < piece->mNumFaces; i++) {
        const unsigned *corners = piece->mFaces[i].mIndices;
        if (piece->mFaces[i].mNumIndices != 3) continue; // A point or a line.
        array_push(&model->triangles, (Triangle){{base + corners[0], base + corners[1], base + corners[2]}});
    }
    float full_scale = full_color_of(piece);
    for (uint32_t i = 0; i < piece->mNumVertices; i++) {
        struct aiVector3D at = piece->mVertices[i], normal = {0};
        if (piece->mNormals) normal = piece->mNormals[i];
        struct aiColor4D color = colors ? colors[i] : material;
        motes_vertex vertex = {{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, {color.r, color.g, color.b, color.a}};
        // A vertex's own colour is sRGB.
        for (int c = 0; c < 3 && colors; c++) vertex.color[c] = (float)srgb_to_linear(vertex.color[c] / full_scale);
        array_push(&model->vertices, vertex);
    }
}

// The scene is never released, which for a large one is slow. The program ends soon after.
bool assimp_read(const char *path, Model *model, Error *error) {
    const struct aiScene *scene = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices);
    // The host has its own words for a file with no faces.
    if (!scene && strstr(aiGetErrorString(), "contains no faces")) return true;
    if (!scene) return fail(error, "cannot read it as a mesh: %s", aiGetErrorString());
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *piece = scene->mMeshes[i];
        if (!model_check_room(model, piece->mNumVertices, piece->mNumFaces, error)) return false;
        add_piece(model, scene, piece);
    }
    return true;
}
