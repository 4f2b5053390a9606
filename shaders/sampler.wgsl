// Random numbers, as a pure function of seed, pixel, sample index and dimension.
//
// Dimensions come in pairs. Most are the first two dimensions of Sobol's sequence, Owen-scrambled and shuffled on
// their own (Burley 2020), so any 2ᵏ samples that start at a multiple of 2ᵏ are stratified in each pair. Indirect
// light depends on several bounces at once, so a chain of pairs takes consecutive dimensions and is not shuffled.

// One sample's numbers.
struct Stream {
    // Differs between pixels and between seeds.
    key: u32,
    index: u32,
}

// A bijection whose every output bit depends on every input bit. The multipliers are Wellons's.
fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

fn open_stream(pixel: vec2u, index: u32) -> Stream {
    return Stream(hash(hash(pixel.x | (pixel.y << 16u)) + hash(settings.seed ^ 0x5bd1e995u)), index);
}

// Flips each bit by a hash of those below it: Owen's scramble on reversed bits (Laine and Karras 2011, with
// Vegdahl's constants).
fn scramble(value: u32, seed: u32) -> u32 {
    var x = value ^ (value * 0x3d20adeau);
    x = (x + seed) * ((seed >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Scrambles each coordinate on its own. The second seed is the hash of the first: the hashes of neighbouring numbers
// are alike in just the bits that `scramble` leans on, which would bias a sequence's first points.
fn scramble_point(reversed: vec2u, seed: u32) -> vec2u {
    let first = hash(seed + 1u);
    return reverseBits(vec2(scramble(reversed.x, first), scramble(reversed.y, hash(first))));
}

// Sobol's second dimension, bits reversed. Its matrix is Pascal's triangle modulo 2, which factors into five shifts.
fn pascal(index: u32) -> u32 {
    var x = index ^ (index >> 16u);
    x ^= (x >> 8u) & 0x00ff00ffu;
    x ^= (x >> 4u) & 0x0f0f0f0fu;
    x ^= (x >> 2u) & 0x33333333u;
    return x ^ ((x >> 1u) & 0x55555555u);
}

const CHAIN_LINKS: u32 = 7u;

// For each link, what the first byte of an index adds to the point and then what the second does: 16 bits of each
// dimension, reversed. Every 2¹⁶ samples it starts again under another scramble.
@group(0) @binding(17) var<storage> sobol: array<u32>;

// The chain is the first vertex's scattering, and then each vertex's light sample and scattering.
fn chain_link(pair: u32) -> u32 {
    let vertex = pair >> 3u;
    let use_of_pair = pair & 7u;
    return select(NONE, 2u * vertex + use_of_pair - 3u, (vertex > 0u) & (use_of_pair <= PAIR_SCATTER));
}

fn pair_seed(stream: Stream, pair: u32) -> u32 {
    return hash(stream.key + pair * 0x9e3779b9u);
}

// Bits that are independent of all others, whichever sampler is chosen.
fn independent_bits(stream: Stream, pair: u32) -> u32 {
    return hash(hash(stream.index - stream.key) ^ pair_seed(stream, pair));
}

fn random_bits(stream: Stream, pair: u32) -> vec2u {
    if is_chosen(OPTION_INDEPENDENT_SAMPLES) {
        let first = independent_bits(stream, pair);
        return vec2(first, hash(first + stream.key));
    }
    let seed = pair_seed(stream, pair);
    let link = chain_link(pair);
    if link < CHAIN_LINKS {
        let table = link * 512u;
        let point = sobol[table + (stream.index & 255u)] ^ sobol[table + 256u + ((stream.index >> 8u) & 255u)];
        return scramble_point(vec2(point & 0xffffu, point >> 16u), seed + (stream.index >> 16u) * 0x85ebca6bu);
    }
    let index = reverseBits(scramble(reverseBits(stream.index), seed));
    return scramble_point(vec2(index, pascal(index)), seed);
}

// From 0 up to, but never, 1.
fn to_unit(bits: u32) -> f32 {
    return f32(bits >> 8u) * 0x1p-24f;
}

fn random_pair(stream: Stream, pair: u32) -> vec2f {
    let bits = random_bits(stream, pair);
    return vec2(to_unit(bits.x), to_unit(bits.y));
}

// Stretches the part of a number that made a choice back over the unit interval. Using it again keeps the choice
// and whatever follows stratified together.
fn reuse(u: f32, start: f32, width: f32) -> f32 {
    return clamp((u - start) / max(width, TINY), 0.0, BELOW_ONE);
}

// A number that makes a chain of choices.
struct Chooser {
    u: f32,
    // The chance of the choices made since `u` was new. Each halving costs `u` one of its 24 bits.
    spent: f32,
    // Where new numbers come from.
    spare: u32,
}

// Keeps the part of the number that has fallen between `start` and `start + width`.
fn narrow(chooser: ptr<function, Chooser>, start: f32, width: f32) {
    chooser.u = reuse(chooser.u, start, width);
    chooser.spent *= width;
    if chooser.spent < 0x1p-14f {
        let spare = hash(chooser.spare + 1u);
        *chooser = Chooser(to_unit(spare), 1.0, spare);
    }
}

// True with the given chance.
fn choose(chooser: ptr<function, Chooser>, chance: f32) -> bool {
    let chosen = chooser.u < chance;
    narrow(chooser, select(chance, 0.0, chosen), select(1.0 - chance, chance, chosen));
    return chosen;
}

// Lays four weights end to end, and says which the number has reached. The last of those is the choice.
fn choose_of_four(chooser: ptr<function, Chooser>, weights: vec4f) -> vec4<bool> {
    let half = weights.x + weights.y;
    let starts = vec4(0.0, weights.x, half, half + weights.z);
    let total = max(half + (weights.z + weights.w), TINY);
    let reached = (vec4(chooser.u * total) >= starts) & (weights > vec4(0.0));
    let scale = 1.0 / total;
    narrow(chooser, scale * last_of(starts, reached), scale * last_of(weights, reached));
    return reached;
}

fn last_of(values: vec4f, reached: vec4<bool>) -> f32 {
    return select(select(values.x, values.y, reached.y), select(values.z, values.w, reached.w), reached.z | reached.w);
}

fn last_index_of(values: vec4u, reached: vec4<bool>) -> u32 {
    return select(select(values.x, values.y, reached.y), select(values.z, values.w, reached.w), reached.z | reached.w);
}

// The pairs that a path draws before its first vertex.
const PAIR_PIXEL: u32 = 0u;
const PAIR_LENS: u32 = 1u;
const PAIR_WAVELENGTH: u32 = 2u;
// The pairs that it draws at each vertex.
const PAIR_LIGHT: u32 = 0u;
const PAIR_SCATTER: u32 = 1u;
const PAIR_FRESNEL: u32 = 2u;
const PAIR_SPARE: u32 = 3u;
const PAIR_COVERAGE: u32 = 4u;
const PAIRS_PER_VERTEX: u32 = 8u;
