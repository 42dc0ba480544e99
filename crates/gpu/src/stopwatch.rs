//! Times passes by the device's own timestamps.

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

/// Mesa's CPU driver takes a timestamp only once something follows it, so a lap's start has a spare one after it.
const STAMPS_PER_LAP: usize = 3;

pub(crate) struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// The account that each lap in this submission is charged to.
    laps: Vec<usize>,
    pub accounts: Vec<Spent>,
}

impl Stopwatch {
    /// A submission may have `most_laps` laps.
    pub fn new(gpu: &Gpu, accounts: usize, most_laps: usize) -> Result<Self, Error> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::NoTimestamps);
        }
        let (label, count) = (Some("timestamps"), (STAMPS_PER_LAP * most_laps) as u32);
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
            accounts: vec![Spent::default(); accounts],
        })
    }

    pub fn start(&mut self, encoder: &mut wgpu::CommandEncoder, account: usize) {
        let first = self.stamps();
        self.stamp(encoder, Some(first), first + 1);
        self.laps.push(account);
    }

    pub fn stop(&self, encoder: &mut wgpu::CommandEncoder) {
        self.stamp(encoder, None, self.stamps() - 1);
    }

    fn stamps(&self) -> u32 {
        (STAMPS_PER_LAP * self.laps.len()) as u32
    }

    /// An empty pass carries the timestamps, which serves for copies and both kinds of pass alike.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, first: Option<u32>, last: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: first,
            end_of_pass_write_index: Some(last),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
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
        let stamps: Vec<[u64; STAMPS_PER_LAP]> =
            bytemuck::pod_collect_to_vec(&self.readable.get_mapped_range(..).map_err(Error::device)?);
        self.readable.unmap();
        let seconds_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e9;
        for (account, [start, _, end]) in self.laps.drain(..).zip(stamps) {
            self.accounts[account].time += Duration::from_secs_f64(end.saturating_sub(start) as f64 * seconds_per_tick);
            self.accounts[account].runs += 1;
        }
        Ok(())
    }
}
