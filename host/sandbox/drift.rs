use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use wasmtime::component::{HasSelf, InstancePre, Linker};

pub use super::bindings::drift::exports::squad::plugin::compare::{
    Comparison, Document, Edit, Outcome, Section, Status,
};
use super::bindings::drift::{Drift as Bindings, DriftPre};
use super::call::Call;
use super::plugin::{Plugin, World};

pub struct Comparer(pub(super) Plugin<Imports>);

pub(super) struct Imports;

impl World for Imports {
    const NAME: &str = "drift";
    type Checked = DriftPre<Call<Self>>;

    fn link(linker: &mut Linker<Call<Self>>) -> wasmtime::Result<()> {
        Bindings::add_to_linker::<_, HasSelf<_>>(linker, |call| call)
    }

    fn check(linked: InstancePre<Call<Self>>) -> wasmtime::Result<Self::Checked> {
        DriftPre::new(linked)
    }
}

impl Comparer {
    pub fn compare(
        &self,
        agents: &[Document],
        references: &[Document],
        threshold: u8,
    ) -> Result<Outcome> {
        let input_bytes = agents.iter().chain(references).map(|it| it.text.len()).sum();
        let by_name = ("compare", (agents, references, threshold));
        let outcome = self.0.call(Imports, input_bytes, by_name, |plugin, store| {
            let plugin = plugin.instantiate(&mut *store)?;
            plugin.squad_plugin_compare().call_compare(store, agents, references, threshold)
        })?;
        check(&outcome, agents, references.len()).map_err(|problem| self.0.nonsense(problem))?;
        Ok(outcome)
    }
}

impl Status {
    pub fn needs_copy(self) -> bool {
        matches!(self, Self::Drifted | Self::Missing)
    }
}

impl Edit {
    /// Sorts those of one agent, given in the order of its sections, as they are to be applied.
    pub fn in_order<'a>(edits: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| (edit.start, edit.count));
        edits
    }
}

fn check(outcome: &Outcome, agents: &[Document], references: usize) -> Result<()> {
    let agent_at = |index: u32| agents.get(index as usize).context("it invents an agent");
    outcome.problems.iter().try_for_each(|problem| agent_at(problem.agent).map(drop))?;
    let mut ranked = HashSet::new();
    for Comparison { agent, reference, score, sections } in &outcome.ranking {
        let Document { name, text, .. } = agent_at(*agent)?;
        ensure!(ranked.insert(agent), "it ranks `{name}` twice");
        ensure!((*reference as usize) < references, "it invents a reference for `{name}`");
        let is_in_range = sections.iter().all(|section| section.similarity <= 100);
        ensure!(
            is_in_range && score.is_finite() && *score >= 0.0,
            "a score of `{name}` is out of range"
        );
        let mut free = 1;
        for edit in Edit::in_order(sections.iter().flat_map(|section| &section.fix)) {
            ensure!(edit.start >= free, "its edits of `{name}` overlap, or start before line 1");
            free = edit.start.saturating_add(edit.count);
        }
        ensure!(free as usize - 1 <= text.lines().count(), "it edits `{name}` past its end");
    }
    Ok(())
}

#[test]
fn an_outcome_must_fit_the_agents() {
    let agents = [Document { name: "a".into(), text: "1\n2\n".into(), built_in: false }];
    let verdict = |agent, reference, score, edits: &[(u32, u32)]| {
        let section = |&(start, count)| Section {
            heading: String::new(),
            status: Status::Missing,
            similarity: 0,
            reference_line: 1,
            agent_line: None,
            fix: Some(Edit { start, count, text: String::new() }),
        };
        let sections = edits.iter().map(section).collect();
        let ranking = vec![Comparison { agent, reference, score, sections }];
        check(&Outcome { ranking, problems: Vec::new() }, &agents, 1).is_ok()
    };
    assert!(verdict(0, 0, 3.0, &[(3, 0), (1, 2), (1, 0), (3, 0)]));
    assert!(!verdict(1, 0, 0.0, &[]) && !verdict(0, 1, 0.0, &[]) && !verdict(0, 0, f64::NAN, &[]));
    for edits in [&[(0, 1)][..], &[(2, 2)], &[(4, 0)], &[(1, 2), (2, 0)], &[(1, u32::MAX)]] {
        assert!(!verdict(0, 0, 0.0, edits), "{edits:?}");
    }
}
