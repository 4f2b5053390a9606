//! Paths in lock step: a batch of them is traced, sorted into hits and misses, and shaded, a bounce at a time.

mod forest;
mod leaves;
mod list;
mod order;
mod rays;
mod sorter;
mod traversal;
mod walk;

use fearless_simd::prelude::*;
use forest::Forest;
use list::{List, lane_numbers};
use rays::FLIGHT;
use sorter::Sorter;
use steradian_scene::{Change, FlatScene};
use steradian_shaders::lanes::{Lanes, Wide};
use steradian_shaders::{self as wgsl, Bindings, Tally, Trail, scalar, wide};
use traversal::Traversal;

use crate::film::{BATCH, Batch, Jobs};
use crate::{Build, Tracer};

pub fn builder<S: Simd>(simd: S) -> Box<Build> {
    Box::new(move |scene| Box::new(Forest::new(simd, scene)))
}

impl<S: Simd> Tracer for Forest<S> {
    fn work(&self, scene: &FlatScene, jobs: &Jobs) -> Tally {
        let geometry = scene.bindings();
        let mut queue = Queue::new(self, &geometry);
        jobs.for_each(|batch| queue.trace(batch))
    }

    fn update(&mut self, scene: &FlatScene, change: &Change) {
        self.follow(scene, change);
    }
}

/// The path that lanes with nothing to do read and write.
const IDLE: u32 = BATCH as u32;

/// One thread's paths. They stay where they are; lists of their numbers say what each needs next.
struct Queue<'a, S: Simd> {
    l: Wide<S>,
    traversal: Traversal<'a, S>,
    paths: Vec<wgsl::Path>,
    hits: Vec<wgsl::Hit>,
    /// Those of the flight that is being shaded.
    footprints: Vec<wgsl::Footprint>,
    to_trace: List,
    to_shade: List,
    to_escape: List,
    sorter: Sorter,
}

impl<'a, S: Simd> Queue<'a, S> {
    fn new(forest: &'a Forest<S>, bindings: &'a Bindings<'a>) -> Self {
        let [to_trace, to_shade, to_escape] = [(); 3].map(|()| List::new(BATCH));
        Self {
            l: Wide(forest.simd),
            traversal: Traversal::new(forest, bindings),
            paths: vec![wgsl::Path::default(); BATCH + 1],
            hits: vec![wgsl::Hit::default(); BATCH + 1],
            footprints: vec![wgsl::Footprint::default(); FLIGHT],
            to_trace,
            to_shade,
            to_escape,
            sorter: Sorter::new(bindings),
        }
    }

    fn trace(&mut self, batch: Batch) -> Tally {
        let (l, b) = (self.l, batch.bindings);
        l.enter(
            #[inline(always)]
            || self.start(&batch),
        );
        while !self.to_trace.is_empty() {
            l.enter(
                #[inline(always)]
                || self.find_hits(b),
            );
            l.enter(
                #[inline(always)]
                || self.escape(b),
            );
            l.enter(
                #[inline(always)]
                || self.shade(b, batch.trails),
            );
        }
        for (trail, path) in batch.trails.iter_mut().zip(&self.paths) {
            trail[0] = scalar::leave_footprint(b, *path, trail[0]);
        }
        l.enter(
            #[inline(always)]
            || {
                batch.add(
                    #[inline(always)]
                    |path| scalar::finish_path(b, self.paths[path]),
                )
            },
        )
    }

    #[inline(always)]
    fn start(&mut self, batch: &Batch) {
        let (l, b) = (self.l, batch.bindings);
        // The other two lists are idle, and hold each path's pixel and sample index for now.
        let (pixels, indices) = (&mut self.to_shade, &mut self.to_escape);
        pixels.clear();
        indices.clear();
        for (pixel, samples) in batch.pixels() {
            pixels.extend(samples.clone().map(|_| pixel.x | pixel.y << 16));
            indices.extend(samples);
        }
        self.to_trace.clear();
        self.to_trace.extend(0..indices.len() as u32);
        for at in self.to_trace.vectors::<S>() {
            let ((numbers, live), (pixel, _)) = (self.to_trace.load(l, at, IDLE), pixels.load(l, at, 0));
            let path = wide::start_path(l, b, live, [pixel & 0xffff, pixel >> 16], indices.load(l, at, 0).0);
            path.scatter(l, &mut self.paths, numbers);
        }
    }

    #[inline(always)]
    fn find_hits(&mut self, b: &Bindings) {
        let l = self.l;
        self.to_shade.clear();
        self.to_escape.clear();
        for first in (0..self.to_trace.len()).step_by(FLIGHT) {
            let flight = first..self.to_trace.len().min(first + FLIGHT);
            for at in flight.clone().step_by(S::u32s::LEN) {
                let (numbers, live) = self.to_trace.load(l, at, IDLE);
                let ray = wide::path_ray(l, b, live, &wide::Path::gather(l, &self.paths, numbers));
                self.traversal.aim(at - first, &ray, live);
            }
            self.traversal.find_closest();
            for at in flight.step_by(S::u32s::LEN) {
                let (numbers, live) = self.to_trace.load(l, at, IDLE);
                let hit = self.traversal.hits(at - first);
                let missed = hit.triangle.simd_eq(wgsl::NONE);
                hit.scatter(l, &mut self.hits, numbers);
                let plain = self.sorter.take(l, b, numbers, hit.triangle, live & !missed);
                self.to_shade.push_lanes::<S>(numbers, plain);
                self.to_escape.push_lanes::<S>(numbers, live & missed);
            }
        }
        self.sorter.empty_into(&mut self.to_shade);
    }

    #[inline(always)]
    fn escape(&mut self, b: &Bindings) {
        let l = self.l;
        if !scalar::has(b, b.scene.features, wgsl::ENVIRONMENT) {
            return;
        }
        for at in self.to_escape.vectors::<S>() {
            let (numbers, live) = self.to_escape.load(l, at, IDLE);
            let mut path = wide::Path::gather(l, &self.paths, numbers);
            wide::escape(l, b, live, &mut path);
            path.scatter(l, &mut self.paths, numbers);
        }
    }

    #[inline(always)]
    fn shade(&mut self, b: &Bindings, trails: &mut [Trail]) {
        let l = self.l;
        self.to_trace.clear();
        for first in (0..self.to_shade.len()).step_by(FLIGHT) {
            let flight = first..self.to_shade.len().min(first + FLIGHT);
            let mut light = [[0.0; FLIGHT]; 3];
            for at in flight.clone().step_by(S::u32s::LEN) {
                let (numbers, live) = self.to_shade.load(l, at, IDLE);
                let mut path = wide::Path::gather(l, &self.paths, numbers);
                let connection =
                    wide::shade(l, b, live, &mut path, &wide::Hit::gather(l, &self.hits, numbers));
                path.scatter(l, &mut self.paths, numbers);
                self.to_trace.push_lanes::<S>(numbers, live & wide::is_alive(l, b, live, &path));
                self.traversal.aim(at - first, &connection.ray, live & connection.ray.reach.simd_gt(0.0));
                if !trails.is_empty() {
                    connection.footprint.scatter(
                        l,
                        &mut self.footprints,
                        lane_numbers(l.0) + (at - first) as u32,
                    );
                }
                for (drawn, kept) in connection.light.iter().zip(&mut light) {
                    drawn.store_slice(&mut kept[at - first..][..S::u32s::LEN]);
                }
            }
            for &ray in self.traversal.find_unblocked() {
                let ray = ray as usize % FLIGHT;
                self.paths[self.to_shade[first + ray] as usize].radiance +=
                    glam::vec3(light[0][ray], light[1][ray], light[2][ray]);
            }
            if !trails.is_empty() {
                for (&number, &footprint) in self.to_shade[flight].iter().zip(&self.footprints) {
                    let path = self.paths[number as usize];
                    if let Some(place) = trails[number as usize].get_mut(path.vertices as usize) {
                        *place = scalar::leave_footprint(b, path, footprint);
                    }
                }
            }
        }
    }
}
