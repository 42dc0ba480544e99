//! Vectorising: puts the scalar fields of a record four to a texel, so that one pass carries them all.
//!
//! Until here each field has been a value of its own, with its own type. Those that the same node or the same state has
//! made on the same grid now become the channels of one value, which changes no result.

use std::collections::HashMap;
use std::sync::Arc;

use eddyline_graph::{Element, ElementRule, Port, PortType, Read};

use crate::implicit;
use crate::origin::Origin;
use crate::points::Set;
use crate::tiles::Tiling;
use crate::typed::{Bound, Call, Carry, Field, LoopId, Op, Typed, Value, ValueId};
use crate::types::{Domain, FieldType};

const CHANNELS: usize = 4;

/// Where a value has gone.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Whole(ValueId),
    Channel(ValueId, usize),
}

/// The channel that each of some scalars takes, and how many there are in all.
struct Seating {
    channels: Vec<usize>,
    width: usize,
}

impl Seating {
    fn in_order(width: usize) -> Self {
        Self { channels: (0..width).collect(), width }
    }

    fn holding(&self, ty: &FieldType) -> FieldType {
        FieldType { element: Element::Data(self.width as u8), domain: ty.domain.clone() }
    }
}

/// If it `fuses`, a node may work on a whole texel for the sake of some of its channels. The others are never read.
pub(crate) fn vectorise(typed: Typed, fuses: bool) -> Typed {
    let mut siblings = HashMap::<_, Vec<_>>::new();
    for (id, value) in typed.values.iter().enumerate() {
        value.sibling.iter().for_each(|sibling| siblings.entry(sibling.record).or_default().push(id));
    }
    if siblings.is_empty() && typed.loops.iter().flat_map(|looped| &looped.carries).all(|carry| carry.record.is_none())
    {
        return typed;
    }
    let mut new = Vectoriser {
        old: &typed,
        fuses,
        values: Vec::new(),
        carries: vec![Vec::new(); typed.loops.len()],
        homes: vec![None; typed.values.len()],
        extracted: HashMap::new(),
    };
    let mut controls = vec![None; typed.loops.len()];
    for (id, value) in typed.values.iter().enumerate() {
        match (&value.op, value.sibling) {
            _ if new.homes[id].is_some() => {}
            (&Op::Carried(looped), _) if !typed.loops[looped].carries.is_empty() => new.start(looped),
            (&Op::Result(looped), _) => {
                controls[looped] = typed.loops[looped].control.map(|control| new.whole(control));
                new.end(looped);
            }
            // Nothing else reads them until the last has been made.
            (_, Some(sibling)) if siblings[&sibling.record].last() == Some(&id) => {
                new.record(&siblings[&sibling.record]);
            }
            (_, Some(_)) => {}
            (_, None) => new.alone(id),
        }
    }
    let outputs: Vec<_> = typed.outputs.iter().map(|output| new.whole(output.value)).collect();
    let set = |set: &Set| {
        let tiling = set.tiling.map(|old| Tiling { list: new.whole(old.list), table: new.whole(old.table), ..old });
        Set { count: new.whole(set.count), dispatch: new.whole(set.dispatch), room: set.room, tiling }
    };
    let sets = typed.sets.iter().map(set).collect();
    let Vectoriser { values, carries, .. } = new;
    let mut typed = Typed { values, sets, ..typed };
    typed.outputs.iter_mut().zip(outputs).for_each(|(output, value)| output.value = value);
    for ((looped, carries), control) in typed.loops.iter_mut().zip(carries).zip(controls) {
        (looped.carries, looped.control) = (carries, control);
    }
    typed
}

struct Vectoriser<'a> {
    old: &'a Typed,
    fuses: bool,
    values: Vec<Value>,
    carries: Vec<Vec<Carry>>,
    homes: Vec<Option<Home>>,
    /// The old values that have been taken out of their channels again.
    extracted: HashMap<ValueId, ValueId>,
}

impl<'a> Vectoriser<'a> {
    fn home(&self, id: ValueId) -> Home {
        self.homes[id].expect("a value comes after those that it reads")
    }

    fn push(&mut self, ty: FieldType, op: Op, within: Option<LoopId>, origin: &Arc<Origin>) -> ValueId {
        self.values.push(Value { ty, op, within, sibling: None, origin: origin.clone() });
        self.values.len() - 1
    }

    fn settle(&mut self, members: &[ValueId], packed: ValueId, seating: &Seating) {
        for (&member, &channel) in members.iter().zip(&seating.channels) {
            self.homes[member] =
                Some(if seating.width == 1 { Home::Whole(packed) } else { Home::Channel(packed, channel) });
        }
    }

    fn alone(&mut self, id: ValueId) {
        let value = &self.old.values[id];
        let op = match &value.op {
            Op::Call(call) => {
                let inputs = call
                    .ports()
                    .map(|(_, port, bound)| self.input(bound, &port.reads, value.walked(), &value.origin))
                    .collect();
                Op::Call(Call { inputs, ..call.clone() })
            }
            other => other.clone(),
        };
        self.homes[id] = Some(Home::Whole(self.push(value.ty.clone(), op, value.within, &value.origin)));
    }

    /// A reader of its own cell takes the channel out for itself, which then fuses with it. Others share a copy.
    fn input(&mut self, bound: &Bound, reads: &[Read], points: &FieldType, reader: &Arc<Origin>) -> Bound {
        let (Bound::Field(Field { id, ty }) | Bound::List(Field { id, ty })) = bound else { return bound.clone() };
        let is_own_cell = reads == [Read::Cell]
            && !points.is_on_faces()
            && (ty.grid(), ty.set(), ty.tiles()) == (points.grid(), points.set(), points.tiles());
        let mut ty = ty.clone();
        let id = match self.home(*id) {
            Home::Channel(packed, _) if reads.is_empty() => packed,
            Home::Channel(..) if is_own_cell && ty.axes().is_some() => self.extract(*id, reader),
            Home::Channel(..) if reads == [Read::Cell] && ty.domain == Domain::Single => {
                ty.domain = Domain::Value;
                let channel = self.extract(*id, reader);
                self.values[channel].ty = ty.clone();
                channel
            }
            _ => self.whole(*id),
        };
        let field = Field { id, ty };
        if matches!(bound, Bound::List(_)) { Bound::List(field) } else { Bound::Field(field) }
    }

    fn whole(&mut self, id: ValueId) -> ValueId {
        if let Home::Whole(whole) = self.home(id) {
            return whole;
        }
        let known = self.extracted.get(&id).copied();
        let whole = known.unwrap_or_else(|| self.extract(id, &self.old.values[id].origin));
        self.extracted.insert(id, whole);
        whole
    }

    fn extract(&mut self, id: ValueId, origin: &Arc<Origin>) -> ValueId {
        let Home::Channel(packed, channel) = self.home(id) else { unreachable!("it lies in a channel") };
        let (field, value) = (Field { id: packed, ty: self.values[packed].ty.clone() }, &self.old.values[id]);
        let call = Call::of(&implicit::CHANNEL, vec![Bound::Field(field), Bound::Choice(channel)], Element::Scalar);
        self.push(value.ty.clone(), Op::Call(call), value.within, origin)
    }

    /// The one value whose channels these all are, and which each is.
    fn source(&self, scalars: &[&Bound]) -> Option<(ValueId, Seating)> {
        let home = |bound: &&Bound| match bound.field().map(|field| self.home(field.id))? {
            Home::Channel(packed, channel) => Some((packed, channel)),
            Home::Whole(_) => None,
        };
        let (sources, channels): (Vec<_>, Vec<_>) = scalars.iter().map(home).collect::<Option<_>>()?;
        let are_apart = channels.iter().enumerate().all(|(index, channel)| !channels[..index].contains(channel));
        let width = self.values[sources[0]].ty.channels();
        (are_apart && sources.iter().all(|source| *source == sources[0]))
            .then_some((sources[0], Seating { channels, width }))
    }

    /// Some scalars as the channels of one value of type `ty`, at no cost if they lie so already.
    fn packed(
        &mut self,
        scalars: &[&Bound],
        seating: &Seating,
        ty: FieldType,
        within: Option<LoopId>,
        origin: &Arc<Origin>,
    ) -> Field {
        if let Some((id, found)) = self.source(scalars)
            && (found.width, &found.channels) == (seating.width, &seating.channels)
            && self.values[id].ty.serves_as(&ty)
        {
            return Field { id, ty };
        }
        let mut inputs = vec![Bound::Numbers(0.0.into()); CHANNELS];
        for (scalar, &channel) in scalars.iter().zip(&seating.channels) {
            inputs[channel] = self.input(scalar, &[Read::Cell], &ty, origin);
        }
        let call = Call::of(&implicit::CHANNELS, inputs, Element::Scalar);
        Field { id: self.push(ty.clone(), Op::Call(call), within, origin), ty }
    }

    /// The values that one node has made for the fields of a record: first the conversions of each input, then the results.
    fn record(&mut self, members: &[ValueId]) {
        let step = |&id: &ValueId| self.old.values[id].sibling.map(|sibling| sibling.step);
        let mut members = members.to_vec();
        members.sort_by_key(step);
        let steps: Vec<_> = members.chunk_by(|a, b| step(a) == step(b)).collect();
        for members in steps {
            let mut teams = Vec::<Vec<ValueId>>::new();
            for &member in members {
                let has_room = |team: &&mut Vec<_>| team.len() < CHANNELS && self.can_share(team[0], member);
                match teams.iter_mut().find(has_room) {
                    Some(team) => team.push(member),
                    None => teams.push(vec![member]),
                }
            }
            teams.iter().for_each(|team| self.team(team));
        }
    }

    fn call(&self, id: ValueId) -> &'a Call {
        self.old.values[id].call().expect("only calls have siblings")
    }

    fn are_same(&self, a: &Bound, b: &Bound) -> bool {
        match (a, b) {
            (Bound::Field(a), Bound::Field(b)) => a.ty == b.ty && self.home(a.id) == self.home(b.id),
            _ => a == b,
        }
    }

    /// Whether one call could make both: they differ in nothing but scalars, which lie in the same texels if in any.
    fn can_share(&self, first: ValueId, second: ValueId) -> bool {
        let (a, b) = (self.call(first), self.call(second));
        let manifest = &a.primitive.manifest;
        let is_by_channels =
            (manifest.per_component || manifest.per_channel) && manifest.output.element == ElementRule::Any;
        let is_scalar = is_by_channels && [a.generic, b.generic] == [Element::Scalar; 2];
        let pairs = || a.ports().zip(&b.inputs).filter(|((_, _, a), b)| !self.are_same(a, b));
        let texels = |bound: &Bound| self.source(&[bound]).map(|(packed, _)| packed);
        let first_pair = pairs().find(|((_, port, _), _)| !port.reads.is_empty());
        Arc::ptr_eq(&a.primitive, &b.primitive)
            && self.old.values[first].ty == self.old.values[second].ty
            && a.uniforms == b.uniforms
            && pairs().all(|((_, port, _), _)| is_scalar && port.ty == PortType::Any)
            && first_pair.is_none_or(|((_, _, a), b)| texels(a).zip(texels(b)).is_none_or(|(a, b)| a == b))
    }

    fn team(&mut self, team: &[ValueId]) {
        let (value, call) = (&self.old.values[team[0]], self.call(team[0]));
        let column = |input: usize| Vec::from_iter(team.iter().map(|&member| &self.call(member).inputs[input]));
        let differs = |(input, (_, port, first)): &(usize, (&String, &Port, &Bound))| {
            !port.reads.is_empty() && !column(*input).iter().all(|other| self.are_same(first, other))
        };
        let columns =
            call.ports().enumerate().filter(differs).map(|(input, (_, port, _))| (input, port, column(input)));
        let columns: Vec<_> = columns.collect();
        if columns.is_empty()
            && team
                .iter()
                .all(|&member| self.call(member).inputs.iter().zip(&call.inputs).all(|(a, b)| self.are_same(a, b)))
        {
            self.alone(team[0]);
            return team[1..].iter().for_each(|&member| self.homes[member] = self.homes[team[0]]);
        }

        let found = columns.iter().find_map(|(_, _, scalars)| self.source(scalars)).map(|(_, seating)| seating);
        let found = found.filter(|seating| self.fuses || seating.width == team.len());
        let domains: Option<Vec<_>> =
            columns.iter().map(|(_, port, scalars)| joint_domain(scalars, port, value)).collect();
        // What has no grid is worked out where it is read, so it gains only if its texels are packed already, or many.
        let loads_texels = columns.iter().any(|(_, port, _)| port.reads.contains(&Read::Load));
        let gains = !value.ty.is_gridless() || found.is_some() || loads_texels;
        let Some(domains) = domains.filter(|all| !all.is_empty() && gains) else {
            return team.iter().for_each(|&member| self.alone(member));
        };
        let seating = found.unwrap_or_else(|| Seating::in_order(team.len()));
        let ty = seating.holding(&value.ty);
        let inputs = call.ports().enumerate().map(|(input, (_, port, bound))| {
            let Some(index) = columns.iter().position(|column| column.0 == input) else {
                return self.input(bound, &port.reads, value.walked(), &value.origin);
            };
            let ty = FieldType { element: ty.element, domain: domains[index].clone() };
            Bound::Field(self.packed(&columns[index].2, &seating, ty, value.within, &value.origin))
        });
        let op = Op::Call(Call { inputs: inputs.collect(), generic: ty.element, ..call.clone() });
        let packed = self.push(ty, op, value.within, &value.origin);
        self.settle(team, packed, &seating);
    }

    /// A loop's carried values, in the teams that will share texels.
    fn teams_of(&self, looped: LoopId) -> Vec<Vec<&'a Carry>> {
        let (looped, mut teams) = (&self.old.loops[looped], Vec::<Vec<&Carry>>::new());
        let key = |carry: &Carry| {
            let ty = &self.old.values[carry.carried].ty;
            let is_free = ty.element == Element::Scalar && looped.control != Some(carry.carried);
            carry.record.filter(|_| is_free).map(|record| (record, ty))
        };
        for carry in &looped.carries {
            match teams
                .iter_mut()
                .find(|team| team.len() < CHANNELS && key(carry).is_some() && key(team[0]) == key(carry))
            {
                Some(team) => team.push(carry),
                None => teams.push(vec![carry]),
            }
        }
        teams
    }

    /// The initial or the next value of a team.
    fn handed_over(&mut self, team: &[&Carry], end: fn(&Carry) -> ValueId, like: &Value) -> ValueId {
        if let [carry] = team {
            return self.whole(end(carry));
        }
        let field = |carry: &&Carry| Bound::Field(Field { id: end(carry), ty: self.old.values[end(carry)].ty.clone() });
        let (scalars, seating) = (Vec::from_iter(team.iter().map(field)), Seating::in_order(team.len()));
        // Points and live tiles are handed on as they were made, which may be as another set.
        let made = &self.old.values[end(team[0])].ty;
        let ty = seating.holding(if made.points().is_some() || made.tiles().is_some() { made } else { &like.ty });
        let origin = &self.old.values[end(team[0])].origin;
        self.packed(&Vec::from_iter(&scalars), &seating, ty, like.within, origin).id
    }

    /// The value that stands for a team inside a loop, or after it.
    fn stand_for(&mut self, members: Vec<ValueId>) -> ValueId {
        let (first, seating) = (&self.old.values[members[0]], Seating::in_order(members.len()));
        let others = members[1..].iter().filter_map(|&member| self.old.values[member].origin.name.rsplit('.').next());
        let name = others.fold(first.origin.name.clone(), |name, other| format!("{name}+{other}"));
        let origin = Origin::new(&name, first.origin.place.as_ref(), first.origin.group.as_ref());
        let ty = if members.len() == 1 { first.ty.clone() } else { seating.holding(&first.ty) };
        let id = self.push(ty, first.op.clone(), first.within, &origin);
        self.settle(&members, id, &seating);
        id
    }

    fn start(&mut self, looped: LoopId) {
        let (teams, old) = (self.teams_of(looped), self.old);
        let initial = |team: &Vec<&Carry>| self.handed_over(team, |carry| carry.initial, &old.values[team[0].result]);
        for (team, initial) in teams.iter().zip(Vec::from_iter(teams.iter().map(initial))) {
            let carried = self.stand_for(team.iter().map(|carry| carry.carried).collect());
            self.carries[looped].push(Carry { initial, carried, next: carried, result: carried, ..*team[0] });
        }
    }

    fn end(&mut self, looped: LoopId) {
        let (teams, old) = (self.teams_of(looped), self.old);
        for (index, team) in teams.iter().enumerate() {
            self.carries[looped][index].next = self.handed_over(team, |carry| carry.next, &old.values[team[0].carried]);
        }
        for (index, team) in teams.iter().enumerate() {
            self.carries[looped][index].result = self.stand_for(team.iter().map(|carry| carry.result).collect());
        }
    }
}

/// Where some scalars can lie side by side so that `reader` finds each as it was.
fn joint_domain(scalars: &[&Bound], port: &Port, reader: &Value) -> Option<Domain> {
    let types = || scalars.iter().filter_map(|bound| Some(&bound.field()?.ty));
    if let Some(points) = types().find_map(FieldType::points) {
        let fits = |ty: &FieldType| ty.set() == Some(points.set) || matches!(ty.domain, Domain::Value | Domain::Single);
        return types().all(fits).then_some(Domain::Points(points));
    }
    let grids: Vec<_> = types().filter(|ty| ty.layout().is_some()).collect();
    let Some(first) = grids.first() else {
        return Some(if types().any(|ty| ty.domain == Domain::Function) { Domain::Function } else { Domain::Value });
    };
    if grids.len() == scalars.len() && grids.iter().all(|ty| ty == first) {
        return Some(first.domain.clone());
    }
    let (layout, grid) = (reader.ty.layout()?, reader.ty.grid());
    let is_own_cell = port.reads == [Read::Cell] && reader.call()?.axes(grid.axes) == grid.axes;
    (is_own_cell && grids.iter().all(|ty| ty.grid() == grid)).then(|| Domain::Grid(layout.plain_copy()))
}
