//! Who a bearer is: the owner's key, the preview's token, a flow's key, or a browser that has signed in.

use std::time::Duration;

use crate::guards::{Client, Rate};
use crate::refusal::{Code, Refusal};
use crate::secret::{self, Key};
use crate::store::{FlowKey, Store, time};

/// These prefixes say which table holds a secret, so that no other bearer costs a query.
const FLOW_KEY: &str = "abk_";
const SIGN_IN_TOKEN: &str = "abs_";

const SIGN_IN_LASTS: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const CODE_LASTS: Duration = Duration::from_secs(24 * 60 * 60);

const WRONG_KEYS_PER_MINUTE: u32 = 20;
/// An owner's key of this length cannot be guessed, so it works even for a client that has sent too many wrong
/// ones. Otherwise a stranger behind the same address could lock the backend out.
const UNGUESSABLE_LENGTH: usize = 32;

/// What a request's bearer may do.
#[derive(Clone)]
pub enum Access {
    /// Everything: it is the owner's key.
    Backend,
    /// What the editor and the results page do: it is a browser that signed in with the owner's key.
    Owner,
    /// Reading and editing this flow, and its results.
    Flow(String),
    /// Using the model: it is the token of `--preview`.
    Preview,
}

impl Access {
    /// The flow that it is limited to.
    pub fn flow(&self) -> Option<&str> {
        match self {
            Self::Flow(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_owner(&self) -> bool {
        matches!(self, Self::Backend | Self::Owner)
    }

    pub fn opens(&self, flow_id: &str) -> bool {
        self.is_owner() || self.flow() == Some(flow_id)
    }
}

/// A browser's sign-in.
pub struct SignIn {
    pub token: String,
    pub expires_at: i64,
    /// The flow whose key was used.
    pub flow_id: Option<String>,
}

pub struct Credentials {
    store: Store,
    owner_key: Option<Key>,
    preview_key: Option<Key>,
    wrong_keys: Rate,
}

impl Credentials {
    pub fn new(store: Store, owner_key: Option<&str>, preview_token: Option<&str>) -> Self {
        Self {
            store,
            owner_key: owner_key.map(Key::new),
            preview_key: preview_token.map(Key::new),
            wrong_keys: Rate::new("wrong keys", WRONG_KEYS_PER_MINUTE),
        }
    }

    pub fn has_owner(&self) -> bool {
        self.owner_key.is_some()
    }

    pub fn has_preview(&self) -> bool {
        self.preview_key.is_some()
    }

    pub async fn identify(&self, bearer: &str, client: Client) -> Result<Access, Refusal> {
        if self.is_owner_key(bearer, client)? {
            return Ok(Access::Backend);
        }
        if self.preview_key.as_ref().is_some_and(|key| key.admits(bearer)) {
            return Ok(Access::Preview);
        }
        if let Some((_, flow_id)) = self.find_flow_key(bearer).await? {
            return Ok(Access::Flow(flow_id));
        }
        if bearer.starts_with(SIGN_IN_TOKEN)
            && let Some(flow_id) = self.store.find_sign_in(&self.digest("token", bearer)?).await?
        {
            return Ok(flow_id.map_or(Access::Owner, Access::Flow));
        }
        Err(self.refuse(client, "this key is wrong, has been revoked or has expired"))
    }

    /// Signs in with the owner's key or a flow's.
    pub async fn sign_in_with_key(&self, key: &str, client: Client) -> Result<SignIn, Refusal> {
        if self.is_owner_key(key, client)? {
            return self.sign_in(None).await;
        }
        match self.find_flow_key(key).await? {
            None => Err(self.refuse(client, "this key is wrong, or has been revoked")),
            found => self.sign_in(found).await,
        }
    }

    /// Signs in as the owner, and uses the code up.
    pub async fn sign_in_with_code(&self, code: &str, client: Client) -> Result<SignIn, Refusal> {
        if !self.store.end_sign_in(&self.digest("code", code)?).await? {
            return Err(self.refuse(client, "this link has been used or has expired; sign in with the key"));
        }
        self.sign_in(None).await
    }

    pub async fn sign_out(&self, token: &str) -> Result<(), Refusal> {
        self.store.end_sign_in(&self.digest("token", token)?).await?;
        Ok(())
    }

    /// A code that signs in as the owner once.
    pub async fn new_code(&self) -> Result<String, Refusal> {
        let code = secret::random();
        self.store.add_sign_in(&self.digest("code", &code)?, None, time::from_now(CODE_LASTS)).await?;
        Ok(code)
    }

    /// A new key for one flow, with its secret, which cannot be read again.
    pub async fn new_flow_key(
        &self,
        flow_id: &str,
        name: Option<String>,
    ) -> Result<(FlowKey, String), Refusal> {
        let text = format!("{FLOW_KEY}{}", secret::random());
        let key =
            FlowKey { id: secret::random(), flow_id: flow_id.to_owned(), name, created_at: time::now() };
        self.store.add_flow_key(&key, &secret::digest(&[&text])).await?;
        Ok((key, text))
    }

    async fn sign_in(&self, flow_key: Option<(String, String)>) -> Result<SignIn, Refusal> {
        let (key_id, flow_id) = flow_key.unzip();
        let token = format!("{SIGN_IN_TOKEN}{}", secret::random());
        let expires_at = time::from_now(SIGN_IN_LASTS);
        self.store.add_sign_in(&self.digest("token", &token)?, key_id.as_deref(), expires_at).await?;
        Ok(SignIn { token, expires_at, flow_id })
    }

    fn is_owner_key(&self, presented: &str, client: Client) -> Result<bool, Refusal> {
        if presented.len() < UNGUESSABLE_LENGTH {
            self.wrong_keys.check(client)?;
        }
        Ok(self.owner_key.as_ref().is_some_and(|key| key.admits(presented)))
    }

    async fn find_flow_key(&self, presented: &str) -> sqlx::Result<Option<(String, String)>> {
        if !presented.starts_with(FLOW_KEY) {
            return Ok(None);
        }
        self.store.find_flow_key(&secret::digest(&[presented])).await
    }

    /// What is stored of a token or a code. It depends on the owner's key, so a new key signs everyone out.
    fn digest(&self, kind: &str, text: &str) -> Result<String, Refusal> {
        let key = self.owner_key.as_ref().ok_or_else(no_owner_key)?;
        Ok(key.digest_with(&[kind, text]))
    }

    /// Counts a wrong key.
    fn refuse(&self, client: Client, message: &str) -> Refusal {
        self.wrong_keys.admit(client).err().unwrap_or_else(|| Refusal::new(Code::Unauthorized, message))
    }
}

pub fn no_owner_key() -> Refusal {
    Refusal::new(Code::Unauthorized, "this route is off; set ASKBACK_API_KEY")
}
