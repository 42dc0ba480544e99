//! Writes what a node is given for each input: a stored value's accessor, a fused node's result, or numbers.

use eddyline_graph::{Diagnostic, Element, Numbers, Port, PortType};

use super::Writer;
use crate::Contents;
use crate::emit::elements::{converted, from_numbers, from_texel, trimmed, wgsl_type};
use crate::emit::interface::{Accessor, Interface};
use crate::emit::sparse;
use crate::emit::views::{Tools, Views};
use crate::infer::needs_splat;
use crate::typed::{Bound, Call, Field};
use crate::types::{Domain, Grid};

/// An integer whose limit is no more than this is taken to count a loop's runs.
const LARGEST_COUNT: f64 = 64.0;

impl<'c> Writer<'_, '_, 'c> {
    /// One member of `Inputs`.
    pub(super) fn own_cell(
        &mut self,
        interface: &Interface<'_>,
        call: &Call,
        name: &str,
        port: &Port,
        bound: &Bound,
    ) -> String {
        let field = match bound {
            Bound::Field(field) => field,
            Bound::Choice(index) => return index.to_string(),
            _ => return self.numbers(interface, name, port, bound),
        };
        if self.is_inlined(field.id) {
            let value = format!("{}out", self.instances[&(field.id, interface.axes)].prefix);
            return as_input(&value, field, interface, port);
        }
        let read = match (field.ty.layout(), field.ty.is_on_faces(), self.root.ty.is_on_faces()) {
            (None, ..) if field.ty.points().is_some() => "fetch(cell.index)",
            (None, ..) => "fetch(vec3i(0))",
            (Some(layout), ..) if layout.grid != self.root.walked().grid() => "at_position(cell.position)",
            (_, false, false) => "fetch(cell.index)",
            (_, true, false) => "at_centre(cell.index)",
            (_, true, true) if call.primitive.manifest.per_component => "at_own_face(cell.index, cell.face)",
            (_, _, true) => "at_face(cell.index, cell.face)",
        };
        self.stored(read, field, interface, port)
    }

    /// What one accessor of one input gives.
    pub(super) fn accessor(
        &mut self,
        interface: &Interface<'_>,
        call: &Call,
        input: usize,
        accessor: Accessor,
        cost: &mut usize,
    ) -> Result<String, Diagnostic> {
        let (name, port, bound) = call.ports().nth(input).expect("the interface names the call's own inputs");
        let field = match bound {
            Bound::List(rows) => return Ok(self.list(rows, accessor)),
            Bound::Field(field) => Some(field),
            _ => None,
        };
        let header = match field.and_then(|field| self.value(field.id).contents()) {
            Some(Contents::File { header, .. }) => Some(header),
            _ => None,
        };
        Ok(match (accessor, field) {
            (Accessor::Count | Accessor::Row | Accessor::Vertex, _) => {
                unreachable!("inference binds `{name}` to a list")
            }
            (Accessor::Ramp, _) => self.ramp(&format!("{}{name}", interface.prefix), bound),
            (Accessor::OnFaces, _) => field.is_some_and(|field| field.ty.is_on_faces()).to_string(),
            (Accessor::OnPoints, _) => field.is_some_and(|field| field.ty.points().is_some()).to_string(),
            (Accessor::Grid, _) => self.uniforms.grid(field.map_or(Grid::SINGLE, |field| field.ty.grid())),
            (Accessor::Cell, _) => self.numbered(field, &format!("{}{name}_numbered", interface.prefix))?,
            (Accessor::Gap, _) => self.gap(field, &format!("{}{name}_gap__", interface.prefix)),
            (Accessor::Levels, _) => {
                let code_bits = header.and_then(|header| header.picture_bits).filter(|&bits| bits < 32);
                format!("{}.0", code_bits.map_or(0, |bits| (1_u32 << bits) - 1))
            }
            (Accessor::Recorded, _) => {
                let flow = header.and_then(|header| header.flow).unwrap_or_default();
                self.uniforms.add_numbers("recorded", &flow) + ".xy"
            }
            (_, None) => self.numbers(interface, name, port, bound),
            (_, Some(field)) if field.ty.is_gridless() => {
                let (function, inlined) = self.function((field.id, interface.axes))?;
                let suffix = accessor.suffix();
                *cost += inlined * call.primitive.wgsl.text.matches(&format!("{name}_{suffix}")).count();
                let point = match accessor {
                    Accessor::Near => "cell.position + vec3f(offset) * cell.size",
                    Accessor::Load => "vec3f()",
                    _ => "position",
                };
                let point = trimmed(point, Element::Vector, interface.axes);
                let value = match accessor {
                    Accessor::Over if self.root.walked().points().is_some() => {
                        let over = format!("{}{name}_resized", interface.prefix);
                        self.code += &resized(&over, &function, field.ty.element);
                        format!("{over}({point}, size)")
                    }
                    Accessor::Over => format!("{function}(Cell(cell_around({point}).index, {point}, size, CENTRE))"),
                    _ => format!("{function}(cell_around({point}))"),
                };
                as_input(&value, field, interface, port)
            }
            (_, Some(field)) if field.ty.domain == Domain::Single => {
                self.stored("fetch(vec3i(0))", field, interface, port)
            }
            (Accessor::Near, Some(field)) if field.ty.is_on_faces() && !self.root.ty.is_on_faces() => {
                self.stored("near_centre(cell.index, offset)", field, interface, port)
            }
            (Accessor::Near, Some(field)) => self.stored("at_index(cell.index + offset)", field, interface, port),
            (Accessor::At | Accessor::Over, Some(field)) if field.ty.points().is_some() => {
                return Err(self.root.origin.blame(needs_splat().about(format_args!("`{name}`")), None));
            }
            (Accessor::At | Accessor::Over, Some(field)) => {
                self.stored("at_position(position)", field, interface, port)
            }
            (Accessor::Load, Some(field)) if field.ty.points().is_some() => {
                self.stored("fetch(index)", field, interface, port)
            }
            (Accessor::Load, Some(field)) => self.stored("at_index(index)", field, interface, port),
        })
    }

    /// The cell or the point with some `number`. A sparse grid's cells are counted tile by tile.
    fn numbered(&mut self, field: Option<&Field>, name: &str) -> Result<String, Diagnostic> {
        let Some(tiles) = field.and_then(|field| field.ty.tiles()) else {
            let size = self.uniforms.grid(field.map_or(Grid::SINGLE, |field| field.ty.grid())) + ".resolution";
            return Ok(match field.and_then(|field| field.ty.points()) {
                Some(_) => "X * number".into(),
                None => format!("number / vec3i(1, {size}.x, {size}.x * {size}.y) % {size}"),
            });
        };
        let Some(&list) = self.stored.get(&tiles.tiling(&self.context.typed.sets).list) else {
            let error =
                Diagnostic::new("a sparse grid's cells can be read by number from points, but not from another grid");
            return Err(self.root.origin.blame(error, None));
        };
        self.code += &sparse::numbering(name, tiles, list, self.bindings, &mut self.uniforms);
        Ok(format!("{name}(number)"))
    }

    /// How much empty space there is round a `position`. A dense grid knows of none.
    fn gap(&mut self, field: Option<&Field>, prefix: &str) -> String {
        let Some((grid, tiles)) = field.and_then(|field| Some((field.ty.grid(), field.ty.tiles()?))) else {
            return "0.0".into();
        };
        let sets = &self.context.typed.sets;
        let levels = [tiles, tiles.pages(sets)].map(|tiles| (tiles.side, self.stored[&tiles.tiling(sets).table]));
        self.code += &sparse::gap(prefix, grid, levels, self.bindings, &mut self.uniforms);
        format!("{prefix}gap(position)")
    }

    /// What an accessor of a curve, strokes or a mesh gives.
    fn list(&mut self, rows: &Field, accessor: Accessor) -> String {
        let (count, [low, high]) = match self.value(rows.id).contents() {
            Some(Contents::Mesh { header, .. }) => (header.triangles, header.bounds),
            Some(Contents::Rows(rows)) => (rows.len(), Default::default()),
            _ => Default::default(),
        };
        match accessor {
            Accessor::Count => format!("i32({}.x)", self.uniforms.add_numbers("count", &[count as f64])),
            Accessor::Grid => {
                let [low, high] = [low, high].map(|corner| self.uniforms.add_numbers("bounds", &corner) + ".xyz");
                format!("Grid(vec3i(1), {low}, {high} - {low}, 1.0, 1.0)")
            }
            Accessor::Vertex => self.rows(rows) + "vertex_of(triangle, corner)",
            _ => self.rows(rows) + "row(index)",
        }
    }

    fn views(&mut self) -> (&mut Views, Tools<'_, 'c>) {
        let walked = self.walked_tiles().map(|tiles| (tiles, self.root.ty.is_on_faces()));
        let Self { views, prefixes, uniforms, bindings, context, form, .. } = self;
        (views, Tools { prefixes, uniforms, bindings, target: context.request.target, form: *form, walked })
    }

    fn rows(&mut self, rows: &Field) -> String {
        let (resource, (views, tools)) = (self.stored[&rows.id], self.views());
        views.list(rows, resource, tools)
    }

    pub(super) fn stored(&mut self, read: &str, field: &Field, interface: &Interface<'_>, port: &Port) -> String {
        let table = self.context.typed.tiling(&field.ty).map(|tiling| self.stored[&tiling.table]);
        let (resource, (views, tools)) = (self.stored[&field.id], self.views());
        let view = views.view(field, resource, table, tools);
        let value = from_texel(&format!("{view}{read}"), field.ty.element, field.ty.grid().axes);
        let value =
            if field.ty.domain == Domain::Single { trimmed(&value, field.ty.element, interface.axes) } else { value };
        as_input(&value, field, interface, port)
    }

    fn numbers(&mut self, interface: &Interface<'_>, name: &str, port: &Port, bound: &Bound) -> String {
        let Bound::Numbers(value) = bound else {
            unreachable!("inference binds `{name}` to a field, a choice or numbers")
        };
        let is_count = port.ty == PortType::Integer && port.limit.is_some_and(|(_, most)| most <= LARGEST_COUNT);
        if let Some(count) = value.constant().filter(|_| is_count) {
            return (count[0] as i32).to_string();
        }
        let element = if port.ty.takes_wires() { interface.element(port) } else { Element::Scalar };
        let uniform = self.uniforms.add(&format!("{}{name}", interface.prefix), value.clone(), element);
        match port.ty {
            PortType::Integer => format!("i32({uniform}.x)"),
            PortType::Boolean => format!("{uniform}.x != 0.0"),
            _ => from_numbers(&uniform, element, interface.axes),
        }
    }

    /// A chain of mixes, each of which runs its course between two stops.
    fn ramp(&mut self, name: &str, bound: &Bound) -> String {
        let Bound::Ramp(stops) = bound else { unreachable!("inference binds a ramp to its stops") };
        let mut colour = |colour: Numbers| self.uniforms.add(name, colour.into(), Element::Colour);
        let colours: Vec<_> = stops.iter().map(|stop| colour(stop.1)).collect();
        stops.windows(2).zip(&colours[1..]).fold(colours[0].clone(), |so_far, (pair, colour)| {
            let span = self.uniforms.add_numbers(name, &[pair[0].0, (pair[1].0 - pair[0].0).max(1e-12).recip()]);
            format!("mix({so_far}, {colour}, saturate((t - {span}.x) * {span}.y))")
        })
    }
}

fn as_input(value: &str, field: &Field, interface: &Interface<'_>, port: &Port) -> String {
    let is_generic = port.ty == PortType::Any && !crate::implicit::is_implicit(interface.primitive);
    converted(value, field.ty.element, interface.element(port), is_generic, interface.axes)
}

/// A function that works another out on points with a cell of any size, which holds for all that that samples too.
fn resized(name: &str, function: &str, element: Element) -> String {
    format!(
        "fn {name}(position: vec3f, size: f32) -> {} {{\n    let outer = own_size;\n    own_size = size;\n    \
         let found = {function}(cell_around(position));\n    own_size = outer;\n    return found;\n}}\n\n",
        wgsl_type(element)
    )
}
