// The geometry around a hit, and how rays leave it.

struct Surface {
    position: vec3f,
    corners: Corners,
    // The triangle's own normal and the smooth one, both on the side that the ray came from.
    face: vec3f,
    normal: vec3f,
    // Whether that side is the front.
    front: bool,
    clearance: f32,
    // From `position` out to the curved surface that the smooth normals imply, where that bulges.
    bulge: vec3f,
    // Toward growing u and shrinking v. Only materials with TANGENTS have them.
    tangent: vec3f,
    bitangent: vec3f,
    spot: Spot,
}

fn is_instanced(hit: Hit) -> bool {
    return has(scene.features, INSTANCES) && hit.instance != 0u;
}

fn surface_at(hit: Hit, wo: vec3f) -> Surface {
    let triangle = triangles[hit.triangle];
    let a = vertices[triangle.vertices.x];
    let b = vertices[triangle.vertices.y];
    let c = vertices[triangle.vertices.z];
    var surface: Surface;
    surface.spot = spot_on(triangle, hit.barycentrics);
    surface.corners = Corners(a.position, b.position, c.position);
    var handedness = 1.0;
    if is_instanced(hit) {
        let to_world = instances[hit.instance].to_world;
        surface.corners = Corners(
            transform_point(to_world, a.position), transform_point(to_world, b.position), transform_point(to_world, c.position)
        );
        handedness = instances[hit.instance].handedness;
        surface.clearance = instances[hit.instance].slack;
    }
    let outward = handedness * normal_and_area(surface.corners).xyz;
    surface.position = point_on(surface.corners, hit.barycentrics);
    surface.front = dot(outward, wo) > 0.0;
    surface.face = select(-outward, outward, surface.front);
    surface.normal = surface.face;
    surface.clearance += clearance(surface.corners, outward);
    if min(a.packed_normal, min(b.packed_normal, c.packed_normal)) != NO_DIRECTION {
        smooth_surface(&surface, hit, vec3(a.packed_normal, b.packed_normal, c.packed_normal));
    }
    if has(surface.spot.features, TANGENTS) {
        find_tangents(&surface, hit, triangle, handedness);
    }
    return surface;
}

fn smooth_surface(surface: ptr<function, Surface>, hit: Hit, packed_normals: vec3u) {
    var a = unpack_direction(packed_normals.x);
    var b = unpack_direction(packed_normals.y);
    var c = unpack_direction(packed_normals.z);
    if is_instanced(hit) {
        let to_object = instances[hit.instance].to_object;
        a = transform_normal(to_object, a);
        b = transform_normal(to_object, b);
        c = transform_normal(to_object, c);
    }
    let weights = corner_weights(hit.barycentrics);
    let blended = blend(a, b, c, weights);
    let side = select(1.0, -1.0, dot(blended, surface.face) < 0.0);
    surface.normal = normalize_or(side * blended, surface.face);
    // Hanika 2021: how far the point lies under each corner's tangent plane.
    let p = surface.position;
    let depths = side * vec3(dot(surface.corners.a - p, a), dot(surface.corners.b - p, b), dot(surface.corners.c - p, c));
    let bulge = side * blend(a, b, c, weights * max(depths, vec3(0.0)));
    surface.bulge = select(vec3(0.0), bulge, dot(bulge, surface.face) > 0.0);
}

fn find_tangents(surface: ptr<function, Surface>, hit: Hit, triangle: Triangle, handedness: f32) {
    let outward = select(-surface.normal, surface.normal, surface.front);
    var tangent = vec3(0.0);
    var bitangent_sign = 1.0;
    if has_attributes(triangle) {
        let a = attributes[triangle.vertices.x];
        let b = attributes[triangle.vertices.y];
        let c = attributes[triangle.vertices.z];
        if min(a.packed_tangent, min(b.packed_tangent, c.packed_tangent)) != NO_DIRECTION {
            tangent = blend(
                unpack_direction(a.packed_tangent), unpack_direction(b.packed_tangent), unpack_direction(c.packed_tangent),
                corner_weights(hit.barycentrics)
            );
            if is_instanced(hit) {
                tangent = transform_vector(instances[hit.instance].to_world, tangent);
            }
            bitangent_sign = a.bitangent_sign * handedness;
        } else {
            let ab = b.uvs.xy - a.uvs.xy;
            let ac = c.uvs.xy - a.uvs.xy;
            let edge_b = surface.corners.b - surface.corners.a;
            let edge_c = surface.corners.c - surface.corners.a;
            let winding = select(1.0, -1.0, ab.x * ac.y < ab.y * ac.x);
            tangent = winding * (ac.y * edge_b - ab.y * edge_c);
            bitangent_sign = select(winding, -winding, dot(cross(edge_b, edge_c), outward) > 0.0);
        }
    }
    let frame = frame_along(outward, tangent);
    surface.tangent = frame.x;
    surface.bitangent = bitangent_sign * frame.y;
}

// Tilts a normal just enough that `wo` mirrored in it stays above the face (Keller et al. 2017). A normal that
// faces away from the viewer would otherwise leave a black fringe.
fn visible_normal(normal: vec3f, face: vec3f, wo: vec3f) -> vec3f {
    let mirrored = mirror(wo, normal);
    let shortfall = min(0.5 * dot(wo, face), 0.01) - dot(mirrored, face);
    if shortfall > 0.0 {
        return normalize_or(wo + normalize_or(mirrored + shortfall * face, face), face);
    }
    return normal;
}

// The normal that a layer scatters around: the smooth one, or that of the texture in `slot`.
fn shading_normal(surface: Surface, wo: vec3f, slot: u32) -> vec3f {
    var normal = surface.normal;
    if has_texture(surface.spot, slot) {
        let material = surface.spot.material;
        let scale = select(materials[material].clearcoat_normal_scale, materials[material].normal_scale, slot == SLOT_NORMAL);
        let stored = 2.0 * texel(surface.spot, slot).rgb - 1.0;
        let tilt = select(-scale, scale, surface.front) * stored.xy;
        normal = normalize_or(blend(surface.tangent, surface.bitangent, normal, vec3(tilt, max(stored.z, 0.0))), normal);
        // A map that leans one way is a sawtooth without its steep sides. Inside glass, each reflection then grazes more
        // than the last, and light would circle for ever. One that would cross the face meets a steep side, head-on.
        if has(surface.spot.features, SOLID_GLASS) & !surface.front & (dot(mirror(wo, normal), surface.face) < 0.0) {
            return wo;
        }
    }
    return visible_normal(normal, surface.face, wo);
}

// Where a ray starts. Reflected rays always start on the viewer's side, so no light leaks through a surface.
// One that a smooth normal sends below the face starts from the bulge: from the face, it would be blocked along the
// triangles' edges and draw a jagged terminator.
fn ray_origin(surface: Surface, direction: vec3f, transmitted: bool) -> vec3f {
    let lifted = !transmitted & (dot(direction, surface.face) < 0.0);
    let offset = select(surface.clearance, -surface.clearance, transmitted) * surface.face;
    return surface.position + (offset + select(vec3(0.0), surface.bulge, lifted));
}
