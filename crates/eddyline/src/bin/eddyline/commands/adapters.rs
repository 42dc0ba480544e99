//! `eddyline adapters`

use eddyline_render::{Error, device};

use crate::terminal;

pub fn run() -> Result<(), Error> {
    let adapters = device::adapters();
    if adapters.is_empty() {
        return Err(eddyline_gpu::Error::NoDriver.into());
    }
    adapters.iter().enumerate().try_for_each(|(index, adapter)| terminal::print(format_args!("{index}  {adapter}")))
}
