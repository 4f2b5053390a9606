// A surface's scattering toward one viewer, as a sum of lobes: its value, its density, and how to draw from it.
//
// Directions are in the shading frame and point away from the surface; `wo.z` is positive. A smooth lobe is a delta:
// it can be drawn but has no value or density.

const LOBE_DIFFUSE: u32 = 0u;
const LOBE_SPECULAR: u32 = 1u;
const LOBE_TRANSLUCENT: u32 = 2u;
const LOBE_SHEET: u32 = 3u;
const LOBE_GLASS: u32 = 4u;
const LOBE_COAT: u32 = 5u;
const LOBE_SHEEN: u32 = 6u;
const LOBE_PHONG_REFLECTION: u32 = 7u;
const LOBE_PHONG_TRANSMISSION: u32 = 8u;

// A GGX mirror's reflectance head-on and at grazing angles.
struct Reflectance {
    head_on: vec3f,
    grazing: vec3f,
}

// Each lobe's colour includes the dimming by the layers above it. Each chance is that of drawing the lobe.
struct Bsdf {
    features: u32,
    frame: Frame,
    wo: vec3f,
    // About what share of the light it scatters, in the colour that fares best. The chances sum to this.
    albedo: f32,

    diffuse: vec3f,
    diffuse_chance: f32,
    translucent: vec3f,
    translucent_chance: f32,

    alpha: vec2f,
    specular: Reflectance,
    specular_chance: f32,
    // Thin glass: the specular lobe again, mirrored to the far side.
    sheet: vec3f,
    sheet_chance: f32,

    // Those of the `Boundary`.
    eta: f32,
    compression: f32,
    glass_reflection: vec3f,
    glass_refraction: vec3f,
    glass_chance: f32,

    sheen: vec3f,
    sheen_roughness: f32,
    sheen_chance: f32,

    coat_normal: vec3f,
    coat_alpha: f32,
    coat: f32,
    coat_chance: f32,

    phong_exponent: f32,
    phong_reflection: vec3f,
    phong_transmission: vec3f,
    phong_chances: vec2f,
}

// f × |cos θ| toward a direction, and the density of drawing it.
struct Scattering {
    value: vec3f,
    pdf: f32,
}

const COAT_REFLECTANCE: f32 = 0.04;

// glTF gives anisotropy to reflection. The refracting lobe stays round, or its table would need two more dimensions.
fn glass_alpha(bsdf: Bsdf) -> vec2f {
    return bsdf.alpha.yy;
}

// A boundary between equal media bends nothing, however rough it is.
fn is_glass_smooth(bsdf: Bsdf) -> bool {
    return (bsdf.alpha.y <= SMOOTH_BELOW) | (abs(bsdf.eta - 1.0) < 1e-3);
}

// Whether any lobe has a value, so that a light sample could find something.
fn has_rough_lobe(bsdf: Bsdf) -> bool {
    let broad = bsdf.diffuse_chance + bsdf.translucent_chance > 0.0;
    let microfacets = (bsdf.specular_chance + bsdf.sheet_chance + bsdf.glass_chance > 0.0) & !is_smooth(bsdf.alpha);
    return broad | microfacets | has(bsdf.features, SHEEN | CLEARCOAT | PHONG);
}

fn add_lobe(sum: ptr<function, Scattering>, color: vec3f, chance: f32, lobe: Lobe) {
    sum.value += color * lobe.value;
    sum.pdf += chance * lobe.pdf;
}

// The two ways through a microfacet of glass.
struct Fork {
    reflected: vec3f,
    refracted: vec3f,
    reflection_chance: f32,
}

fn glass_fork(bsdf: Bsdf, cosine: f32) -> Fork {
    let share = fresnel(cosine, bsdf.eta);
    let reflected = share * bsdf.glass_reflection;
    let refracted = (1.0 - share) * bsdf.glass_refraction;
    let chance = greatest(reflected) / max(greatest(reflected) + greatest(refracted), TINY);
    return Fork(reflected, refracted, chance);
}

fn add_glass(sum: ptr<function, Scattering>, bsdf: Bsdf, wi: vec3f) {
    let normal = halfway_between(bsdf.wo, select(bsdf.eta, 1.0, wi.z > 0.0) * wi);
    let fork = glass_fork(bsdf, abs(dot(bsdf.wo, normal)));
    if wi.z > 0.0 {
        add_lobe(sum, fork.reflected, bsdf.glass_chance * fork.reflection_chance, ggx_reflection(glass_alpha(bsdf), bsdf.wo, wi, normal, 1.0));
    } else {
        let lobe = ggx_refraction(glass_alpha(bsdf), bsdf.wo, wi, normal, bsdf.eta);
        add_lobe(sum, fork.refracted, bsdf.glass_chance * (1.0 - fork.reflection_chance), lobe);
    }
}

fn coat_reflectance(bsdf: Bsdf, cosine: f32) -> vec3f {
    return vec3(bsdf.coat * mix(COAT_REFLECTANCE, 1.0, schlick_weight(cosine)));
}

fn add_coat(sum: ptr<function, Scattering>, bsdf: Bsdf, direction: vec3f) {
    let frame = frame_around(bsdf.coat_normal);
    let wo = above_horizon(to_local(frame, bsdf.wo));
    let wi = to_local(frame, direction);
    if wi.z > 0.0 {
        let normal = halfway_between(wo, wi);
        add_lobe(sum, coat_reflectance(bsdf, dot(wo, normal)), bsdf.coat_chance, ggx_mirror(vec2(bsdf.coat_alpha), wo, wi, normal));
    }
}

// Rounding can put a grazing view just below the surface.
fn above_horizon(wo: vec3f) -> vec3f {
    return vec3(wo.xy, max(wo.z, 1e-6));
}

fn evaluate_bsdf(bsdf: Bsdf, wi: vec3f) -> Scattering {
    let reflects = wi.z > 0.0;
    var sum: Scattering;
    let broad_chance = select(bsdf.translucent_chance, bsdf.diffuse_chance, reflects);
    add_lobe(&sum, select(bsdf.translucent, bsdf.diffuse, reflects), broad_chance, Lobe(lambert(wi), lambert(wi)));
    if has(bsdf.features, SHEEN) & reflects {
        add_lobe(&sum, bsdf.sheen, bsdf.sheen_chance, Lobe(sheen(bsdf.sheen_roughness, bsdf.wo, wi), HEMISPHERE_PDF));
    }
    if has(bsdf.features, SPECULAR | THIN_GLASS) & !is_smooth(bsdf.alpha) {
        let upward = vec3(wi.xy, abs(wi.z));
        let normal = halfway_between(bsdf.wo, upward);
        let color = select(bsdf.sheet, schlick(bsdf.specular.head_on, bsdf.specular.grazing, dot(bsdf.wo, normal)), reflects);
        add_lobe(&sum, color, select(bsdf.sheet_chance, bsdf.specular_chance, reflects), ggx_mirror(bsdf.alpha, bsdf.wo, upward, normal));
    }
    if has(bsdf.features, SOLID_GLASS) & !is_glass_smooth(bsdf) {
        add_glass(&sum, bsdf, wi);
    }
    if has(bsdf.features, CLEARCOAT) & reflects & (bsdf.coat_alpha >= SMOOTH_BELOW) {
        add_coat(&sum, bsdf, wi);
    }
    if has(bsdf.features, PHONG) & (bsdf.phong_exponent < PHONG_SHARP_FROM) {
        if reflects {
            add_lobe(&sum, bsdf.phong_reflection, bsdf.phong_chances.x, phong(bsdf.phong_exponent, vec3(-bsdf.wo.xy, bsdf.wo.z), wi));
        }
        let axis = phong_transmission_axis(bsdf.wo, bsdf.eta);
        if reflects == (axis.z > 0.0) {
            add_lobe(&sum, bsdf.phong_transmission, bsdf.phong_chances.y, phong(bsdf.phong_exponent, axis, wi));
        }
    }
    return Scattering(select(bsdf.compression, 1.0, reflects) * sum.value, sum.pdf / bsdf.albedo);
}
