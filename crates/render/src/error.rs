//! Everything that can stop a job.

use eddyline_graph::{Cause, Diagnostic, Diagnostics};

/// Why a graph was refused, or a render failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Mistakes in a graph, or in what was asked of it.
    #[error(transparent)]
    Graph(#[from] Diagnostics),
    /// An export option that cannot be followed.
    #[error("{error}")]
    Option {
        /// Its name in a graph file.
        name: &'static str,
        /// Why not.
        error: Diagnostics,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] eddyline_io::Error),
    /// The job was told to stop.
    #[error("the render was cancelled")]
    Cancelled,
    /// The device failed.
    #[error(transparent)]
    Gpu(eddyline_gpu::Error),
}

impl Error {
    pub(crate) fn option(name: &'static str, error: Diagnostic) -> Self {
        Self::Option { name, error: error.into() }
    }
}

/// A failed assertion is laid at its node, as a mistake in the graph is.
impl From<eddyline_gpu::Error> for Error {
    fn from(error: eddyline_gpu::Error) -> Self {
        let eddyline_gpu::Error::Assertion { assertion, excess, frame } = error else { return Self::Gpu(error) };
        let mut failure = assertion.failure;
        failure.message += &format!(" at frame {frame}: ");
        failure.message += &if excess < 3e38 { format!("it is out by {excess:?}") } else { "it isn't finite".into() };
        failure.because(Cause::Assertion { frame, excess }).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Graph(error.into())
    }
}

impl From<Error> for Diagnostics {
    fn from(error: Error) -> Self {
        match error {
            Error::Graph(error) | Error::Option { error, .. } => error,
            other => Diagnostic::new(other.to_string()).into(),
        }
    }
}
