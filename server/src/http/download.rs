//! The body of a file that is written while it is sent, such that a download which is cut cannot pass for whole.
//!
//! Over HTTP/1.1 the last chunk marks the end. HTTP/1.0, which nginx speaks to its upstream by default, has no
//! chunks: a closed connection is the end. There the file is written twice, first only to learn its length.

use axum::body::Body;
use axum::http::Version;
use axum::http::header::CONTENT_LENGTH;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, TryStreamExt, future, stream};

use crate::refusal::Refusal;

/// Sends the pieces that `write` gives. It may be called twice; if the length then differs, the download breaks off.
pub async fn body<S>(version: Version, write: impl Fn() -> S) -> Result<Response, Refusal>
where
    S: Stream<Item = Result<String, Refusal>> + Send + 'static,
{
    let pieces = write().map_err(|refusal| refusal.message);
    if version >= Version::HTTP_11 {
        return Ok(Body::from_stream(pieces).into_response());
    }
    let length = write().try_fold(0, |length, piece| future::ok(length + piece.len())).await?;
    Ok(([(CONTENT_LENGTH, length)], Body::from_stream(exactly(length, pieces))).into_response())
}

/// Holds the last piece back until the stream has ended, so that only a whole file reaches its announced length.
fn exactly(
    length: usize,
    pieces: impl Stream<Item = Result<String, String>>,
) -> impl Stream<Item = Result<String, String>> {
    let pieces = Box::pin(pieces.try_filter(|piece| future::ready(!piece.is_empty())));
    stream::try_unfold((pieces, length), |(mut pieces, left)| async move {
        if left == 0 {
            return Ok(None);
        }
        let changed = || "the file changed while it was sent".to_owned();
        let piece = pieces.try_next().await?.ok_or_else(changed)?;
        let left = left.checked_sub(piece.len()).ok_or_else(changed)?;
        if left == 0 && pieces.try_next().await?.is_some() {
            return Err(changed());
        }
        Ok(Some((piece, (pieces, left))))
    })
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, StreamExt};

    use super::*;

    /// What is sent of these pieces, with "!" for a break.
    fn sent(length: usize, pieces: &[&str]) -> String {
        let pieces = stream::iter(pieces.iter().map(|piece| Ok((*piece).to_owned())));
        let sent = exactly(length, pieces).map(|piece| piece.unwrap_or("!".into())).collect();
        sent.now_or_never().expect("nothing is waited for")
    }

    #[test]
    fn only_a_whole_file_reaches_its_length() {
        assert_eq!(sent(4, &["ab", "", "cd", ""]), "abcd");
        assert_eq!(sent(4, &["ab", "c"]), "abc!");
        assert_eq!(sent(4, &["ab", "cde"]), "ab!");
        assert_eq!(sent(4, &["ab", "cd", "e"]), "ab!");
    }
}
