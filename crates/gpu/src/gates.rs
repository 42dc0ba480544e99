//! Ends loops on the device. The dispatches of a gated loop take their counts from a table, and after each run a
//! small kernel zeroes those if the loop's `until` has been reached.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use eddyline_compile::{
    Binding, Format, Kernel, Pass, Piece, Plan, Resource, ResourceId, Stage, Step, Storage, Workgroups,
};

use crate::dispatcher::{Dispatcher, Run};
use crate::pipeline::Pipeline;
use crate::store::{Memory, Store};
use crate::{Error, Gpu};

/// The words before a gate's counts. The first two are the most runs in this step, and whether it wanted more than were recorded.
const HEADER: u32 = 5;
const WORD: u64 = size_of::<u32>() as u64;

pub(crate) struct Gates {
    table: Store,
    /// Where each count lies among a gate's.
    words: Arc<HashMap<[u32; 3], u32>>,
    pass: Pass,
    pipeline: Pipeline,
    /// Tells one step's runs from the last's.
    step: u32,
}

/// One of a gate's two sets of counts.
#[derive(Clone)]
pub(crate) struct Counts {
    table: wgpu::Buffer,
    words: Arc<HashMap<[u32; 3], u32>>,
    /// Where the gate and these counts start.
    gate: u32,
    first: u32,
}

/// The end of one run of a gated loop.
pub(crate) struct Decision<'a> {
    pub gate: usize,
    pub until: &'a Store,
    /// The gate that the whole loop lies behind.
    pub outer: Option<&'a Counts>,
    pub run: u32,
    pub recorded: u32,
    pub most: u32,
}

impl Counts {
    pub fn find(&self, count: [u32; 3]) -> (&wgpu::Buffer, u64) {
        (&self.table, WORD * u64::from(self.first + self.words[&count]))
    }
}

impl Gates {
    /// Those of a plan whose resources have grown to these, if it has any.
    pub fn new(gpu: &Gpu, plan: &Plan, resources: &[Resource]) -> Option<Self> {
        let steps = plan.programs.named().into_iter().flat_map(|(_, program)| program).flat_map(Step::flattened);
        let gated: Vec<_> = steps.filter(|step| matches!(step, Step::Repeat { gate: Some(_), .. })).collect();
        let counts: BTreeSet<_> =
            gated.iter().flat_map(|step| step.flattened()).flat_map(|step| counts(step, plan, resources)).collect();
        // A gate never starts at zero, which stands for none.
        let counts: Vec<_> = [[0; 3]].into_iter().chain(counts).collect();
        let words = 3 * counts.len() as u32;
        let length = words + (HEADER + 2 * words) * (!gated.is_empty()).then_some(gated.len())? as u32;
        let table = Store::new(gpu, Resource::list(length, Format::U32(1), Storage::Buffer));
        table.write(gpu, bytemuck::cast_slice(&counts));

        let kernel = Kernel {
            source: include_str!("gates.wgsl").into(),
            stage: Stage::Compute,
            bindings: vec![
                Binding::Uniforms,
                Binding::Arena { is_written: false },
                Binding::Buffer { is_written: true },
            ],
            has_unbounded_loops: false,
            needs_zeroed_memory: false,
        };
        let pass = Pass {
            name: "gate".into(),
            parts: Vec::new(),
            kernel: 0,
            bound: vec![0],
            uniforms: Vec::new(),
            places: vec![(1, 1)],
            workgroups: Workgroups::Pieces(vec![Piece { first: [0; 3], count: [1; 3] }]),
            clears: false,
            overrun_flag: None,
            reservations: Vec::new(),
            work: 1,
        };
        let words = Arc::new(counts.into_iter().zip((0..).step_by(3)).collect());
        Some(Self { table, words, pass, pipeline: gpu.pipeline(&kernel, "gate"), step: 0 })
    }

    /// From now on, runs count towards another step.
    pub fn begin_step(&mut self) {
        self.step = (self.step + 1) % (1 << f32::MANTISSA_DIGITS);
    }

    /// The counts for a loop's next run, and those for the copies that follow an odd number of runs.
    pub fn counts(&self, gate: usize) -> [Counts; 2] {
        let (gate, table) = (self.start_of(gate), self.table.buffer().0);
        let counts = |first| Counts { table: table.clone(), words: self.words.clone(), gate, first };
        [gate + HEADER, gate + HEADER + self.length()].map(counts)
    }

    /// The two numbers that say how a loop has gone in this step.
    pub fn outcome(&self, gate: usize) -> Store {
        let memory = Memory::Buffer(self.table.buffer().0.clone(), WORD * u64::from(self.start_of(gate)));
        Store { planned: Resource { size: [2, 1, 1], ..self.table.planned }, memory }
    }

    /// Records the decision, which runs whether or not any gate is open.
    pub fn decide(&self, dispatcher: &mut Dispatcher, decision: &Decision<'_>) -> Result<(), Error> {
        let &Decision { gate, until, outer, run, recorded, most } = decision;
        let place = [self.start_of(gate), outer.map_or(0, |outer| outer.gate), self.length(), 0];
        let rows = [[0; 4], [0; 4], place, [run, recorded, most, self.step]];
        let (uniforms, stores) = (rows.map(|row| row.map(|word| word as f32)).into(), [&self.table, until]);
        dispatcher.gate = None;
        dispatcher.run(Run {
            account: None,
            pass: &self.pass,
            pipeline: &self.pipeline,
            tiles: 0,
            uniforms,
            store: &|id| stores[id],
        })
    }

    fn length(&self) -> u32 {
        3 * self.words.len() as u32
    }

    fn start_of(&self, gate: usize) -> u32 {
        self.length() + gate as u32 * (HEADER + 2 * self.length())
    }
}

/// The counts of the dispatches that one step comes to, apart from its body.
fn counts(step: &Step, plan: &Plan, resources: &[Resource]) -> Vec<[u32; 3]> {
    let of = |pass: &Pass| {
        let room = pass.workgroups.population().and_then(|population| Resource::room_in(resources, population));
        pass.pieces(room.unwrap_or(0)).iter().map(|piece| piece.count).collect::<Vec<_>>()
    };
    let to_fill = |id: ResourceId| of(&eddyline_compile::copy(None, resources[id]).1);
    match step {
        Step::Pass(index) => {
            let pass = &plan.passes[*index];
            pass.writes().filter(|_| pass.clears).flat_map(to_fill).chain(of(pass)).collect()
        }
        Step::Copy { to, .. } => to_fill(*to),
        Step::Repeat { kept, .. } => kept.iter().flat_map(|&(first, _)| to_fill(first)).collect(),
        Step::Move { .. } | Step::Simulate { .. } => Vec::new(),
    }
}
