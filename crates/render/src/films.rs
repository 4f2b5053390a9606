//! From the films' sums to an image and its errors.

use std::borrow::Cow;

use glam::{DVec3, DVec4, Vec3, Vec4};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::backend::Session;
use crate::ledger::{Bank, Content};
use crate::noise::Variances;
use crate::{Aov, Background, Error, Errors, Frame, Ledger};

/// A view of the sums of a [`Renderer`](crate::Renderer) or an [`Accumulation`](crate::Accumulation).
#[derive(Clone, Copy)]
pub struct Films<'a> {
    /// Which samples they hold.
    pub ledger: &'a Ledger,
    pub(crate) source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Session(&'a dyn Session, &'a ThreadPool),
    Memory(&'a [Vec<DVec4>]),
}

impl<'a> Films<'a> {
    /// Each film in turn: every pixel's sum of red, green, blue and alpha.
    pub fn sums(self) -> impl Iterator<Item = Result<Cow<'a, [DVec4]>, Error>> {
        (0..self.ledger.film_count()).map(move |film| self.read(film))
    }

    /// The mean of the samples.
    pub fn frame(self) -> Result<Frame, Error> {
        let settings = &self.ledger.settings;
        let pixels = self.means(Content::Light)?.into_iter().map(Into::into).collect();
        Ok(Frame { width: settings.width, height: settings.height, pixels, backdrop: self.backdrop() })
    }

    /// The standard errors of [`Self::frame`], from the spread between its replicates.
    pub fn errors(self) -> Result<Errors, Error> {
        self.variances().map(|variances| self.on_threads(|| Errors::tempered(&variances)))
    }

    /// A layer that follows from the sums. The others need the scene: see [`Renderer::aov`](crate::Renderer::aov).
    pub fn aov(self, aov: Aov) -> Result<Vec<Vec3>, Error> {
        let colors = |content| Ok::<_, Error>(self.means(content)?.into_iter().map(Vec4::truncate));
        let count = |pixel| Vec3::splat(self.ledger.samples_at(pixel).len() as f32);
        Ok(match aov {
            Aov::Error => self.errors()?.pixels.into_iter().map(Vec3::from).collect(),
            Aov::Samples => (0..self.ledger.pixels()).map(count).collect(),
            Aov::Direct => colors(Content::Direct)?.collect(),
            Aov::Indirect => {
                let both = colors(Content::Light)?.zip(colors(Content::Direct)?);
                both.map(|(all, direct)| (all - direct).max(Vec3::ZERO)).collect()
            }
            _ => return Err(Error::Settings(format!("the {aov} layer needs the scene"))),
        })
    }

    fn means(self, content: Content) -> Result<Vec<Vec4>, Error> {
        let (ledger, bank, backdrop) = (self.ledger, self.bank(content)?, self.backdrop());
        let mut totals = self.read(bank.film(0))?;
        for replicate in 1..bank.replicates {
            let sums = self.read(bank.film(replicate))?;
            self.on_threads(|| {
                totals.to_mut().par_iter_mut().zip(&*sums).for_each(|(total, sum)| *total += sum)
            });
        }
        let mean = |(pixel, total): (usize, &DVec4)| {
            over(backdrop, total / ledger.samples_at(pixel).len().max(1) as f64).as_vec4()
        };
        Ok(self.on_threads(|| totals.par_iter().enumerate().map(mean).collect()))
    }

    pub(crate) fn variances(self) -> Result<Variances, Error> {
        let (ledger, bank, backdrop) = (self.ledger, self.bank(Content::Light)?, self.backdrop());
        let replicates = bank.replicates.min(ledger.samples.len() as u32);
        if replicates < 2 {
            return Err(Error::Settings("errors need at least 2 replicates and 2 samples".into()));
        }
        let mut spreads = vec![Spread::default(); ledger.pixels()];
        for replicate in 0..bank.replicates {
            let sums = self.read(bank.film(replicate))?;
            let add = |(pixel, (spread, sum)): (usize, (&mut Spread, &DVec4))| {
                let count = bank.points(replicate, &ledger.samples_at(pixel)).len() as u32;
                if count > 0 {
                    spread.add(over(backdrop, sum / f64::from(count)).truncate(), count);
                }
            };
            self.on_threads(|| spreads.par_iter_mut().zip(&*sums).enumerate().for_each(add));
        }
        Ok(Variances {
            pixels: self.on_threads(|| spreads.into_par_iter().map(Spread::variance).collect()),
            width: ledger.settings.width as usize,
            degrees_of_freedom: replicates - 1,
        })
    }

    fn bank(self, content: Content) -> Result<Bank, Error> {
        let found = Bank::all(&self.ledger.settings).find(|bank| bank.content == content);
        found.ok_or_else(|| Error::Settings("direct and indirect light need the setting split_direct".into()))
    }

    fn read(self, film: usize) -> Result<Cow<'a, [DVec4]>, Error> {
        match self.source {
            Source::Session(session, _) => session.sums(film),
            Source::Memory(films) => Ok(Cow::Borrowed(&films[film])),
        }
    }

    /// A renderer's work stays on its device's threads.
    fn on_threads<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        if let Source::Session(_, threads) = self.source { threads.install(work) } else { work() }
    }

    fn backdrop(self) -> Option<Vec3> {
        if let Background::Color(color) = self.ledger.settings.background { Some(color) } else { None }
    }
}

fn over(backdrop: Option<Vec3>, mean: DVec4) -> DVec4 {
    backdrop.map_or(mean, |color| mean + (1.0 - mean.w) * color.as_dvec3().extend(0.0))
}

/// How one pixel's replicates scatter, each weighted by its samples. The update is Welford's, in which equal
/// replicates leave exactly no spread.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    mean: DVec3,
    squares: DVec3,
    samples: u32,
    replicates: u32,
}

impl Spread {
    fn add(&mut self, mean: DVec3, samples: u32) {
        (self.samples, self.replicates) = (self.samples + samples, self.replicates + 1);
        let step = mean - self.mean;
        self.mean += step * (f64::from(samples) / f64::from(self.samples));
        self.squares += f64::from(samples) * step * (mean - self.mean);
    }

    /// That of the mean.
    fn variance(self) -> DVec3 {
        self.squares / (f64::from(self.replicates.saturating_sub(1)) * f64::from(self.samples)).max(1.0)
    }
}
