// From a material to its lobes. From the top, the layers are clearcoat, sheen, and then metal, solid glass or a
// reflecting non-metal over a diffuse, translucent or thin-glass base.
//
// glTF's sample formulas dim what lies beneath by a Fresnel term, which gains or loses energy. Here each layer passes
// down exactly the light that it does not return to the viewer, so a white surface vanishes in a white furnace.

// A GGX mirror with the light of its further bounces restored (Turquin 2019), and all that it then returns.
struct Mirror {
    reflectance: Reflectance,
    albedo: vec3f,
}

// `single` is from `ggx_albedo`; `missing` is the light to restore to a white mirror, for each unit that it returns.
fn compensate(reflectance: Reflectance, single: vec2f, missing: f32) -> Mirror {
    let boost = 1.0 + missing * reflectance.head_on;
    let boosted = Reflectance(boost * reflectance.head_on, boost * reflectance.grazing);
    return Mirror(boosted, boosted.head_on * (single.x - single.y) + boosted.grazing * single.y);
}

fn missing_light(features: u32, albedo: f32) -> f32 {
    return select(1.0 / albedo - 1.0, 0.0, has(features, SINGLE_SCATTERING));
}

// The film's colour is that at the angle of view, for every microfacet.
fn under_film(reflectance: Reflectance, features: u32, film: Film) -> Reflectance {
    if has(features, IRIDESCENCE) {
        let color = film_reflectance(film, reflectance.head_on);
        return Reflectance(mix(reflectance.head_on, color, film.strength), mix(reflectance.grazing, color, film.strength));
    }
    return reflectance;
}

fn film_at(spot: Spot, cosine: f32) -> Film {
    let range = materials[spot.material].iridescence_thickness;
    let strength = materials[spot.material].iridescence * texel(spot, SLOT_IRIDESCENCE).r;
    let thickness = mix(range.x, range.y, texel(spot, SLOT_IRIDESCENCE_THICKNESS).g);
    return thin_film(strength, materials[spot.material].iridescence_ior, thickness, cosine);
}

// Each `lay_` function adds lobes, given the share of the light that reaches them, and returns what they leave.
fn lay_clearcoat(bsdf: ptr<function, Bsdf>, spot: Spot, normal: vec3f) -> f32 {
    let strength = materials[spot.material].clearcoat * texel(spot, SLOT_CLEARCOAT).r;
    let roughness = materials[spot.material].clearcoat_roughness * texel(spot, SLOT_CLEARCOAT_ROUGHNESS).g;
    bsdf.coat_normal = to_local(bsdf.frame, normal);
    bsdf.coat_alpha = square(roughness);
    let single = ggx_albedo(dot(bsdf.coat_normal, bsdf.wo), roughness);
    let coat = compensate(Reflectance(vec3(COAT_REFLECTANCE), vec3(1.0)), single, missing_light(spot.features, single.x));
    bsdf.coat = strength * coat.reflectance.grazing.x;
    bsdf.coat_chance = strength * coat.albedo.x;
    return max(1.0 - bsdf.coat_chance, 0.0);
}

fn lay_sheen(bsdf: ptr<function, Bsdf>, spot: Spot, light: f32) -> f32 {
    let color = materials[spot.material].sheen_color * texel(spot, SLOT_SHEEN_COLOR).rgb;
    bsdf.sheen_roughness = materials[spot.material].sheen_roughness * texel(spot, SLOT_SHEEN_ROUGHNESS).a;
    let albedo = sheen_albedo(bsdf.wo.z, bsdf.sheen_roughness);
    bsdf.sheen = light * color / max(albedo, 1.0);
    bsdf.sheen_chance = greatest(bsdf.sheen) * albedo;
    return max(light - bsdf.sheen_chance, 0.0);
}

// What the layers under the sheen share.
struct Base {
    color: vec3f,
    roughness: f32,
    // From `ggx_albedo` and `missing_light`.
    single: vec2f,
    missing: f32,
    // The strength and tint of a non-metal's reflection.
    specular: f32,
    specular_color: vec3f,
    film: Film,
}

fn add_mirror(bsdf: ptr<function, Bsdf>, base: Base, reflectance: Reflectance, light: f32) -> f32 {
    let layer = compensate(reflectance, base.single, base.missing);
    bsdf.specular.head_on += light * layer.reflectance.head_on;
    bsdf.specular.grazing += light * layer.reflectance.grazing;
    bsdf.specular_chance += light * greatest(layer.albedo);
    return light * max(1.0 - greatest(layer.albedo), 0.0);
}

fn non_metal(base: Base, features: u32, eta: f32) -> Reflectance {
    let head_on = base.specular * min(head_on_reflectance(eta) * base.specular_color, vec3(1.0));
    return under_film(Reflectance(head_on, vec3(base.specular)), features, base.film);
}

// Anisotropy stretches the reflection off solid glass, which so becomes a mirror with the same albedo.
fn add_brushed_reflection(bsdf: ptr<function, Bsdf>, base: Base, albedo: vec3f) {
    let head_on = head_on_reflectance(bsdf.eta);
    let scale = albedo / max(mix(base.single.y, base.single.x, head_on), 1e-6);
    bsdf.specular.head_on += scale * head_on;
    bsdf.specular.grazing += scale;
    bsdf.specular_chance += greatest(albedo);
}

// Solid glass follows Fresnel's own equations, which Schlick's cannot imitate from inside.
fn add_solid_glass(bsdf: ptr<function, Bsdf>, base: Base, reaching: f32) {
    let flat = fresnel(bsdf.wo.z, bsdf.eta);
    var shares = vec2(flat, 1.0 - flat);
    var boost = 1.0;
    if !is_glass_smooth(*bsdf) {
        shares = glass_albedo(bsdf.wo.z, base.roughness, bsdf.eta);
        boost += missing_light(bsdf.features, shares.x + shares.y);
        shares *= boost;
    }
    // Tints and films change the reflection from outside. What they take from it passes to the refraction, and what
    // they add is a mirror on top.
    var tint = vec3(1.0);
    var light = reaching;
    if bsdf.eta > 1.0 {
        let layer = non_metal(base, bsdf.features, bsdf.eta);
        let wanted = schlick(layer.head_on, layer.grazing, bsdf.wo.z);
        let plain = schlick(vec3(head_on_reflectance(bsdf.eta)), vec3(1.0), bsdf.wo.z);
        let added = saturate((wanted - plain) / max(1.0 - plain, vec3(1e-3)));
        tint = saturate(wanted / max(plain, vec3(TINY)));
        light = add_mirror(bsdf, base, Reflectance(added, added), reaching);
    }
    let through = 1.0 + (1.0 - greatest(tint)) * shares.x / max(shares.y, 1e-6);
    if has(bsdf.features, ANISOTROPY) & (bsdf.alpha.x > bsdf.alpha.y) & (bsdf.eta > 1.0) {
        add_brushed_reflection(bsdf, base, light * shares.x * tint);
        tint = vec3(0.0);
    }
    bsdf.glass_reflection = light * boost * tint;
    bsdf.glass_refraction = light * boost * through * base.color;
    bsdf.glass_chance = light * (shares.x * greatest(tint) + shares.y * through * greatest(base.color));
}

// Phong's lobes take their light first, and the diffuse colours are limited to what they leave.
fn add_diffuse(bsdf: ptr<function, Bsdf>, spot: Spot, color: vec3f, light: f32) {
    var diffuse = color;
    var room = vec3(1.0);
    if has(spot.features, PHONG) {
        let reflectance = materials[spot.material].phong_reflectance;
        let transmittance = materials[spot.material].phong_transmittance;
        bsdf.phong_exponent = materials[spot.material].phong_exponent;
        bsdf.phong_reflection = light * reflectance;
        bsdf.phong_transmission = light * transmittance;
        bsdf.phong_chances = light * vec2(greatest(reflectance), greatest(transmittance));
        room = saturate(1.0 - reflectance - transmittance);
        diffuse = min(diffuse, room);
    }
    if has(spot.features, TRANSLUCENCY) {
        let share = materials[spot.material].diffuse_transmission * texel(spot, SLOT_DIFFUSE_TRANSMISSION).a;
        let tint = materials[spot.material].diffuse_transmission_color * texel(spot, SLOT_DIFFUSE_TRANSMISSION_COLOR).rgb;
        bsdf.translucent = light * share * min(tint, room);
        bsdf.translucent_chance = greatest(bsdf.translucent);
        diffuse *= 1.0 - share;
    }
    bsdf.diffuse = light * diffuse;
    bsdf.diffuse_chance = greatest(bsdf.diffuse);
}

// Sets the width of the microfacets.
fn roughen(bsdf: ptr<function, Bsdf>, base: ptr<function, Base>, anisotropy: f32) {
    bsdf.alpha = vec2(square(base.roughness));
    base.single = ggx_albedo(bsdf.wo.z, base.roughness);
    if has(bsdf.features, ANISOTROPY) & (anisotropy > 0.0) {
        bsdf.alpha = vec2(mix(bsdf.alpha.x, 1.0, square(anisotropy)), max(bsdf.alpha.y, SMOOTH_BELOW));
        base.single = anisotropic_ggx_albedo(bsdf.wo, bsdf.alpha);
    }
    base.missing = missing_light(bsdf.features, base.single.x);
}

// The layers that have microfacets: metal, both kinds of glass, and a non-metal's reflection.
fn lay_microfacets(bsdf: ptr<function, Bsdf>, spot: Spot, color: vec3f, anisotropy: f32, reaching: f32) -> f32 {
    let material = spot.material;
    let packed = texel(spot, SLOT_METALLIC_ROUGHNESS);
    var base: Base;
    base.color = color;
    base.roughness = materials[material].roughness * packed.g;
    if has_texture(spot, SLOT_GLOSSINESS) {
        base.roughness = 1.0 - (1.0 - base.roughness) * texel(spot, SLOT_GLOSSINESS).a;
    }
    base.specular = materials[material].specular * texel(spot, SLOT_SPECULAR).a;
    base.specular_color = materials[material].specular_color * texel(spot, SLOT_SPECULAR_COLOR).rgb;
    roughen(bsdf, &base, anisotropy);
    if has(spot.features, IRIDESCENCE) {
        base.film = film_at(spot, bsdf.wo.z);
    }

    let metallic = materials[material].metallic * packed.b;
    let transmission = materials[material].transmission * texel(spot, SLOT_TRANSMISSION).r;
    add_mirror(bsdf, base, under_film(Reflectance(color, vec3(1.0)), bsdf.features, base.film), reaching * metallic);
    var light = reaching * (1.0 - metallic);
    if has(spot.features, SOLID_GLASS) {
        add_solid_glass(bsdf, base, light * transmission);
        light *= 1.0 - transmission;
    }
    light = add_mirror(bsdf, base, non_metal(base, bsdf.features, materials[material].ior), light);
    if has(spot.features, THIN_GLASS) {
        bsdf.sheet = light * transmission * color * (1.0 + base.missing);
        bsdf.sheet_chance = greatest(bsdf.sheet) * base.single.x;
        light *= 1.0 - transmission;
    }
    return light;
}

fn bsdf_at(surface: Surface, wo: vec3f, boundary: Boundary) -> Bsdf {
    let spot = surface.spot;
    var bsdf: Bsdf;
    bsdf.features = spot.features;
    bsdf.eta = boundary.eta;
    bsdf.compression = boundary.compression;
    bsdf.frame = frame_around(shading_normal(surface, wo, SLOT_NORMAL));
    var anisotropy = 0.0;
    if has(spot.features, ANISOTROPY) {
        let stored = texel(spot, SLOT_ANISOTROPY);
        let grain = select(vec2(1.0, 0.0), 2.0 * stored.rg - 1.0, has_texture(spot, SLOT_ANISOTROPY));
        let turn = circle(materials[spot.material].anisotropy_turns);
        let along = grain.x * turn + grain.y * vec2(-turn.y, turn.x);
        bsdf.frame = frame_along(bsdf.frame.z, along.x * surface.tangent + along.y * surface.bitangent);
        anisotropy = materials[spot.material].anisotropy * stored.b;
    }
    bsdf.wo = above_horizon(to_local(bsdf.frame, wo));

    // A coating lies on the outside of a volume, so light from within does not meet it.
    if has(spot.features, SOLID_GLASS) & !surface.front {
        bsdf.features &= ~(CLEARCOAT | SHEEN);
    }
    var light = 1.0;
    if has(bsdf.features, CLEARCOAT) {
        light = lay_clearcoat(&bsdf, spot, shading_normal(surface, wo, SLOT_CLEARCOAT_NORMAL));
    }
    if has(bsdf.features, SHEEN) {
        light = lay_sheen(&bsdf, spot, light);
    }
    let color = base_color_at(spot);
    if has(spot.features, SPECULAR | THIN_GLASS | SOLID_GLASS) {
        light = lay_microfacets(&bsdf, spot, color, anisotropy, light);
    }
    add_diffuse(&bsdf, spot, color, light);
    bsdf.albedo = bsdf.diffuse_chance + bsdf.specular_chance + bsdf.translucent_chance + bsdf.sheet_chance
        + bsdf.glass_chance + bsdf.sheen_chance + bsdf.coat_chance + bsdf.phong_chances.x + bsdf.phong_chances.y;
    return bsdf;
}
