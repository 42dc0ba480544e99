//! Where operating systems, and their network disks, differ in writing a file.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

/// A new file that is never open to anyone who couldn't read the one that it will replace.
#[cfg(unix)]
pub(super) fn create_like(path: &Path, replaced: &Metadata) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Only root can give a file away, and some disks have no owners or modes.
    let owned = fchown(&file, Some(replaced.uid()), Some(replaced.gid()));
    drop(owned.or_else(|_| fchown(&file, None, Some(replaced.gid()))));
    drop(file.set_permissions(replaced.permissions()));
    Ok(file)
}

/// Who may read it follows from its folder.
#[cfg(not(unix))]
pub(super) fn create_like(path: &Path, _replaced: &Metadata) -> io::Result<File> {
    File::create_new(path)
}

/// Flushes a file as far as its disk allows. On a Mac, `sync_data` asks for more than SMB offers.
#[cfg(unix)]
pub(super) fn sync(file: &File) -> io::Result<()> {
    flush_by([&|| file.sync_data(), &|| Ok(rustix::fs::fsync(file)?)])
}

#[cfg(not(unix))]
pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// The outcome of the first of some ways to flush that the disk knows.
#[cfg(unix)]
fn flush_by(ways: [&dyn Fn() -> io::Result<()>; 2]) -> io::Result<()> {
    use rustix::io::Errno;

    let unknown = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOTTY, Errno::INVAL];
    let is_unknown = |cause: &io::Error| Errno::from_io_error(cause).is_some_and(|code| unknown.contains(&code));
    ways.into_iter().map(|way| way()).find(|outcome| !outcome.as_ref().is_err_and(is_unknown)).unwrap_or(Ok(()))
}

/// Windows won't rename or remove a file while a virus scanner, an importer or a player has it open.
pub(super) fn patiently(attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    retry(attempt, |cause| cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)))
}

/// Waits twice as long each time, and about four seconds in all.
fn retry(mut attempt: impl FnMut() -> io::Result<()>, may_pass: impl Fn(&io::Error) -> bool) -> io::Result<()> {
    for doubling in 0..12 {
        match attempt() {
            Err(cause) if may_pass(&cause) => thread::sleep(Duration::from_millis(1 << doubling)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_disk_that_cannot_flush_is_no_fault_but_a_full_one_is() {
        use rustix::io::Errno;

        let [unknown, full] = [Errno::NOTSUP, Errno::NOSPC].map(|code| move || Err(io::Error::from(code)));
        assert!(flush_by([&unknown, &unknown]).is_ok());
        assert_eq!(flush_by([&unknown, &full]).unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(flush_by([&full, &|| Ok(())]).unwrap_err().kind(), ErrorKind::StorageFull);
    }

    #[test]
    fn only_a_refusal_that_may_pass_is_tried_again() {
        let mut outcomes = [ErrorKind::ResourceBusy, ErrorKind::ResourceBusy, ErrorKind::NotFound].into_iter();
        let outcome = retry(|| Err(outcomes.next().unwrap().into()), |cause| cause.kind() == ErrorKind::ResourceBusy);
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::NotFound);
    }
}
