//! Turns a pass, a copy or a clear into commands: its bind group, its places in the arena and its counts.

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_compile::{Binding, Format, Pass, Resource, ResourceId, Storage, Workgroups};
use wgpu::BindingResource;

use crate::gates::Counts;
use crate::pipeline::Pipeline;
use crate::recorder::{Dispatch, Recorder, Work};
use crate::store::{self, ARENA_UNIT, Memory, Store};
use crate::{Error, Gpu};

/// A texture is cleared from a buffer of this many zeros, over and over.
const ZEROS: u64 = 1 << 19;

/// What a copy is from, unless it is a clear, and what it is to.
type Ends = (Option<Resource>, Resource);

pub(crate) struct Dispatcher {
    gpu: Gpu,
    pub recorder: Recorder,
    arena: wgpu::Buffer,
    /// By layout, count of uniforms and what is bound.
    pub bind_groups: HashMap<(wgpu::BindGroupLayout, usize, Vec<Memory>), wgpu::BindGroup>,
    keeps_bind_groups: bool,
    copies: HashMap<Ends, Arc<(Pass, Pipeline)>>,
    zeros: Option<wgpu::Buffer>,
    /// While a loop that the device may have ended is recorded: where its dispatches find their counts.
    pub gate: Option<Counts>,
}

/// One run of a pass.
pub(crate) struct Run<'a> {
    /// The pass of the plan that its time is charged to, if it is one.
    pub account: Option<usize>,
    pub pass: &'a Pass,
    pub pipeline: &'a Pipeline,
    /// How many live tiles it may have to go over.
    pub tiles: u32,
    pub uniforms: Vec<[f32; 4]>,
    pub store: &'a dyn Fn(ResourceId) -> &'a Store,
}

impl Dispatcher {
    pub fn new(gpu: &Gpu, arena: wgpu::Buffer) -> Self {
        let (bind_groups, copies, zeros, gate) = Default::default();
        Self {
            gpu: gpu.clone(),
            recorder: Recorder::new(gpu),
            arena,
            bind_groups,
            keeps_bind_groups: true,
            copies,
            zeros,
            gate,
        }
    }

    pub fn run(&mut self, Run { account, pass, pipeline, tiles, mut uniforms, store }: Run<'_>) -> Result<(), Error> {
        for &(row, resource) in &pass.places {
            uniforms[row][0] = (store(resource).buffer().1 / ARENA_UNIT) as f32;
        }
        let bound = pass.bound.iter().map(|&resource| store(resource).memory.clone()).collect();
        let bindings = &self.bind(pipeline, uniforms.len(), bound);
        let pieces = pass.pieces(tiles);
        if pieces.is_empty() {
            let work = Work { account, program: &pipeline.program, bindings, uniforms: &uniforms, amount: pass.work };
            return match (&pass.workgroups, pass.writes().next()) {
                (Workgroups::Counted(list), _) => self.recorder.dispatch(work, Dispatch::From(store(*list).buffer())),
                (_, target) => self.recorder.render(work, store(target.expect("a render pass has a target")).view()),
            };
        }
        for piece in pieces.iter() {
            let [x, y, z] = piece.first.map(|first| first as f32);
            uniforms[0] = [x, y, z, 0.0];
            let amount = pass.work_over(tiles) / pieces.len() as u64;
            let counts =
                self.gate.as_ref().map_or(Dispatch::Of(piece.count), |gate| Dispatch::From(gate.find(piece.count)));
            self.recorder.dispatch(
                Work { account, program: &pipeline.program, bindings, uniforms: &uniforms, amount },
                counts,
            )?;
        }
        Ok(())
    }

    /// Copies between two stores of one size, however each is kept. Of a population, it copies the room that both have.
    pub fn copy(&mut self, from: &Store, to: &Store) -> Result<(), Error> {
        let [height, depth] = [1, 2].map(|axis| from.planned.size[axis].min(to.planned.size[axis]));
        let [ours, theirs] = [from, to].map(|store| Resource {
            population: None,
            size: [store.planned.size[0], height, depth],
            ..store.planned
        });
        let (is_alike, bytes) = (ours == theirs, theirs.bytes());
        match (&from.memory, &to.memory, &self.gate) {
            (Memory::Texture(from), Memory::Texture(to), None) if is_alike => self.recorder.copy(bytes, |encoder| {
                let (from, to) = (from.texture(), to.texture());
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    to.as_image_copy(),
                    wgpu::Extent3d { height, depth_or_array_layers: depth, ..to.size() },
                );
            }),
            (Memory::Buffer(source, first), Memory::Buffer(destination, place), None)
                if source != destination && from.planned.format == to.planned.format =>
            {
                self.recorder
                    .copy(bytes, |encoder| encoder.copy_buffer_to_buffer(source, *first, destination, *place, bytes))
            }
            // A kernel can bind only one arena.
            (Memory::Buffer(arena, _), ..) if from.planned.is_in_arena() && *arena != self.arena => {
                let own = self.gpu.allocate(bytes, || Store::new(&self.gpu, from.planned))?;
                self.copy(from, &own)?;
                self.copy(&own, to)
            }
            _ => self.copy_by_kernel(Some(from), to),
        }
    }

    /// Copies from a store that is not the runtime's own, and keeps no hold on it.
    pub fn copy_in(&mut self, from: &Store, to: &Store) -> Result<(), Error> {
        self.keeps_bind_groups = false;
        let result = self.copy(from, to);
        self.keeps_bind_groups = true;
        result
    }

    pub fn clear(&mut self, store: &Store) -> Result<(), Error> {
        let bytes = store.planned.bytes();
        match (&store.memory, &self.gate) {
            (_, Some(_)) => self.copy_by_kernel(None, store),
            (Memory::Buffer(buffer, offset), _) => {
                self.recorder.copy(bytes / 2, |encoder| encoder.clear_buffer(buffer, *offset, Some(bytes)))
            }
            (Memory::Texture(_), _) => {
                let buffer = &*self.zeros.get_or_insert_with(|| store::buffer(&self.gpu, "zeros", ZEROS));
                let pitch = store.row_bytes().next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
                self.recorder.copy(bytes / 2, |encoder| {
                    for region in store.regions(pitch, ZEROS) {
                        let source = wgpu::TexelCopyBufferInfo { buffer, layout: region.layout };
                        encoder.copy_buffer_to_texture(source, region.texels, region.size);
                    }
                })
            }
        }
    }

    fn copy_by_kernel(&mut self, from: Option<&Store>, to: &Store) -> Result<(), Error> {
        let kinds = (from.map(|from| from.planned), to.planned);
        debug_assert!(to.planned.format != Format::Rgba8 && (from.is_some() || to.planned.storage != Storage::Strips));
        let prepare = || {
            let (kernel, pass) = eddyline_compile::copy(kinds.0, kinds.1);
            Arc::new((pass, self.gpu.pipeline(&kernel, "copy")))
        };
        let (pass, pipeline) = &*self.copies.entry(kinds).or_insert_with(prepare).clone();
        let uniforms = pass.uniforms.iter().map(|uniform| uniform.evaluate(&Default::default())).collect();
        let stores = [to, from.unwrap_or(to)];
        self.recorder.counts.copied_bytes += to.planned.bytes() + kinds.0.map_or(0, Resource::bytes);
        self.run(Run { account: None, pass, pipeline, tiles: 0, uniforms, store: &|id| stores[id] })
    }

    fn bind(&mut self, pipeline: &Pipeline, uniforms: usize, bound: Vec<Memory>) -> wgpu::BindGroup {
        let key = (pipeline.layout.clone(), uniforms, bound);
        if let Some(known) = self.bind_groups.get(&key) {
            return known.clone();
        }
        let mut bound = key.2.iter();
        let resources = pipeline.bindings.iter().map(|binding| match *binding {
            Binding::Uniforms => BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.recorder.uniform_buffer,
                offset: 0,
                size: wgpu::BufferSize::new((uniforms * size_of::<[f32; 4]>()) as u64),
            }),
            Binding::Sampler(sampler) => BindingResource::Sampler(&self.gpu.samplers[sampler as usize]),
            Binding::Arena { .. } => self.arena.as_entire_binding(),
            Binding::Buffer { .. } | Binding::Read { .. } | Binding::Write { .. } => {
                match bound.next().expect("a pass has a resource for each binding") {
                    Memory::Texture(view) => BindingResource::TextureView(view),
                    Memory::Buffer(buffer, _) => buffer.as_entire_binding(),
                }
            }
        });
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let bind_group = self.gpu.device.create_bind_group(&descriptor);
        self.bind_groups.extend(self.keeps_bind_groups.then(|| (key, bind_group.clone())));
        bind_group
    }
}
