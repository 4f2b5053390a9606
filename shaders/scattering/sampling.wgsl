// Drawing a direction from a BSDF: one lobe proposes it, and all of them together weigh it.

struct BsdfSample {
    wi: vec3f,
    // f × |cos θ| over the density. A draw that fails has weight zero, and is never made again.
    weight: vec3f,
    // Zero for a direction that has no value, such as a delta's.
    pdf: f32,
    // The part of the weight that comes from crossing into another medium, and that leaving it will undo.
    compression: f32,
    transmits: bool,
}

// Lobes laid end to end, by their chances, under a number that falls on one of them.
struct LobeChoice {
    position: f32,
    end: f32,
    lobe: u32,
    start: f32,
    chance: f32,
}

fn offer(choice: ptr<function, LobeChoice>, lobe: u32, chance: f32) {
    if (chance > 0.0) & (choice.position >= choice.end) {
        choice.lobe = lobe;
        choice.start = choice.end;
        choice.chance = chance;
    }
    choice.end += chance;
}

fn choose_lobe(bsdf: Bsdf, u: f32) -> LobeChoice {
    var choice = LobeChoice(u * bsdf.albedo, bsdf.diffuse_chance, LOBE_DIFFUSE, 0.0, bsdf.diffuse_chance);
    offer(&choice, LOBE_SPECULAR, bsdf.specular_chance);
    if has(bsdf.features, TRANSLUCENCY | THIN_GLASS | SOLID_GLASS | CLEARCOAT | SHEEN | PHONG) {
        offer(&choice, LOBE_TRANSLUCENT, bsdf.translucent_chance);
        offer(&choice, LOBE_SHEET, bsdf.sheet_chance);
        offer(&choice, LOBE_GLASS, bsdf.glass_chance);
        offer(&choice, LOBE_COAT, bsdf.coat_chance);
        offer(&choice, LOBE_SHEEN, bsdf.sheen_chance);
        offer(&choice, LOBE_PHONG_REFLECTION, bsdf.phong_chances.x);
        offer(&choice, LOBE_PHONG_TRANSMISSION, bsdf.phong_chances.y);
    }
    return choice;
}

struct Proposal {
    wi: vec3f,
    // Whether the lobe lies beyond the surface. A direction on the other side has failed, unless it is a delta.
    transmits: bool,
    // Whether `evaluate_bsdf` knows nothing of this light, so that the draw must carry all of it.
    is_delta: bool,
    // For a delta, what it carries, given that its lobe was chosen.
    weight: vec3f,
}

fn propose_glass(bsdf: Bsdf, u: vec2f, u_fresnel: f32) -> Proposal {
    let is_delta = is_glass_smooth(bsdf);
    var normal = vec3(0.0, 0.0, 1.0);
    if !is_delta {
        normal = sample_visible_normal(glass_alpha(bsdf), bsdf.wo, 1.0, u);
    }
    let fork = glass_fork(bsdf, max(dot(bsdf.wo, normal), 0.0));
    if u_fresnel < fork.reflection_chance {
        return Proposal(mirror(bsdf.wo, normal), false, is_delta, fork.reflected / fork.reflection_chance);
    }
    return Proposal(refracted(bsdf.wo, normal, bsdf.eta), true, is_delta, fork.refracted / (1.0 - fork.reflection_chance));
}

// The coat has its own normal, so it may reflect to under the horizon of the layers below. Values there belong to the
// far side of the surface, so such a draw counts as a delta.
fn propose_coat(bsdf: Bsdf, u: vec2f) -> Proposal {
    let frame = frame_around(bsdf.coat_normal);
    let wo = above_horizon(to_local(frame, bsdf.wo));
    let wi = sample_ggx_mirror(vec2(bsdf.coat_alpha), wo, u);
    let direction = select(vec3(0.0), to_world(frame, wi), wi.z > 0.0);
    var proposal = Proposal(direction, false, bsdf.coat_alpha < SMOOTH_BELOW, coat_reflectance(bsdf, wo.z));
    if !proposal.is_delta & (direction.z < 0.0) {
        var coat: Scattering;
        add_coat(&coat, bsdf, direction);
        proposal.is_delta = true;
        proposal.weight = coat.value * (bsdf.coat_chance / max(coat.pdf, TINY));
    }
    return proposal;
}

fn propose(bsdf: Bsdf, lobe: u32, u: vec2f, u_fresnel: f32) -> Proposal {
    let transmits = (lobe == LOBE_TRANSLUCENT) | (lobe == LOBE_SHEET);
    let side = vec3(1.0, 1.0, select(1.0, -1.0, transmits));
    if has(bsdf.features, SPECULAR | THIN_GLASS) & ((lobe == LOBE_SPECULAR) | (lobe == LOBE_SHEET)) {
        let weight = select(schlick(bsdf.specular.head_on, bsdf.specular.grazing, bsdf.wo.z), bsdf.sheet, transmits);
        return Proposal(side * sample_ggx_mirror(bsdf.alpha, bsdf.wo, u), transmits, is_smooth(bsdf.alpha), weight);
    }
    if has(bsdf.features, SOLID_GLASS) & (lobe == LOBE_GLASS) {
        return propose_glass(bsdf, u, u_fresnel);
    }
    if has(bsdf.features, CLEARCOAT) & (lobe == LOBE_COAT) {
        return propose_coat(bsdf, u);
    }
    if has(bsdf.features, SHEEN) & (lobe == LOBE_SHEEN) {
        return Proposal(sample_hemisphere(u), false, false, vec3(0.0));
    }
    if has(bsdf.features, PHONG) & (lobe >= LOBE_PHONG_REFLECTION) {
        let reflects = lobe == LOBE_PHONG_REFLECTION;
        let axis = select(phong_transmission_axis(bsdf.wo, bsdf.eta), vec3(-bsdf.wo.xy, bsdf.wo.z), reflects);
        let weight = select(bsdf.phong_transmission, bsdf.phong_reflection, reflects);
        let is_delta = bsdf.phong_exponent >= PHONG_SHARP_FROM;
        return Proposal(sample_phong(bsdf.phong_exponent, axis, u), axis.z < 0.0, is_delta, weight);
    }
    return Proposal(side * sample_cosine(u), transmits, false, vec3(0.0));
}

// The BSDF's albedo must not be zero.
fn propose_by_chance(bsdf: Bsdf, u: vec2f, u_fresnel: f32) -> Proposal {
    let choice = choose_lobe(bsdf, u.y);
    var proposal = propose(bsdf, choice.lobe, vec2(u.x, reuse(choice.position, choice.start, choice.chance)), u_fresnel);
    proposal.weight *= bsdf.albedo / choice.chance;
    return proposal;
}

fn weigh(bsdf: Bsdf, proposal: Proposal) -> BsdfSample {
    var drawn = BsdfSample(proposal.wi, vec3(0.0), 0.0, select(1.0, bsdf.compression, proposal.transmits), proposal.transmits);
    if proposal.is_delta {
        drawn.weight = proposal.weight * drawn.compression;
    } else if select(proposal.wi.z, -proposal.wi.z, proposal.transmits) > 0.0 {
        let scattering = evaluate_bsdf(bsdf, proposal.wi);
        drawn.weight = scattering.value / max(scattering.pdf, TINY);
        drawn.pdf = scattering.pdf;
    }
    return drawn;
}

fn sample_bsdf(bsdf: Bsdf, u: vec2f, u_fresnel: f32) -> BsdfSample {
    return weigh(bsdf, propose_by_chance(bsdf, u, u_fresnel));
}
