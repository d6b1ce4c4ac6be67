use anyhow::{Result, anyhow};
use wasmtime::component::{HasSelf, InstancePre, Linker};

pub use super::bindings::adapter::exports::squad::plugin::adapt::{
    Effort, Failure, FailureKind, HttpRequest, HttpResponse, ProgramOutput, ProgramRun, Prompt,
    Reply, Request, Response, Target, Usage, Work,
};
use super::bindings::adapter::{Adapter as Bindings, AdapterPre};
use super::call::Call;
use super::plugin::{Plugin, World};
use crate::settings::Provider;

pub struct Adapter {
    pub(super) built_in: Plugin<Imports>,
    /// It serves the provider `plugin`.
    pub(super) own: Option<Plugin<Imports>>,
}

pub(super) struct Imports;

impl World for Imports {
    const NAME: &str = "adapter";
    type Checked = AdapterPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        AdapterPre::new(linked)
    }
}

impl Adapter {
    pub fn serves(&self, provider: Provider) -> bool {
        provider != Provider::Plugin || self.own.is_some()
    }

    fn plugin(&self, target: &Target) -> &Plugin<Imports> {
        self.own
            .as_ref()
            .filter(|_| target.provider == Provider::Plugin.name())
            .unwrap_or(&self.built_in)
    }

    pub fn encode(&self, target: &Target, prompt: &Prompt) -> Result<Request> {
        let (adapter, input_bytes) = (self.plugin(target), prompt.shared.len() + prompt.task.len());
        let request =
            adapter.call(Imports, input_bytes, ("encode", (target, prompt)), |plugin, store| {
                plugin
                    .instantiate(&mut *store)?
                    .squad_plugin_adapt()
                    .call_encode(store, target, prompt)
            })?;
        let is_plain = |name: &str| !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        match &request {
            Request::Http(http) if !http.path.starts_with('/') => {
                Err(adapter.nonsense(anyhow!("its path does not start with `/`")))
            }
            Request::Program(_) if target.provider == Provider::Plugin.name() => {
                Err(adapter.nonsense(anyhow!("only a built-in adapter may run a program")))
            }
            Request::Program(run) if !run.files.iter().all(|(name, _)| is_plain(name)) => {
                Err(adapter.nonsense(anyhow!("a scratch file is outside its folder")))
            }
            _ => Ok(request),
        }
    }

    pub fn decode(&self, target: &Target, response: &Response) -> Result<Reply> {
        let mut reply = self.plugin(target).call(
            Imports,
            response.size(),
            ("decode", (target, response)),
            |plugin, store| {
                plugin
                    .instantiate(&mut *store)?
                    .squad_plugin_adapt()
                    .call_decode(store, target, response)
            },
        )?;
        // A stated cost below zero would refill the budget.
        reply
            .usage
            .iter_mut()
            .for_each(|usage| usage.cost_usd = usage.cost_usd.filter(|usd| *usd >= 0.0));
        Ok(reply)
    }
}

impl Response {
    /// In bytes.
    pub fn size(&self) -> usize {
        match self {
            Self::Http(http) => http.body.len(),
            Self::Program(output) => output.stdout.len(),
        }
    }
}

impl Usage {
    pub fn guess(input_tokens: u32, output_tokens: u32) -> Self {
        Self {
            input_tokens: input_tokens.into(),
            cache_read_tokens: 0,
            cache_write_tokens: 0,
            output_tokens: output_tokens.into(),
            cost_usd: None,
        }
    }

    /// Cached or not.
    pub fn prompt_tokens(&self) -> u64 {
        self.input_tokens
            .saturating_add(self.cache_read_tokens)
            .saturating_add(self.cache_write_tokens)
    }
}
