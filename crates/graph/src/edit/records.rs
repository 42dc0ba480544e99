//! Edits the fields of records and the items of lists.

use super::inline::made_up_name;
use super::nodes::rekey;
use super::{Part, Plug, Refusal, Side, Socket, check_name, free_name, is_unnamed};
use crate::file::item_name;
use crate::{Construct, Graph, Input, Node, Wire};

impl Node {
    /// Whether it is a use of this construct.
    pub fn is(&self, construct: Construct) -> bool {
        self.kind == construct.name()
    }

    /// The inputs that are fields, if it makes a record.
    pub fn fields(&self) -> impl Iterator<Item = &String> {
        let is_field =
            |name: &&String| self.is(Construct::Record) && ![Construct::BASE, Self::BYPASS].contains(&name.as_str());
        self.inputs.keys().filter(is_field)
    }
}

impl Input {
    /// What lies at a dotted path within it.
    pub(super) fn member(&self, path: Option<&str>) -> Self {
        match (self, path) {
            (_, None) => self.clone(),
            (Self::From(wire), Some(path)) => Self::From(format!("{wire}.{path}").as_str().into()),
            (Self::Param(name), Some(path)) => Self::Param(format!("{name}.{path}")),
            (_, Some(path)) => {
                let mut formula = Node::formula(&format!("record.{path}"));
                formula.inputs.insert("record".into(), self.clone().into());
                Self::Node(formula.into())
            }
        }
    }
}

impl Graph {
    /// Gives a record another field or a list another item, which is zero.
    pub fn add_member(&mut self, name: &str, wanted: &str) -> Result<Socket, Refusal> {
        let node = self.node_mut(name).ok_or("There is no such node")?;
        let wanted = if node.is(Construct::List) { item_name(node.inputs.len()) } else { wanted.into() };
        let key = free_name(&wanted, |key| {
            node.inputs.contains_key(key) || [Construct::BASE, Node::BYPASS, "note"].contains(&key)
        });
        check_name(&key, false)?;
        node.inputs.insert(key.clone(), Input::number(0.0).into());
        Ok(Socket::Input(name.into(), key))
    }

    /// Renames a record's field, and mends what reads it straight from that node.
    pub fn rename_field(&mut self, record: &str, old: &str, new: &str) -> Result<(), Refusal> {
        let node = self.node_mut(record).ok_or("There is no such node")?;
        check_name(new, node.inputs.contains_key(new) || new == Construct::BASE)?;
        rekey(&mut node.inputs, old, new);
        self.rename_wires(record, old, new);
        self.follow(record, Side::Input, old, new);
        Ok(())
    }

    /// Removes a record's field and the wires from it, or a list's item.
    pub fn remove_member(&mut self, node: &str, name: &str) {
        self.cut_wires_from(node, name);
        self.node_mut(node).into_iter().for_each(|node| drop(node.inputs.shift_remove(name)));
        self.forget(node, Side::Input, name);
    }

    /// The list that is written in square brackets at a socket.
    pub fn list_at(&self, socket: &Socket) -> Option<&str> {
        let Input::From(Wire { node, output: None }) = self.input(socket)? else { return None };
        self.node(node).filter(|list| list.is(Construct::List) && is_unnamed(node)).map(|_| node.as_str())
    }

    /// Adds a wire to those that end at a socket that takes a list.
    pub fn append(&mut self, plug: &Plug, socket: &Socket) -> Result<(), Refusal> {
        let Some(first) = self.plug_at(socket).filter(|first| first != plug) else { return self.connect(plug, socket) };
        self.attempt(|draft| {
            let list = match draft.list_at(socket) {
                Some(list) => list.to_owned(),
                None => {
                    let (name, nest) =
                        (free_name(&made_up_name(socket), |name| draft.nest_of(name).is_some()), draft.nest_at(socket));
                    draft.nodes_in(&nest).insert(name.clone(), Node::new(Construct::List.name(), &name).into());
                    let item = draft.add_member(&name, "")?;
                    draft.set(&item, Some(first.input()));
                    draft.set(socket, Some(Input::From(name.as_str().into())));
                    name
                }
            };
            if draft.node(&list).is_some_and(|list| list.inputs.values().any(|item| item.item == plug.input())) {
                return Err("That is in the list already".into());
            }
            let item = draft.add_member(&list, "")?;
            draft.connect(plug, &item)
        })
    }

    /// Keeps each list in square brackets fit to be written so: beside its reader and named after it, with its items numbered in turn.
    /// One that nothing reads goes.
    pub(super) fn tidy_lists(&mut self) {
        let lists =
            self.named_nodes().into_iter().filter(|(name, node, _)| node.is(Construct::List) && is_unnamed(name));
        for list in Vec::from_iter(lists.map(|(name, ..)| name.to_owned())) {
            let readers = Vec::from_iter(self.wires().into_iter().filter(|(plug, _)| plug.node() == Some(&list)));
            match (&readers[..], self.nest_of(&list)) {
                ([], _) => self.remove(&Part::Node(list)),
                ([(_, reader)], Some(nest)) => {
                    let home = self.nest_at(reader);
                    if home != nest {
                        let node = self.nodes_in(&nest).shift_remove_entry(&list);
                        self.nodes_in(&home).extend(node);
                    }
                    self.renumber(&list);
                    if self.rename(&Part::Node(list.clone()), &made_up_name(reader)).is_ok() {
                        self.rename_inline_nodes(&list, &made_up_name(reader));
                    }
                }
                _ => {}
            }
        }
    }

    fn renumber(&mut self, list: &str) {
        let Some(node) = self.node_mut(list).filter(|node| node.inputs.keys().all(|key| key.starts_with("item_")))
        else {
            return;
        };
        let (keys, items): (Vec<_>, Vec<_>) = node.inputs.drain(..).unzip();
        node.inputs = (0..).map(item_name).zip(items).collect();
        for (index, key) in keys.into_iter().enumerate() {
            let [old, new] = [key, item_name(index)].map(|key| made_up_name(&Socket::Input(list.into(), key)));
            // If the item wasn't written inline, or its new name is taken, it keeps the name that it has.
            _ = self.rename(&Part::Node(old), &new);
        }
    }
}
