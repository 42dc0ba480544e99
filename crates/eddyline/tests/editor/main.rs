//! The editor and the player, driven by pointer and keys as a user drives them.

mod animating;
mod building;
mod caching;
mod directing;
mod exporting;
mod faults;
mod files;
mod language;
mod manual;
mod painting;
mod paths;
mod pictures;
mod points;
mod reading;
mod tutorials;
mod user;
mod viewing;
mod viewport;
mod zones;
