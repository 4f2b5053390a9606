//! One path at a time, through a plain recursive traversal: slow, obvious and easy to step through.

use steradian_scene::bvh::{Aabb, Branching, Content, Tree};
use steradian_scene::{Change, FlatScene};
use steradian_shaders::scalar::*;
use steradian_shaders::{
    BOX_TOLERANCE, Bindings, Corners, Hit, NONE, PixelSample, Ray, TAG_ALPHA, Tally, Trail,
};

use crate::Tracer;
use crate::film::Jobs;

pub struct Reference {
    shapes: Vec<Tree>,
    instances: Tree,
}

impl Reference {
    pub fn new(scene: &FlatScene) -> Self {
        let branching = Branching { children: 4, leaf_size: 2 };
        let shapes: Vec<_> =
            (0..scene.shapes().len()).map(|shape| Tree::of_shape(scene, shape, branching)).collect();
        let bounds: Vec<_> = shapes.iter().map(Tree::bounds).collect();
        Self { instances: Tree::of_instances(scene, &bounds, branching.children), shapes }
    }

    fn trace_path(
        &self,
        scene: &FlatScene,
        b: &Bindings,
        pixel: glam::UVec2,
        index: u32,
    ) -> (PixelSample, Trail) {
        let (mut path, mut trail) = (start_path(b, pixel, index), Trail::default());
        while is_alive(b, path) {
            let Some(hit) = self.closest_hit(scene, b, path_ray(b, path)) else {
                escape(b, &mut path);
                break;
            };
            let connection = shade(b, &mut path, hit);
            if connection.ray.reach > 0.0 && self.closest_hit(scene, b, connection.ray).is_none() {
                path.radiance += connection.light;
            }
            if let Some(footprint) = trail.get_mut(path.vertices as usize) {
                *footprint = leave_footprint(b, path, connection.footprint);
            }
        }
        trail[0] = leave_footprint(b, path, trail[0]);
        (finish_path(b, path), trail)
    }

    fn closest_hit(&self, scene: &FlatScene, b: &Bindings, ray: Ray) -> Option<Hit> {
        let mut closest = Closest { reach: ray.reach, hit: Hit { triangle: NONE, ..Hit::default() } };
        self.search_instance(scene, b, &ray, 0, &mut closest);
        visit(&self.instances, 0, &Slabs::new(b, &ray), &mut closest, &mut |instance, closest| {
            self.search_instance(scene, b, &ray_in_instance(b, ray, instance), instance, closest);
        });
        (closest.hit.triangle != NONE).then_some(closest.hit)
    }

    fn search_instance(
        &self,
        scene: &FlatScene,
        b: &Bindings,
        ray: &Ray,
        instance: u32,
        closest: &mut Closest,
    ) {
        let sheared = shear_ray(b, *ray);
        let tree = &self.shapes[scene.instances()[instance as usize].shape as usize];
        visit(tree, 0, &Slabs::new(b, ray), closest, &mut |triangle, closest| {
            let [first, second, third] =
                scene.corners(triangle).map(|corner| rotate_axes(b, corner, sheared.axis));
            let tags = scene.tagged(triangle);
            let crossing = cross_triangle(b, sheared, Corners { a: first, b: second, c: third }, tags);
            let hit = Hit { barycentrics: crossing.barycentrics, triangle, instance };
            if is_closer(b, crossing.distance, hit, closest.reach, closest.hit)
                && (tags & TAG_ALPHA == 0 || stops_ray(b, ray.key, hit))
            {
                *closest = Closest { reach: crossing.distance, hit };
            }
        });
    }
}

impl Tracer for Reference {
    fn work(&self, scene: &FlatScene, jobs: &Jobs) -> Tally {
        jobs.for_each(|batch| {
            let paths = batch.pixels().flat_map(|(pixel, samples)| samples.map(move |index| (pixel, index)));
            let paths: Vec<_> =
                paths.map(|(pixel, index)| self.trace_path(scene, batch.bindings, pixel, index)).collect();
            batch.trails.iter_mut().zip(&paths).for_each(|(trail, path)| *trail = path.1);
            batch.add(|path| paths[path].0)
        })
    }

    fn update(&mut self, scene: &FlatScene, change: &Change) {
        if change.instances {
            *self = Self::new(scene);
        }
    }
}

struct Closest {
    reach: f32,
    hit: Hit,
}

/// A ray, ready to meet boxes.
struct Slabs {
    origin: glam::Vec3A,
    inverse: glam::Vec3A,
}

impl Slabs {
    fn new(b: &Bindings, ray: &Ray) -> Self {
        Self { origin: ray.origin.into(), inverse: inverse_direction(b, ray.direction).into() }
    }

    fn meets(&self, bounds: &Aabb, reach: f32) -> bool {
        let (low, high) =
            ((bounds.min - self.origin) * self.inverse, (bounds.max - self.origin) * self.inverse);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(reach) * BOX_TOLERANCE
    }
}

/// Offers every primitive whose leaf the ray meets.
fn visit(
    tree: &Tree,
    node: u32,
    ray: &Slabs,
    closest: &mut Closest,
    offer: &mut impl FnMut(u32, &mut Closest),
) {
    for child in &tree.nodes[node as usize] {
        match &child.content {
            _ if !ray.meets(&child.bounds, closest.reach) => {}
            Content::Node(below) => visit(tree, *below, ray, closest, offer),
            Content::Leaf(range) => range.clone().for_each(|i| offer(tree.primitives[i as usize], closest)),
        }
    }
}
