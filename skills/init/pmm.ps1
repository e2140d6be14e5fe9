# Runs the pmm of this plugin: with a Python that is here, or else with uv, which fetches one.
$python = & "$PSScriptRoot/../../linter/pmm/launch/run.ps1" --find-python
if ($python) {
    & $python -I "$PSScriptRoot/from_source.py" @args
} elseif (Get-Command uvx -ErrorAction Ignore) {
    uvx --from "$PSScriptRoot/../.." pmm @args
} else {
    [Console]::Error.WriteLine('Project memory needs Python 3.10 or newer, and found none. Install it from python.org.')
    exit 2
}
exit $LASTEXITCODE
