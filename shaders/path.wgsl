// The path tracer. A back end finds what rays hit, and drives each path like this:
//
//     var path = start_path(pixel, index);
//     while is_alive(path) {
//         let hit = closest hit of path_ray(path);
//         if hit.triangle == NONE { escape(&path); break; }
//         let connection = shade(&path, hit);
//         if connection.ray.reach > 0 and nothing stops connection.ray { path.radiance += connection.light; }
//     }
//     add finish_path(path) to the pixel;

const PATH_ALIVE: u32 = 1u << 0u;
// A rough lobe has scattered it, so it no longer shows a sharp image of anything.
const PATH_BLURRED: u32 = 1u << 1u;
// It carries one wavelength.
const PATH_DISPERSED: u32 = 1u << 2u;
// The remaining bits hold what its `Media` have besides their list.
const PATH_OVERFLOWED: u32 = 1u << 3u;
const PATH_DEPTH_SHIFT: u32 = 4u;

// From this many bounces on, no path is sure to survive: one in a closed white room must end too.
const ROULETTE_CAP_DEPTH: u32 = 64u;
const ROULETTE_CAP: f32 = 0.98;
// Noise is seen against a pixel's own brightness. So roulette spares a path until it has lost this share of what it had
// after its first rough bounce, however dark that surface was; before that bounce, until it has lost nearly all.
const ROULETTE_SHARE: f32 = 0.5;
const FIRST_YARDSTICK: f32 = 0.01;
// A shadow ray is sure to be traced if it may add this share to the path's light.
const FAINT_SHARE: f32 = 0.05;

struct Path {
    origin: vec3f,
    // Its `Stream`.
    key: u32,
    direction: vec3f,
    index: u32,
    throughput: vec3f,
    // The density with which `direction` was drawn; zero from the camera and after a delta.
    pdf: f32,
    // The normal of the `Receiver` at `origin`.
    normal: vec3f,
    flags: u32,
    media: vec3u,
    // The throughput under which roulette thins it out.
    yardstick: f32,
    radiance: vec3f,
    // The surfaces met so far.
    vertices: u32,
}

// Light that arrives unless something stops the ray, and what a guide could learn from this vertex.
struct Connection {
    ray: Ray,
    light: vec3f,
    footprint: Footprint,
}

fn start_path(pixel: vec2u, index: u32) -> Path {
    let stream = open_stream(pixel, index);
    let ray = sample_camera(pixel, stream);
    return Path(ray.origin, stream.key, ray.direction, index, vec3(1.0), 0.0, vec3(0.0), PATH_ALIVE, vec3u(), FIRST_YARDSTICK, vec3(0.0), 0u);
}

fn is_alive(path: Path) -> bool {
    return (path.flags & PATH_ALIVE) != 0u;
}

fn stream_of(path: Path) -> Stream {
    return Stream(path.key, path.index);
}

fn media_of(path: Path) -> Media {
    return Media(path.media, path.flags >> PATH_DEPTH_SHIFT, (path.flags & PATH_OVERFLOWED) != 0u);
}

fn set_media(path: ptr<function, Path>, media: Media) {
    path.media = media.list;
    path.flags &= PATH_OVERFLOWED - 1u;
    path.flags |= select(0u, PATH_OVERFLOWED, media.overflowed) | (media.depth << PATH_DEPTH_SHIFT);
}

fn vertex_pair(path: Path, pair: u32) -> u32 {
    return path.vertices * PAIRS_PER_VERTEX + pair;
}

fn ray_key(path: Path) -> u32 {
    if has(scene.features, ALPHA) {
        return independent_bits(stream_of(path), vertex_pair(path, PAIR_COVERAGE)) & ~CAMERA_RAY;
    }
    return 0u;
}

fn path_ray(path: Path) -> Ray {
    return Ray(path.origin, FAR, path.direction, ray_key(path) | select(0u, CAMERA_RAY, path.vertices == 0u));
}

// Ends a path whose ray hit nothing.
fn escape(path: ptr<function, Path>) {
    path.flags &= ~PATH_ALIVE;
    if !has(scene.features, ENVIRONMENT) | ((path.vertices == 0u) & is_chosen(OPTION_HIDDEN_ENVIRONMENT)) {
        return;
    }
    let found = environment_toward(path.direction, (path.flags & PATH_BLURRED) == 0u);
    var weight = 1.0;
    if is_shared(settings.environment_strategy, path.pdf) {
        weight = scattered_ray_weight(settings.environment_strategy, path.pdf, settings.environment_share * found.a);
    }
    path.radiance += path.throughput * weight * found.rgb;
}

// Takes a path to the surface that its ray hit, and on from there.
fn shade(path: ptr<function, Path>, hit: Hit) -> Connection {
    let wo = -path.direction;
    let surface = surface_at(hit, wo);
    path.vertices++;
    path.flags &= ~PATH_ALIVE;
    var connection: Connection;
    if settings.probe != PROBE_NOTHING {
        path.radiance = probe(hit, surface, wo);
        return connection;
    }
    absorb(path, surface);
    collect_emission(path, hit, surface);
    if (path.vertices <= settings.bounces) & !has(surface.spot.features, UNLIT) {
        let beyond = media_beyond(media_of(*path), surface);
        let bsdf = bsdf_at(surface, wo, refract_at(path, surface, beyond));
        if bsdf.albedo > 0.0 {
            let transmits = has(bsdf.features, THIN_GLASS | SOLID_GLASS | TRANSLUCENCY | PHONG);
            let receiver = Receiver(surface.position, select(bsdf.frame.z, vec3(0.0), transmits));
            if has_rough_lobe(bsdf) {
                connection = connect(*path, surface, beyond, bsdf, receiver);
            }
            connection.footprint = scatter(path, surface, beyond, bsdf, receiver);
        }
    }
    return connection;
}

fn absorb(path: ptr<function, Path>, surface: Surface) {
    if has(scene.features, VOLUME) {
        path.throughput *= transmittance(medium_before(media_of(*path), surface), length(surface.position - path.origin));
    }
}

fn collect_emission(path: ptr<function, Path>, hit: Hit, surface: Surface) {
    let spot = surface.spot;
    if has(spot.features, UNLIT) & ((path.flags & PATH_BLURRED) == 0u) {
        path.radiance += path.throughput * base_color_at(spot);
    }
    if has(spot.features, EMISSION) & (surface.front | has(spot.features, TWO_SIDED)) {
        var weight = 1.0;
        if is_shared(settings.emitter_strategy, path.pdf) {
            let light_pdf = emitter_pdf(Receiver(path.origin, path.normal), hit, surface);
            weight = scattered_ray_weight(settings.emitter_strategy, path.pdf, light_pdf);
        }
        path.radiance += path.throughput * weight * emission_at(spot);
    }
}

// The first dispersive boundary narrows the path to a single wavelength.
fn refract_at(path: ptr<function, Path>, surface: Surface, beyond: Media) -> Boundary {
    if !has(surface.spot.features, VOLUME) {
        return NO_BOUNDARY;
    }
    var spectrum = -1.0;
    let was_dispersed = has(scene.features, DISPERSION) & ((path.flags & PATH_DISPERSED) != 0u);
    if was_dispersed | has(surface.spot.features, DISPERSION) {
        spectrum = random_pair(stream_of(*path), PAIR_WAVELENGTH).x;
        path.throughput *= select(spectrum_color(spectrum), vec3(1.0), was_dispersed);
        path.flags |= PATH_DISPERSED;
    }
    return boundary_between(medium_before(media_of(*path), surface), top_medium(beyond.list), spectrum);
}

// Next-event estimation.
fn connect(path: Path, surface: Surface, beyond: Media, bsdf: Bsdf, receiver: Receiver) -> Connection {
    let stream = stream_of(path);
    let u = random_pair(stream, vertex_pair(path, PAIR_LIGHT));
    let spare = independent_bits(stream, vertex_pair(path, PAIR_SPARE));
    let found = sample_light(receiver, u, spare);
    var connection: Connection;
    if greatest(found.light) > 0.0 {
        let wi = to_local(bsdf.frame, found.direction);
        let scattering = evaluate_bsdf(bsdf, wi);
        let origin = ray_origin(surface, found.direction, wi.z < 0.0);
        connection.ray = Ray(origin, FAR, found.direction, hash(ray_key(path)) & ~CAMERA_RAY);
        connection.light = path.throughput * scattering.value * light_sample_weight(found.strategy, found.pdf, scattering.pdf) * found.light;
        if found.distance < FAR {
            connection.ray.direction = found.end - origin;
            connection.ray.reach = 1.0;
            connection.light *= transmittance(top_medium(select(path.media, beyond.list, wi.z < 0.0)), found.distance);
        }
        // Roulette again, for light that is faint beside what the path already has.
        let chance = min(greatest(connection.light) / max(FAINT_SHARE * greatest(path.radiance), TINY), 1.0);
        connection.light /= max(chance, TINY);
        if (to_unit(hash(~spare)) >= chance) | all(connection.ray.direction == vec3(0.0)) {
            connection.ray.reach = 0.0;
        }
    }
    return connection;
}

// Lets roulette decide whether the path lives, and draws its next ray.
fn scatter(path: ptr<function, Path>, surface: Surface, beyond: Media, bsdf: Bsdf, receiver: Receiver) -> Footprint {
    let stream = stream_of(*path);
    let u = random_pair(stream, vertex_pair(*path, PAIR_SCATTER));
    let survival = survival_chance(*path, bsdf.albedo);
    var footprint: Footprint;
    if u.x < survival {
        var u_fresnel = 0.0;
        if has(bsdf.features, SOLID_GLASS) {
            u_fresnel = random_pair(stream, vertex_pair(*path, PAIR_FRESNEL)).x;
        }
        // The number that decided goes on to aim, so that the survivors' directions are stratified among themselves.
        let guided = sample_guided(bsdf, surface.position, vec2(reuse(u.x, 0.0, survival), u.y), u_fresnel);
        let drawn = guided.drawn;
        if ((path.flags & PATH_BLURRED) == 0u) & (drawn.pdf > 0.0) {
            path.yardstick = ROULETTE_SHARE * greatest(path.throughput) * bsdf.albedo / survival;
        }
        path.throughput *= drawn.weight * (guided.correction / survival);
        // A guide lightens the paths that it sends toward much light, and roulette must not hold that against them.
        path.yardstick *= drawn.compression * guided.correction;
        path.direction = guided.footprint.direction;
        path.origin = ray_origin(surface, path.direction, drawn.transmits);
        path.normal = receiver.normal;
        path.pdf = drawn.pdf;
        if has(surface.spot.features, VOLUME) & drawn.transmits {
            set_media(path, beyond);
        }
        path.flags |= select(0u, PATH_ALIVE, greatest(path.throughput) > 0.0) | select(0u, PATH_BLURRED, drawn.pdf > 0.0);
        footprint = guided.footprint;
    }
    return footprint;
}

fn survival_chance(path: Path, albedo: f32) -> f32 {
    let worth = albedo * greatest(path.throughput) / max(path.yardstick, TINY);
    let chance = select(worth, albedo, is_chosen(OPTION_ALBEDO_ROULETTE));
    let cap = select(1.0, ROULETTE_CAP, path.vertices > ROULETTE_CAP_DEPTH);
    return min(select(1.0, chance, path.vertices > settings.roulette_depth), cap);
}
