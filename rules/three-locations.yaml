# A sound site: three locations, thirty hosts, and nothing for `lint` to warn about.
version: 1
subnets:
  - {name: london-servers, network: 10.1.0.0/24, location: london}
  - {name: london-backup, network: 10.1.8.0/24, location: london}
  - {name: leeds-servers, network: 10.2.0.0/24, location: leeds}
  - {name: leeds-backup, network: 10.2.8.0/24, location: leeds}
  - {name: dublin-servers, network: 10.3.0.0/24, location: dublin}
  - {name: dublin-backup, network: 10.3.8.0/24, location: dublin}
preferred_networks: [london-backup, leeds-backup, dublin-backup]
hosts:
  - {name: lon-proxy1, addresses: [10.1.0.11/24, 10.1.8.11/24], max_tasks: 4}
  - {name: lon-proxy2, addresses: [10.1.0.12/24, 10.1.8.12/24], max_tasks: 4}
  - {name: lon-store, addresses: [10.1.0.20/24, 10.1.8.20/24], throughput: 900 MB/s}
  - {name: lon-esx1, addresses: [10.1.0.31/24]}
  - {name: lon-esx2, addresses: [10.1.0.32/24]}
  - {name: lon-esx3, addresses: [10.1.0.33/24]}
  - {name: lon-sql, addresses: [10.1.0.34/24]}
  - {name: lon-files, addresses: [10.1.0.35/24]}
  - {name: lon-dc, addresses: [10.1.0.36/24]}
  - {name: lon-vcenter, addresses: [10.1.0.37/24]}
  - {name: lee-proxy1, addresses: [10.2.0.11/24, 10.2.8.11/24], max_tasks: 4}
  - {name: lee-proxy2, addresses: [10.2.0.12/24, 10.2.8.12/24], max_tasks: 4}
  - {name: lee-store, addresses: [10.2.0.20/24, 10.2.8.20/24], throughput: 900 MB/s}
  - {name: lee-esx1, addresses: [10.2.0.31/24]}
  - {name: lee-esx2, addresses: [10.2.0.32/24]}
  - {name: lee-esx3, addresses: [10.2.0.33/24]}
  - {name: lee-sql, addresses: [10.2.0.34/24]}
  - {name: lee-files, addresses: [10.2.0.35/24]}
  - {name: lee-dc, addresses: [10.2.0.36/24]}
  - {name: lee-vcenter, addresses: [10.2.0.37/24]}
  - {name: dub-proxy1, addresses: [10.3.0.11/24, 10.3.8.11/24], max_tasks: 4}
  - {name: dub-proxy2, addresses: [10.3.0.12/24, 10.3.8.12/24], max_tasks: 4}
  - {name: dub-store, addresses: [10.3.0.20/24, 10.3.8.20/24], throughput: 900 MB/s}
  - {name: dub-esx1, addresses: [10.3.0.31/24]}
  - {name: dub-esx2, addresses: [10.3.0.32/24]}
  - {name: dub-esx3, addresses: [10.3.0.33/24]}
  - {name: dub-sql, addresses: [10.3.0.34/24]}
  - {name: dub-files, addresses: [10.3.0.35/24]}
  - {name: dub-dc, addresses: [10.3.0.36/24]}
  - {name: dub-vcenter, addresses: [10.3.0.37/24]}
repositories:
  - {name: london-repo, host: lon-store, max_tasks: 8}
  - {name: leeds-repo, host: lee-store, max_tasks: 8}
  - {name: dublin-repo, host: dub-store, max_tasks: 8}
links:
  - {name: london-leeds, between: [10.1.0.0/16, 10.2.0.0/16], capacity: 1 Gbps}
  - {name: london-dublin, between: [10.1.0.0/16, 10.3.0.0/16], capacity: 500 Mbps}
  - {name: uplink, between: [10.0.0.0/8, internet], capacity: 1 Gbps}
rules:
  - {name: Internet, source: any, target: internet, encrypt: true}
  - name: Cloud by day
    source: 10.1.0.0/16
    target: internet
    limit: 200 Mbps
    window: mon-fri 07:00-19:00
    otherwise: 800 Mbps
  - name: Leeds WAN
    source: 10.2.0.0/16
    target: 10.1.0.0/16
    limit: 300 Mbps
    window: mon-fri 07:00-19:00
    encrypt: true
  - name: Dublin WAN
    source: 10.3.0.0/16
    target: 10.1.0.0/16
    limit: 100 Mbps
    window: mon-fri 07:00-19:00
    otherwise: 400 Mbps
    encrypt: true
jobs:
  - {name: london-vms, from: [lon-proxy1, lon-proxy2], to: london-repo, streams: 12, size: 2.4 TB, stream_speed: 90 MB/s, start: "21:00", deadline: "06:00"}
  - {name: london-sql, from: lon-sql, to: london-repo, size: 20 GB, stream_speed: 120 MB/s, start: every 4h, deadline: 2h}
  - {name: leeds-vms, from: [lee-proxy1, lee-proxy2], to: leeds-repo, streams: 12, size: 900 GB, stream_speed: 90 MB/s, start: "21:00", deadline: "06:00"}
  - {name: leeds-sql, from: lee-sql, to: leeds-repo, size: 20 GB, stream_speed: 120 MB/s, start: every 4h, deadline: 2h}
  - {name: dublin-vms, from: [dub-proxy1, dub-proxy2], to: dublin-repo, streams: 12, size: 600 GB, stream_speed: 90 MB/s, start: "21:00", deadline: "06:00"}
  - {name: dublin-sql, from: dub-sql, to: dublin-repo, size: 20 GB, stream_speed: 120 MB/s, start: every 4h, deadline: 2h}
  - {name: leeds-copy, from: leeds-repo, to: london-repo, streams: 2, size: 900 GB, after: leeds-vms, deadline: 12h}
  - {name: dublin-copy, from: dublin-repo, to: london-repo, streams: 2, size: 600 GB, after: dublin-vms, deadline: 12h}
  - {name: cloud-offload, from: london-repo, to: internet, streams: 4, size: 3 TB, after: london-vms}
expect:
  - {from: lon-proxy1, to: london-repo, at_least: 10 Gbps}
  - {from: dublin-servers, to: london-backup, at_most: 100 Mbps, window: mon-fri 08:00-18:00}
