# 600 CPU hosts with one HDR100 port each, and an older EDR rack.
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
  - {hosts: "cpu[001-560]", ports: [mlx5_0], rate: HDR100}
  - {hosts: "old[01-40]", ports: [mlx5_0], rate: EDR}

# The old rack's cables are known to count errors: allow more, and close few at once.
groups:
  - name: old
    hosts: "old[01-40]"
    limits: {symbol_error: {fail: 1000}}
    closing: {max_hosts: 4}

host:
  reset: near-limit               # another monitor reads the error totals

sweep:
  interval: 5m

notify:
  mail: [hpc-admins@example.org]
