//! What a kind declares of itself as an object, and what an editor can lay over one.

use eddyline_compile::{Instance, Live, Target};
use eddyline_graph::edit::Part;
use eddyline_graph::{Clock, Document, Handle, Numbers, Object, Source};

use crate::harness::{LIBRARY, OrShow, Run, effect, graph};

const LAMP: &str = r#"(
    format: 2,
    object: Light,
    gizmos: {
        "at": Place, // Its middle.
        "wide": (Cone, ["spot"]),
    },
    parameters: {"at": (type: Vector), "wide": (type: Scalar), "kind": (type: Choice(["bulb", "spot"]))},
)"#;

fn instances(nodes: &str) -> Vec<Instance> {
    let mut effect = effect(&format!("(format: 2, nodes: {{{nodes}}})"));
    effect.unfold();
    effect.survey(&Target::default()).instances
}

#[test]
fn a_gizmo_follows_its_input_through_a_rename_and_a_save() {
    let source = Source::embedded("lamp.ron", LAMP);
    let mut document = Document::parse(&source).or_show();
    assert_eq!(document.to_ron_over(&source), LAMP);
    document.graph.rename(&Part::Parameter("at".into()), "place").unwrap();
    assert_eq!(document.to_ron_over(&source), LAMP.replace("\"at\"", "\"place\""));

    document.graph.remove(&Part::Parameter("kind".into()));
    let again = Document::parse(&Source::embedded("lamp.ron", &document.to_ron())).or_show().graph;
    let handles: Vec<_> = again.parameters.values().map(|port| port.gizmo.as_ref().map(|it| it.handle)).collect();
    assert_eq!((again.object, handles), (Some(Object::Light), vec![Some(Handle::Place), None]));
}

#[test]
fn a_gizmo_that_fits_no_input_is_refused() {
    for (old, new, complaint) in [
        (r#""at": Place"#, r#""ta": Place"#, "there is no declared input `ta`"),
        (r#""at": Place"#, r#""at": Radius"#, "`at` is of the type Vector, and the gizmo `Radius` needs Scalar"),
        (r#""at": Place"#, r#""at": Plaice"#, "Plaice"),
        (r#"["spot"])"#, r#"["flood"])"#, "there is no choice `flood`"),
    ] {
        let errors = Document::parse(&Source::embedded("lamp.ron", &LAMP.replacen(old, new, 1))).unwrap_err();
        assert!(errors.0[0].message.contains(complaint) && !errors.0[0].places.is_empty(), "{errors:?}");
    }
}

#[test]
fn a_promoted_input_keeps_its_gizmo() {
    let handle = |kind: &str, input: &str| Some(LIBRARY.kinds()[kind].inputs()[input].gizmo.as_ref()?.handle);
    assert_eq!(handle("emitter", "angle"), Some(Handle::Angle));
    assert_eq!(handle("fire_3d", "base"), Some(Handle::Base));
}

#[test]
fn a_survey_finds_the_shapes_of_an_emitter_and_where_it_is_at_any_time() {
    let all = instances(
        r#""ball": sphere(), "spare": box(), "torch": emitter(
            shape: maximum(a: From("ball"), b: pose(shape: capsule())), position: Expr("(time, 2, 3)"))"#,
    );
    let shapes = |of: &Instance| Vec::from_iter(of.shapes.iter().map(|&shape| all[shape].kind_name.as_str()));
    let torch = all.iter().find(|instance| instance.path == "torch").unwrap();
    assert_eq!(shapes(torch), ["sphere", "pose"]);
    assert_eq!(shapes(&all[torch.shapes[1]]), ["capsule"]);
    assert_eq!(*torch.numbers["position"].evaluate(&Clock { time: 7.0, ..Clock::default() }), [7.0, 2.0, 3.0]);
}

#[test]
fn a_steered_collider_has_the_velocity_of_its_drag() {
    let mut effect =
        effect(&graph(r#""rock": collider(position: Keys([(0, (0, 0)), (1, (9, 9))]))"#, &["rock.velocity"]));
    effect.overrides.steered.insert("rock.position".into(), 2);
    let (mut run, mut live) = (Run::new(&effect), [Live::default(); 2]);
    live[0].set(0, Numbers::new(&[0.5, -0.25]).unwrap());
    run.0.set_live(live);
    assert_eq!(run.first(1).values[..2], [0.5 * 60.0, -0.25 * 60.0]);
}

#[test]
fn a_hidden_object_has_no_amount_or_else_leaves_its_list() {
    let nodes = r#""sun": light(strength: 3), "lamp": light(strength: 4), "a": attractor(), "b": attractor(),
        "n": counted(forces: [From("a"), From("b")]), "seen": Formula("100 * n + sun.strength + lamp.strength")"#;
    let groups = r#""counted": (parameters: {"forces": (type: List("force"))}, outputs: {"n": (value: Formula("count(forces)"))})"#;
    let mut effect = effect(&format!(
        r#"(format: 2, nodes: {{{nodes}}}, groups: {{{groups}}}, outputs: {{"x": (value: From("seen"))}})"#
    ));
    assert_eq!(Run::new(&effect).numbers(0), [207.0]);
    effect.overrides.hidden = ["sun".into(), "b".into()].into();
    assert_eq!(Run::new(&effect).numbers(0), [104.0]);
}
