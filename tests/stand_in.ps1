# Stand-ins for Veeam's cmdlets. They keep state, and take only the documented parameters.
$ErrorActionPreference = 'Stop'
enum VBRSpeedUnit { MbitPerSec; MbytePerSec; KbytePerSec }
class VBRBackupWindowOptions {
    [int[]]$Hours
    [string] ToString() { return $this.Hours -join ',' }
}

function Reset-Server($Export) {
    $global:Fault = @{}
    $global:Changes = 0
    $global:Rules = [Collections.ArrayList]@(foreach ($row in Import-Csv -LiteralPath $Export) {
        $rule = New-Rule
        foreach ($key in 'Name', 'SourceIPStart', 'SourceIPEnd', 'TargetIPStart', 'TargetIPEnd') { $rule.$key = $row.$key }
        foreach ($key in 'EncryptionEnabled', 'ThrottlingEnabled', 'ThrottlingWindowEnabled') { $rule.$key = $row.$key -eq 'True' }
        $rule.ThrottlingUnit = [VBRSpeedUnit]$row.ThrottlingUnit
        $rule.ThrottlingValue = [int]$row.ThrottlingValue
        $rule.ThrottlingWindowOptions = [VBRBackupWindowOptions]@{ Hours = $row.ThrottlingWindowOptions -split ',' }
        $rule
    })
}

function New-Rule {
    [pscustomobject]@{
        Id = [guid]::NewGuid(); Name = ''; SourceIPStart = ''; SourceIPEnd = ''; TargetIPStart = ''; TargetIPEnd = ''
        EncryptionEnabled = $false; ThrottlingEnabled = $false; ThrottlingUnit = [VBRSpeedUnit]0; ThrottlingValue = 1
        ThrottlingWindowEnabled = $false; ThrottlingWindowOptions = [VBRBackupWindowOptions]@{ Hours = @(1) * 168 }
        RestoreThrottlingAllowed = $false
    }
}

function Update-Rule($Rule, $Parameters) {
    if (++$global:Changes -eq $global:Fault.AtChange) { throw 'The server is busy.' }
    $properties = @{
        EnableEncryption = 'EncryptionEnabled'; EnableThrottling = 'ThrottlingEnabled'
        EnableThrottlingWindow = 'ThrottlingWindowEnabled'; AllowRestoreThrottling = 'RestoreThrottlingAllowed'
    }
    foreach ($key in $Parameters.Keys -ne 'Rule') {
        if ($properties[$key]) { $Rule.($properties[$key]) = [bool]$Parameters[$key] } else { $Rule.$key = $Parameters[$key] }
    }
}

function Get-VBRNetworkTrafficRule { [CmdletBinding()] param() foreach ($rule in $global:Rules) { $rule.PSObject.Copy() } }

function Add-VBRNetworkTrafficRule {
    [CmdletBinding()]
    param(
        [Parameter(Mandatory)][string]$Name,
        [Parameter(Mandatory)][ipaddress]$SourceIPStart, [Parameter(Mandatory)][ipaddress]$SourceIPEnd,
        [Parameter(Mandatory)][ipaddress]$TargetIPStart, [Parameter(Mandatory)][ipaddress]$TargetIPEnd,
        [switch]$EnableEncryption, [switch]$EnableThrottling, [VBRSpeedUnit]$ThrottlingUnit, [int]$ThrottlingValue,
        [switch]$EnableThrottlingWindow, [VBRBackupWindowOptions]$ThrottlingWindowOptions, [switch]$AllowRestoreThrottling
    )
    $rule = New-Rule
    Update-Rule $rule $PSBoundParameters
    [void]$global:Rules.Add($rule)
    $rule
}

function Set-VBRNetworkTrafficRule {
    [CmdletBinding()] param([Parameter(Mandatory)]$Rule, [switch]$EnableThrottling)
    Update-Rule ($global:Rules | Where-Object Id -EQ $Rule.Id) $PSBoundParameters
}

function Remove-VBRNetworkTrafficRule {
    [CmdletBinding(SupportsShouldProcess, ConfirmImpact = 'High')] param([Parameter(Mandatory)]$Rule)
    if ($Rule.TargetIPStart -eq 'Internet') { throw 'The Internet rule cannot be deleted.' }
    if ($PSCmdlet.ShouldProcess($Rule.Name)) {
        $global:Changes++
        $global:Rules.Remove(($global:Rules | Where-Object Id -EQ $Rule.Id))
    }
}

function New-VBRBackupWindowOptions {
    [CmdletBinding()]
    param([DayOfWeek]$FromDay, [DayOfWeek]$ToDay, [ValidateRange(0, 23)][int]$FromHour, [ValidateRange(0, 23)][int]$ToHour, [switch]$Enabled)
    if ($FromDay -gt $ToDay -or $FromHour -gt $ToHour) { throw 'A reversed window is read unpredictably.' }
    [VBRBackupWindowOptions]@{ Hours = foreach ($day in 0..6) { foreach ($hour in 0..23) {
        $inside = $day -ge [int]$FromDay -and $day -le [int]$ToDay -and $hour -ge $FromHour -and $hour -le $ToHour
        [int]($inside -eq ($Enabled -xor [bool]$global:Fault.Inverts))
    } } }
}

function Get-VBRPreferredNetwork { [pscustomobject]@{ IpAddress = '10.2.0.0'; SubnetMask = '255.255.0.0'; CIDRNotation = '10.2.0.0/16' } }
function Get-VBRServer {
    [pscustomobject]@{ Id = 'a1'; Name = 'proxy.corp.example'; ApiVersion = 'Unknown' }
    [pscustomobject]@{ Id = 'a2'; Name = 'store.corp.example'; ApiVersion = 'Unknown' }
    [pscustomobject]@{ Id = 'a3'; Name = 'gone.corp.example'; ApiVersion = 'Unknown' }
}
function Get-VBRViProxy { [pscustomobject]@{ Id = 'p1'; Name = 'Proxy'; HostId = 'a1'; MaxTasksCount = 2; IsDisabled = $false } }
function Get-VBRHvProxy { throw 'Hyper-V is not installed.' }
function Get-VBRBackupRepository([switch]$ScaleOut) {
    $options = [pscustomobject]@{ MaxTaskCount = 4; IsTaskCountUnlim = $false; CombinedDataRateLimit = 0 }
    $plain = [pscustomobject]@{ Id = 'r1'; Name = 'Main'; HostId = 'a2'; Type = 'WinLocal'; Options = $options }
    if (-not $ScaleOut) { return $plain }
    $plain.Id, $plain.Name = 'r2', 'Extent'
    [pscustomobject]@{ Id = 's1'; Name = 'Pool'; EnableCapacityTier = $false; Extent = @([pscustomobject]@{ Repository = $plain }) }
}
function Get-VBRJob {
    [CmdletBinding()] param()
    foreach ($target in 'r1', 's1') {
        [pscustomobject]@{
            Name = "VMs to $target"; JobType = 'Backup'; IsScheduleEnabled = $true; Info = [pscustomobject]@{ TargetRepositoryId = $target }
            ScheduleOptions = 'Start time: [01/04/2027 22:00:00], Daily options: [Enabled: True, DayNumberInMonth: Everyday, Days: Monday]'
        }
    }
}
function Get-VBRJobProxy { [CmdletBinding()] param($Job) Get-VBRViProxy }
function Get-VBRCloudTenant {
    [pscustomobject]@{
        Name = 'acme'; SaltedPassword = 's3cret'; ThrottlingEnabled = $true; ThrottlingValue = [decimal]1.5
        ThrottlingUnit = [VBRSpeedUnit]1; MaxConcurrentTask = 3
    }
}
function Get-ItemProperty { [pscustomobject]@{ CloudConnectQuotaAllocationMode = 2; SqlPassword = 's3cret' } }
function Resolve-DnsName($Name) {
    $address = @{ 'proxy.corp.example' = '10.2.0.5'; 'store.corp.example' = '10.1.0.10' }[$Name]
    if (-not $address) { throw 'No such name.' }
    [pscustomobject]@{ IPAddress = $address; Section = 'Answer' }, [pscustomobject]@{ IPAddress = '10.9.9.9'; Section = 'Additional' }
}
