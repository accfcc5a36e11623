#!/usr/bin/env bash
# The steps of action.yml. Inputs come as environment variables, so that none is ever read as code.
# shellcheck disable=SC2153
set -euo pipefail

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# Puts `errorbar` on the PATH of the job's later steps, however the action was installed.
install() {
  local folder
  folder=$(mktemp -d "$RUNNER_TEMP/errorbar.XXXXXX")
  output folder "$folder"
  # Enterprise Server cannot run the current artifact actions, and github.com refuses a job that names the old ones.
  if [[ $GITHUB_SERVER_URL =~ ^https://(github\.com|.+\.ghe\.com)$ ]]; then
    output artifacts true
    output shards "$folder/shards"
  else
    output shards "$PWD/.errorbar/shards"
  fi
  mkdir "$folder/bin"
  local typed=errorbar command
  if [[ -f "$GITHUB_ACTION_PATH/dist/ci/main.js" ]]; then
    typed="npx errorbar"
    [[ ! -f "$GITHUB_WORKSPACE/pnpm-lock.yaml" ]] || typed="pnpm errorbar"
    [[ ! -f "$GITHUB_WORKSPACE/yarn.lock" ]] || typed="yarn errorbar"
    command=(node "$GITHUB_ACTION_PATH/bin/errorbar.js")
  else
    output needs-deno true
    command=(deno run -A --no-code-cache "$GITHUB_ACTION_PATH/bin/start.js")
    # A project that links errorbar has its own imports, which its suites and systems may use.
    for config in deno.json deno.jsonc; do
      if [[ $GITHUB_ACTION_PATH == "$GITHUB_WORKSPACE"/* ]] && grep -qs '"links"' "$config"; then
        typed="deno task errorbar"
        command+=(--config "$PWD/$config")
      fi
    done
    command+=("$GITHUB_ACTION_PATH/ci/main.ts")
  fi
  {
    echo '#!/usr/bin/env bash'
    echo "DENO_NO_UPDATE_CHECK=1 ERRORBAR_COMMAND='$typed' exec $(printf '%q ' "${command[@]}")\"\$@\""
  } >"$folder/bin/errorbar"
  chmod +x "$folder/bin/errorbar"
  echo "$folder/bin" >>"$GITHUB_PATH"
}

prepare() {
  errorbar github prepare
  if [[ $TIER == release ]]; then errorbar github looks; fi
}

gate() {
  local suites=() more=() line code=0
  while read -r line; do [[ -z $line ]] || suites+=("$line"); done <<<"$SUITES"
  read -r -d '' -a more <<<"$ARGS" || true
  local options=(--tier "$TIER" --store .errorbar)
  [[ -z $BASE_REF ]] || options+=(--base-ref "$BASE_REF" --labels "$LABELS")
  [[ -z $FAIL_ON ]] || options+=(--fail-on "$FAIL_ON")
  [[ $MERGE != true ]] || options+=(--merge --shards "$SHARDS")
  if [[ -n $SHARD ]]; then
    options+=(--shard "$SHARD" --shards "$SHARDS")
    output shard "${SHARD//[^0-9]/-}"
  else
    options+=(--json "$FOLDER/results/results.json" --junit "$FOLDER/results/junit.xml")
  fi
  errorbar gate ${suites[@]+"${suites[@]}"} --verbose "${options[@]}" ${more[@]+"${more[@]}"} || code=$?

  # After bad input or a failing endpoint there is nothing to record. A stale baseline is recorded whole.
  if [[ $PROPOSE == true && $TIER != release && $code =~ ^[014]$ ]]; then
    local refresh=(--store .errorbar --markdown "$FOLDER/proposal.md")
    if grep -qsE '"rule":"(identity|provider_moved)"' "$FOLDER/results/results.json"; then refresh+=(--force); fi
    errorbar refresh ${suites[@]+"${suites[@]}"} "${refresh[@]}" || code=$?
  fi
  output exit-code "$code"
}

publish() {
  local results="$FOLDER/results/results.json"
  if [[ $COMMENT == true ]]; then
    errorbar github publish "$results" --comment "$ID"
  else
    errorbar github publish "$results"
  fi
  if [[ -f $results ]]; then errorbar report --json "$results" --out "$FOLDER/results/report.html"; fi
}

propose() {
  if [[ $TIER == release ]]; then
    errorbar github propose-looks
  elif [[ -f "$FOLDER/proposal.md" ]]; then
    errorbar github propose-baselines "$FOLDER/proposal.md" --branch "errorbar/baselines-$ID"
  fi
}

"$1"
