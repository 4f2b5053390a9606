//! Stored checkpoints are recognised by their fingerprints, so those of a scene with every field and variant are pinned.
//!
//! Every field is spelt out, so that a new one stops this file from compiling.

use glam::{Affine2, DAffine3, dvec3, vec2, vec3, vec4};

use super::Fingerprint;
use crate::{
    AlphaMode, Camera, Environment, FaceMaterials, Image, ImageId, Instance, Light, Material, MaterialId,
    Mesh, MeshId, Phong, Projection, Scene, Slot, Texels, Texture, Volume, Wrap,
};

#[test]
fn stored_checkpoints_still_match_their_scenes() {
    let perspective = Fingerprint::of(&scene(Projection::Perspective { vertical_fov: 0.75 })).0;
    let orthographic = Fingerprint::of(&scene(Projection::Orthographic { height: 2.5 })).0;
    let parts = perspective.iter().map(|(name, checksum)| (&**name, *checksum));
    assert_eq!(
        parts.chain([("orthographic camera", orthographic["camera"])]).collect::<Vec<_>>(),
        [
            ("camera", 678348934),
            ("environment", 997460174),
            ("geometry", 3801946666),
            ("lights", 3822648969),
            ("materials", 153851645),
            ("textures", 3104735428),
            ("orthographic camera", 2082216223)
        ],
        "every stored checkpoint would be refused as another render's: keep these checksums, or raise the \
         checkpoint format and migrate the older one"
    );
}

fn scene(projection: Projection) -> Scene {
    let images = [
        Texels::Bytes(vec![[1, 2, 3, 4], [5, 6, 7, 8]]),
        Texels::Shorts(vec![[100, 200, 300, 400], [500, 600, 700, 800]]),
        Texels::Floats(vec![[0.1, 0.2, 0.3, 0.4], [5.0, 6.0, 7.0, 0.8]]),
    ]
    .map(|texels| Image { width: 2, height: 1, texels });
    let transform = DAffine3::from_cols_array(&std::array::from_fn(|index| 0.1 + index as f64));
    Scene {
        meshes: vec![
            (mesh(), FaceMaterials::All(MaterialId(2))),
            (mesh(), FaceMaterials::Each(vec![MaterialId(0), MaterialId(1)])),
        ],
        instances: vec![Instance { mesh: MeshId(1), transform }],
        materials: [AlphaMode::Opaque, AlphaMode::Mask(0.3), AlphaMode::Blend].map(material).into(),
        environment: Environment {
            map: Some(images[2].clone()),
            intensity: vec3(0.5, 1.0, 1e20),
            rotation: -0.25,
        },
        images: images.into(),
        lights: lights(),
        camera: Camera {
            position: dvec3(0.1, -2.0, 3e17),
            forward: dvec3(-0.0, 1e-9, -1.0),
            up: dvec3(0.0, 1.0, 0.2),
            projection,
            aperture_radius: 0.02,
            focus_distance: 4.5,
        },
    }
}

fn mesh() -> Mesh {
    let corners = [0.1, 1.0, -2.0];
    Mesh {
        positions: corners.map(|x| vec3(x, x * x, 1.0)).into(),
        triangles: vec![[0, 1, 2], [2, 1, 0]],
        normals: corners.map(|x| vec3(0.0, x, 1.0)).into(),
        tangents: corners.map(|x| vec4(1.0, x, 0.0, -1.0)).into(),
        uvs: [0.25, 0.5].map(|v| corners.map(|u| vec2(u, v)).into()),
        colors: corners.map(|x| vec4(x, 0.2, 0.3, 0.4)).into(),
    }
}

fn material(alpha_mode: AlphaMode) -> Material {
    use Slot::*;
    let slots = [
        BaseColor,
        Emission,
        MetallicRoughness,
        Glossiness,
        Normal,
        Specular,
        SpecularColor,
        Transmission,
        DiffuseTransmission,
        DiffuseTransmissionColor,
        Anisotropy,
        Iridescence,
        IridescenceThickness,
        SheenColor,
        SheenRoughness,
        Clearcoat,
        ClearcoatRoughness,
        ClearcoatNormal,
    ];
    let texture = |index: u32| Texture {
        image: ImageId(index % 3),
        uv_set: index % 2,
        transform: Affine2::from_cols_array(&[1.0, 0.1, -0.2, 2.0, 0.3, 0.4]),
        wrap: [Wrap::Repeat, if index < 9 { Wrap::Mirror } else { Wrap::Clamp }],
        nearest: index < 4,
    };
    let has_options = alpha_mode != AlphaMode::Opaque;
    Material {
        base_color: vec3(0.1, 0.2, 0.3),
        alpha: 0.9,
        alpha_mode,
        metallic: 0.11,
        roughness: 0.12,
        emission: vec3(0.0, 1e-7, 1e17),
        double_sided: true,
        unlit: false,
        normal_scale: -1.5,
        ior: 1.45,
        specular: 0.13,
        specular_color: vec3(0.4, 0.5, 0.6),
        transmission: 0.14,
        volume: has_options.then_some(Volume {
            attenuation_color: vec3(0.7, 0.8, 0.9),
            attenuation_distance: f32::INFINITY,
            dispersion: 0.15,
        }),
        diffuse_transmission: 0.16,
        diffuse_transmission_color: vec3(0.3, 0.2, 0.1),
        anisotropy: 0.17,
        anisotropy_rotation: 0.18,
        iridescence: 0.19,
        iridescence_ior: 1.33,
        iridescence_thickness: [120.0, 380.0],
        sheen_color: vec3(0.6, 0.5, 0.4),
        sheen_roughness: 0.21,
        clearcoat: 0.22,
        clearcoat_roughness: 0.23,
        clearcoat_normal_scale: 0.24,
        phong: has_options.then_some(Phong {
            reflectance: vec3(0.25, 0.26, 0.27),
            transmittance: vec3(0.28, 0.29, 0.31),
            exponent: 32.0,
        }),
        energy_compensation: true,
        textures: slots.into_iter().zip((0..).map(texture)).filter(|_| has_options).collect(),
    }
}

fn lights() -> Vec<Light> {
    let (position, direction, intensity) = (dvec3(1.0, 2.1, -3.0), vec3(0.0, -1.0, 0.1), vec3(4.0, 5.0, 6.5));
    vec![
        Light::Directional { direction, illuminance: intensity },
        Light::Point { position, intensity },
        Light::SoftPoint { position, intensity, edges: [vec3(0.5, 0.0, 0.0), vec3(0.0, 0.0, 0.7)] },
        Light::Spot { position, direction, intensity, inner_angle: 0.2, outer_angle: 0.6 },
    ]
}
