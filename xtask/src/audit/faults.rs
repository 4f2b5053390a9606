//! The planted faults: mistakes that path tracers really have, as patches to the text of the WGSL.

pub struct Fault {
    pub name: &'static str,
    /// Text that occurs exactly once.
    pub find: &'static str,
    /// What replaces it.
    pub put: &'static str,
    /// Tried first, which only saves time.
    pub likeliest_arm: &'static str,
}

pub const FAULTS: &[Fault] = &[
    // Emitters
    Fault {
        name: "Emitter density off by 1%",
        find: "let pdf = pmf * drawn.pdf;",
        put: "let pdf = 1.01 * pmf * drawn.pdf;",
        likeliest_arm: "enclosure-environment",
    },
    Fault {
        name: "Light's cosine dropped",
        find: "cosine * plane.w /",
        put: "plane.w /",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Distance not squared",
        find: "plane.w / max(squared_distance, TINY)",
        put: "plane.w / max(sqrt(squared_distance), TINY)",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Point light's distance not squared",
        find: "fade / (squared_distance * pmf)",
        put: "fade / (distance * pmf)",
        likeliest_arm: "anchor",
    },
    Fault {
        name: "Emission counted twice",
        find: "weight * emission_at(spot)",
        put: "emission_at(spot)",
        likeliest_arm: "enclosure-composition",
    },
    Fault {
        name: "Probability taken from the neighbouring triangle",
        find: "settings.tree_share * chosen.pmf",
        put: "settings.tree_share * max(light_pmf(receiver, chosen.first ^ 1u), 1e-6)",
        likeliest_arm: "enclosure-environment",
    },
    Fault {
        name: "Emission texture ignored by the light sampler",
        find: "mean_emission_at(light.triangle, drawn.barycentrics)",
        put: "light.color",
        likeliest_arm: "enclosure-environment",
    },
    Fault {
        name: "One-sided lamp lit from behind",
        find: "let is_lit = ",
        put: "let is_lit = true | ",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Shadow ray run through to the lamp",
        find: "connection.ray.reach = 1.0;",
        put: "connection.ray.reach = 1.001;",
        likeliest_arm: "lamp-box",
    },
    Fault {
        name: "Suns' share of the light samples forgotten",
        find: "light.chance * settings.sun_share",
        put: "light.chance",
        likeliest_arm: "many-lights",
    },
    // MIS and roulette
    Fault {
        name: "MIS mixing area and solid-angle measures",
        find: "triangle_pdf(triangle, plane, receiver.position, surface.position)",
        put: "(1.0 / plane.w)",
        likeliest_arm: "mis",
    },
    Fault {
        name: "Emission after a delta weighted by MIS",
        find: "(strategy != STRATEGY_BSDF) & (bsdf_pdf > 0.0)",
        put: "strategy != STRATEGY_BSDF",
        likeliest_arm: "mis",
    },
    Fault {
        name: "Roulette survivors not reweighted",
        find: "guided.correction / survival",
        put: "guided.correction",
        likeliest_arm: "roulette",
    },
    Fault {
        name: "Roulette starting a bounce early",
        find: "path.vertices > settings.roulette_depth",
        put: "path.vertices >= settings.roulette_depth",
        likeliest_arm: "roulette",
    },
    Fault {
        name: "Roulette's number reused without being stretched",
        find: "reuse(u.x, 0.0, survival)",
        put: "u.x",
        likeliest_arm: "roulette",
    },
    Fault {
        name: "Faint shadow rays that survive not reweighted",
        find: "connection.light /= max(chance, TINY);",
        put: "",
        likeliest_arm: "roulette",
    },
    // The light tree
    Fault {
        name: "Light tree's branch given its sibling's chance",
        find: "last_of(weights, reached) / max(total",
        put: "last_of(weights.yxwz, reached) / max(total",
        likeliest_arm: "many-lights",
    },
    Fault {
        name: "Light tree's probability left out of MIS",
        find: "light_pmf(receiver, light) * ",
        put: "",
        likeliest_arm: "many-lights",
    },
    Fault {
        name: "Light tree blind to the backs of two-sided lamps",
        find: "select(facing, abs(facing),",
        put: "select(facing, facing,",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Light tree's clusters shrunk to points",
        find: "(n.z * z + node.radii)",
        put: "n.z * z",
        likeliest_arm: "many-lights",
    },
    // Projected solid angle
    Fault {
        name: "Cosine warp's density dropped",
        find: "warp = warped.z;",
        put: "",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Cosine warp drawn along the wrong slope",
        find: "sample_ramp(sides.x, sides.y, u.x)",
        put: "sample_ramp(sides.y, sides.x, u.x)",
        likeliest_arm: "near-field",
    },
    Fault {
        name: "Spherical triangle's arc drawn evenly by length",
        find: "root(u.y * (2.0 - u.y * versine) / max(2.0 - versine, 1e-7))",
        put: "u.y",
        likeliest_arm: "near-field",
    },
    // The environment
    Fault {
        name: "Environment divided by its density twice",
        find: "drawn.radiance / max(pdf, TINY)",
        put: "drawn.radiance / max(pdf * pdf, TINY)",
        likeliest_arm: "environment-turn",
    },
    Fault {
        name: "Environment's compensation left out of MIS",
        find: "settings.environment_share * found.a",
        put: "settings.environment_share * luminance(found.rgb) / (2.0 * TAU)",
        likeliest_arm: "environment-turn",
    },
    Fault {
        name: "Environment's compensation taken from the radiance too",
        find: "drawn.radiance / max(pdf, TINY)",
        put: "f32(drawn.pdf > 0.5 / TAU) * drawn.radiance / max(pdf, TINY)",
        likeliest_arm: "environment-turn",
    },
    Fault {
        name: "Environment turned the wrong way for rays",
        find: "scene.environment_turn * vec2(1.0, -1.0)",
        put: "scene.environment_turn",
        likeliest_arm: "environment-turn",
    },
    // Scattering
    Fault {
        name: "Phong cosine dropped",
        find: "falloff * abs(wi.z)",
        put: "falloff",
        likeliest_arm: "phong",
    },
    Fault {
        name: "Bounded visible normals given the unbounded density",
        find: "(cap * wo.z + stretched_length",
        put: "(wo.z + stretched_length",
        likeliest_arm: "ggx-albedo",
    },
    Fault {
        name: "Bound on visible normals too tight",
        find: "return (1.0 - a) * s /",
        put: "return 0.8 * (1.0 - a) * s /",
        likeliest_arm: "furnace",
    },
    Fault {
        name: "Energy compensation 5% short",
        find: "1.0 + missing * reflectance.head_on",
        put: "1.0 + 0.95 * missing * reflectance.head_on",
        likeliest_arm: "furnace",
    },
    Fault {
        name: "Anisotropy turned the wrong way",
        find: "circle(materials[spot.material].anisotropy_turns)",
        put: "circle(-materials[spot.material].anisotropy_turns)",
        likeliest_arm: "anisotropy",
    },
    Fault {
        name: "Refraction leaving out Fresnel's factor",
        find: "(1.0 - share) * bsdf.glass_refraction",
        put: "bsdf.glass_refraction",
        likeliest_arm: "glass",
    },
    // Guiding
    Fault {
        name: "Guide's density off by 5%",
        find: "widths * (widths + 2.0) /",
        put: "1.05 * widths * (widths + 2.0) /",
        likeliest_arm: "guiding",
    },
    Fault {
        name: "Guided paths not reweighted",
        find: "guided.correction = drawn.pdf / (diffuse * guided.footprint.pdf);",
        put: "",
        likeliest_arm: "guiding",
    },
    Fault {
        name: "Cosine keeping the share that the guide took",
        find: "(1.0 - share) * lambert(drawn.wi)",
        put: "lambert(drawn.wi)",
        likeliest_arm: "guiding",
    },
    Fault {
        name: "Glossy lobe left out of the guided density",
        find: "guided.footprint.other_pdf + (1.0 - share)",
        put: "(1.0 - share)",
        likeliest_arm: "guiding",
    },
    Fault {
        name: "Split paths each counted in full",
        find: "1.0 / f32(1u << settings.splits)",
        put: "1.0",
        likeliest_arm: "guiding",
    },
    // Random numbers
    Fault {
        name: "One seed for all pixels",
        find: "hash(pixel.x | (pixel.y << 16u))",
        put: "hash(0u)",
        likeliest_arm: "streams",
    },
    Fault {
        name: "One seed for each row of pixels",
        find: "pixel.x | (pixel.y << 16u)",
        put: "pixel.y",
        likeliest_arm: "streams",
    },
    Fault {
        name: "Sobol's second dimension a copy of the first",
        find: "vec2(index, pascal(index))",
        put: "vec2(index, index)",
        likeliest_arm: "pixel-grid",
    },
];
