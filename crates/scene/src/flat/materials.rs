//! Packs materials and their textures.

use std::borrow::Cow;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, uvec2};
use steradian_shaders as wgsl;

use super::FlatScene;
use crate::{AlphaMode, Material, Scene, Slot, Texels, Texture, Wrap};

impl FlatScene {
    /// The images of an owned scene are freed one by one, so that no more than one is ever held twice.
    pub(super) fn pack_texels(&mut self, scene: &mut Cow<'_, Scene>) {
        self.texels.reserve_exact(scene.images.iter().map(|image| image.texels.bytes().len() / 4).sum());
        for index in 0..scene.images.len() {
            let words = scene.images[index].texels.bytes().as_chunks().0;
            self.texels.extend(words.iter().map(|word| u32::from_le_bytes(*word)));
            if let Cow::Owned(scene) = scene {
                scene.images[index] = scene.images[index].hollow();
            }
        }
    }

    pub(super) fn pack_materials(&mut self) {
        let scene = &self.source;
        let (mut first_words, mut words) = (Vec::new(), 0);
        for image in &scene.images {
            first_words.push(words as u32);
            words += image.size_in_bytes() / 4;
        }
        self.info.medium_bits = scene.materials.len().max(1).ilog2() + 1;
        (self.materials, self.textures) = Default::default();
        for material in &scene.materials {
            self.materials.push(pack_material(material, self.textures.len() as u32));
            let pack = |(slot, texture): (&Slot, &Texture)| {
                pack_texture(*slot, texture, scene, first_words[texture.image.0 as usize])
            };
            self.textures.extend(material.textures.iter().map(pack));
        }
    }
}

fn pack_material(material: &Material, first_texture: u32) -> wgsl::Material {
    let fraction = |value: f32| value.clamp(0.0, 1.0);
    let color = |color: Vec3| color.clamp(Vec3::ZERO, Vec3::ONE);
    let (volume, phong) = (material.volume.unwrap_or_default(), material.phong.unwrap_or_default());
    let phong_total = (color(phong.reflectance) + color(phong.transmittance)).max(Vec3::ONE);
    wgsl::Material {
        base_color: color(material.base_color),
        features: features(material),
        emission: material.emission,
        alpha: fraction(material.alpha),
        slots: material.textures.keys().map(|slot| slot_bit(*slot)).sum(),
        first_texture,
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff.max(0.0) } else { -1.0 },
        normal_scale: material.normal_scale.clamp(-1e6, 1e6),
        roughness: fraction(material.roughness),
        metallic: fraction(material.metallic),
        specular: fraction(material.specular),
        ior: if material.ior == 0.0 { 1e6 } else { material.ior.clamp(1.0, 1e6) },
        specular_color: material.specular_color.clamp(Vec3::ZERO, Vec3::splat(1e6)),
        transmission: fraction(material.transmission),
        absorption: color(volume.attenuation_color)
            .map(|kept| (-kept.max(1e-30).ln() / volume.attenuation_distance).min(1e18)),
        dispersion: volume.dispersion.clamp(0.0, 1e3),
        diffuse_transmission_color: color(material.diffuse_transmission_color),
        diffuse_transmission: fraction(material.diffuse_transmission),
        anisotropy: fraction(material.anisotropy),
        anisotropy_turns: (material.anisotropy_rotation / TAU).fract(),
        phong_exponent: phong.exponent.clamp(0.0, wgsl::PHONG_SHARP_FROM),
        clearcoat_normal_scale: material.clearcoat_normal_scale.clamp(-1e6, 1e6),
        iridescence_thickness: Vec2::from(material.iridescence_thickness).clamp(Vec2::ZERO, Vec2::splat(1e6)),
        iridescence: fraction(material.iridescence),
        iridescence_ior: material.iridescence_ior.clamp(1.0, 1e6),
        sheen_color: color(material.sheen_color),
        sheen_roughness: fraction(material.sheen_roughness),
        phong_reflectance: color(phong.reflectance) / phong_total,
        clearcoat: fraction(material.clearcoat),
        phong_transmittance: color(phong.transmittance) / phong_total,
        clearcoat_roughness: fraction(material.clearcoat_roughness),
    }
}

fn features(material: &Material) -> u32 {
    let has = |slot| material.textures.contains_key(&slot);
    let is_glass = material.transmission > 0.0;
    let is_phong_glass = material.phong.is_some_and(|phong| phong.transmittance.max_element() > 0.0);
    let volume =
        material.volume.filter(|_| is_glass || is_phong_glass || material.diffuse_transmission > 0.0);
    // At roughness 1 both axes are 1, whatever the anisotropy.
    let can_be_smoother = material.roughness < 1.0 || has(Slot::MetallicRoughness);
    let is_anisotropic = material.anisotropy > 0.0 && can_be_smoother;
    let flags = [
        (wgsl::TEXTURES, !material.textures.is_empty()),
        (wgsl::ALPHA, material.alpha_mode != AlphaMode::Opaque),
        (wgsl::EMISSION, material.glows()),
        (wgsl::TWO_SIDED, material.double_sided),
        (wgsl::UNLIT, material.unlit),
        (wgsl::SPECULAR, material.specular > 0.0 || material.metallic > 0.0 || material.iridescence > 0.0),
        (wgsl::THIN_GLASS, is_glass && volume.is_none()),
        (wgsl::SOLID_GLASS, is_glass && volume.is_some()),
        (wgsl::VOLUME, volume.is_some()),
        (wgsl::DISPERSION, volume.is_some_and(|volume| volume.dispersion > 0.0)),
        (wgsl::TRANSLUCENCY, material.diffuse_transmission > 0.0 || is_phong_glass),
        (wgsl::ANISOTROPY, is_anisotropic),
        (wgsl::IRIDESCENCE, material.iridescence > 0.0),
        (wgsl::SHEEN, material.sheen_color.max_element() > 0.0),
        (wgsl::CLEARCOAT, material.clearcoat > 0.0),
        (wgsl::PHONG, material.phong.is_some()),
        (wgsl::SINGLE_SCATTERING, !material.energy_compensation),
        (wgsl::TANGENTS, is_anisotropic || has(Slot::Normal) || has(Slot::ClearcoatNormal)),
    ];
    bits(flags)
}

fn bits(flags: impl IntoIterator<Item = (u32, bool)>) -> u32 {
    flags.into_iter().filter(|(_, is_set)| *is_set).map(|(bit, _)| bit).sum()
}

/// Slots are declared in the order of the WGSL's bits.
fn slot_bit(slot: Slot) -> u32 {
    const { assert!(1 << Slot::ClearcoatNormal as u32 == wgsl::SLOT_CLEARCOAT_NORMAL) };
    1 << slot as u32
}

fn pack_texture(slot: Slot, texture: &Texture, scene: &Scene, first_word: u32) -> wgsl::Texture {
    let image = &scene.images[texture.image.0 as usize];
    let is_color = matches!(
        slot,
        Slot::BaseColor
            | Slot::Emission
            | Slot::SpecularColor
            | Slot::DiffuseTransmissionColor
            | Slot::SheenColor
    );
    let wrap = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgsl::WRAP_REPEAT,
        Wrap::Mirror => wgsl::WRAP_MIRROR,
        Wrap::Clamp => wgsl::WRAP_CLAMP,
    });
    wgsl::Texture {
        u_axis: texture.transform.matrix2.x_axis,
        v_axis: texture.transform.matrix2.y_axis,
        offset: texture.transform.translation,
        size: uvec2(image.width, image.height).as_vec2(),
        wrap: wrap.into(),
        first_word,
        format: bits([
            (wgsl::TEXELS_SHORT, matches!(image.texels, Texels::Shorts(_))),
            (wgsl::TEXELS_FLOAT, matches!(image.texels, Texels::Floats(_))),
            (wgsl::TEXELS_SRGB, is_color),
            (wgsl::TEXELS_NEAREST, texture.nearest),
            (wgsl::TEXELS_SECOND_UV_SET, texture.uv_set == 1),
        ]),
    }
}
