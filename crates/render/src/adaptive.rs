//! Spending samples where the noise is.
//!
//! A pixel that stopped when its own samples looked smooth would be too dark, since those that have not yet found
//! their rare bright paths look smoothest. So [`lags`] judges each pixel by the samples of others.

mod lags;
mod schedule;

use std::collections::BTreeSet;

pub use schedule::Schedule;

use crate::budget::Meter;
use crate::{Budget, Error, Errors, Ledger, Outcome, Renderer};

impl Renderer {
    /// Adds samples where the noise is, until [`Errors::relative`] is at most `target`.
    ///
    /// It needs [`Settings::adaptive`](crate::Settings::adaptive). No pixel gets more than `most_samples`; if that is
    /// too few, the outcome is [`Outcome::OutOfWork`]. Calling again, after a budget ran out or with a lower target,
    /// gives the same bits as one unbroken call.
    pub fn refine(&mut self, target: f32, most_samples: u32, budget: &Budget) -> Result<Outcome, Error> {
        if !self.ledger.settings.adaptive {
            return Err(Error::Settings("refining to an error needs the setting adaptive".into()));
        } else if !(target > 0.0 && target.is_finite()) || most_samples < 2 {
            return Err(Error::Settings("refining needs a positive error and at least 2 samples".into()));
        }
        let (mut meter, threads) = (Meter::start(budget), self.device.threads.clone());
        self.ledger.schedule.limit_to(most_samples);
        loop {
            self.ledger.schedule.skip_hopeless_steps(target);
            let paths = self.ledger.paths();
            let outcome = self.catch_up(&mut meter)?;
            let is_still_short =
                self.ledger.paths() == paths && self.last_error.is_some_and(|error| error > target);
            if outcome != Outcome::Finished {
                return Ok(outcome);
            } else if is_still_short && !self.ledger.schedule.is_between_rounds() {
                self.ledger.schedule.step += 1;
            } else if let Some(outcome) = threads.install(|| self.take_stock(target))? {
                return Ok(outcome);
            }
        }
    }

    /// The relative error when [`Self::refine`] last measured it.
    pub fn last_error(&self) -> Option<f32> {
        self.last_error
    }

    /// Brings each pixel to its goal, tracing those that need the same samples together.
    fn catch_up(&mut self, meter: &mut Meter) -> Result<Outcome, Error> {
        let Ledger { schedule, settings, .. } = &self.ledger;
        let goals: Vec<_> = schedule.goals(settings.replicates).collect();
        let mut stops = BTreeSet::new();
        for (&samples, &goal) in schedule.samples.iter().zip(&goals).filter(|(samples, goal)| samples < goal)
        {
            stops.extend([samples, goal]);
        }
        for (&from, &to) in stops.iter().zip(stops.iter().skip(1)) {
            let lacks = |&pixel: &usize| self.ledger.schedule.samples[pixel] == from && goals[pixel] >= to;
            let pixels: Vec<_> = (0..goals.len()).filter(lacks).map(|pixel| pixel as u32).collect();
            if pixels.is_empty() {
                continue;
            }
            let outcome = self.add_batches(from..to, Some(&pixels), meter, |ledger, reached| {
                pixels.iter().for_each(|&pixel| ledger.schedule.samples[pixel as usize] = reached);
                ledger.samples.end = ledger.schedule.samples.iter().copied().min().unwrap_or(0);
            })?;
            if outcome != Outcome::Finished {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Finished)
    }

    /// Measures the error, and either says how the render ends or moves the schedule on.
    fn take_stock(&mut self, target: f32) -> Result<Option<Outcome>, Error> {
        let (frame, variances) = (self.frame()?, self.films().variances()?);
        let error = Errors::tempered(&variances).relative(&frame);
        self.last_error = Some(error);
        if error <= target {
            return Ok(Some(Outcome::Finished));
        } else if self.sample_count() >= self.ledger.schedule.most_samples {
            return Ok(Some(Outcome::OutOfWork));
        }
        if self.ledger.schedule.is_between_rounds() {
            // Tempering would pass a pixel's own variance to the neighbours that judge it.
            let errors = Errors::untempered(&variances).relative_by_pixel(&frame);
            self.plan_for(self.sample_count())?;
            let noises = lags::noises(&errors, &self.ledger.schedule.samples, error);
            let needs = lags::needs(&noises, frame.width as usize, self.paths_per_sample());
            self.ledger.schedule.start_round(error, lags::of(&needs));
        }
        self.ledger.schedule.step += 1;
        Ok(None)
    }
}
