//! When a renderer learns its view, and which passes follow the lesson.

use std::ops::Range;

use glam::uvec2;
use steradian_guide::{END_OF_GUIDING, Lesson, plain_samples};
use steradian_shaders::{Pass, Tally};

use crate::{Error, Ledger, Renderer};

/// A lesson depends only on the scene, the camera and the settings, so a resumed render or a shard learns it anew.
pub enum Guiding {
    Unlearnt,
    Useless,
    Learnt(Lesson),
}

impl Renderer {
    /// Says how many samples the image will have once other renderers' are added to it, as shards' are.
    ///
    /// Call it before adding samples. A share too short to be guided by itself is then guided like the whole.
    pub fn plan_for(&mut self, samples: u32) -> Result<(), Error> {
        let is_due = self.ledger.settings.guiding && samples > plain_samples(self.ledger.pixels());
        if is_due && matches!(self.guiding, Guiding::Unlearnt) {
            self.guiding = self.learn()?;
        }
        Ok(())
    }

    /// Learns if a batch takes the image past its plain samples, and gives the samples to trace for it.
    ///
    /// The plain samples are then traced again, since a few of them can hold more noise than hundreds that are guided.
    pub(super) fn prepare_batch(&mut self, batch: Range<u32>) -> Result<Range<u32>, Error> {
        let was_unlearnt = matches!(self.guiding, Guiding::Unlearnt);
        self.plan_for(batch.end)?;
        let is_all_plain =
            self.ledger.samples.end == batch.start && batch.start <= plain_samples(self.ledger.pixels());
        if !(was_unlearnt && is_all_plain && matches!(self.guiding, Guiding::Learnt(_))) {
            return Ok(batch);
        }
        let Ledger { settings, samples, .. } = &self.ledger;
        self.session.clear(uvec2(settings.width, settings.height), self.ledger.film_count())?;
        let again = samples.start..batch.end;
        (self.ledger.vertices, self.ledger.clamped) = (0, 0.0);
        Ok(again)
    }

    /// How many paths each pixel's samples are the mean of.
    pub(crate) fn paths_per_sample(&self) -> impl Fn(usize) -> u32 + Sync {
        let lesson = if let Guiding::Learnt(lesson) = &self.guiding { Some(lesson) } else { None };
        move |pixel| lesson.map_or(1, |lesson| lesson.paths_per_sample(pixel))
    }

    /// Adds passes over the same pixels to their films, by the lesson if there is one.
    pub(super) fn add_by_lesson(
        &mut self,
        passes: &[(usize, Pass)],
        pixels: Option<&[u32]>,
    ) -> Result<Tally, Error> {
        let Guiding::Learnt(lesson) = &self.guiding else { return self.session.add_samples(passes) };
        let (groups, mut guided, mut plain) = (lesson.groups(pixels), Vec::new(), Vec::new());
        for (film, pass) in passes {
            let Range { start, end } = pass.samples;
            let last_guided = END_OF_GUIDING.clamp(start, end);
            if start < last_guided {
                guided.extend(groups.iter().map(|group| (*film, group.guide(pass, start..last_guided))));
            }
            if last_guided < end {
                plain.push((*film, Pass { samples: last_guided..end, ..*pass }));
            }
        }
        let in_turn = [guided, plain].into_iter().filter(|passes| !passes.is_empty());
        in_turn.map(|passes| self.session.add_samples(&passes)).sum()
    }

    fn learn(&mut self) -> Result<Guiding, Error> {
        let (view, session) = (self.pass(&self.camera, &self.ledger.settings, 0..0)?, &mut self.session);
        let lesson = self.device.threads.install(|| {
            Lesson::learn(&view, |guide, pass, trails| {
                session.set_guide(guide)?;
                session.record(pass, trails)
            })
        })?;
        let Some(lesson) = lesson else { return Ok(Guiding::Useless) };
        self.session.set_guide(&lesson.guide)?;
        Ok(Guiding::Learnt(lesson))
    }
}
