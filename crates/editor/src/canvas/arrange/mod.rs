//! Automatic layout. What is in a zone or a frame is laid out by itself first, and then counts as one large box.

mod layers;

use egui::{Pos2, Rect, Vec2, vec2};

use super::card::Shape;
use super::scene::{Scene, ZONE_MARGIN};
use layers::{Edge, GAP};

/// The window that a graph is laid out for when it opens.
const WINDOW: Vec2 = vec2(1880.0, 940.0);
/// Wires that run back are hard to follow, so a graph is wrapped only if it would be smaller than this.
const READABLE_ZOOM: f32 = 0.6;
/// And only if each further band enlarges it by this much.
const WORTH_A_BAND: f32 = 1.2;
const MOST_BANDS: usize = 7;
/// The room between a frame's outline and what is in it.
pub const FRAME_MARGIN: f32 = 24.0;

/// A rectangle for every card: at the place given, or else at one that suits.
pub fn complete(scene: &Scene, given: &[Option<Pos2>]) -> Vec<Rect> {
    if given.iter().all(Option::is_none) {
        return Arranger { scene, framed: vec![Vec::new(); given.len()] }.fitted(WINDOW);
    }
    let size = |index: usize| scene.cards[index].rect.size();
    let mut rects: Vec<_> =
        (0..given.len()).map(|index| Some(Rect::from_min_size(given[index]?, size(index)))).collect();
    // Readers come late in the list, so going backwards lets a chain of new boxes follow its end.
    for index in (0..rects.len()).rev().filter(|&index| given[index].is_none()) {
        let beside = scene.links.iter().find_map(|link| match (link.from.0 == index, link.to.0 == index) {
            (true, _) => Some(rects[link.to.0]?.left_top() - vec2(size(index).x + GAP.x, 0.0)),
            (_, true) => Some(rects[link.from.0]?.right_top() + vec2(GAP.x, 0.0)),
            _ => None,
        });
        let solid = rects.iter().zip(&scene.cards).filter(|(_, card)| card.shape != Shape::Frame);
        let taken: Vec<_> = solid.filter_map(|(rect, _)| Some(rect.as_ref()?.expand(0.5 * GAP.y))).collect();
        let mut place = beside.unwrap_or(taken.first().map_or(Pos2::ZERO, Rect::left_top));
        while let Some(other) = taken.iter().find(|other| other.intersects(Rect::from_min_size(place, size(index)))) {
            place.y = other.bottom() + 0.5 * GAP.y;
        }
        rects[index] = Some(Rect::from_min_size(place.round(), size(index)));
    }
    rects.into_iter().flatten().collect()
}

/// A new rectangle for every card, to suit a panel of this size. Each frame goes round what it holds now.
pub fn all(scene: &Scene, panel: Vec2) -> Vec<Rect> {
    let within = |frame: usize| {
        let Rect { min, max } = scene.cards[frame].rect;
        let holds =
            |card: Rect| Rect { min, max }.contains(card.center()) && card.area() < (max - min).x * (max - min).y;
        let is_frame = scene.cards[frame].shape == Shape::Frame;
        (0..scene.cards.len()).filter(|&card| is_frame && holds(scene.cards[card].rect)).collect()
    };
    Arranger { scene, framed: (0..scene.cards.len()).map(within).collect() }.fitted(panel)
}

struct Arranger<'a> {
    scene: &'a Scene,
    /// For each card that is a frame, the cards in it.
    framed: Vec<Vec<usize>>,
}

/// Cards that move as one.
enum Block {
    Card(usize),
    Zone(Vec<usize>),
    /// A frame, and what is in it.
    Frame(usize, Vec<usize>),
}

impl Block {
    fn cards(&self) -> impl Iterator<Item = usize> {
        let (own, inner) = match self {
            Self::Card(card) => (Some(*card), &[][..]),
            Self::Zone(cards) => (None, &cards[..]),
            Self::Frame(frame, cards) => (Some(*frame), &cards[..]),
        };
        own.into_iter().chain(inner.iter().copied())
    }
}

impl Arranger<'_> {
    /// Tries more and more bands, and keeps the layout that can be shown largest.
    fn fitted(&self, panel: Vec2) -> Vec<Rect> {
        let cards: Vec<_> = (0..self.scene.cards.len()).collect();
        let attempt = |width: f32| {
            let mut rects: Vec<_> = self.scene.cards.iter().map(|card| card.rect).collect();
            (self.lay_out(&cards, 0, width, &mut rects), rects)
        };
        let (whole, mut best) = attempt(f32::INFINITY);
        let mut zoom = (panel / whole).min_elem();
        let mut size = whole;
        for bands in 2..=MOST_BANDS {
            if zoom >= READABLE_ZOOM || size.x / panel.x < size.y / panel.y {
                break;
            }
            let rects;
            // Columns don't divide evenly, so each band has some to spare.
            (size, rects) = attempt(1.15 * whole.x / bands as f32);
            if (panel / size).min_elem() > WORTH_A_BAND * zoom {
                (zoom, best) = ((panel / size).min_elem(), rects);
            }
        }
        best.into_iter().map(|rect| Rect::from_min_size(rect.min.round(), rect.size().round())).collect()
    }

    /// Places `cards`, which all lie in the same `depth` zones, from the origin. Gives their size.
    fn lay_out(&self, cards: &[usize], depth: usize, width: f32, rects: &mut [Rect]) -> Vec2 {
        let blocks = self.blocks(cards, depth);
        let sizes: Vec<_> = blocks.iter().map(|block| self.lay_out_block(block, depth, width, rects)).collect();
        let mut block_of = vec![None; rects.len()];
        for (index, block) in blocks.iter().enumerate() {
            block.cards().for_each(|card| block_of[card] = Some(index));
        }
        let edges = self.scene.links.iter().filter_map(|&link| {
            let end = |card: usize, pin: Pos2| {
                Some((block_of[card]?, rects[card].top() + pin.y - self.scene.cards[card].rect.top()))
            };
            let [from, to] = self.scene.ends(link);
            Some(Edge { from: end(link.from.0, from)?, to: end(link.to.0, to)? })
        });
        let mut edges: Vec<_> = edges.filter(|edge| edge.from.0 != edge.to.0).collect();

        // The ends of the zone itself come in order, and all else lies between them.
        let (ends, between): (Vec<_>, Vec<_>) =
            (0..blocks.len()).partition(|&index| self.is_end(&blocks[index], depth));
        let mut order: Vec<_> = ends.windows(2).map(|pair| (pair[0], pair[1])).collect();
        if let [first, .., last] = ends[..] {
            edges.retain(|edge| edge.to.0 != first);
            order.extend(between.into_iter().flat_map(|index| [(first, index), (index, last)]));
        }
        let mut size = Vec2::ZERO;
        for ((block, corner), extent) in blocks.iter().zip(layers::place(&sizes, &edges, &order, width)).zip(&sizes) {
            block.cards().for_each(|card| rects[card] = rects[card].translate(corner.to_vec2()));
            size = size.max(corner.to_vec2() + *extent);
        }
        size
    }

    fn lay_out_block(&self, block: &Block, depth: usize, width: f32, rects: &mut [Rect]) -> Vec2 {
        let mut inset = |cards: &[usize], depth, margin: f32, heading: &dyn Fn(f32) -> f32| {
            let inner = self.lay_out(cards, depth, width - 2.0 * margin, rects);
            let corner = vec2(margin, heading(inner.x + 2.0 * margin));
            cards.iter().for_each(|&card| rects[card] = rects[card].translate(corner));
            corner + inner + Vec2::splat(margin)
        };
        let (card, size) = match block {
            Block::Zone(cards) => return inset(cards, depth + 1, ZONE_MARGIN, &|_| ZONE_MARGIN),
            Block::Card(card) => (*card, self.scene.cards[*card].rect.size()),
            Block::Frame(frame, cards) => {
                (*frame, inset(cards, depth, FRAME_MARGIN, &|width| self.scene.cards[*frame].heading_height(width)))
            }
        };
        rects[card] = Rect::from_min_size(Pos2::ZERO, size);
        size
    }

    fn is_end(&self, block: &Block, depth: usize) -> bool {
        let Block::Card(card) = block else { return false };
        let card = &self.scene.cards[*card];
        card.nest.len() == depth && card.nest.last().is_some_and(|(zone, _)| card.part.node() == Some(zone))
    }

    /// Gathers the cards of each zone, and then those of each frame, the largest first.
    fn blocks(&self, cards: &[usize], depth: usize) -> Vec<Block> {
        let mut zones = indexmap::IndexMap::<_, Vec<_>>::new();
        let mut blocks = Vec::new();
        for &card in cards {
            match self.zone_of(card, depth) {
                Some(zone) => zones.entry(zone).or_default().push(card),
                None => blocks.push(Block::Card(card)),
            }
        }
        blocks.extend(zones.into_values().map(Block::Zone));
        let mut frames: Vec<_> = cards.iter().copied().filter(|&card| !self.framed[card].is_empty()).collect();
        frames.sort_by_key(|&frame| std::cmp::Reverse(self.framed[frame].len()));
        for frame in frames {
            let is_held = |block: &mut Block| {
                !self.is_end(block, depth) && block.cards().all(|card| self.framed[frame].contains(&card))
            };
            let is_it = |block: &Block| matches!(block, Block::Card(card) if *card == frame);
            if blocks.iter().any(is_it) {
                let mut held: Vec<_> =
                    blocks.extract_if(.., is_held).flat_map(|block| Vec::from_iter(block.cards())).collect();
                held.sort_unstable();
                if !held.is_empty() {
                    blocks.retain(|block| !is_it(block));
                    blocks.push(Block::Frame(frame, held));
                }
            }
        }
        blocks
    }

    /// The zone at this depth that a card is laid out in. A frame goes with what it holds, unless that is the whole zone.
    fn zone_of(&self, card: usize, depth: usize) -> Option<&str> {
        let zone = |card: usize| self.scene.cards[card].nest.get(depth).map(|(zone, _)| zone.as_str());
        let mut held = self.framed[card].iter().filter(|&&card| self.scene.cards[card].shape != Shape::Frame);
        let Some(first) = held.clone().next().map(|&card| zone(card)) else { return zone(card) };
        let ends =
            (0..self.framed.len()).filter(|&card| first.is_some() && self.scene.cards[card].part.node() == first);
        let is_whole = { ends }.all(|end| self.framed[card].contains(&end));
        first.filter(|_| !is_whole && held.all(|&card| zone(card) == first))
    }
}
