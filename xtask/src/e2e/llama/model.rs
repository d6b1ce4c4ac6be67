//! Downloads SmolLM2 and converts it from safetensors, which llama.cpp cannot read. Its own
//! converter would need Python and PyTorch.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use tempfile::NamedTempFile;

use super::gguf::{self, Field, Tensor};
use crate::tools;

const NAME: &str = "SmolLM2-135M-Instruct";
const FILES_AND_SHA256: [(&str, &str); 4] = [
    ("config.json", "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
    ("tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
    ("tokenizer_config.json", "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
    ("model.safetensors", "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
];
const NORMAL_TOKEN: i32 = 1;
const CONTROL_TOKEN: i32 = 3;

/// The GGUF file, which is made on first use.
pub fn install() -> Result<PathBuf> {
    let folder = tools::folder()?;
    let path = folder.join(format!("{NAME}.gguf"));
    if path.exists() {
        return Ok(path);
    }
    let download = |(file, sha256)| {
        let url = format!("https://huggingface.co/HuggingFaceTB/{NAME}/resolve/main/{file}");
        tools::download(&url, sha256)
    };
    let json = |file| anyhow::Ok(serde_json::from_slice::<Value>(&download(file)?)?);
    let [config, tokenizer, chat, weights] = FILES_AND_SHA256;
    let (config, tokenizer, chat) = (json(config)?, json(tokenizer)?, json(chat)?);

    let mut file = NamedTempFile::new_in(folder)?;
    let metadata = metadata(&config, &tokenizer, &chat).context("the model lacks a setting")?;
    gguf::write(&mut file, &metadata, &tensors(&download(weights)?, &config)?)?;
    file.persist(&path)?;
    Ok(path)
}

fn metadata<'a>(
    config: &Value,
    tokenizer: &'a Value,
    chat: &'a Value,
) -> Option<Vec<(&'static str, Field<'a>)>> {
    let unsigned = |key: &str| Some(Field::Unsigned(config[key].as_u64()? as u32));
    let float = |key: &str| Some(Field::Float(config[key].as_f64()? as f32));
    let mut vocabulary: Vec<_> = tokenizer["model"]["vocab"].as_object()?.iter().collect();
    vocabulary.sort_by_key(|(_, id)| id.as_u64());
    let added = tokenizer["added_tokens"].as_array()?;
    let tokens = vocabulary.iter().map(|(text, _)| Field::Text(text));
    let kinds = vocabulary.iter().map(|&(_, id)| {
        let is_added = added.iter().any(|token| token["id"] == *id);
        Field::Signed(if is_added { CONTROL_TOKEN } else { NORMAL_TOKEN })
    });
    let merges = tokenizer["model"]["merges"].as_array()?.iter();
    let merges = merges.map(|pair| pair.as_str().map(Field::Text));
    Some(vec![
        ("general.architecture", Field::Text("llama")),
        ("llama.block_count", unsigned("num_hidden_layers")?),
        ("llama.context_length", unsigned("max_position_embeddings")?),
        ("llama.embedding_length", unsigned("hidden_size")?),
        ("llama.feed_forward_length", unsigned("intermediate_size")?),
        ("llama.attention.head_count", unsigned("num_attention_heads")?),
        ("llama.attention.head_count_kv", unsigned("num_key_value_heads")?),
        ("llama.attention.layer_norm_rms_epsilon", float("rms_norm_eps")?),
        ("llama.rope.freq_base", float("rope_theta")?),
        ("tokenizer.ggml.model", Field::Text("gpt2")),
        ("tokenizer.ggml.pre", Field::Text("smollm")),
        ("tokenizer.ggml.tokens", Field::List(tokens.collect())),
        ("tokenizer.ggml.token_type", Field::List(kinds.collect())),
        ("tokenizer.ggml.merges", Field::List(merges.collect::<Option<_>>()?)),
        ("tokenizer.ggml.bos_token_id", unsigned("bos_token_id")?),
        ("tokenizer.ggml.eos_token_id", unsigned("eos_token_id")?),
        ("tokenizer.ggml.add_bos_token", Field::Flag(false)),
        ("tokenizer.chat_template", Field::Text(chat["chat_template"].as_str()?)),
    ])
}

/// A safetensors file is the length of a JSON index, that index, and the numbers.
fn tensors(safetensors: &[u8], config: &Value) -> Result<Vec<Tensor>> {
    let (length, rest) = safetensors.split_first_chunk().context("the weights are empty")?;
    let (index, numbers) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut index: Map<String, Value> = serde_json::from_slice(index)?;
    index.remove("__metadata__");
    let size = |key: &str| serde_json::from_value::<usize>(config[key].clone());
    let rows_per_head = size("hidden_size")? / size("num_attention_heads")?;

    let mut tensors = Vec::new();
    for (name, mut entry) in index {
        ensure!(entry["dtype"] == "BF16", "{name} is not BF16");
        let shape: Vec<usize> = serde_json::from_value(entry["shape"].take())?;
        let [start, end]: [usize; 2] = serde_json::from_value(entry["data_offsets"].take())?;
        let mut bytes = bf16_to_f32(&numbers[start..end]);
        if name.contains("q_proj") || name.contains("k_proj") {
            bytes = interleave_halves(&bytes, shape[1] * size_of::<f32>(), rows_per_head);
        }
        tensors.push(Tensor { name: gguf_name(&name)?, shape, bytes });
    }
    Ok(tensors)
}

/// A BF16 is the upper half of an `f32`.
fn bf16_to_f32(narrow: &[u8]) -> Vec<u8> {
    let mut wide = vec![0; narrow.len() * 2];
    for (to, from) in wide.as_chunks_mut().0.iter_mut().zip(narrow.as_chunks().0) {
        let [low, high] = *from;
        *to = [0, 0, low, high];
    }
    wide
}

/// To encode positions, Transformers pairs a head's two halves, and llama.cpp neighbouring rows.
fn interleave_halves(bytes: &[u8], row_bytes: usize, rows_per_head: usize) -> Vec<u8> {
    let rows = bytes.chunks(row_bytes * rows_per_head).flat_map(|head| {
        let (first, second) = head.split_at(head.len() / 2);
        first.chunks(row_bytes).zip(second.chunks(row_bytes)).flat_map(<[_; 2]>::from)
    });
    rows.collect::<Vec<_>>().concat()
}

fn gguf_name(name: &str) -> Result<String> {
    let in_layer = name.strip_prefix("model.layers.").and_then(|rest| rest.split_once('.'));
    let (block, part) = match in_layer {
        Some((layer, part)) => (format!("blk.{layer}."), part),
        None => (String::new(), name),
    };
    let part = match part.trim_end_matches(".weight") {
        "model.embed_tokens" => "token_embd",
        "model.norm" => "output_norm",
        "input_layernorm" => "attn_norm",
        "self_attn.q_proj" => "attn_q",
        "self_attn.k_proj" => "attn_k",
        "self_attn.v_proj" => "attn_v",
        "self_attn.o_proj" => "attn_output",
        "post_attention_layernorm" => "ffn_norm",
        "mlp.gate_proj" => "ffn_gate",
        "mlp.up_proj" => "ffn_up",
        "mlp.down_proj" => "ffn_down",
        _ => bail!("{name} is not a known tensor"),
    };
    Ok(format!("{block}{part}.weight"))
}
