# 64 GPU hosts, each with eight NDR ports for jobs and two HDR ports for storage.
# It works as it is, or copy its sections into the file that `bhealth init` wrote.
mode: observe                     # enforce, once `bhealth actions` shows only hosts that you would close
key_file: bhealth.key
spool_dir: off
delivery:
  listen: 0.0.0.0:9733
  urls: ["http://mgmt01:9733"]    # on the management network, not the fabric
lsf:
  profile: /opt/lsf/conf/profile.lsf

links:
  - {hosts: "gpu[001-064]", ports: ["mlx5_[0-7]/1"], rate: NDR, pcie_width: x16}
  # Storage goes on over either port, so a fault there warns and closes nothing.
  - {hosts: "gpu[001-064]", ports: [mlx5_8, mlx5_9], rate: HDR, severity: warn}

host:
  exclude_devices: [mlx5_bond_0]  # the management Ethernet

# Error correction hides a dying NDR cable from symbol_error.
limits:
  effective_ber: {fail: 1e-10}

closing:
  max_hosts: 4

sweep:
  interval: 5m

inventory_file: racks.csv         # yours: host, rack, position

# Two files of yours, which only the poller's account can read.
notify:
  slack_file: slack.url
  pagerduty_file: pagerduty.key
