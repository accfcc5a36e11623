#!/bin/sh
# Serves a model of the example suites on loopback, after downloading and converting it on first use.
# Needs llama.cpp on the PATH and: pip install gguf huggingface_hub numpy safetensors
set -eu

case "${1:-}" in
  system) model=SmolLM2-360M-Instruct quantization=Q8_0 port=8081 ;;
  judge) model=SmolLM2-1.7B-Instruct quantization=Q4_0 port=8080 ;;
  *) echo "Usage: $0 system|judge [options for llama-server]" >&2; exit 2 ;;
esac
shift

folder=${ERRORBAR_MODELS:-${XDG_CACHE_HOME:-$HOME/.cache}/errorbar/models}
name=$model-$quantization
file=$folder/$name.gguf

if [ ! -f "$file" ]; then
  mkdir -p "$folder"
  python3 "$(dirname "$0")/convert_to_gguf.py" "HuggingFaceTB/$model" "$file.bf16"
  # Under another name until it is whole, so that an interrupted run leaves nothing that looks finished.
  llama-quantize "$file.bf16" "$file.part" "$quantization"
  mv "$file.part" "$file"
  rm "$file.bf16"
fi

exec llama-server --model "$file" --alias "$name" --host 127.0.0.1 --port "$port" \
  --parallel 4 --ctx-size 4096 --poll 0 "$@"
