//! Switching one veto or word class off, to see what it is good for. `npm run ablate` does so with each in turn.
//!
//! Only a native debug build has the switch, which is the environment variable `ASKBACK_WITHOUT`.

use std::{env, fmt::Debug, sync::LazyLock};

/// Whether `ASKBACK_WITHOUT` names this veto or class, as in `Veto::Negated` or `Class::Filler`.
pub(super) fn is_off(kind: &str, item: impl Debug) -> bool {
    static WITHOUT: LazyLock<Option<String>> = LazyLock::new(|| env::var("ASKBACK_WITHOUT").ok());
    cfg!(all(debug_assertions, not(target_arch = "wasm32")))
        && WITHOUT.as_ref().is_some_and(|name| *name == format!("{kind}::{item:?}"))
}
