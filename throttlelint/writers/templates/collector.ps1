#Requires -Version 5.1
<#
.SYNOPSIS
Exports what throttlelint needs from a Veeam backup server into one folder. Run it on that server.

.DESCRIPTION
It changes nothing on the server, and writes only the columns named below: no password, key or hash.
A part that fails is reported, and the others are still written.
#>
param([string]$Folder = "veeam-export-$(Get-Date -Format yyyyMMdd-HHmmss)")

$ErrorActionPreference = 'Stop'
Set-StrictMode -Off  # Older servers lack some properties.
# Files of two dates in one folder would describe a server that never was.
if ((Test-Path -LiteralPath $Folder) -and (Get-ChildItem -LiteralPath $Folder)) {
    throw "$Folder is not empty. Give another -Folder."
}
$Folder = (New-Item -ItemType Directory -Force -Path $Folder).FullName
$culture = Get-Culture
[Threading.Thread]::CurrentThread.CurrentCulture = [cultureinfo]::InvariantCulture
$hostNames = New-Object System.Collections.ArrayList

function Save($Name, [scriptblock]$Rows) {
    try {
        $found = @(& $Rows)
        if ($found) { $found | Export-Csv -LiteralPath (Join-Path $Folder "$Name.csv") -NoTypeInformation -Encoding UTF8 }
    }
    catch { Write-Warning "Could not export ${Name}: $_" }
}

function Column($Name, [scriptblock]$Value) { @{ Name = $Name; Expression = $Value } }

$repositoryColumns = 'Id', 'Name', 'HostId', 'Type',
    (Column 'Options(maxtasks)' { $_.Options.MaxTaskCount }),
    (Column 'Options(Unlimited Tasks)' { $_.Options.IsTaskCountUnlim }),
    (Column 'Options(CombinedDataRateLimit)' { $_.Options.CombinedDataRateLimit }),
    (Column 'gatewayHosts' { $_.GetActualGateways().Name -join ' ' })
$proxyColumns = 'Id', 'Name', 'HostId', (Column 'Host' { $_.Host.Name }), 'MaxTasksCount', 'IsDisabled'

Save rules {
    Get-VBRNetworkTrafficRule | Select-Object Name, SourceIPStart, SourceIPEnd, TargetIPStart, TargetIPEnd,
        EncryptionEnabled, ThrottlingEnabled, ThrottlingUnit, ThrottlingValue, ThrottlingWindowEnabled,
        ThrottlingWindowOptions, RestoreThrottlingAllowed
}
Save preferred-networks { Get-VBRPreferredNetwork | Select-Object IpAddress, SubnetMask, CIDRNotation }
Save servers {
    Get-VBRServer | Select-Object Id, Name, ApiVersion | ForEach-Object { [void]$hostNames.Add($_.Name); $_ }
}
Save vmware-proxies { Get-VBRViProxy | Select-Object $proxyColumns }
Save hyper-v-proxies { Get-VBRHvProxy | Select-Object $proxyColumns }
Save repositories { Get-VBRBackupRepository | Select-Object $repositoryColumns }
Save scale-out-repositories {
    Get-VBRBackupRepository -ScaleOut | Select-Object Id, Name, EnableCapacityTier, OffloadWindowOptions
}
Save extents {
    foreach ($scaleOut in Get-VBRBackupRepository -ScaleOut) {
        foreach ($extent in $scaleOut.Extent) {
            $extent.Repository | Select-Object ($repositoryColumns + (Column 'SOBR_Name' { $scaleOut.Name }))
        }
    }
}
Save jobs {
    Get-VBRJob -WarningAction SilentlyContinue | Select-Object Name, JobType, RepoName, ScheduleOptions,
        (Column 'RepositoryId' { $_.Info.TargetRepositoryId }),
        (Column 'ProxyIds' { (Get-VBRJobProxy -Job $_ -WarningAction SilentlyContinue).Id -join ' ' }),
        (Column 'IsJobEnabled' { $_.IsScheduleEnabled }),
        (Column 'IsScheduleDisabled' { $_.Options.JobOptions.RunManually })
}
Save tenants {
    Get-VBRCloudTenant | Select-Object Name, ThrottlingEnabled, ThrottlingValue, ThrottlingUnit, MaxConcurrentTask
}
Save quota-mode {
    $mode = (Get-ItemProperty 'HKLM:\SOFTWARE\Veeam\Veeam Backup and Replication').CloudConnectQuotaAllocationMode
    [pscustomobject]@{ KeyName = 'CloudConnectQuotaAllocationMode'; Value = [int]$mode }
}
Save addresses {
    foreach ($name in $hostNames | Sort-Object -Unique) {
        if ($name -as [ipaddress]) { continue }
        try {
            $addresses = if (Get-Command Resolve-DnsName -ErrorAction SilentlyContinue) {
                Resolve-DnsName -Name $name | Where-Object { $_.IPAddress -and $_.Section -ne 'Additional' } |
                    ForEach-Object { $_.IPAddress }
            }
            else { [Net.Dns]::GetHostAddresses($name) }
            foreach ($address in $addresses) { [pscustomobject]@{ Name = $name; IPAddress = "$address" } }
        }
        catch { Write-Warning "Could not look up ${name}: $_" }
    }
}
[Threading.Thread]::CurrentThread.CurrentCulture = $culture
"Wrote $Folder. Next: throttlelint lint `"$Folder`""
