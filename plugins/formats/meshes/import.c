#include "meshes/import.h"

#include "lib/path.h"
#include "lib/srgb.h"
#include "meshes/obj_text.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <unistd.h>

// The host has the same limit. Past it, nothing more is allocated here.
enum { MESH_TRIANGLE_LIMIT = 50000000 };

// False for the grey that assimp makes up for a piece that has no material.
static bool find_material_color(const struct aiMaterial *material, struct aiColor4D *color) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    return !string_is(name.data, AI_DEFAULT_MATERIAL_NAME) &&
           aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, color) == aiReturn_SUCCESS;
}

// glTF's colours are linear, and a vertex's multiplies its material's. Elsewhere a vertex's colour
// is sRGB, and stands alone.
static void set_color(motes_vertex *vertex, const struct aiColor4D *own, struct aiColor4D material,
                      bool is_gltf, float full_scale) {
    const float base[] = {material.r, material.g, material.b, material.a};
    const float *color = own ? (const float[]){own->r, own->g, own->b, own->a} : NULL;
    for (int c = 0; c < 4; c++)
        vertex->color[c] = !color    ? base[c]
                           : is_gltf ? color[c] * base[c]
                           : c < 3   ? (float)srgb_to_linear(color[c] / full_scale)
                                     : color[c];
}

static void add_piece(motes_mesh *mesh, const struct aiScene *scene, const struct aiMesh *piece,
                      bool is_gltf, float full_scale) {
    struct aiColor4D material = {1, 1, 1, 1};
    const struct aiColor4D *colors = piece->mColors[0];
    mesh->has_color |= find_material_color(scene->mMaterials[piece->mMaterialIndex], &material);
    mesh->has_color |= colors != NULL;
    for (const struct aiFace *face = piece->mFaces; face < piece->mFaces + piece->mNumFaces;
         face++) {
        if (face->mNumIndices != 3) continue; // A point or a line.
        for (int c = 0; c < 3; c++)
            mesh->triangles[mesh->triangle_count][c] = mesh->vertex_count + face->mIndices[c];
        mesh->triangle_count++;
    }
    for (uint32_t i = 0; i < piece->mNumVertices; i++) {
        struct aiVector3D at = piece->mVertices[i], normal = {0};
        if (piece->mNormals) normal = piece->mNormals[i];
        motes_vertex *vertex = &mesh->vertices[mesh->vertex_count++];
        *vertex = (motes_vertex){{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}};
        set_color(vertex, colors ? &colors[i] : NULL, material, is_gltf, full_scale);
    }
}

// Some programs write an OBJ file's colours from 0 to 255.
static float full_color_of(const struct aiScene *scene) {
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        const struct aiColor4D *colors = scene->mMeshes[i]->mColors[0];
        for (uint32_t j = 0; colors && j < scene->mMeshes[i]->mNumVertices; j++)
            if (colors[j].r >= 2 || colors[j].g >= 2 || colors[j].b >= 2) return 255;
    }
    return 1;
}

static const struct aiScene *import(const char *path, motes_mesh *mesh, Error *error) {
    unsigned steps =
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices;
    const struct aiScene *scene = NULL;
    if (path_has_extension(path, ".obj")) {
        Text text = {0};
        if (!obj_text_read(path, &text, mesh->origin, error)) return NULL;
        // The file's materials are looked for in the current folder.
        char *folder = path_beside(path, ".");
        if (text.length <= UINT32_MAX && chdir(folder) == 0)
            scene = aiImportFileFromMemory(text_string(&text), (unsigned)text.length, steps, "obj");
        free(folder);
        text_free(&text);
    } else {
        scene = aiImportFile(path, steps);
    }
    if (!scene) fail_at(error, path, 0, "cannot read it as a mesh: %s", aiGetErrorString());
    return scene;
}

bool mesh_import(const char *path, motes_mesh *mesh, Error *error) {
    const struct aiScene *scene = import(path, mesh, error);
    if (!scene) return false;
    uint64_t vertices = 0, faces = 0;
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        vertices += scene->mMeshes[i]->mNumVertices;
        faces += scene->mMeshes[i]->mNumFaces;
    }
    if (faces > MESH_TRIANGLE_LIMIT || vertices > 3 * MESH_TRIANGLE_LIMIT)
        return fail_at(error, path, 0, "it has more than the limit of %d triangles",
                       MESH_TRIANGLE_LIMIT);
    mesh->vertices = memory_new(sizeof *mesh->vertices * vertices);
    mesh->triangles = memory_new(sizeof *mesh->triangles * faces);
    float full_scale = full_color_of(scene);
    bool is_gltf = path_has_extension(path, ".gltf") || path_has_extension(path, ".glb");
    for (uint32_t i = 0; i < scene->mNumMeshes; i++)
        add_piece(mesh, scene, scene->mMeshes[i], is_gltf, full_scale);
    return true;
}
