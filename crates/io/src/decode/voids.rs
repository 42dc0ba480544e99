//! Fills the holes in elevation data, whose marker would otherwise be a pit kilometres deep.

use std::collections::VecDeque;

/// Gives each pixel whose alpha is NaN the mean of its neighbours that have values, working in from the rim of each
/// hole, and an alpha of 0. Tells how many there were.
pub(super) fn fill(pixels: &mut [[f32; 4]], width: usize) -> usize {
    let count = pixels.len();
    let neighbours = move |at: usize| {
        let across = [(!at.is_multiple_of(width)).then(|| at - 1), (!(at + 1).is_multiple_of(width)).then(|| at + 1)];
        across.into_iter().chain([at.checked_sub(width), Some(at + width).filter(|&above| above < count)]).flatten()
    };
    let mut is_unreached: Vec<_> = pixels.iter().map(|pixel| pixel[3].is_nan()).collect();
    let voids = is_unreached.iter().filter(|&&is_void| is_void).count();
    let is_on_rim = |&at: &usize| is_unreached[at] && neighbours(at).any(|next| !is_unreached[next]);
    let mut rim: VecDeque<_> = (0..count).filter(is_on_rim).collect();
    rim.iter().for_each(|&at| is_unreached[at] = false);
    while let Some(at) = rim.pop_front() {
        let known = || neighbours(at).map(|next| pixels[next]).filter(|pixel| !pixel[3].is_nan());
        let mean = |channel: usize| known().map(|pixel| pixel[channel]).sum::<f32>() / known().count() as f32;
        pixels[at] = [mean(0), mean(1), mean(2), 0.0];
        rim.extend(neighbours(at).filter(|&next| std::mem::take(&mut is_unreached[next])));
    }
    if voids == count {
        pixels.fill([0.0; 4]);
    }
    voids
}
