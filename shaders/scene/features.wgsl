// What a scene or a material needs. A GPU compiles only the features of its scene; the CPU skips what no lane has.

const TEXTURES: u32 = 1u << 0u;
// Vertices have texture coordinates, colours or tangents that matter.
const ATTRIBUTES: u32 = 1u << 1u;
const ALPHA: u32 = 1u << 2u;
const EMISSION: u32 = 1u << 3u;
const TWO_SIDED: u32 = 1u << 4u;
const UNLIT: u32 = 1u << 5u;
const SPECULAR: u32 = 1u << 6u;
const THIN_GLASS: u32 = 1u << 7u;
const SOLID_GLASS: u32 = 1u << 8u;
const VOLUME: u32 = 1u << 9u;
const DISPERSION: u32 = 1u << 10u;
const TRANSLUCENCY: u32 = 1u << 11u;
const ANISOTROPY: u32 = 1u << 12u;
const IRIDESCENCE: u32 = 1u << 13u;
const SHEEN: u32 = 1u << 14u;
const CLEARCOAT: u32 = 1u << 15u;
const PHONG: u32 = 1u << 16u;
const SINGLE_SCATTERING: u32 = 1u << 17u;
const TANGENTS: u32 = 1u << 18u;

// These belong to the scene as a whole.
const INSTANCES: u32 = 1u << 24u;
const ENVIRONMENT: u32 = 1u << 25u;
const PUNCTUAL_LIGHTS: u32 = 1u << 26u;

override SCENE_FEATURES: u32 = NONE;

// Whether `features` includes any of `wanted`.
fn has(features: u32, wanted: u32) -> bool {
    return (features & SCENE_FEATURES & wanted) != 0u;
}

struct Scene {
    environment_scale: vec3f,
    features: u32,
    environment_size: vec2u,
    // The cosine and sine of the environment's turn about +Y.
    environment_turn: vec2f,
    // The depth of the quadtree that samples the environment.
    environment_levels: u32,
    // `lights` holds the light tree's leaves, and then the suns.
    tree_lights: u32,
    suns: u32,
    // Only this many vertices, the first, have `attributes`.
    vertices_with_attributes: u32,
    padding: vec3u,
    // The bits that it takes to name any material, or none.
    medium_bits: u32,
}

@group(0) @binding(2) var<uniform> scene: Scene;
