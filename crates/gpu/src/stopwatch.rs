//! Times passes by the device's own timestamps.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{Error, Gpu};

/// How long something has taken so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    /// In all.
    pub time: Duration,
    /// How many times it ran.
    pub runs: u64,
}

const MOST_STAMPS_PER_LAP: usize = 3;

pub(crate) struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Each lap in this submission: the account that it is charged to, if not the last, and its stamps.
    laps: Vec<(Option<usize>, RangeInclusive<u32>)>,
    /// Whether the last lap has yet to be stopped by a pass of its own.
    is_bracketing: bool,
    accounts: Vec<Spent>,
}

/// The stamps that a pass is to write at its start and its end.
#[derive(Clone)]
pub(crate) struct Stamps(wgpu::QuerySet, Option<u32>, u32);

impl Stamps {
    pub fn for_compute(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        let Self(query_set, first, last) = self;
        let (beginning_of_pass_write_index, end_of_pass_write_index) = (*first, Some(*last));
        wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
    }

    pub fn for_render(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        let Self(query_set, first, last) = self;
        let (beginning_of_pass_write_index, end_of_pass_write_index) = (*first, Some(*last));
        wgpu::RenderPassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
    }

    fn write_alone(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(self.for_compute()),
        });
    }
}

impl Stopwatch {
    /// A submission may have `most_laps` laps.
    pub fn new(gpu: &Gpu, accounts: usize, most_laps: usize) -> Result<Self, Error> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::NoTimestamps);
        }
        let (label, count) = (Some("timestamps"), (MOST_STAMPS_PER_LAP * most_laps) as u32);
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let buffer =
            |usage| gpu.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
        Ok(Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count,
            }),
            resolved: buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            readable: buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST),
            laps: Vec::new(),
            is_bracketing: false,
            accounts: vec![Spent::default(); accounts],
        })
    }

    /// Times a pass by stamps that it writes itself. Metal gives zeros for those of an empty pass.
    pub fn lap(&mut self, account: Option<usize>) -> Stamps {
        let first = self.stamps();
        self.laps.push((account, first..=first + 1));
        Stamps(self.queries.clone(), Some(first), first + 1)
    }

    /// Times whatever comes before [`Stopwatch::stop`], between two empty passes. Mesa's CPU driver takes a
    /// timestamp only once another follows it, so the start has a spare one.
    pub fn bracket(&mut self, encoder: &mut wgpu::CommandEncoder, account: Option<usize>) {
        let first = self.stamps();
        Stamps(self.queries.clone(), Some(first), first + 1).write_alone(encoder);
        self.laps.push((account, first..=first + 2));
        self.is_bracketing = true;
    }

    pub fn stop(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if std::mem::take(&mut self.is_bracketing) {
            Stamps(self.queries.clone(), None, self.stamps() - 1).write_alone(encoder);
        }
    }

    fn stamps(&self) -> u32 {
        self.laps.last().map_or(0, |(_, stamps)| stamps.end() + 1)
    }

    /// Goes at the end of a submission.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..self.stamps(), &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
    }

    /// Waits for that submission, and charges its laps.
    pub fn collect(&mut self, gpu: &Gpu, submission: wgpu::SubmissionIndex) -> Result<(), Error> {
        self.readable.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait(submission)?;
        let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&self.readable.get_mapped_range(..).map_err(Error::device)?);
        self.readable.unmap();
        let seconds_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e9;
        for (account, stamps) in self.laps.drain(..) {
            let account = account.unwrap_or(self.accounts.len() - 1);
            let [start, end] = [stamps.start(), stamps.end()].map(|&stamp| ticks[stamp as usize]);
            let taken = if start == 0 { 0 } else { end.saturating_sub(start) };
            self.accounts[account].time += Duration::from_secs_f64(taken as f64 * seconds_per_tick);
            self.accounts[account].runs += 1;
        }
        Ok(())
    }

    /// What each account has spent. Work that took no time at all means that the stamps aren't real.
    pub fn finish(self) -> Result<Vec<Spent>, Error> {
        let (has_run, has_time) = (|spent: &Spent| spent.runs > 0, |spent: &Spent| !spent.time.is_zero());
        let is_blank = self.accounts.iter().any(has_run) && !self.accounts.iter().any(has_time);
        if is_blank { Err(Error::NoTimestamps) } else { Ok(self.accounts) }
    }
}
