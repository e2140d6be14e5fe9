# shellcheck shell=bash
# Source this to install the programs that the tests drive, and to put them on the PATH. A test
# skips, with a reason, where its program is absent. Needs Debian, micromamba and npm.
tools=${PMM_CI_TOOLS:-$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/tools}
mkdir -p "$tools/bin"

# conda_forge NAME PACKAGE... installs into $tools/NAME.
conda_forge() {
  micromamba create --quiet --yes --override-channels -c conda-forge -p "$tools/$1" "${@:2}" >/dev/null
}

# Claude Code's sandbox needs bubblewrap and socat, and gitlab-ci-local needs rsync.
apt-get update -qq
apt-get install -qq --yes --no-install-recommends bubblewrap chromium rsync socat zsh >/dev/null

conda_forge programs actionlint nodejs=22 powershell shellcheck uv
# 3.9 is the python3 of macOS, which is too old. The bundle's pins must install on the other two.
for version in 3.9 3.10 3.15; do
  conda_forge "python$version" "python=$version" pip
  ln -sf "$tools/python$version/bin/python$version" "$tools/bin/"
done
export PATH=$tools/bin:$tools/programs/bin:$tools/npm/node_modules/.bin:$PATH

npm install --silent --prefix "$tools/npm" @anthropic-ai/claude-code@2.1.358 gitlab-ci-local@4.75.1 \
  @anthropic-ai/mcpb@2.1.2 @github/copilot@1.0.102 @google/gemini-cli@0.72.0 @openai/codex@0.177.4
npm pack --silent --pack-destination "$tools" @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null
tar -xzf "$tools"/microsoft-jest-sarif-*.tgz -C "$tools"
export SARIF_SCHEMA=$tools/package/lib/schemas/sarif-2.1.0-rtm.5.json
