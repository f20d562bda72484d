//! What names a run in every table.

#[derive(Clone)]
pub struct RunKey {
    pub flow_id: String,
    pub session_id: String,
}
