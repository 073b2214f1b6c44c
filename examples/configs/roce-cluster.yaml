# 200 hosts with two 100G RoCE ports each. No sweep can read Ethernet switches.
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
  - {hosts: "node[001-200]", ports: [mlx5_0, mlx5_1], rate: 100G}

host:
  ethtool: auto                   # a RoCE cable's errors show only there
  physical_interval: 5m

limits:
  rx_crc_errors_phy: {warn: 10, fail: 500}
  rx_pause_time: {warn: 10}       # percent of the time

notify:
  mail: [hpc-admins@example.org]
