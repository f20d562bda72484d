//! The places for model calls that run at once. A client may hold a few, and browsers never hold them all.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::client::Client;
use crate::refusal::{Code, Refusal};

/// How long a call waits for a place: enough to smooth a burst, and no more.
const QUEUE: Duration = Duration::from_secs(1);

pub struct Places {
    all: Arc<Semaphore>,
    for_browsers: Arc<Semaphore>,
    per_client: u32,
    /// Only the clients that hold a place or wait for one.
    clients: Mutex<HashMap<Client, Arc<Semaphore>>>,
}

/// Given back when dropped.
pub struct Place<'a> {
    places: &'a Places,
    client: Option<Client>,
    permits: Vec<OwnedSemaphorePermit>,
}

impl Places {
    pub fn new(all: u32, for_browsers: u32, per_client: u32) -> Self {
        Self {
            all: semaphore(all),
            for_browsers: semaphore(for_browsers),
            per_client,
            clients: Mutex::default(),
        }
    }

    /// A place for a browser's call, or with no client for the backend's.
    pub async fn take(&self, client: Option<Client>) -> Result<Place<'_>, Refusal> {
        const SERVER_IS_FULL: &str = "the server is making as many model calls as it may";
        let deadline = Instant::now() + QUEUE;
        let mut place = Place { places: self, client, permits: Vec::new() };
        // The client's own first, so that its other calls do not stand in the queue that all clients share.
        if let Some(client) = client {
            let own = self.clients().entry(client).or_insert_with(|| semaphore(self.per_client)).clone();
            place.add(own, deadline, "this client has as many model calls under way as it may").await?;
            place.add(self.for_browsers.clone(), deadline, SERVER_IS_FULL).await?;
        }
        place.add(self.all.clone(), deadline, SERVER_IS_FULL).await?;
        Ok(place)
    }

    fn clients(&self) -> MutexGuard<'_, HashMap<Client, Arc<Semaphore>>> {
        self.clients.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place<'_> {
    async fn add(&mut self, from: Arc<Semaphore>, deadline: Instant, refusal: &str) -> Result<(), Refusal> {
        let Ok(Ok(permit)) = timeout_at(deadline, from.acquire_owned()).await else {
            return Err(Refusal::retry(Code::Overloaded, refusal, QUEUE));
        };
        self.permits.push(permit);
        Ok(())
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.permits.clear();
        let Some(client) = self.client else { return };
        let mut clients = self.places.clients();
        // Each call that holds or awaits one of the client's places has a reference.
        if clients.get(&client).is_some_and(|own| Arc::strong_count(own) == 1) {
            clients.remove(&client);
        }
    }
}

fn semaphore(places: u32) -> Arc<Semaphore> {
    Arc::new(Semaphore::new(Semaphore::MAX_PERMITS.min(places as usize)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_client_is_forgotten_with_its_last_place() {
        let (places, client) = (Places::new(4, 3, 2), Some(Client::at([192, 0, 2, 1].into())));
        let (first, second) = (places.take(client).await.unwrap(), places.take(client).await.unwrap());
        drop(first);
        assert_eq!(places.clients().len(), 1);
        drop(second);
        assert_eq!((places.clients().len(), places.all.available_permits()), (0, 4));
    }
}
