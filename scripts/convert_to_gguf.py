"""Download a SmolLM2 model and write it as GGUF, which llama.cpp's packaged builds have no converter for.

Usage: convert_to_gguf.py HuggingFaceTB/SmolLM2-360M-Instruct OUT.gguf
Needs: pip install gguf huggingface_hub numpy safetensors
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download


def read_json(path: Path) -> dict:
    return json.loads(path.read_text(encoding="utf-8"))


def add_architecture(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    # The chat template opens with the start token already.
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def pair_rotary_rows(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    # NumPy has no bfloat16, so the weights travel as their bits.
    for name, tensor in sorted(safetensors.deserialize((folder / "model.safetensors").read_bytes())):
        if tensor["dtype"] != "BF16":
            sys.exit(f"Cannot convert {name}: it is {tensor['dtype']}, not BF16")
        bits = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        if name.endswith("q_proj.weight"):
            bits = pair_rotary_rows(bits, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            bits = pair_rotary_rows(bits, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if bits.ndim == 1:
            # llama.cpp wants norms as float32, of which a bfloat16 is the upper half.
            writer.add_tensor(gguf_name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(gguf_name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(repository: str, output: str) -> None:
    folder = Path(snapshot_download(repository, allow_patterns=["model.safetensors", "*config.json", "tokenizer.json"]))
    config = read_json(folder / "config.json")
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(repository)
    add_architecture(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(sys.argv[1], sys.argv[2])
