# Finds a Python 3.10 or newer, and runs the bundled pmm with it: `.pmm/run --help`.
# `pmm upgrade` replaces this file. It keeps to the syntax of PowerShell 5.1.

# Hooks name this file in sh too, which reads no further than the block that PowerShell skips.
echo --% >/dev/null; : ' | Out-Null
<#'
. "$CLAUDE_PROJECT_DIR/.pmm/run"
exit
#>

$first = "$($args[0])"
if ($first -eq 'hook' -and $env:PMM_HOOKS -eq 'off') { exit 0 }

function Test-Python($python) {
    try {
        $null = & $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>&1
        return $LASTEXITCODE -eq 0
    } catch {
        return $false
    }
}

# The PATH, then the places that installers use.
function Find-Python {
    $onPath = Get-Command python3, python, py -All -CommandType Application -ErrorAction Ignore
    $usual = Get-Item -ErrorAction Ignore -Path @(
        "$HOME/AppData/Local/Programs/Python/Python3*/python.exe"
        "$HOME/AppData/Roaming/uv/python/*/python.exe"
        "$env:ProgramFiles/Python3*/python.exe"
        "$HOME/mini*3/python.exe"
        "$HOME/anaconda3/python.exe"
    )
    foreach ($python in @($onPath.Path) + @($usual.FullName)) {
        if ($python -and (Test-Python $python)) { return $python }
    }
}

function Get-LastPython {
    $cache = if ($env:XDG_CACHE_HOME) { $env:XDG_CACHE_HOME } else { "$HOME/AppData/Local" }
    $python = Get-Content -LiteralPath "$cache/cookiecutter-pmm/python" -Encoding UTF8 -ErrorAction Ignore
    if ($python -and (Test-Python $python)) { return $python }
}

# Left alone, PowerShell garbles all but ASCII on its way to and from a program.
$OutputEncoding = New-Object Text.UTF8Encoding $false
try { [Console]::OutputEncoding = $OutputEncoding } catch { } # there may be no console

# For run.py, when the Python that was given it is too old, and for the plugin.
if ($first -eq '--find-python') { return Find-Python }

$python = Get-LastPython
if (-not $python) { $python = Find-Python }
if ($python) {
    # As arguments, PowerShell 5.1 would drop empty texts and the quotation marks in the others.
    $typed = foreach ($argument in $args) {
        if ($argument -is [array]) { # 1,050 has become 1 and 50
            [Console]::Error.WriteLine('Error: put quotes around text that has a comma. Nothing was written')
            exit 2
        }
        if ($null -eq $argument) { '' } else { $argument.psobject.ToString() } # as typed: 007, not 7
    }
    $env:PMM_ARGUMENTS = ConvertTo-Json -InputObject @($typed)
    try {
        if ($MyInvocation.ExpectingInput) {
            $input | & $python -I -S "$PSScriptRoot/run.py"
        } else {
            & $python -I -S "$PSScriptRoot/run.py"
        }
    } finally {
        $env:PMM_ARGUMENTS = $null
    }
    exit $LASTEXITCODE
}

$cause = 'Project memory needs Python 3.10 or newer, and found none. Install it from python.org, and start a new session.'
$byHand = 'Until then, the protocols in CLAUDE.md can be followed by hand.'
if ($first -ne 'hook') {
    [Console]::Error.WriteLine("$cause $byHand")
    exit 2
}
if ([Console]::In.ReadToEnd() -match '"hook_event_name": *"SessionStart"') {
    $context = @{ hookEventName = 'SessionStart'; additionalContext = "$cause $byHand" }
    ConvertTo-Json -Compress @{ systemMessage = $cause; hookSpecificOutput = $context }
}
