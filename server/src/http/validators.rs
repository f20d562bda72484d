//! Validators that come from a file's content. A file's time says nothing: npm gives every release the same one.

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, ETAG, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::refusal::Refusal;
use crate::secret;

/// A larger file, such as a video, keeps the validator that comes from its size and time.
const LARGEST_HASHED: u64 = 4 << 20;

/// Gives a response an `ETag` from its body, and answers 304 to a request that has it.
pub async fn validate_by_content(mut request: Request, next: Next) -> Response {
    let known = request.headers_mut().remove(IF_NONE_MATCH);
    request.headers_mut().remove(IF_MODIFIED_SINCE);
    // The body is needed for its hash. The router drops it again.
    if request.method() == Method::HEAD {
        *request.method_mut() = Method::GET;
    }
    let (mut head, mut body) = next.run(request).await.into_parts();
    if head.status != StatusCode::OK {
        return Response::from_parts(head, body);
    }
    head.headers.remove(LAST_MODIFIED);
    let stated = head.headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if stated.or(body.size_hint().exact()).is_some_and(|length| length <= LARGEST_HASHED) {
        let content = match to_bytes(body, usize::MAX).await {
            Ok(content) => content,
            Err(cause) => return Refusal::internal("a file cannot be read", cause).into_response(),
        };
        // Weak, since the body may still be compressed on its way.
        let tag = format!("W/\"{}\"", &secret::digest_of_bytes(&content)[..32]);
        head.headers.insert(ETAG, HeaderValue::try_from(tag).expect("hexadecimal digits fit in a header"));
        body = content.into();
    }
    let is_known = known.zip(head.headers.get(ETAG)).is_some_and(|(known, tag)| {
        let known = entity_tags(&known);
        entity_tags(tag).iter().any(|tag| known.contains(tag))
    });
    if is_known {
        head.status = StatusCode::NOT_MODIFIED;
        head.headers.remove(CONTENT_LENGTH);
        body = Body::empty();
    }
    Response::from_parts(head, body)
}

/// The tags in a header such as `If-Match`, without their quotes. A proxy may have marked one as weak.
pub fn entity_tags(header: &HeaderValue) -> Vec<String> {
    let tags = header.to_str().unwrap_or_default().split(',');
    tags.map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned()).collect()
}
