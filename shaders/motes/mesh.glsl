// The shape of a mesh parameter: `uniform sampler3D shape; // [mesh FILE]`. The mesh is centred, and
// its longest side runs from -1 to 1.

// The centres of the volume's outer cells are this far out.
const float motes_mesh_reach = 1.125;

vec3 motes_mesh_unit(vec3 v) {
    return dot(v, v) > 1e-12 ? normalize(v) : vec3(0.0, 1.0, 0.0);
}

// The distance, and then its slope.
vec4 motes_mesh_read(sampler3D mesh, vec3 position) {
    vec3 cells = vec3(textureSize(mesh, 0));
    return textureLod(mesh, 0.5 + 0.5 * position / motes_mesh_reach * (cells - 1.0) / cells, 0.0);
}

// The same anywhere. Beyond the volume it measures to the points of the surface that are nearest to
// two places on the volume's edge: the one straight ahead, and the one toward the centre.
vec4 motes_mesh_field(sampler3D mesh, vec3 position) {
    vec3 ahead = clamp(position, -motes_mesh_reach, motes_mesh_reach);
    vec4 a = motes_mesh_read(mesh, ahead);
    if (ahead == position) return a;
    vec3 inward = position * motes_mesh_reach / max(max(abs(position.x), abs(position.y)), abs(position.z));
    vec4 b = motes_mesh_read(mesh, inward);
    vec3 from_a = position - ahead + a.x * motes_mesh_unit(a.yzw);
    vec3 from_b = position - inward + b.x * motes_mesh_unit(b.yzw);
    vec3 away = dot(from_a, from_a) < dot(from_b, from_b) ? from_a : from_b;
    return vec4(length(away), away);
}

// How far the surface is: negative inside.
float mesh_distance(sampler3D mesh, vec3 position) {
    return motes_mesh_field(mesh, position).x;
}

// The way out, at a length of one.
vec3 mesh_normal(sampler3D mesh, vec3 position) {
    return motes_mesh_unit(motes_mesh_field(mesh, position).yzw);
}
