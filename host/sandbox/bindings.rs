//! Generated from `wit/`. The classifier's module owns the interfaces that all worlds share.

pub mod classifier {
    wasmtime::component::bindgen!({ path: "wit", world: "classifier" });
}

pub mod adapter {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "adapter",
        with: { "squad:plugin/log": super::log },
    });
}

pub mod chunker {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "chunker",
        with: { "squad:plugin/log": super::log },
    });
}

pub mod reviewer {
    wasmtime::component::bindgen!({
        path: "wit",
        world: "reviewer",
        imports: { "squad:plugin/syntax": trappable },
        with: { "squad:plugin/log": super::log, "squad:plugin/types": super::types },
    });
}

pub use classifier::squad::plugin::{log, types};
