// The volumes that a path is inside, and what they do to its light.
//
// Where volumes overlap, as a drink is modelled to overlap its glass, the one entered last holds. A path lists as many
// as fit in 96 bits. Any that it enters after those are only counted, and neither bend nor absorb.

struct Media {
    // A stack of materials, each plus one and `scene.medium_bits` wide. Its top is the low end of x.
    list: vec3u,
    // How many volumes it is inside, listed or not.
    depth: u32,
    // Whether it has ever been inside more than it could list.
    overflowed: bool,
}

// NONE for air.
fn top_medium(list: vec3u) -> u32 {
    return (list.x & ((1u << scene.medium_bits) - 1u)) - 1u;
}

fn push_medium(list: vec3u, material: u32) -> vec3u {
    return (list << vec3(scene.medium_bits)) | vec3(material + 1u, list.xy >> vec2(32u - scene.medium_bits));
}

fn pop_medium(list: vec3u) -> vec3u {
    return (list >> vec3(scene.medium_bits)) | vec3(list.yz << vec2(32u - scene.medium_bits), 0u);
}

fn can_list(depth: u32) -> bool {
    return depth * scene.medium_bits <= 96u;
}

fn enter_medium(media: Media, material: u32) -> Media {
    let fits = can_list(media.depth + 1u);
    return Media(select(media.list, push_medium(media.list, material), fits), media.depth + 1u, media.overflowed | !fits);
}

// Unlisted volumes are taken to be left first. If they were not, the list now names the wrong one, and another entry
// must go in its place: a path that came out with one left over would keep that volume's compression.
fn leave_medium(media: Media, material: u32) -> Media {
    if !can_list(media.depth) {
        return Media(media.list, media.depth - 1u, true);
    }
    var later = vec3(0u);
    var rest = media.list;
    while (rest.x != 0u) & (top_medium(rest) != material) {
        later = push_medium(later, top_medium(rest));
        rest = pop_medium(rest);
    }
    if rest.x == 0u {
        let replaces = media.overflowed & (media.depth > 0u);
        return Media(select(media.list, pop_medium(media.list), replaces), media.depth - u32(replaces), media.overflowed);
    }
    rest = pop_medium(rest);
    while later.x != 0u {
        rest = push_medium(rest, top_medium(later));
        later = pop_medium(later);
    }
    return Media(rest, media.depth - 1u, media.overflowed);
}

// Those on the far side of a surface.
fn media_beyond(media: Media, surface: Surface) -> Media {
    if !has(surface.spot.features, VOLUME) {
        return media;
    }
    if surface.front {
        return enter_medium(media, surface.spot.material);
    }
    return leave_medium(media, surface.spot.material);
}

// The volume through which a path has come. One that meets the inside of a volume without having entered it began there.
fn medium_before(media: Media, surface: Surface) -> u32 {
    let began_inside = (media.depth == 0u) & has(surface.spot.features, VOLUME) & !surface.front;
    return select(top_medium(media.list), surface.spot.material, began_inside);
}

// `spectrum` runs from 0, blue, to 1, red; it is negative until a path has met dispersion.
fn ior_of(material: u32, spectrum: f32) -> f32 {
    if material == NONE {
        return 1.0;
    }
    let ior = materials[material].ior;
    // Cauchy's equation through the Fraunhofer lines F, d and C, whose indices define the Abbe number.
    let nanometres = mix(425.0, 665.0, spectrum);
    let spread = (1.0 / square(nanometres) - 1.0 / square(587.56)) / (1.0 / square(486.13) - 1.0 / square(656.27));
    return max(ior + select(0.0, (ior - 1.0) * materials[material].dispersion / 20.0 * spread, spectrum >= 0.0), 1.0);
}

// The colour that stands for a place in the spectrum. Its mean over the spectrum is white.
fn spectrum_color(spectrum: f32) -> vec3f {
    let red = saturate(3.0 * spectrum - 1.5);
    let blue = saturate(1.5 - 3.0 * spectrum);
    return 3.0 * vec3(red, 1.0 - red - blue, blue);
}

// What a surface between two media does to the light that crosses it.
struct Boundary {
    // The index of refraction beyond it over that before it.
    eta: f32,
    // Radiance thins as it leaves a denser medium, because the same light spreads over a wider cone. Every lobe that
    // crosses counts this, or a path could gain energy by entering through one and leaving by another.
    compression: f32,
}

const NO_BOUNDARY = Boundary(1.0, 1.0);

// Only solid glass compresses light, and not if alpha lets paths through it unchanged. This depends on the medium and
// not on the surface, so a path's factors cancel in whatever order it leaves overlapping volumes.
fn compresses(medium: u32) -> bool {
    return medium != NONE && (materials[medium].features & (SOLID_GLASS | ALPHA)) == SOLID_GLASS;
}

fn boundary_between(before: u32, beyond: u32, spectrum: f32) -> Boundary {
    let iors = vec2(ior_of(before, spectrum), ior_of(beyond, spectrum));
    let counted = select(vec2(1.0), iors, vec2(compresses(before), compresses(beyond)));
    return Boundary(iors.y / iors.x, square(counted.x / counted.y));
}

// Beer and Lambert's law.
fn transmittance(medium: u32, distance: f32) -> vec3f {
    if has(scene.features, VOLUME) && medium != NONE {
        return decay(distance * materials[medium].absorption);
    }
    return vec3(1.0);
}
