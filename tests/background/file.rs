//! Files, which only a call of their own reads.

use std::path::PathBuf;
use std::{fs, io, process};

use coroutine_core::http::{DownloadError, Request};

use crate::download::failure;
use crate::finish;
use crate::server::{reply, serve_raw};

/// A folder that holds `level.txt`, and is removed when dropped.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let name = format!("download-{name}-{}", process::id());
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        fs::write(path.join("level.txt"), "walls").unwrap();
        Self(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

#[test]
fn a_file_is_read_by_its_path() {
    let folder = Folder::new("50% #é");
    let path = folder.0.join("level.txt");
    let mut download = Request::file(&path).send();
    let response = finish(&mut download).unwrap();
    assert_eq!((response.status(), response.text()), (200, Ok("walls")));
    assert_eq!(response.url(), path.to_str().unwrap());
    assert_eq!(download.total_bytes(), Some(5));
}

#[test]
fn a_file_that_is_missing_too_large_or_a_folder_is_an_error() {
    let folder = Folder::new("errors");
    let file = |name| Request::file(folder.0.join(name));

    let missing = failure(file("missing.txt"));
    assert!(missing.to_string().contains("missing.txt"), "{missing}");
    assert!(matches!(missing, DownloadError::Io(e) if e.kind() == io::ErrorKind::NotFound));

    let large = failure(file("level.txt").max_bytes(4));
    assert!(matches!(large, DownloadError::TooLarge { .. }), "{large}");

    assert!(failure(file("")).to_string().contains("not a regular file"));
}

#[test]
fn neither_a_url_nor_a_redirect_reads_a_file() {
    let folder = Folder::new("url");
    for start in ["file://", "FILE://localhost", "file:", " file:"] {
        let url = format!("{start}{}/level.txt", folder.0.display());
        let error = failure(Request::get(&url));
        assert!(matches!(error, DownloadError::BadUrl(_)), "{error}");
        assert!(error.to_string().contains("`Request::file`"), "{error}");

        let redirect = reply(302, &format!("Location: {url}\r\n"), "");
        let error = failure(Request::get(serve_raw(redirect)));
        assert!(error.to_string().contains("from http to file"), "{error}");
    }
}
