#Requires -Version 5.1
<#
.SYNOPSIS
Adds the traffic rules below to a Veeam backup server. Written by throttlelint: read it first.

.DESCRIPTION
It stops if the rule to replace differs from the export. It adds the new rules, reads them back,
and only then switches the old rule's throttling off. If a step fails, it takes back what it added.
It never switches encryption off, and is safe to run twice.

.EXAMPLE
.\change.ps1 -WhatIf    # Show the steps, and change nothing.

.EXAMPLE
.\change.ps1 -Rollback  # Switch the old rule's throttling on again, and remove the new rules.
#>
[CmdletBinding(SupportsShouldProcess = $true)]
param([switch]$Rollback)

$ErrorActionPreference = 'Stop'
Set-StrictMode -Off  # Older servers lack some properties.

# Hours has a digit for each hour from Sunday 00:00; 1 is throttled. Without it, all hours are.
# RULES

$BytesPerSecond = @{ MbitPerSec = 125000; MbytePerSec = 1000000; KbytePerSec = 1000 }

function Format-Range($First, $Last) {
    $ends = foreach ($end in "$First", "$Last") {
        $address = $null
        if ([ipaddress]::TryParse($end, [ref]$address)) { "$address" } elseif ($end) { $end }
    }
    $ends -join '-'
}

function Format-Side($Rule) {
    $source = Format-Range $Rule.SourceIPStart $Rule.SourceIPEnd
    $target = Format-Range $Rule.TargetIPStart $Rule.TargetIPEnd
    ($source, $target | Sort-Object) -join ' and '
}

function Test-On($Flag) { "$Flag" -eq 'True' }

# The names of the settings in which a rule of the server differs from a table above.
function Get-Difference($Rule, $Wanted, [bool]$Throttling = $Wanted.Value -gt 0) {
    if ((Format-Side $Rule) -ne (Format-Side $Wanted)) { 'ranges' }
    if ((Test-On $Rule.EncryptionEnabled) -ne $Wanted.Encrypt) { 'encryption' }
    if ((Test-On $Rule.ThrottlingEnabled) -ne $Throttling) { return 'throttling' }
    if (-not $Throttling) { return }
    $rate = [decimal]$Rule.ThrottlingValue * $BytesPerSecond["$($Rule.ThrottlingUnit)"]
    if ($rate -ne [decimal]$Wanted.Value * $BytesPerSecond[$Wanted.Unit]) { 'limit' }
    if ((Test-On $Rule.RestoreThrottlingAllowed) -ne $Wanted.Restores) { 'restore throttling' }
    $hours = $wantedHours = '1' * 168
    if (Test-On $Rule.ThrottlingWindowEnabled) { $hours = "$($Rule.ThrottlingWindowOptions)" -replace '[,\s]' }
    if ($Wanted.Hours) { $wantedHours = $Wanted.Hours }
    if ($hours -ne $wantedHours) { 'hours' }
}

function Assert-Same($Rule, $Wanted, $Problem, [bool]$Throttling = $Wanted.Value -gt 0) {
    if (-not $Rule) { throw "Rule '$($Wanted.Name)' is not on the server." }
    $differences = @(Get-Difference $Rule $Wanted $Throttling)
    if ($differences) { throw "Rule '$($Wanted.Name)' ${Problem}: $($differences -join ', ')." }
}

# The server's rules by exact name. The cmdlet's own -Name would read * and [ ] as wildcards.
function Get-RuleByName {
    $byName = New-Object System.Collections.Hashtable ([StringComparer]::Ordinal)
    foreach ($rule in Get-VBRNetworkTrafficRule) { $byName["$($rule.Name)"] += @($rule) }
    $byName
}

function Select-Named($ByName, $Name) {
    if ($ByName[$Name].Count -gt 1) { throw "Several rules are named '$Name'. Rename all but one." }
    if ($ByName[$Name]) { $ByName[$Name][0] }
}

# The old rule is known by its ranges, since an export may have no names.
function Get-OldRule {
    $sides = Format-Side $OldRule
    $found = @(foreach ($rule in Get-VBRNetworkTrafficRule) {
        if ((Format-Side $rule) -eq $sides -and $NewRules.Name -cnotcontains $rule.Name) { $rule }
    })
    if ($found.Count -gt 1) {
        $found = @($found | Where-Object { [string]::Equals($_.Name, $OldRule.Name) })
    }
    if ($found.Count -ne 1) {
        throw "The server differs from the export: it has no single rule for $sides. Export it again."
    }
    $found[0]
}

function Add-Rule($Wanted) {
    $settings = @{
        Name             = $Wanted.Name
        SourceIPStart    = $Wanted.SourceIPStart
        SourceIPEnd      = $Wanted.SourceIPEnd
        TargetIPStart    = $Wanted.TargetIPStart
        TargetIPEnd      = $Wanted.TargetIPEnd
        EnableEncryption = $true
        EnableThrottling = $true
        ThrottlingUnit   = $Wanted.Unit
        ThrottlingValue  = $Wanted.Value
    }
    if ($Wanted.Restores) { $settings.AllowRestoreThrottling = $true }
    if ($Wanted.Hours) {
        $settings.EnableThrottlingWindow = $true
        $settings.ThrottlingWindowOptions = New-VBRBackupWindowOptions -Enabled `
            -FromDay $Wanted.FromDay -ToDay $Wanted.ToDay -FromHour $Wanted.FromHour -ToHour $Wanted.ToHour
    }
    Add-VBRNetworkTrafficRule @settings | Out-Null
}

function Switch-OldThrottling([bool]$On) {
    Set-VBRNetworkTrafficRule -Rule (Get-OldRule) -EnableThrottling:$On | Out-Null
    Assert-Same (Get-OldRule) $OldRule 'was not stored as asked' $On
}

function Remove-Rule($Unwanted) {
    $byName = Get-RuleByName
    foreach ($wanted in $Unwanted) {
        $rule = Select-Named $byName $wanted.Name
        if ($rule) { Remove-VBRNetworkTrafficRule -Rule $rule -Confirm:$false | Out-Null }
    }
}

# Look at everything before changing anything.
$byName = Get-RuleByName
$present, $missing = @(), @()
foreach ($wanted in $NewRules) {
    $rule = Select-Named $byName $wanted.Name
    if (-not $rule) { $missing += $wanted; continue }
    Assert-Same $rule $wanted 'is already on the server, but differs in'
    $present += $wanted
}
$switchedOff = $false
if ($OldRule) {
    $old = Get-OldRule
    $switchedOff = $OldRule.Value -gt 0 -and -not (Test-On $old.ThrottlingEnabled)
    # Throttling that is off is this script's own doing only if its rules are there.
    $ours = $switchedOff -and ($Rollback -or $present.Count -gt 0)
    Assert-Same $old $OldRule 'differs from the export in' ($OldRule.Value -gt 0 -and -not $ours)
}

if ($Rollback) {
    if ($switchedOff) {
        if ($PSCmdlet.ShouldProcess($OldRule.Name, 'Switch throttling on')) { Switch-OldThrottling $true }
        elseif (-not $WhatIfPreference) { return }
    }
    Remove-Rule @($present | Where-Object { -not $_.InExport -and $PSCmdlet.ShouldProcess($_.Name, 'Remove rule') })
    if (-not $WhatIfPreference) { 'Rolled back.' }
    return
}

$added, $switching = @(), $false
try {
    foreach ($wanted in $missing) {
        if ($PSCmdlet.ShouldProcess($wanted.Name, "Add rule for $(Format-Side $wanted)")) {
            $added += $wanted
            Add-Rule $wanted
        }
    }
    if (-not $WhatIfPreference) {
        $byName = Get-RuleByName
        foreach ($wanted in $NewRules) {
            Assert-Same (Select-Named $byName $wanted.Name) $wanted 'was not stored as asked'
        }
    }
    if ($OldRule.Value -gt 0 -and -not $switchedOff -and $PSCmdlet.ShouldProcess($OldRule.Name, 'Switch throttling off')) {
        $switching = $true
        Switch-OldThrottling $false
    }
}
catch {
    $failure = $_
    try {
        # The new rules go only once the old one is known to throttle.
        if ($switching -and -not (Test-On (Get-OldRule).ThrottlingEnabled)) { Switch-OldThrottling $true }
        Remove-Rule $added
        Write-Warning 'A step failed, so the rules that this run added were removed again.'
    }
    catch { Write-Warning "A step failed, and so did taking it back ($_). Check the rules in the console." }
    throw $failure
}
if (-not $WhatIfPreference) { "Done: added $($added.Count) of $($NewRules.Count) rules; the rest were there." }
