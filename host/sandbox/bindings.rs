//! Generated from `wit/`. The classifier's module owns the interfaces that all worlds share.

pub mod classifier {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "classifier",
        additional_derives: [serde::Serialize, serde::Deserialize],
    });
}

pub mod adapter {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "adapter",
        additional_derives: [serde::Serialize, serde::Deserialize],
        with: { "squad:plugin/log": super::log },
    });
}

pub mod chunker {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "chunker",
        additional_derives: [serde::Serialize, serde::Deserialize],
        with: { "squad:plugin/log": super::log },
    });
}

pub mod drift {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "drift",
        additional_derives: [serde::Serialize, serde::Deserialize],
        with: { "squad:plugin/log": super::log },
    });
}

pub mod linter {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "linter",
        additional_derives: [serde::Serialize, serde::Deserialize],
        with: { "squad:plugin/log": super::log },
    });
}

pub mod reviewer {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "reviewer",
        additional_derives: [serde::Serialize, serde::Deserialize],
        imports: { "squad:plugin/syntax": trappable },
        with: { "squad:plugin/log": super::log, "squad:plugin/types": super::types },
    });
}

pub use classifier::squad::plugin::{log, types};
