//! What is known of videos. Listing one's frames takes reading it all, so a farm does that once for all its tasks.

use std::fs;
use std::path::{Path, PathBuf};

use eddyline_graph::Asset;
use eddyline_io::{Error, Footage, Listing};

use super::cache::{Cache, Stamp};

const FILE: &str = "videos.listings";

static PROBED: Cache<Box<Footage>> = Cache::new();
static RECALLED: Cache<Listing> = Cache::new();

pub(super) fn probe(asset: &Asset, path: &Path) -> Result<Box<Footage>, Error> {
    PROBED.get(asset, || Footage::probe_with(path, RECALLED.peek(asset)).map(Box::new))
}

/// Keeps in a folder the listings of the videos that have been opened.
pub fn keep_listings(folder: &Path) -> Result<(), Error> {
    let probed = PROBED.files();
    let listings = probed.iter().filter_map(|(path, stamp, video)| Some((path.to_str()?, stamp, video.listing()?)));
    let listings: Vec<_> = listings.collect();
    match serde_json::to_string(&listings) {
        Ok(text) if !listings.is_empty() => eddyline_io::write_text(&folder.join(FILE), &text, true),
        _ => Ok(()),
    }
}

/// Takes in the listings that were kept in a folder. Without them, the videos are simply read again.
pub fn recall_listings(folder: &Path) {
    let bytes = fs::read(folder.join(FILE)).unwrap_or_default();
    RECALLED.extend(serde_json::from_slice::<Vec<(PathBuf, Stamp, Listing)>>(&bytes).unwrap_or_default());
}
