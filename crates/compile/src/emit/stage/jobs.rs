//! Writes what an entry point calls, for each kind of job.

use eddyline_graph::{Diagnostic, Read};

use super::Writer;
use super::nodes::Use;
use crate::ResourceId;
use crate::emit::elements::to_texel;
use crate::emit::sparse;
use crate::form::{Form, Walk};
use crate::namespace::prefixed;
use crate::order::LIST_HEADER;
use crate::points::{BLOCK, MOST};
use crate::schedule::{Part, Slot};
use crate::typed::Bound;
use crate::types::Grid;

const NOTHING_TO_FINISH: &str = "fn finish(thread: i32, workgroup: i32) {}\n";

impl Writer<'_, '_, '_> {
    fn used(&self, part: &Part) -> Use {
        (part.value, self.value(part.value).ty.grid().axes)
    }

    fn resource(&self, slot: Slot) -> ResourceId {
        self.context.resource_of[slot]
    }

    fn store(&mut self, part: &Part, name: &str, texels: &str) -> String {
        self.bindings.store(self.resource(part.writes), name, texels, &mut self.uniforms)
    }

    /// Works out every part at each of a texel's points, and stores it or takes it into its reduction.
    pub(super) fn cells(&mut self) -> Result<String, Diagnostic> {
        let (lines, _) = self.lines(self.parts.iter().map(|part| self.used(part)).collect())?;
        let is_rendered = matches!(self.form.walk, Walk::Picture | Walk::Draw(_));
        // For each way that a texel is laid out: its points, and how its channels come from their results.
        let (points, texel, layout): (_, fn(&str) -> String, _) = match (
            self.form.in_strips,
            self.root.ty.is_on_faces(),
        ) {
            (true, _) => (
                "    strip_start = place * vec3i(4, 1, 1);\n    let a = lane(0);\n    let b = lane(1);\n    let c = lane(2);\n    let d = lane(3);\n",
                |made| format!("strip(vec4f(a.{made}.x, b.{made}.x, c.{made}.x, d.{made}.x))"),
                include_str!("../wgsl/make_strips.wgsl"),
            ),
            (_, true) => (
                "    let a = face(place, 0);\n    let b = face(place, 1);\n    let c = face(place, 2);\n",
                |made| format!("faces(place, vec3f(a.{made}.x, b.{made}.y, c.{made}.z))"),
                include_str!("../wgsl/make_faces.wgsl"),
            ),
            _ => (
                "    let a = results(cell_of(place, CENTRE), true);\n",
                |made| format!("a.{made}"),
                "fn extent() -> vec3i { return output_grid().resolution; }\n",
            ),
        };

        let (mut code, mut takes, mut stores, mut gathers) = <(String, String, String, String)>::default();
        let (mut members, mut results) = (Vec::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| part.is_stored) {
            let (value, prefix) = (self.value(part.value), self.instances[&self.used(part)].prefix.clone());
            let (made, store) = (format!("made_{index}"), format!("store_{index}"));
            if value.is_reduction() {
                code += &self.store(part, &store, "vec3i(1)");
                takes += &format!("    {prefix}take(cell, {prefix}out, is_inside);\n");
                gathers += &gathering(&prefix, &store);
                continue;
            }
            members.push(format!("{made}: vec4f"));
            results.push(to_texel(&format!("{prefix}out"), value.ty.element, value.ty.grid().axes));
            if !is_rendered {
                code += &self.store(part, &store, "extent()");
                let at = if self.form.is_over_live_tiles() { "own_texel" } else { "place" };
                stores += &format!("    {store}({at}, {});\n", texel(&made));
            }
        }
        // Set from the very place that the nodes get, so that a driver can work out the steps between the two.
        let own = if self.form.is_over_live_tiles() { "    own_index = place * TEXEL;\n" } else { "" };
        // WGSL has no empty struct.
        members.extend(members.is_empty().then(|| "nothing: bool".into()));
        let (members, results, body) = (members.join(", "), results.join(", "), self.counted(&(lines + &takes)));
        code += &format!(
            "\nstruct Results {{ {members} }}\n\n\
             fn results(cell: Cell, is_inside: bool) -> Results {{\n{body}    return Results({results});\n}}\n\n"
        );
        Ok(match is_rendered {
            true => code,
            false => format!(
                "{code}{layout}\nfn work(place: vec3i) {{\n{own}{points}{stores}}}\n\nfn finish(thread: i32, workgroup: i32) {{\n{gathers}}}\n"
            ),
        })
    }

    /// Joins a reduction's partial results.
    pub(super) fn total(&mut self, partials: Slot) -> Result<String, Diagnostic> {
        let (part, prefix) = (&self.parts[0], self.prefixes.fresh("total"));
        let (used, partials) = (self.used(part), self.resource(partials));
        let interface = self.interface(used, &prefix);
        self.uniforms.node = self.root.origin.path();
        self.declare(used, &interface)?;
        self.join(used, &interface)?;
        let walked = self.root.walked();
        let blocks = walked.set().map(|set| (set, BLOCK)).or(walked.tiles().map(|tiles| (tiles.set, 1)));
        let count = match blocks {
            Some((set, block)) => {
                let live = self.stored[&self.context.typed.sets[set].count];
                self.code += &self.bindings.load(live, "live", "vec3i(1)", &mut self.uniforms);
                format!("vec3i(i32(ceil(min(live(vec3i()).x, {MOST}.0) / {block}.0)), 1, 1)")
            }
            None => self.uniforms.add_size("count", self.bindings.resource(partials).size),
        };
        Ok(format!(
            "{}{}fn extent() -> vec3i {{ return {count}; }}\n\
             fn work(place: vec3i) {{ {prefix}take(cell_of(vec3i(), CENTRE), {prefix}as_taken(partial(place)), true); }}\n\
             fn finish(thread: i32, workgroup: i32) {{\n{}}}\n",
            self.bindings.load(partials, "partial", "extent()", &mut self.uniforms),
            self.store(part, "store", "vec3i(1)"),
            gathering(&prefix, "store"),
        ))
    }

    /// Calls a node's own kernel, and gives it the means to write.
    pub(super) fn whole_kernel(&mut self, block: [u32; 3]) -> Result<String, Diagnostic> {
        let (part, call) = (&self.parts[0], self.call(self.parts[0].value));
        let (used, prefix) = (self.used(part), self.prefixes.fresh(&call.primitive.manifest.name));
        let (interface, ty) = (self.interface(used, &prefix), &self.root.ty);
        self.uniforms.node = self.root.origin.path();
        self.declare(used, &interface)?;
        let (mut lines, _) = self.lines(self.inlined(used, call.ports()))?;

        let (grid, texel) = (self.uniforms.grid(ty.grid()), to_texel("value", ty.element, ty.grid().axes));
        let mut code = format!("fn written_grid() -> Grid {{ return {grid}; }}\n") + &self.scatter();
        let (mut place, is_live) =
            if ty.tiles().is_some() { ("live_texel(index)", " && live_entry(index) >= 0") } else { ("index", "") };
        let bound = call.ports().find(|(name, ..)| call.kernel().is_some_and(|rule| rule.adds.as_ref() == Some(name)));
        if let Some((name, port, bound)) = bound {
            let sums = self.bindings.buffer(self.resource(part.writes), true);
            let bounds = to_texel(&self.own_cell(&interface, call, name, port, bound), interface.element(port), 3);
            let share = if self.form.tallies > 1 { "f32(cell.index.x) / f32(listed(LIST_HEADER - 1))" } else { "0.0" };
            lines += &format!("    start_adding(cell, abs({bounds}), {share});\n");
            code += &self.fixed_point(&sums, include_str!("../wgsl/add.wgsl"));
            place = "index";
        } else {
            code += &self.store(part, "write_texel", "written_grid().resolution");
        }
        let inputs = self.inputs(used, &interface, None);
        let run = format!("{lines}    {prefix}run({prefix}Thread(cell, workgroup, local, thread), {inputs});\n");
        let [x, y, z] = block;
        Ok(format!(
            "{code}\nconst BLOCK = vec3i({x}, {y}, {z});\n\n\
             fn write_cell(index: vec3i, value: {}) {{\n    \
             if all(index >= vec3i(0)) && all(index < written_grid().resolution){is_live} {{ write_texel({place}, {texel}); }}\n}}\n\n\
             fn work(cell: Cell, workgroup: vec3i, local: vec3i, thread: i32) {{\n{}}}\n",
            crate::emit::wgsl_type(ty.element),
            self.counted(&run),
        ))
    }

    pub(super) fn resolve(&mut self, sums: Slot) -> String {
        let sums = self.bindings.buffer(self.resource(sums), false);
        let code = self.fixed_point(&sums, include_str!("../wgsl/resolve.wgsl"));
        let place = if self.form.is_over_live_tiles() { "own_texel" } else { "place" };
        format!(
            "{code}{}{}fn written_grid() -> Grid {{ return output_grid(); }}\n\
             fn store(place: vec3i, texel: vec4f) {{ store_at({place}, texel); }}\n{NOTHING_TO_FINISH}",
            self.scatter(),
            self.store(&self.parts[0], "store_at", "extent()"),
        )
    }

    /// What finds the cells of a result that is written in no order, if that is sparse.
    fn scatter(&mut self) -> String {
        self.root.ty.tiles().map_or_else(String::new, |tiles| {
            let table = self.stored[&tiles.tiling(&self.context.typed.sets).table];
            sparse::scatter(tiles, table, self.bindings, &mut self.uniforms)
        })
    }

    fn fixed_point(&self, sums: &str, template: &str) -> String {
        let (channels, tallies) = (self.root.ty.channels(), self.form.tallies);
        let (shared, own) = (include_str!("../wgsl/fixed_point.wgsl"), template.replace("SUMS[", &format!("{sums}[")));
        let (of_cell, of_bound) = match self.root.ty.tiles() {
            Some(_) => ("1 + live_entry(index)", "0"),
            None => ("entry_of(index, written_grid().resolution)", "start_of(TALLIES)"),
        };
        format!(
            "const CHANNELS = {channels};\nconst TALLIES = {tallies};\n\
             fn entry_for(index: vec3i) -> i32 {{ return {of_cell}; }}\nfn entry_of_bound() -> i32 {{ return {of_bound}; }}\n{shared}\n{own}"
        )
    }

    /// The grid that a mask is tested on, and the lines and the value that test it at `index`. One on a coarser grid is
    /// tested by those of its cells that a tile lies between, and any other at every cell.
    fn mask_test(&mut self) -> Result<(Grid, String, String), Diagnostic> {
        let (used, grid) = (self.used(&self.parts[0]), self.root.ty.grid());
        if self.is_probe() {
            let (lines, _) = self.lines(vec![used])?;
            let texel = to_texel(&format!("{}out", self.instances[&used].prefix), self.root.ty.element, grid.axes);
            self.code += include_str!("../wgsl/probe.wgsl");
            return Ok((grid, lines, format!("f32(is_any_mask_open || any({texel} != vec4f()))")));
        }
        let (call, interface) = (self.call(used.0), self.interface(used, ""));
        let Some(mask @ (name, port, bound @ Bound::Field(field))) = call.mask() else {
            unreachable!("a listed value has a wired mask")
        };
        Ok(match field.ty.layout().filter(|own| own.grid.cell_size > grid.cell_size && port.reads == [Read::Cell]) {
            Some(own) => (own.grid, String::new(), self.stored("at_index(index)", field, &interface, port)),
            None => {
                (grid, self.lines(self.inlined(used, [mask]))?.0, self.own_cell(&interface, call, name, port, bound))
            }
        })
    }

    /// What lists of tiles have in common, and then `template`, which writes one.
    fn listing(&mut self, template: &str) -> Result<String, Diagnostic> {
        let (part, (grid, lines, mask)) = (&self.parts[0], self.mask_test()?);
        let list = self.bindings.buffer(self.resource(part.writes), true);
        Ok(format!(
            "const IS_COARSER = {};\nfn mask_grid() -> Grid {{ return {}; }}\n\
             fn mask_at(index: vec3i) -> f32 {{\n    let cell = cell_of(index, CENTRE);\n{}    return {mask};\n}}\n\n{}\n{}{NOTHING_TO_FINISH}",
            grid != self.root.ty.grid(),
            self.uniforms.grid(grid),
            self.counted(&lines),
            include_str!("../wgsl/reach.wgsl"),
            template.replace("LIST[", &format!("{list}[")),
        ))
    }

    pub(super) fn list_tiles(&mut self, [x, y, z]: [u32; 3], tiles: [u32; 3]) -> Result<String, Diagnostic> {
        Ok(format!(
            "const TILE = vec3i({x}, {y}, {z});\nconst LIST_HEADER = {LIST_HEADER};\nfn extent() -> vec3i {{ return {}; }}\n{}",
            self.uniforms.add_size("tiles", tiles),
            self.listing(include_str!("../wgsl/list_tiles.wgsl"))?,
        ))
    }

    pub(super) fn list_live_tiles(&mut self, form: Form) -> Result<String, Diagnostic> {
        let (Some(tiles), Walk::ListedSlots(threads)) = (self.root.ty.tiles(), form.walk) else {
            unreachable!("only such a value's live tiles are listed")
        };
        let (list, apron) = (self.stored[&tiles.tiling(&self.context.typed.sets).list], u32::from(form.has_apron));
        let sizes = [tiles.side, (tiles.side + apron).pow(3).div_ceil(threads)].map(f64::from);
        let sizes = self.uniforms.add_numbers("tile", &sizes);
        Ok(format!(
            "const APRON = {apron};\nfn extent() -> vec3i {{ return vec3i({MOST}, 1, 1); }}\n\
             fn own_side() -> i32 {{ return i32({sizes}.x); }}\nfn workgroups_in_tile() -> u32 {{ return u32({sizes}.y); }}\n{}{}",
            self.bindings.load(list, "listed_tile", "vec3i(1)", &mut self.uniforms),
            self.listing(include_str!("../wgsl/sparse/list_live.wgsl"))?,
        ))
    }
}

/// The statements by which a workgroup stores what it has made of a reduction.
fn gathering(prefix: &str, store: &str) -> String {
    let gather = "    let total = gather(thread);\n    if thread == 0 { STORE(vec3i(workgroup, 0, 0), total); }\n";
    prefixed(gather, prefix, &["total", "gather"]).replace("STORE", store)
}
