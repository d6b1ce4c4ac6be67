//! Generated bindings. The classifier's module owns the interfaces that all worlds share.

pub mod classifier {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "classifier",
        additional_derives: [PartialEq, Eq],
        pub_export_macro: true,
        export_macro_name: "export_classifier",
        default_bindings_module: "squad_sdk::bindings::classifier",
    });
}

pub mod chunker {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "chunker",
        additional_derives: [PartialEq, Eq],
        pub_export_macro: true,
        export_macro_name: "export_chunker",
        default_bindings_module: "squad_sdk::bindings::chunker",
        with: { "squad:plugin/log@0.1.0": super::classifier::squad::plugin::log },
    });
}

pub mod reviewer {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "reviewer",
        additional_derives: [PartialEq, Eq],
        pub_export_macro: true,
        export_macro_name: "export_reviewer",
        default_bindings_module: "squad_sdk::bindings::reviewer",
        with: {
            "squad:plugin/log@0.1.0": super::classifier::squad::plugin::log,
            "squad:plugin/types@0.1.0": super::classifier::squad::plugin::types,
        },
    });
}

pub mod adapter {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "adapter",
        additional_derives: [PartialEq],
        pub_export_macro: true,
        export_macro_name: "export_adapter",
        default_bindings_module: "squad_sdk::bindings::adapter",
        with: { "squad:plugin/log@0.1.0": super::classifier::squad::plugin::log },
    });
}

pub mod linter {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "linter",
        pub_export_macro: true,
        export_macro_name: "export_linter",
        default_bindings_module: "squad_sdk::bindings::linter",
        with: { "squad:plugin/log@0.1.0": super::classifier::squad::plugin::log },
    });
}

pub mod drift {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "drift",
        additional_derives: [PartialEq],
        pub_export_macro: true,
        export_macro_name: "export_drift",
        default_bindings_module: "squad_sdk::bindings::drift",
        with: { "squad:plugin/log@0.1.0": super::classifier::squad::plugin::log },
    });
}
