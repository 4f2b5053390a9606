// How much light each rough lobe returns, from tables. Layers are balanced with these so that no energy is lost
// between microfacets and none is counted twice.
//
// A slice holds two numbers over the angle of view and roughness. Each entry also repeats those of the next angle, so
// that one load serves two.

const ALBEDO_SIDE: u32 = 32u;
const ALBEDO_SHEEN_SLICE: u32 = 0u;
const ALBEDO_GGX_SLICE: u32 = 1u;
// Anisotropic GGX as the viewer finds it. Rows are for the slopes along the view; slices go by the width of those
// across it, then by the squared correlation between the two.
const ALBEDO_ANISOTROPIC_SLICE: u32 = 2u;
const ALBEDO_WIDTHS: u32 = 16u;
const ALBEDO_CORRELATIONS: u32 = 3u;
// Glass by the root of |eta − 1| / (eta + 1): first from outside, then from inside.
const ALBEDO_GLASS_SLICE: u32 = ALBEDO_ANISOTROPIC_SLICE + ALBEDO_WIDTHS * ALBEDO_CORRELATIONS;
const ALBEDO_ETAS: u32 = 32u;
const ALBEDO_MOST_CONTRAST: f32 = 0.6;
const ALBEDO_SLICES: u32 = ALBEDO_GLASS_SLICE + 2u * ALBEDO_ETAS;

@group(0) @binding(10) var<storage> albedos: array<vec4f>;

// A place between two of the evenly spaced nodes that span the unit interval.
struct Between {
    node: u32,
    onward: f32,
}

fn between(x: f32, nodes: u32) -> Between {
    let scaled = min(x, BELOW_ONE) * f32(nodes - 1u);
    let node = min(u32(scaled), nodes - 2u);
    return Between(node, scaled - f32(node));
}

// A place in any slice.
struct Cell {
    column: Between,
    row: Between,
}

// A lobe's albedo changes fastest where cos θ is near its width: GGX, however narrow, loses a tenth of its light
// there. So half of the columns follow cos θ / width, which keeps that dip in the same ones from row to row.
fn albedo_column(cosine: f32, width: f32) -> f32 {
    return 0.5 * (root(cosine) + root(cosine / max(mix(width, 1.0, cosine), TINY)));
}

fn cell_at(cosine: f32, width: f32, row: f32) -> Cell {
    return Cell(between(albedo_column(cosine, width), ALBEDO_SIDE), between(row, ALBEDO_SIDE));
}

// Rows begin at the least roughness that is not a mirror's.
fn ggx_cell(cosine: f32, roughness: f32) -> Cell {
    let row = saturate((roughness - sqrt(SMOOTH_BELOW)) * (1.0 / (1.0 - sqrt(SMOOTH_BELOW))));
    return cell_at(cosine, square(roughness), row);
}

fn read_slice(slice: u32, cell: Cell) -> vec2f {
    let entry = (slice * ALBEDO_SIDE + cell.row.node) * ALBEDO_SIDE + cell.column.node;
    let pair = mix(albedos[entry], albedos[entry + ALBEDO_SIDE], cell.row.onward);
    return mix(pair.xy, pair.zw, cell.column.onward);
}

fn read_slices(first: u32, place: Between, cell: Cell) -> vec2f {
    let slice = first + place.node;
    return mix(read_slice(slice, cell), read_slice(slice + 1u, cell), place.onward);
}

// The albedo of GGX that reflects everything, and of GGX that reflects `schlick_weight`.
fn ggx_albedo(cosine: f32, roughness: f32) -> vec2f {
    if square(roughness) < SMOOTH_BELOW {
        return vec2(1.0, schlick_weight(cosine));
    }
    return read_slice(ALBEDO_GGX_SLICE, ggx_cell(cosine, roughness));
}

fn anisotropic_ggx_albedo(wo: vec3f, alpha: vec2f) -> vec2f {
    let azimuth = normalize_or(vec3(wo.xy, 0.0), vec3(1.0, 0.0, 0.0)).xy;
    let along = length(alpha * azimuth);
    let across = length(alpha * azimuth.yx);
    let covariance = (square(alpha.x) - square(alpha.y)) * azimuth.x * azimuth.y;
    let correlation = between(square(covariance / (along * across)), ALBEDO_CORRELATIONS);
    let width = between(across, ALBEDO_WIDTHS);
    let cell = ggx_cell(wo.z, sqrt(along));
    let first = ALBEDO_ANISOTROPIC_SLICE + width.node * ALBEDO_CORRELATIONS;
    return mix(read_slices(first, correlation, cell), read_slices(first + ALBEDO_CORRELATIONS, correlation, cell), width.onward);
}

// What rough glass reflects, and what it lets through.
fn glass_albedo(cosine: f32, roughness: f32, eta: f32) -> vec2f {
    let contrast = between(sqrt(abs(eta - 1.0) / ((eta + 1.0) * ALBEDO_MOST_CONTRAST)), ALBEDO_ETAS);
    return read_slices(ALBEDO_GLASS_SLICE + select(0u, ALBEDO_ETAS, eta < 1.0), contrast, ggx_cell(cosine, roughness));
}

// The tables hold a fifth of the sheen's albedo, which can exceed 1 at grazing angles. Its rows crowd toward the
// least roughness, where it changes fastest.
fn sheen_albedo(cosine: f32, roughness: f32) -> f32 {
    let row = root((roughness - LEAST_SHEEN_ROUGHNESS) / (1.0 - LEAST_SHEEN_ROUGHNESS));
    return 5.0 * read_slice(ALBEDO_SHEEN_SLICE, cell_at(cosine, max(roughness, LEAST_SHEEN_ROUGHNESS), row)).x;
}
