"""Each format, from files written here in its layout."""

import csv
import io
import json
import unicodedata

import openpyxl
import pytest
from support import (
    DAY,
    EXPORT_HEADER,
    HOUR,
    MB,
    OFFICE_DIGITS,
    answer,
    digits,
    refusal,
    run,
    site_of,
)

from throttlelint import InputError
from throttlelint.model.week import parse_window

EXPORT = (
    EXPORT_HEADER
    + f'Internet,Any,,Internet,,True,False,MbitPerSec,1,False,"{digits(lambda *_: True)}"\n'
    + f'Büro,10.1.0.1,10.1.0.9,10.2.0.0,10.2.0.255,False,True,MbytePerSec,10,True,"{OFFICE_DIGITS}"\n'
)
HOSTS = "Name,IP Address,Site\nproxy,10.1.0.5,Zürich\nproxy,fd00::5,Zürich\nstore,10.2.0.10,Bern\n"
SUBNETS = "Name,Subnet,Site\nlan,10.1.0.0/24,Zürich\n"
JOBS = "Name,From,To,Size,Start\nTäglich,10.1.0.5,internet,5 GB,mon-fri 22:00\n"


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def delimited(text, separator):
    return "".join(separator.join(row) + "\n" for row in cells(text))


def as_workbook(text):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our list"], [], *cells(text)]:
        book.active.append(
            [
                int(cell) if cell.isdigit() else {"True": True, "False": False}.get(cell, cell)
                for cell in row
            ]
        )
    book.save(data)
    return data.getvalue()


def with_header(text, change):
    header, _, rest = text.partition("\n")
    return f"{change(header)}\n{rest}"


SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "semicolons": lambda text: "sep=;\n" + delimited(text, ";"),
    "tabs": lambda text: delimited(text, "\t"),
    "bars and spaces": lambda text: delimited(text, " | "),
    "upper case": lambda text: with_header(text, str.upper),
    "title": lambda text: "#TYPE Some.Thing\nOur list, January\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "german excel": lambda text: text.replace("True", "WAHR").replace("False", "FALSCH"),
    "another column": lambda text: with_header(
        text.replace("\n", ",x\n"), lambda h: h[:-1] + "Owner"
    ),
    "markdown": lambda text: (
        "```\n" + with_header(delimited(text, "|"), lambda h: h + "\n---|---") + "```"
    ),
    "old macOS": lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r"),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize(
    "text", [EXPORT, HOSTS, SUBNETS, JOBS], ids=["rules", "hosts", "subnets", "jobs"]
)
def test_a_table_reads_the_same_however_it_was_saved(text, way):
    assert site_of(SAVED_AS[way](text)) == site_of(text)


def test_a_cell_that_is_merged_down_holds_for_each_row():
    book, data = openpyxl.load_workbook(io.BytesIO(as_workbook(HOSTS))), io.BytesIO()
    book.active.merge_cells("A4:A5")
    book.save(data)
    assert site_of(data.getvalue()) == site_of(HOSTS)


def test_an_export_keeps_switched_off_values_out_and_knows_its_lines():
    internet, office = site_of(EXPORT).rules
    assert (internet.limit, internet.encrypt, internet.is_internet_rule) == (None, True, True)
    assert (office.limit, office.window, office.origin.line) == (
        10 * MB,
        parse_window("mon-fri 08:00-18:00"),
        3,
    )
    assert office.otherwise_unknown


def objects():
    header, *rows = cells(EXPORT)
    return [dict(zip(header, row, strict=True)) for row in rows]


def clixml():
    def element(key, value):
        nested = key in ("ThrottlingUnit", "ThrottlingWindowEnabled", "ThrottlingWindowOptions")
        return (
            f'<Obj N="{key}"><ToString>{value}</ToString></Obj>'
            if nested
            else f'<S N="{key}">{value}</S>'
        )

    body = "".join(
        f"<Obj><Props>{''.join(element(*item) for item in one.items())}</Props></Obj>"
        for one in objects()
    )
    return f'<Objs xmlns="http://schemas.microsoft.com/powershell/2004/04">{body}</Objs>'.encode(
        "utf-16"
    )


def format_list():
    def line(key, value):
        return f"{key:<23} : " + ("\n" + " " * 26).join(
            value[at : at + 53] for at in range(0, len(value), 53)
        )

    return "\n\n".join("\n".join(line(*item) for item in one.items()) for one in objects())


def rest_rules():
    def rule(one):
        hours = one["ThrottlingWindowOptions"].split(",")
        days = ["Sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
        window = [
            {"day": day, "hours": ",".join(hours[24 * n : 24 * n + 24])}
            for n, day in enumerate(days)
        ]
        fields = {
            k[0].lower() + k[1:]: {"True": True, "False": False}.get(v, v) for k, v in one.items()
        }
        return fields | {"throttlingWindowOptions": {"days": window[::-1]}}

    return json.dumps({"trafficRules": list(map(rule, objects()))}).replace(
        "MbitPerSec", "MbitPerSpec"
    )


def powershell_json():
    flag = "ThrottlingWindowEnabled"
    return json.dumps([one | {flag: {"IsPresent": one[flag] == "True"}} for one in objects()])


@pytest.mark.parametrize("form", [clixml, format_list, rest_rules, powershell_json])
def test_every_form_of_export_gives_the_same_rules(form):
    assert site_of(form()).rules == site_of(EXPORT).rules


@pytest.mark.parametrize(
    "lossy",
    [
        json.dumps(objects()[1] | {"ThrottlingUnit": 1}),
        json.dumps(objects()[1] | {"ThrottlingWindowOptions": {}}),
        "SourceIPStart SourceIPEnd TargetIPStart\n------------- ----------- -------------\nAny\n",
    ],
)
def test_an_export_that_lost_a_setting_is_not_guessed_at(lossy):
    with pytest.raises(InputError, match="Export-Csv"):
        site_of(lossy)


INVENTORIES = {
    "netbox csv": (
        "IP Address,VRF,Status,Role,Tenant,Assigned,DNS "
        "name,Description\n10.1.0.5/24,,Active,,,True,web,\n"
    ),
    "netbox api": json.dumps(
        {
            "results": [
                {
                    "address": "10.1.0.5/24",
                    "dns_name": "",
                    "assigned_object": {"device": {"name": "web"}},
                }
            ]
        }
    ),
    "rvtools": (
        "VM,Powerstate,Network,IPv4 Address,IPv6 Address,Host\nweb,on,lan,10.1.0.5,unknown,esx1\n"
    ),
    "phpipam": (
        "Section,IP Address,Hostname,Description,VRF,Subnet\nIT,10.1.0.5,web,,,10.1.0.0/24\n"
    ),
    "ipconfig": (
        "Windows IP Configuration\n\n   Host Name . . . . : web\n\nEthernet adapter A:\n\n   "
        "IPv4 Address. . . : 10.1.0.5(Preferred)\n   Subnet Mask . . . : 255.255.255.0\n   Default Gateway . : 10.1.0.1\n   DNS Servers . . . : 10.1.0.2\n                       10.1.0.3\n"
    ),
    "get-netipaddress": "IPAddress,InterfaceAlias,PrefixLength\n10.1.0.5,Ethernet,24\n127.0.0.1,Loopback,8\n",
    "ip -j": json.dumps(
        [
            {
                "ifname": "eth0",
                "addr_info": [{"family": "inet", "local": "10.1.0.5", "prefixlen": 24}],
            }
        ]
    ),
    "aix": (
        "en0: flags=1e080863<UP,BROADCAST>\n        inet 10.1.0.5 netmask 0xffffff00 broadcast "
        "10.1.0.255\n"
    ),
    "ip -c": "2: eth0: <UP>\n    inet\xa0\x1b[35m10.1.0.5\x1b[0m/24 brd 10.1.0.255 scope global eth0\n",
    "hosts": "127.0.0.1 localhost\n10.1.0.5  web www  # the server\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", INVENTORIES)
def test_inventories(form, encoding, write):
    path = write("web.txt", INVENTORIES[form].replace("\n", "\r\n").encode(encoding))
    (host,) = answer("convert", path)["hosts"]
    addresses = [one.partition("/")[0] for one in host["addresses"] if not one.startswith("127.")]
    assert (host["name"], addresses) == ("web", ["10.1.0.5"])


HEALTH_CHECK = {
    "Servers": "Id,Name,ApiVersion\ns1,proxy.corp.example,V1\ns2,store.corp.example,V1\n",
    "Proxies": "Id,Name,HostId,Host,MaxTasksCount,IsDisabled\np1,A,s1,Veeam.Backup.Core.Common.CHost,4,False\np2,B,s2,,2,True\n",
    "SOBRExtents": "Id,Name,HostId,SOBR_Name,Options(maxtasks),Options(CombinedDataRateLimit)\nr1,extent,s2,pool,6,200\n",
    "Jobs": (
        'Name,JobType,RepoName,ScheduleOptions\nvms,Backup,pool,"Start time: [1/4/2027 '
        '10:00:00 PM], Daily options: [Enabled: True, DayNumberInMonth: WeekDays, Days: Monday]"\n'
    ),
    "regkeys": "KeyName,Value\nCloudConnectQuotaAllocationMode,2\n",
    "CloudTenants": 'Name,SaltedPassword,ThrottlingEnabled,ThrottlingValue,ThrottlingUnit,MaxConcurrentTask\nacme,s3cret,True,"1,5",MbytePerSec,3\n',
    "Sessions": "JobName,VMName,CreationTime,BackupSizeGB\nvms,a,monday,2\nvms,b,monday,2\n",
    "Licence": "Edition,Sockets\nPlus,4\n",
}


def test_a_health_check_folder_is_joined_into_a_site(write, tmp_path):
    for name, text in HEALTH_CHECK.items():
        write(f"vbr_{name}.csv", text)
    write("hosts.csv", "host,ip\nPROXY,10.1.0.5\n")
    result = run("convert", tmp_path, "--format", "json")
    site = result.json
    assert site["jobs"] == [
        {
            "name": "vms",
            "from": "proxy.corp.example",
            "to": "extent",
            "size": "2 GiB",
            "start": "mon-fri 22:00",
        }
    ]
    assert site["hosts"][0] == {
        "name": "proxy.corp.example",
        "addresses": ["10.1.0.5"],
        "max_tasks": 4,
    }
    assert site["repositories"] == [
        {"name": "extent", "host": "store.corp.example", "limit": "200 MB/s", "max_tasks": 6}
    ]
    assert (site["quota_mode"], site["tenants"][0]["limit"]) == (2, "12 Mbps")
    assert "Passed over 1 file" in result.err
    assert "s3cret" not in result.out + result.err
    (job,) = answer("predict", tmp_path)["periods"][0]["jobs"]
    assert (job["rate"], job["unknown"]) == (None, True)
    assert "cap unknown" in run("predict", tmp_path).out


def test_the_site_file_wins_and_addresses_add_up():
    site = site_of(
        "rules: [{name: büro, otherwise: 20 MB/s}]\nhosts: [{name: STORE, addresses: 10.9.0.1}]",
        EXPORT,
        HOSTS,
    )
    assert (site.rules[1].limit, site.rules[1].otherwise, site.rules[1].otherwise_unknown) == (
        10 * MB,
        20 * MB,
        False,
    )
    assert list(map(str, site.hosts[1].addresses)) == ["10.9.0.1", "10.2.0.10"]


def test_hours_outside_an_exported_window_are_never_called_unlimited(write):
    question = (
        write("rules.csv", EXPORT),
        "--from",
        "10.1.0.5",
        "--to",
        "10.2.0.5",
        "--at",
        "sun 12:00",
    )
    for command in ("explain", "predict"):
        text = run(command, *question).out
        assert "no limit shown in the export" in text
        assert "--otherwise" in text
    assert (
        answer("predict", *question, "--otherwise", "Büro=20 MB/s")["periods"][0]["jobs"][0]["rate"]
        == 20 * MB
    )


@pytest.mark.parametrize(
    "other", [EXPORT.replace("MbytePerSec,10", "MbytePerSec,20"), EXPORT.replace("Büro", "Lager")]
)
def test_two_servers_or_two_dates_are_not_merged(other):
    with pytest.raises(InputError, match=r"diff.*--each"):
        site_of(EXPORT, other)


def test_yaml_keeps_clock_times_and_ipv6_as_typed():
    site = site_of(
        "hosts: [{name: a, addresses: [1:2:3:4:5:6:7:8]}]\njobs:\n  - name: j\n    start: 22:00\n"
    )
    assert (str(site.hosts[0].addresses[0]), site.jobs[0].start[:2]) == (
        "1:2:3:4:5:6:7:8",
        (22 * HOUR, DAY + 22 * HOUR),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "hosts:\n  - name: a\n    adresses: [10.0.0.1]",
            ':3: "adresses" is not a key of a host.\nremedy: Did you mean "addresses"',
        ),
        ("hosts: []\nhosts: []", ':2: the key "hosts" is given twice'),
        (
            "hosts: [{name: a}]\njobs:\n  - {name: j, from: a, to: b}",
            ':3: job "j", to: no host or repository is named "b"',
        ),
        (
            "links: [{between: [10.0.0.0-10.0.0.9, 10.0.0.5-10.0.0.20], capacity: 1 Gbps}]",
            "overlap",
        ),
        ("jobs: [{name: a, after: b}, {name: b, after: a}]", "itself"),
        ("rules: [{source: any, target: internet, limit: 100}]", "100 Mbit/s or 100 MB/s"),
        ("name,ip\na,10.0.0.1\nb,010.0.0.2\n", ':3: host "b", addresses: "010.0.0.2" is ambiguous'),
        ('name,ip\na,"10.0.0.1\nb,10.0.0.2\n', "quote"),
        (EXPORT.replace('True,"0,', 'True,"2,'), "sun 00:00"),
        (EXPORT_HEADER, "nothing usable"),
        ("", "empty"),
        ("Dear all,\nsee below.", "no format"),
    ],
)
def test_bad_input_gets_its_line_and_cause(content, message, write):
    assert message in refusal("convert", write("input", content))


FLOW = "10.1.0.0/24,10.2.0.0/24"


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (f"Source,Target,Limit Mbps\n{FLOW},10", f"source,target,limit\n{FLOW},10 Mbps"),
        (
            f"Source,Target,Max bandwidth (MB/s),Days,Start,End\n{FLOW},10,Mon-Fri,08:00,18:00",
            f"source,target,limit,window\n{FLOW},10 MB/s,mon-fri 08:00-18:00",
        ),
        (f"Source,Target,Limit,Enabled\n{FLOW},10 Mbps,No", f"source,target,limit\n{FLOW},"),
        (
            "Name,IP,Backup IP,Gateway IP\na,10.1.0.5,100.64.0.1,10.1.0.1",
            "name,ip\na,[10.1.0.5 100.64.0.1]",
        ),
        (
            "Name,From,To,Size in GB,Days,Start Time,Deadline (h)\nj,10.0.0.1,internet,5,Sat,22:00,8",
            "name,from,to,size,start,deadline\nj,10.0.0.1,internet,5 GB,sat 22:00,8h",
        ),
        (
            "Name,From,To,Start,Enabled\nj,10.0.0.1,internet,22:00,no",
            "name,from,to\nj,10.0.0.1,internet",
        ),
        (HEALTH_CHECK["Jobs"].replace("10:00:00 PM", "오후 10:00:00"), HEALTH_CHECK["Jobs"]),
    ],
)
def test_columns_that_people_add_are_read(typed, plain):
    assert site_of(typed) == site_of(plain)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (f"Source,Target,Encrypt,Top speed\n{FLOW},yes,10 Mbps", 'column 4 .* suggests "limit"'),
        ("Name;From;To;Size (GB)\nj;10.0.0.1;internet;1.500", "ambiguous"),
        ("Name,IP\nstore,10.1.0.10\n,100.64.1.1", 'belongs to "store"'),
        (
            "SourceIPStart,TargetIPStart,ThrottlingValue,ThrottlingUnit\nAny,Internet,1,MbitPerSec",
            "ThrottlingEnabled",
        ),
    ],
)
def test_a_doubtful_table_is_not_guessed_at(typed, cause):
    with pytest.raises(InputError, match=cause):
        site_of(typed)


def test_a_site_files_size_replaces_a_tables_disks():
    (job,) = site_of(
        "jobs: [{name: j, size: 9 GB}]", "name,from,to,disks\nj,10.0.0.1,internet,5 GB"
    ).jobs
    assert job.stream_sizes() == (9e9,)


def test_a_table_of_street_addresses_in_a_folder_is_passed_over(write, tmp_path):
    write("rules.csv", EXPORT)
    write("offices.csv", "Name,Address\nHead office,1 High Street\n")
    assert "Passed over 1 file" in run("lint", tmp_path).err
