// glTF 1, and whatever else the assimp library knows. Those others load only as shapes, so the
// colours of vertices are not needed.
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

static void add_piece(Model *model, const struct aiScene *scene, const struct aiMesh *piece) {
    struct aiColor4D color = {1, 1, 1, 1};
    model->has_color |= find_material_color(scene->mMaterials[piece->mMaterialIndex], &color);
    uint32_t base = (uint32_t)model->vertices.count;
    for (uint32_t i = 0; i < piece->mNumFaces; i++) {
        const unsigned *corners = piece->mFaces[i].mIndices;
        if (piece->mFaces[i].mNumIndices != 3) continue; // A point or a line.
        array_push(&model->triangles,
                   (Triangle){{base + corners[0], base + corners[1], base + corners[2]}});
    }
    for (uint32_t i = 0; i < piece->mNumVertices; i++) {
        struct aiVector3D at = piece->mVertices[i], normal = {0};
        if (piece->mNormals) normal = piece->mNormals[i];
        array_push(&model->vertices, (motes_vertex){{at.x, at.y, at.z},
                                                    {normal.x, normal.y, normal.z},
                                                    {color.r, color.g, color.b, color.a}});
    }
}

// The scene is never released, which for a large one is slow. The program ends soon after.
bool assimp_read(const char *path, Model *model, Error *error) {
    const struct aiScene *scene =
        aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                               aiProcess_PreTransformVertices);
    if (!scene) return fail(error, "cannot read it as a mesh: %s", aiGetErrorString());
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *piece = scene->mMeshes[i];
        if (!model_check_room(model, piece->mNumVertices, piece->mNumFaces, error)) return false;
        add_piece(model, scene, piece);
    }
    return true;
}
