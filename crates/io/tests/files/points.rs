//! Points in PLY, CSV and NumPy's format.

use eddyline_io::{Attribute, Source, read_attribute, read_points_header, write_points};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::{assert_close, assert_refused, seeded};

fn named<'a>(name: &'a str, bytes: &'a [u8]) -> Source<'a> {
    Source::Embedded { name, bytes }
}

#[track_caller]
fn values(file: Source<'_>, name: &str) -> Vec<f32> {
    read_attribute(file, name).unwrap().array.values
}

fn attribute(name: &str, channels: usize) -> Attribute {
    Attribute { name: name.into(), channels, is_colour: name == "colour" }
}

/// A version 1 array with this header.
fn npy(descr: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let text = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes(), values].concat()
}

/// Two vertices, after an element with a list and with a list of their own.
fn ply(format: &str, body: &[u8]) -> Vec<u8> {
    let header = format!(
        "ply\r\nformat {format} 1.0\r\ncomment made by hand\r\nelement lens 1\r\nproperty list uchar short marks\r\n\
         element vertex 2\r\nproperty double x\r\nproperty short y\r\nproperty list uchar uchar links\r\nproperty float z\r\n\
         property uchar red\r\nproperty uchar green\r\nproperty uchar blue\r\nproperty uchar alpha\r\n\
         element face 0\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
    );
    [header.as_bytes(), body].concat()
}

fn plys() -> [Vec<u8>; 2] {
    let vertex = |x: f64, y: i16, links: &[u8], z: f32, colour: [u8; 4]| {
        [&x.to_be_bytes()[..], &y.to_be_bytes(), links, &z.to_be_bytes(), &colour].concat()
    };
    let first = vertex(0.5, -2, &[2, 7, 7], 3.0, [255, 188, 0, 255]);
    let body = [&[1, 0, 9][..], &first, &vertex(4.0, 5, &[0], 6.0, [255, 255, 255, 51])].concat();
    [ply("binary_big_endian", &body), ply("ascii", b"1 9\r\n0.5 -2 2 7 7 3 255 188 0 255\r\n4 5 0 6e0 255 255 255 51")]
}

proptest! {
    #![proptest_config(Config { cases: 24, ..seeded() })]

    #[test]
    fn every_format_gives_back_every_bit(
        (axes, count) in (2..=3_usize, prop_oneof![0..3_usize, 0..200_usize]),
        widths in vec(1..=4_usize, 0..4),
        numbers in vec(prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO, 61),
    ) {
        let own = widths.iter().zip(["heat", "Größe", "rest_x"]).map(|(&channels, name)| attribute(name, channels));
        let attributes: Vec<_> = [attribute("position", axes), attribute("colour", 4)].into_iter().chain(own).collect();
        let mut numbers = numbers.into_iter().cycle();
        let lists: Vec<Vec<_>> = attributes.iter().map(|one| numbers.by_ref().take(count * one.channels).collect()).collect();
        let folder = tempfile::tempdir().unwrap();
        for path in ["a.PLY", "a.csv", "a.npy"].map(|name| folder.path().join(name)) {
            write_points(&path, &attributes, &Vec::from_iter(lists.iter().map(Vec::as_slice))).unwrap();
            let header = read_points_header(Source::File(&path)).unwrap();
            prop_assert_eq!((header.count, header.attributes.len()), (count, attributes.len()));
            for ((found, written), list) in header.attributes.iter().zip(&attributes).zip(&lists) {
                prop_assert_eq!((&found.name, found.channels), (&written.name, written.channels));
                let bits = |values: &[f32]| Vec::from_iter(values.iter().map(|value| value.to_bits()));
                prop_assert_eq!(bits(&values(Source::File(&path), &found.name)), bits(list));
            }
        }
    }
}

#[test]
fn a_ply_in_text_or_binary_gives_its_vertices_with_linear_premultiplied_colour() {
    for bytes in plys() {
        assert_eq!(values(named("scan", &bytes), ""), [0.5, -2.0, 3.0, 4.0, 5.0, 6.0]);
        assert_close(&values(named("scan", &bytes), "color"), &[1.0, 0.5029, 0.0, 1.0, 0.2, 0.2, 0.2, 0.2], 1e-4);
        assert_refused(
            read_attribute(named("scan", &bytes), "age"),
            &["scan", "no attribute `age`", "`position`, `colour`"],
        );
    }
}

#[test]
fn a_csv_is_the_same_however_it_was_saved() {
    for text in [
        "x,y,z,radius\n1,2.5,3,0.1\n4,5,-6,0.2\n",
        "\u{feff}\"X\",\"Y\",\"Z\",\"Radius\"\r\n1, 2.5, 3, 0.1\r\n\r\n4, 5, -6, 0.2\r\n,,,\r\n",
        "radius;x;y;z\n0,1;1;2,5;3\n0,2;4;5;-6",
        "# a scan\n# x y z radius\n1.0e+00  2.5 3 0.1\n4 5 -6 0.2\n",
        "P[0]\tP[1]\tP[2]\tpscale\n1\t2.5\t3\t0.1\n4\t5\t-6\t0.2\n",
        ",label,position.x,position.y,position.z,radius\n0,\"a, b\",1,2.5,3,0.1\n1,c,4,5,-6,0.2\n",
    ] {
        let file = named("Points.CSV", text.as_bytes());
        assert_eq!(read_points_header(file).unwrap().attributes.len(), 2, "{text}");
        assert_eq!(values(file, "position"), [1.0, 2.5, 3.0, 4.0, 5.0, -6.0], "{text}");
        assert_eq!(values(file, "radius"), [0.1, 0.2], "{text}");
    }
    assert_eq!(values(named("bare.csv", b"1,2\n3,4\n"), ""), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(values(named("scan.csv", b"//X,Y,Z,R,G,B\n0,0,0,255,0,255"), "colour"), [1.0, 0.0, 1.0]);
}

#[test]
fn an_array_may_be_empty_or_have_fields_of_any_type() {
    assert_eq!(read_attribute(named("a", &npy("'<f8'", "(0, 3)", &[])), "").unwrap().array.shape, [0, 3]);
    assert_eq!(values(named("a", &npy("'|u1'", "(1,)", &[7])), ""), [7.0]);
    let fields =
        npy("[('label', '|S2'), ('position', '>i2', (2,)), ('id', '|u1')]", "(1,)", &[0, 0, 255, 254, 1, 0, 9]);
    assert_eq!([values(named("a", &fields), ""), values(named("a", &fields), "id")], [vec![-2.0, 256.0], vec![9.0]]);
}

#[test]
fn a_damaged_or_oversized_file_is_refused_by_name() {
    let vertices =
        |format, count| format!("ply\nformat {format} 1.0\nelement vertex {count}\nproperty float x\nend_header\n");
    for (name, bytes, words) in [
        ("a.csv", "x,y\n1,2\n3,four\n".into(), "line 3 has `four` for `y`"),
        ("a.csv", "x,y\n1,2\n3\n".into(), "line 3 has 1 entries"),
        ("a.csv", "1,2,3,4,5\n".into(), "5 columns with no names"),
        ("a.csv", b"\xff\xfex\0,\0y\0".into(), "UTF-16"),
        ("a.csv", Vec::new(), "is empty"),
        ("a.obj", "v 1 2 3".into(), "no known format"),
        ("a.ply", vertices("ascii", 3).into(), "cut short"),
        ("a.ply", vertices("binary_little_endian", 3).into(), "3 points take 12 bytes, not 0"),
        ("a.ply", vertices("ascii", 16_777_217).into(), "over the limit of 16777216"),
        ("a.ply", vertices("ascii", 1).replace("float", "quad").into(), "line 4 has the unknown type `quad`"),
        ("a.npy", npy("'<f4'", "(2, 5)", &[0; 40]), "the shape [2, 5]"),
        ("a.npy", npy("'<f4'", "(2, 3)", &[0; 20]), "cut short"),
    ] {
        assert_refused(read_attribute(named(name, &bytes), ""), &[name, words]);
    }
}

#[test]
fn no_cut_or_changed_byte_makes_a_reader_panic_or_miscount() {
    let others = [b"x,y\n1,2\n3,4\n".into(), npy("[('position', '<f4', (2,))]", "(1,)", &[0; 8])];
    for whole in plys().into_iter().chain(others) {
        let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
        for bytes in (0..whole.len()).flat_map(|at| [whole[..at].to_vec(), changed(at, b'9'), changed(at, 255)]) {
            if let Ok(loaded) = read_attribute(named("a.csv", &bytes), "") {
                assert_eq!(loaded.array.values.len(), loaded.array.shape.iter().product::<usize>());
            }
        }
    }
}
