//! Looking at one iteration of a repeat, one item of a list and one level of a pyramid.

use egui::Key;

use crate::user::User;

fn viewing(nodes: &str, result: &str, node: &str) -> User {
    let mut user =
        User::editing(&format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"image": (value: From("{result}"))}})"#));
    view(&mut user, node);
    user
}

fn view(user: &mut User, node: &str) {
    user.press(Key::F);
    user.click(&format!("node {node}"));
    user.press(Key::V);
    user.value();
}

#[test]
fn a_node_in_a_repeat_is_seen_at_any_iteration_while_the_simulation_goes_on_whole() {
    let nodes = r#""time": simulation(state: {"x": (initial: grid(field: 1, size: (2, 2)), next: From("loop"))}, nodes: {
        "loop": repeat(count: 3, state: {"x": (initial: From("time.x"), next: From("twice"))}, nodes: {
            "twice": Formula("2 * loop.x"), "unread": Formula("twice + 100 * iteration"),
        }),
    })"#;
    let mut user = viewing(nodes, "time", "unread");
    assert_eq!(user.value(), 2.0);
    user.set("iteration of loop", "2");
    assert_eq!(user.value(), 208.0);
    // Each frame doubles it three times, whichever iteration is looked at.
    user.set("iteration of loop", "1");
    user.set("frame", "2");
    assert_eq!(user.value(), 64.0 * 4.0 + 100.0);
    view(&mut user, "loop");
    assert_eq!(user.value(), 64.0 * 2.0);
    view(&mut user, "loop__end");
    assert_eq!(user.value(), 64.0 * 8.0);
}

#[test]
fn a_node_in_a_repeat_over_a_list_is_seen_for_any_item() {
    let nodes = r#""each": repeat(
        over: [Record(mass: 2), Record(mass: 30)],
        state: {"sum": (initial: grid(size: (2, 2)), next: From("more"))},
        nodes: {"more": Formula("each.sum + each.item.mass")},
    )"#;
    let mut user = viewing(nodes, "each", "more");
    assert!(user.has("from each.item"));
    assert_eq!(user.value(), 2.0);
    user.set("item of each", "5");
    assert_eq!((user.value(), user.number("item of each")), (32.0, 1.0));
}

#[test]
fn a_node_in_a_pyramid_is_seen_at_any_level_and_at_any_iteration_there() {
    let nodes = r#""levels": pyramid(
        smallest: 2,
        down: (state: {"level": (initial: grid(field: 1, size: (16, 16)), next: coarsen(field: From("tenfold")))}, nodes: {
            "tenfold": Formula("10 * levels.level"),
        }),
        bottom: (nodes: {"least": Formula("levels.level + 5")}),
        up: (state: {"sum": (initial: From("least"), next: From("sweeps"))}, nodes: {
            "sweeps": repeat(count: 2, state: {"x": (initial: Formula("tenfold + levels.sum"), next: From("more"))}, nodes: {
                "more": Formula("sweeps.x + 1"),
            }),
        }),
    )"#;
    let mut user = viewing(nodes, "levels", "tenfold");
    assert_eq!((user.value(), user.picture().size), (10.0, [16, 16]));
    user.set("level of levels", "2");
    assert_eq!((user.value(), user.picture().size), (1000.0, [4, 4]));
    view(&mut user, "least");
    assert_eq!((user.value(), user.picture().size), (1005.0, [2, 2]));
    view(&mut user, "more");
    assert_eq!(user.value(), 2006.0);
    user.set("level of levels", "1");
    user.set("iteration of sweeps", "1");
    assert_eq!((user.value(), user.picture().size), (2007.0 + 100.0 + 2.0, [8, 8]));
}
