//! Writes how a kernel finds the cells of sparse grids: those that it goes through, reads, numbers and scatters to.

use super::bindings::Bindings;
use super::uniforms::Uniforms;
use super::views::{Tools, boundary, filter, pull};
use crate::form::{Form, Walk};
use crate::namespace::prefixed;
use crate::tiles::Tiles;
use crate::typed::Field;
use crate::types::Grid;
use crate::{ResourceId, Sampler, Storage};

/// A function of this name that gives a tile's side. It is a uniform, so that the levels of a pyramid share their kernels.
fn side(name: &str, tiles: Tiles, uniforms: &mut Uniforms) -> String {
    format!("fn {name}() -> i32 {{ return i32({}.x); }}\n", uniforms.add_numbers("side", &[tiles.side.into()]))
}

/// What takes a pass to its live tiles, given the resources of their list and their count.
pub(super) fn walk(
    tiles: Tiles,
    [list, count]: [ResourceId; 2],
    form: Form,
    bindings: &mut Bindings<'_>,
    uniforms: &mut Uniforms,
) -> String {
    format!(
        "const APRON = {};\nconst TEXEL = vec3i({}, 1, 1);\n{}{}{}{}",
        u8::from(form.has_apron),
        if form.in_strips { 4 } else { 1 },
        side("own_side", tiles, uniforms),
        bindings.load(list, "listed_tile", "vec3i(1)", uniforms),
        bindings.load(count, "live_tiles", "vec3i(1)", uniforms),
        include_str!("wgsl/sparse/walk.wgsl"),
    )
}

/// The accessors of a value, given the resources of its atlas and its table.
pub(super) fn view(field: &Field, [atlas, table]: [ResourceId; 2], prefix: &str, tools: Tools<'_, '_>) -> String {
    let Tools { uniforms, bindings, target, form, walked, .. } = tools;
    let (layout, resource) = (field.ty.layout().expect("it is a grid"), bindings.resource(atlas));
    let (tiles, is_on_faces) = (layout.tiles.expect("it is sparse"), field.ty.is_on_faces());
    let has_apron = resource.pitch() > Some(tiles.side);

    let mut code = format!("fn grid() -> Grid {{ return {}; }}\n", uniforms.grid(layout.grid));
    code += &format!("const APRON = {};\n", u8::from(has_apron));
    code += &boundary(layout, field.ty.element, prefix, uniforms);
    let [x, y, z] = layout.grid.resolution.map(|cells| f64::from(cells - 1));
    let (lattice, top) = (uniforms.add_numbers("lattice", &[x, y, z, tiles.side.into()]), &layout.boundary.0[1][1]);
    code += &format!(
        "fn own_lattice() -> Lattice {{ let sizes = vec4i({lattice}); return Lattice(sizes.xyz, sizes.w); }}\n\
         const TOP_PULL = {:?}f;\nfn top_value() -> vec4f {{ return {}; }}\n",
        pull(top.edge),
        if top.has_value() { uniforms.add("top", top.value.clone(), field.ty.element) } else { "vec4f(0.0)".into() },
    );
    let places = "own_lattice().last / own_lattice().side + 1";
    for (name, id) in [("table", table), ("texel", atlas)] {
        code += &if form.samples_texels {
            let texels = bindings.size_of(id);
            bindings.sample(id, Sampler::Nearest, &format!("{name}(x: vec3i)"), &texels)
        } else {
            bindings.load(id, name, places, uniforms)
        };
    }
    code += include_str!("wgsl/sparse/table.wgsl");
    code += &match walked.filter(|(walked, _)| walked.set == tiles.set) {
        Some((walked, walks_faces)) => {
            // How many cells on from the pass's own texel are sure to be in the same slot, and to be read as they are.
            let reach = match (is_on_faces, form.has_apron) {
                _ if walked.side != tiles.side => -1,
                (true, makes_apron) => i8::from(!makes_apron),
                (false, true) if walks_faces || !has_apron => -1,
                (false, _) => 0,
            };
            format!("const OWN_REACH = {reach};\n{}", include_str!("wgsl/sparse/find_nearby.wgsl"))
        }
        None if is_on_faces => include_str!("wgsl/sparse/find_faces.wgsl").into(),
        None => include_str!("wgsl/sparse/find_anywhere.wgsl").into(),
    };
    if resource.storage == Storage::Strips {
        return code + include_str!("wgsl/sparse/strips.wgsl");
    }
    // A CPU driver's sampler rounds by the texture's size, which an atlas's room mustn't show in.
    code += &match filter(field, layout, resource, target).filter(|_| form.walk != Walk::Chain && !form.samples_texels)
    {
        Some(sampler) => {
            let texels = bindings.size_of(atlas);
            bindings.sample(atlas, sampler, "filtered(x: vec3f)", &texels) + include_str!("wgsl/sparse/filtered.wgsl")
        }
        None => include_str!("wgsl/sparse/mixed.wgsl").into(),
    };
    code += include_str!("wgsl/sparse/view.wgsl");
    code + if is_on_faces { include_str!("wgsl/faces.wgsl") } else { include_str!("wgsl/centres.wgsl") }
}

/// What finds the cells that a whole kernel writes, given the resource of their table.
pub(super) fn scatter(tiles: Tiles, table: ResourceId, bindings: &mut Bindings<'_>, uniforms: &mut Uniforms) -> String {
    let places = "(written_grid().resolution + written_side() - 1) / written_side()";
    side("written_side", tiles, uniforms)
        + &bindings.load(table, "written_table", places, uniforms)
        + include_str!("wgsl/sparse/scatter.wgsl")
}

/// A function of this name that gives the cell with some number, counted tile by tile through the list in this resource.
pub(super) fn numbering(
    name: &str,
    tiles: Tiles,
    list: ResourceId,
    bindings: &mut Bindings<'_>,
    uniforms: &mut Uniforms,
) -> String {
    format!(
        "{}{}fn {name}(number: i32) -> vec3i {{\n    let side = {name}_side();\n    let cells = side * side * side;\n    \
         return vec3i({name}_tile(X * (number / cells)).xyz) * side + index_of(number % cells, vec3i(side));\n}}\n",
        side(&format!("{name}_side"), tiles, uniforms),
        bindings.load(list, &format!("{name}_tile"), "vec3i(1)", uniforms),
    )
}

/// A function `gap` with this prefix, given the side and the table's resource of a grid's tiles, and of its pages.
pub(super) fn gap(
    prefix: &str,
    grid: Grid,
    levels: [(u32, ResourceId); 2],
    bindings: &mut Bindings<'_>,
    uniforms: &mut Uniforms,
) -> String {
    let (grid, sides) = (uniforms.grid(grid), uniforms.add_numbers("sides", &levels.map(|(side, _)| side.into())));
    let mut code =
        format!("fn gap_grid() -> Grid {{ return {grid}; }}\nfn gap_sides() -> vec4f {{ return {sides}; }}\n");
    for ((name, side), (_, table)) in [("tile_table", "x"), ("page_table", "y")].into_iter().zip(levels) {
        let places = format!("vec3i(ceil(vec3f(gap_grid().resolution) / gap_sides().{side}))");
        code += &bindings.load(table, name, &places, uniforms);
    }
    prefixed(&(code + include_str!("wgsl/sparse/gap.wgsl")), prefix, &[""; 0])
}
