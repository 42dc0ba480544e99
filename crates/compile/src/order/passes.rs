//! The passes that make one value. Most take one; a reduction, a sum or a masked grid may take two.

use std::collections::BTreeMap;

use eddyline_graph::Read;

use super::Orderer;
use crate::form::{Form, Walk};
use crate::fuse::Reads;
use crate::schedule::{Job, Part, Pass, Slot, Task};
use crate::tiles::Tiles;
use crate::typed::{Bound, Value, ValueId};
use crate::types::Grid;
use crate::{Format, Resource, Storage, points, tiles};

/// What comes before the tiles in a list: the three counts of its dispatch, and its length.
pub(crate) const LIST_HEADER: u32 = 4;

/// The lists of tiles that a run of tasks has made so far, each with its mask and its grid.
pub(super) type Lists = Vec<(Listed, Slot)>;
type Listed = (ValueId, Grid, Option<Tiles>, Job);

impl Orderer<'_> {
    pub(super) fn make(&mut self, id: ValueId, lists: &mut Lists, tasks: &mut Vec<Task>) {
        let (value, form) = (&self.typed.values[id], self.packing.forms[id]);
        let call = value.call().expect("only calls have passes");
        let (extent, mut reads) = (form.extent(value), self.slots_of(&self.fusion.reads[id]));
        let [written, walked] = [&value.ty, value.walked()].map(|ty| Some(&self.typed.sets[ty.set()?]));
        // Room is made for points as their dispatch is, so that must come before anything writes them.
        let other = written.filter(|_| value.ty.set() != value.walked().set());
        reads.extend(other.map(|set| (set.dispatch, self.slot_of[&set.dispatch])));
        let list = match form.walk {
            Walk::ListedTiles(tile) => Some(self.list(id, Job::List(tile), lists, tasks)),
            Walk::ListedSlots(_) => Some(self.list(id, Job::ListLive(form), lists, tasks)),
            Walk::ProbedTiles(_) => Some(self.probes[&id]),
            _ => walked.map(|set| self.slot_of[&set.dispatch]),
        };
        let result = self.new_slot(id);
        let mut push = |job, form, extent, reads, writes| {
            let parts = vec![Part { job, value: id, reads, writes, is_stored: true }];
            tasks.push(Task::Pass(Pass { parts, form, extent, list: list.filter(|_| job == Job::Cells) }));
        };

        let workgroups = form.workgroups(extent).iter().product();
        if let Some(reduced) =
            call.reduced().filter(|_| workgroups > 1 || walked.is_some() || form.is_over_live_tiles())
        {
            let format = Format::F32(self.slots[result].format.channels());
            let partials = self.spare_slot(match self.packing.resources[reduced.id] {
                _ if let Some(tiling) = self.typed.tiling(&reduced.ty) => {
                    Resource { format, ..self.packing.resources[tiling.list] }
                }
                rows @ Resource { size: [across, height, _], population: Some(_), .. } => {
                    Resource { size: [across / points::BLOCK, height, 1], format, ..rows }
                }
                _ => Resource::list(workgroups, format, Storage::Arena),
            });
            push(Job::Cells, form, extent, reads, partials);
            let is_joined = |port| call.first_input().is_some_and(|(_, reduced, _)| std::ptr::eq(reduced, port));
            let others = value.reads().filter(|&(port, _)| !is_joined(port) || port.reads != [Read::Cell]);
            let mut others = self.slots_of(&self.fusion.read_through(self.typed, value, others));
            others.extend(walked.map(|set| (set.count, self.slot_of[&set.count])));
            push(Job::Total(partials), Form::of(Walk::Chain), [workgroups, 1, 1], others, result);
        } else if call.kernel().is_some_and(|kernel| kernel.adds.is_some()) {
            let (sums, resolving) = sums(self.slots[result], value, form);
            let (sums, tile_reads) = (self.spare_slot(sums), self.tile_reads(value));
            push(Job::Cells, form, extent, reads, sums);
            push(Job::Resolve(sums), resolving, value.ty.grid().resolution, tile_reads, result);
        } else {
            push(Job::Cells, form, extent, reads, result);
        }
    }

    /// The list of the tiles that a value's mask reaches, which is made unless an earlier value has had it.
    fn list(&mut self, id: ValueId, job: Job, lists: &mut Lists, tasks: &mut Vec<Task>) -> Slot {
        let value = &self.typed.values[id];
        let Some((_, port, Bound::Field(mask))) = value.call().and_then(|call| call.mask()) else {
            unreachable!("a listed value has a wired mask")
        };
        let is_plain = mask.ty == self.typed.values[mask.id].ty;
        let listed = (mask.id, value.ty.grid(), value.ty.tiles(), job);
        if let Some(&(_, slot)) = lists.iter().find(|(other, _)| is_plain && *other == listed) {
            return slot;
        }
        let reads = self.slots_of(&self.fusion.read_through(self.typed, value, [(port, mask)].into_iter()));
        let list = self.list_tiles(id, job, reads, tasks);
        lists.extend(is_plain.then_some((listed, list)));
        list
    }

    pub(super) fn probe(&mut self, id: ValueId, tasks: &mut Vec<Task>) {
        let Walk::ProbedTiles(tile) = self.packing.forms[id].walk else { unreachable!("only such a value is probed") };
        let list = self.list_tiles(id, Job::Probe(tile), BTreeMap::new(), tasks);
        self.probes.insert(id, list);
    }

    fn list_tiles(&mut self, id: ValueId, job: Job, reads: BTreeMap<ValueId, Slot>, tasks: &mut Vec<Task>) -> Slot {
        let form = self.packing.forms[id];
        let extent = form.workgroups(form.extent(&self.typed.values[id]));
        let mut room = Resource::list(LIST_HEADER + extent.iter().product::<u32>(), Format::U32(1), Storage::Buffer);
        let (mut walk, mut list) = (Walk::Tiles([8, 8, 1]), None);
        if let Some(tiles) = self.typed.values[id].ty.tiles() {
            let population = self.packing.resources[id].population;
            room = Resource { size: [LIST_HEADER + points::ROW, 1, 1], population, ..room };
            (walk, list) = (Walk::Points(points::BLOCK), Some(self.slot_of[&self.typed.sets[tiles.set].dispatch]));
        }
        let writes = self.spare_slot(room);
        let parts = vec![Part { job, value: id, reads, writes, is_stored: true }];
        tasks.push(Task::Pass(Pass { parts, form: Form { walk, ..form }, extent, list }));
        writes
    }

    /// What going through a value's own tiles needs, if it is sparse.
    fn tile_reads(&self, value: &Value) -> BTreeMap<ValueId, Slot> {
        let needed = value.ty.tiles().map(|tiles| {
            let tiling = tiles.tiling(&self.typed.sets);
            [tiling.list, tiling.table, self.typed.sets[tiles.set].count]
        });
        needed.into_iter().flatten().map(|id| (id, self.slot_of[&id])).collect()
    }

    fn slots_of(&self, reads: &Reads) -> BTreeMap<ValueId, Slot> {
        reads.keys().map(|read| (*read, self.slot_of[read])).collect()
    }
}

/// The buffer that a value is added up in, and the form of the pass that turns that into floats. Each channel has two words.
fn sums(result: Resource, value: &Value, form: Form) -> (Resource, Form) {
    let Resource { mut size, is_3d, population, .. } = result;
    // The bound needs an entry too. It takes a further slice or row, or what an apron would leave over.
    let walk = if let Some(tiles) = value.ty.tiles() {
        size = [tiles::ACROSS, 1, 1].map(|slots| slots * (tiles.side + 1));
        Walk::AtlasRows(points::BLOCK)
    } else {
        size[1 + usize::from(is_3d)] = form.tallies * size[1 + usize::from(is_3d)] + 1;
        Walk::Tiles(Form::tile(is_3d))
    };
    let format = Format::U32(2 * value.ty.channels());
    (
        Resource { size, is_3d, format, storage: Storage::Buffer, population },
        Form { tallies: form.tallies, ..Form::of(walk) },
    )
}
