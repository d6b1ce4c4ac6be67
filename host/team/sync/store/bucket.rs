//! S3 and WebDAV. Nothing relies on a conditional write, which some servers ignore.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3Builder;
use object_store::http::HttpBuilder;
use object_store::path::Path;
use object_store::{ClientOptions, ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use tokio::runtime::Runtime;

use super::Store;
use crate::session::given;
use crate::state::Cache;
use crate::team::sync::parcel::{self, Object, PARCEL_BYTES};
use crate::wording::single_spaced;

const AT_ONCE: usize = 16;
const PUT_TRIES: u32 = 3;
/// With none of these, the client would ask the cloud's metadata service, and wait for it.
const AWS_LOGINS: [&str; 4] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
];

pub(super) struct Bucket {
    store: Box<dyn ObjectStore>,
    folder: Path,
    /// A parcel never changes, so it is fetched once.
    cache: Cache,
    runtime: Runtime,
}

impl Bucket {
    pub fn s3(remote: &str, project: &str, cache: Cache) -> Result<Self> {
        let address =
            remote.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("s3"));
        let (_, address) = address.context(
            "write it as s3://BUCKET/FOLDER, and name another server in AWS_ENDPOINT_URL",
        )?;
        let (bucket, folder) = address.split_once('/').unwrap_or((address, ""));
        ensure!(
            AWS_LOGINS.iter().any(|name| given(name).is_some()),
            "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. For a profile, \
             `aws configure export-credentials --format env` prints them"
        );
        let builder = AmazonS3Builder::from_env().with_bucket_name(bucket).with_allow_http(true);
        let store = builder.with_retry(retries()).build().map_err(plain)?;
        Self::new(Box::new(store), folder.split('/').chain([project]).collect(), cache)
    }

    pub fn webdav(remote: &str, project: &str, cache: Cache) -> Result<Self> {
        let url = Url::parse(remote).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("it is not an HTTP URL")?;
        let options = ClientOptions::new().with_allow_http(true).with_default_headers(login(&url)?);
        // From the server's root, so that the client makes each folder that is missing.
        let builder = HttpBuilder::new().with_url(url.origin().ascii_serialization());
        let folder = Path::from_url_path(url.path()).context("its path is not that of a folder")?;
        let store =
            builder.with_client_options(options).with_retry(retries()).build().map_err(plain)?;
        Self::new(Box::new(store), folder.parts().chain([project.into()]).collect(), cache)
    }

    fn new(store: Box<dyn ObjectStore>, folder: Path, cache: Cache) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { store, folder, cache, runtime })
    }

    fn path(&self, name: &str) -> Path {
        self.folder.parts().chain([name.into()]).collect()
    }

    /// What is gone or too large comes back empty, and so counts as damaged.
    async fn get(&self, name: String, size: u64) -> Result<Object> {
        // A copy must not hide that the remote's own is cut short, or its author would not resend it.
        if let Some(bytes) = self.cache.get(&name).filter(|bytes| bytes.len() as u64 == size) {
            return Ok((name, bytes));
        }
        let mut body = match self.store.get(&self.path(&name)).await {
            Err(object_store::Error::NotFound { .. }) => return Ok((name, Vec::new())),
            found => found.map_err(plain)?.into_stream(),
        };
        let mut bytes = Vec::new();
        while let Some(chunk) = body.try_next().await.map_err(plain)? {
            bytes.extend(chunk);
            if bytes.len() > PARCEL_BYTES {
                return Ok((name, Vec::new()));
            }
        }
        if parcel::name_of(&bytes) == name {
            self.cache.put(&name, &bytes);
        }
        Ok((name, bytes))
    }

    /// Of two first writers that each make the folder, one is refused.
    async fn put(&self, (name, bytes): &Object) -> Result<()> {
        let mut tries = 1;
        while let Err(error) = self.store.put(&self.path(name), bytes.clone().into()).await {
            if tries == PUT_TRIES {
                bail!(plain(error));
            }
            tokio::time::sleep(Duration::from_millis(200) * tries).await;
            tries += 1;
        }
        Ok(())
    }
}

impl Store for Bucket {
    fn objects(&mut self) -> Result<Vec<Object>> {
        let fetch = async {
            let listed = self.store.list_with_delimiter(Some(&self.folder)).await.map_err(plain)?;
            let parcel = |object: ObjectMeta| {
                let name = object.location.filename().filter(|name| parcel::is_name(name))?;
                Some(self.get(name.to_owned(), object.size))
            };
            stream::iter(listed.objects.into_iter().filter_map(parcel))
                .buffered(AT_ONCE)
                .try_collect()
                .await
        };
        let objects = self.runtime.block_on(fetch);
        self.cache.prune();
        objects
    }

    fn add(&mut self, objects: &[Object]) -> Result<()> {
        objects.iter().try_for_each(|object| self.runtime.block_on(self.put(object)))
    }
}

fn retries() -> RetryConfig {
    RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(20), ..RetryConfig::default() }
}

fn login(url: &Url) -> Result<HeaderMap> {
    let basic = given("SQUAD_SYNC_USER").map(|user| {
        let pair = format!("{user}:{}", given("SQUAD_SYNC_PASSWORD").unwrap_or_default());
        format!("Basic {}", base64::prelude::BASE64_STANDARD.encode(pair))
    });
    let Some(login) = given("SQUAD_SYNC_TOKEN").map(|token| format!("Bearer {token}")).or(basic)
    else {
        return Ok(HeaderMap::new());
    };
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    ensure!(url.scheme() == "https" || is_local, "a login is sent only over https");
    let mut value = HeaderValue::from_str(&login).context("SQUAD_SYNC_TOKEN is not a token")?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(AUTHORIZATION, value)]))
}

/// The library's message repeats its causes, and may end in a whole page.
fn plain(error: object_store::Error) -> anyhow::Error {
    anyhow!("{:.300}", single_spaced(&crate::http::root_cause(&error)))
}
