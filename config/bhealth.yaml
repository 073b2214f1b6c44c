# bhealth: one file for every host of the cluster. docs/configuration.md has each key's limits.
# A key that is left out takes its default. Relative paths are relative to this file.
# Hooks read it at every job, and the services when it changes. After a change, run "bhealth doctor".

# enforce closes failing hosts. observe records the same decisions, and closes and refuses nothing.
mode: enforce

# The secret that signs records: the same bytes on every host, and not world-readable.
key_file: bhealth.key

# Records go to the poller over HTTP, on a network other than the fabric. See docs/delivery.md.
delivery:
  # Where the poller takes them, such as 0.0.0.0:9733, or off.
  listen: off
  # What hosts try in turn: the poller and any standby, such as ["http://mgmt01:9733"].
  urls: []
  # For https: the poller's certificate and key, and what hosts trust, all in PEM.
  certificate:
  private_key:
  ca_file:
  # What login nodes hold in place of key_file. "bhealth login-key" writes it.
  login_key_file: bhealth-login.key
  # Accounts that see every job from a login node, besides LSF's administrators.
  admins: []

# Where hosts leave records if no URL takes them: on a shared file system, mode 0777, not sticky. Or off.
spool_dir: /shared/bhealth/spool

# The poller's SQLite file, on the management host's local disk. For failover, a URL such as
# jdbc:postgresql://db/bhealth?user=bhealth, with the password in the poller's ~/.pgpass.
store: /var/lib/bhealth/bhealth.db

# A CSV of names, racks and positions, for tickets. See docs/tickets.md.
inventory_file:

host:
  infiniband_path: /sys/class/infiniband
  proc_path: /proc
  # Each host's running totals: on its own disk, never shared between hosts.
  state_dir: /var/lib/bhealth-host
  # The agent listens on agent.sock here, and reads the counters this often.
  run_dir: /run/bhealth
  interval: 15s
  # A hook that is not done by then gives up, and lets the job run.
  deadline: 5s
  # When perfquery clears a port's error counters: job-start, near-limit or never.
  reset: job-start
  # A sample with nothing to report is delivered only this often.
  heartbeat: 10m
  # The kernel log, or off. Unless it is set, it is off where proc_path is not /proc.
  # kmsg_path: /dev/kmsg
  # The programs that read bit errors, optics and RoCE's counters: auto, a path, or off.
  mlxlink: auto
  ethtool: auto
  # How often `bhealth sample` and the agent run those two. A hook never does.
  physical_interval: 15m
  # Past this many open runs of one user on a host, that user's oldest is dropped.
  max_runs_per_user: 512
  # A run whose end never comes is dropped after this long. Keep it above your longest job.
  run_expiry: 30d
  # The most records that wait on a host while the poller is out of reach.
  max_outbox: 10000
  # Devices or single ports to ignore, such as [mlx5_4, mlx5_2/2].
  exclude_devices: []
  # Files in a port's counters/ and hw_counters/ to read as well, or to leave out.
  additional_counters: []
  additional_hw_counters: []
  exclude_counters: []
  exclude_hw_counters: []
  # Leave state or phys_state out of the metrics.
  exclude_status_counters: []

# What links should be. A host goes by the first rule that matches it, and by later rules for the
# same hosts. With no rule, a port is expected at the best that it has been seen at. The rate is
# in Gb/s. Hosts are names, globs, ranges such as "gpu[001-016]", or LSF's host groups.
links:
#  - {hosts: "gpu*", ports: [mlx5_0/1, mlx5_1/1], rate: 400, width: 4X, pcie_width: x16}
#  - {hosts: "gpu*", ports: [mlx5_8/1], rate: 200, severity: warn}
#  - {hosts: "*", rate: 200, exclude_devices: [mlx5_bond_0]}

# The rise in one port's worst hour (24 hours for link_downed) that warns or fails: a number,
# or never. idle_warn replaces warn on an idle link. A fail closes the host.
limits:
  symbol_error: {warn: 10, idle_warn: 1, fail: 120}
  port_rcv_errors: {warn: 10, idle_warn: 1, fail: 120}
  link_error_recovery: {warn: 1, fail: 10}
  excessive_buffer_overrun_errors: {warn: 1, fail: 10}
  local_link_integrity_errors: {warn: never, fail: 1}
  link_downed: {warn: 1, fail: 2}
  rx_crc_errors_phy: {warn: 10, idle_warn: 1, fail: 120}
  rx_symbol_err_phy: {warn: 10, idle_warn: 1, fail: 120}
  rx_pcs_symbol_err_phy: {warn: 10, idle_warn: 1, fail: 120}
  link_down_events_phy: {warn: 1, fail: 2}
  # The rest may be another link's or the application's fault, so they can only warn.
  port_rcv_remote_physical_errors: {warn: 10}
  port_xmit_discards: {warn: 100}
  local_ack_timeout_err: {warn: 100}
  packet_seq_err: {warn: 100}
  implied_nak_seq_err: {warn: 100}
  rx_icrc_encapsulated: {warn: 100}
  req_transport_retries_exceeded: {warn: 1}
  req_rnr_retries_exceeded: {warn: 1}
  retrans_timeout_events: {warn: 100}
  unresponsive_remote_events: {warn: 100}
  impaired_remote_conn_events: {warn: 100}
  to_retransmits: {warn: 100}
  max_retry_exceeded: {warn: 1}
  tx_pause_storm_warning_events: {warn: 1}
  tx_pause_storm_error_events: {warn: 1}
  pcie_correctable_errors: {warn: 100}
  pcie_nonfatal_errors: {warn: 1}
  pcie_fatal_errors: {warn: 1}
  # A counter in host.additional_counters or additional_hw_counters may be given a warn too.
  # Degrees Celsius, or sensor for each sensor's own critical level, which also holds if it is lower.
  adapter_temperature: {warn: sensor}
  # Events of the kernel log in an hour. Only the first two may fail.
  adapter_fault: {warn: 1, fail: 1}
  command_timeout: {warn: 1, fail: 1}
  adapter_problem: {warn: 1}
  adapter_heat: {warn: 1}
  slot_power: {warn: 1}
  module_event: {warn: 1}
  pcie_error: {warn: 1}
  pcie_correction: {warn: 1}
  # Minutes for which a port has carried nothing since a fatal fault.
  adapter_stalled: {warn: 60}
  # A cable's bit-error rates, and its module's readings. Each may be given a fail too.
  raw_ber: {warn: 1e-6}
  effective_ber: {warn: 1e-12}
  raw_ber_climb: {warn: 30}
  module_temperature: {warn: sensor}
  module_voltage: {warn: sensor}
  module_bias: {warn: sensor}
  module_rx_power: {warn: sensor}
  module_tx_power: {warn: sensor}
  # The percentage of the time for which a RoCE port was paused, or paused its switch.
  rx_pause_time: {warn: 5}
  tx_pause_time: {warn: 5}
  # Congestion: port_xmit_wait ticks for each word sent, and RoCE marks for each MB moved.
  wait_per_word: 0.01
  notices_per_megabyte: 1

gate:
  # What pre-exec exits with on a host that is about to be closed. 0 never refuses a job.
  exit_code: 1

closing:
  # The hosts that may be closed. The others are only observed.
  hosts: ["*"]
  # bhealth keeps at most the smaller of these closed at once, and leaves the rest open.
  max_hosts: 20
  max_share: 10%
  # Counter errors older than this close nothing, and an older verification opens nothing.
  max_age: 1h
  # auto reopens a host that passes `bhealth verify`, or whose links have come back.
  # never leaves that to you.
  reopen: auto

# Hosts with their own mode, limits or cap. The first that matches applies, and inherits the rest.
groups:
#  - {name: old, hosts: "cpu[01-16]", limits: {symbol_error: {fail: 5000}}, closing: {max_hosts: 4}}

verify:
  # A load that runs for less than this proves no repair.
  min_duration: 5m
  # Nor does one that keeps a port under this share of its rate.
  min_load: 20%

# Who is told of closures, openings, incidents and bad links. See docs/notifications.md, and try
# it with "bhealth notify --test".
notify:
  # Mail addresses, and the sender's.
  mail: []
  mail_from:
  sendmail: /usr/sbin/sendmail
  # Files that only the poller's account can read: Slack's webhook address, PagerDuty's
  # integration key, and an address that takes JSON.
  slack_file:
  pagerduty_file:
  webhook_file:
  # Or those secrets themselves, for whoever reads this file to see.
  slack:
  pagerduty:
  webhook:
  pagerduty_url: https://events.pagerduty.com/v2/enqueue
  # For those three, such as http://proxy:3128.
  proxy:
  # A program that gets the JSON on stdin. No shell reads it: [/usr/local/bin/tell, --quiet]
  command: []
  # Notify would-close too, to rehearse.
  would_close: false
  timeout: 10s

lsf:
  # The directory of LSF's commands, or <LSF_TOP>/conf/profile.lsf. With neither, PATH is used.
  bin_dir:
  profile:
  timeout: 30s
  # How often bhosts is asked, and how often bjobs and bhist are.
  hosts_interval: 15s
  jobs_interval: 60s
  # Close hosts under this lock id (badmin hclose -i), on an LSF that has lock ids.
  lock_id:
  # LSF's names for hosts whose own it does not take as aliases: {n1: n1-ib} or {"*": "*-ib"}.
  host_names: {}
  # The accounts that run the hooks for other users' jobs, as LSB_PRE_POST_EXEC_USER does.
  hook_users: []
  # Post a job's verdict with bpost, if it is one of these (or clean), in this message slot of the job.
  bpost: false
  bpost_verdicts: [degraded, errors, congested, incomplete, idle]
  bpost_index: 100
  # The tag lsf_cluster_name on LSF's metrics. Without it, the name that lsid gives.
  cluster_name:
  # There are also lsload_gpu, bhosts_gpu, badmin_perfmon, bhist and bhist_details. [] asks nothing.
  metric_sources: [lsclusters, lshosts, bhosts, lsload, bqueues, bslots, bjobs]
  # How often each is asked. The last three take 60s or more.
  metric_intervals:
    lsclusters: 60s
    lshosts: 60s
    bhosts: 15s
    lsload: 15s
    bqueues: 15s
    bslots: 60s
    bjobs: 60s
    lsload_gpu: 60s
    bhosts_gpu: 60s
    badmin_perfmon: 60s
    bhist: 60s
    bhist_details: 60s
  # How many jobs of a source get series of their own. 0 turns off bjobs, bhist and bhist_details.
  metric_max_jobs: 1000
  # For badmin_perfmon, the poller starts LSF's sampling if it is off, and then stops it on exit.
  badmin_perfmon_auto: true

metrics:
  # Where each host writes its InfiniBand metrics for node_exporter, such as
  # /var/lib/prometheus/node-exporter/bhealth.prom
  textfile:
  # Where hosts and the poller send DogStatsD, such as 127.0.0.1:8125. Datadog may bill every series
  # as a custom metric, about 450 for one GPU host: read docs/datadog.md first.
  dogstatsd:
  # datadog sends the numbers that Datadog's own checks send, which its dashboards and monitors
  # expect; datadog2 is for version 2 of its infiniband check. bhealth converts units: 15G is 15360.
  dogstatsd_values: bhealth
  # Families of metrics not to send as DogStatsD, such as [ib_hw_counters, lsf_jobs].
  dogstatsd_exclude: []
  # monotonic_count sends InfiniBand's counters as Datadog's .count series; both sends both forms.
  collection_type: gauge
  # How often the poller sends. Hosts send after each sample of the timer or agent.
  interval: 15s
  # Added to every DogStatsD line, such as ["env:prod"].
  tags: []

web:
  # Where the poller serves its pages and /metrics, or off. Any address but loopback needs a token.
  listen: 127.0.0.1:9732
  # A file with the token that every request must carry.
  token_file:
  # For https, in PEM.
  certificate:
  private_key:
  # Where people reach the pages through a proxy, such as https://hpc.example.org/bhealth.
  url:

infiniband_diags:
  # Where perfquery and the tools of a sweep are.
  bin_dir: /usr/sbin
  # Run a sweep's tools through sudo -n, under the rule in sudoers-sweep.
  sudo: false

ibdiagnet:
  # How often the poller runs `ibdiagnet --congestion_counters`, such as 30m. Empty or off: never.
  interval:
  timeout: 10m
  program: /usr/bin/ibdiagnet
  # Added to its command line, such as [-i, mlx5_0, -p, 1].
  arguments: []

sweep:
  # How often the poller sweeps the fabric, such as 5m. Empty or off: only by `bhealth sweep`.
  interval:
  # For each run of a tool.
  timeout: 2m
  # A local port on each subnet, such as [mlx5_0/1, mlx5_1/1]. Empty: the first active port.
  subnets: []
  # A file of lines such as: 0x0002c90300b00100 "leaf01"
  node_name_map:
  # Clear a switch port's errors and wait, once stored, when one is past half its range.
  clear_near_limit: false
  # Keep the forwarding tables, which tell the links that a job can have used.
  routes: true

congestion:
  # Let `congestion tune` and the poller change OpenSM's congestion control. Otherwise only advise.
  apply: false
  opensm_conf: /etc/opensm/opensm.conf
  # Has OpenSM reread that file. Use [sudo, -n, /opt/bhealth/libexec/bhealth-opensm], which also
  # writes it, under the rule in sudoers-opensm.
  reload_command: []
  reload_timeout: 30s
  # The values for when a tree has victims, and for when none has.
  firm: {threshold: 4, marking_rate: 3, ccti_increase: 1, ccti_timer: 3}
  gentle: {threshold: 4, marking_rate: 127, ccti_increase: 1, ccti_timer: 10}
  # With a third setting, steady traffic gets whichever of them carries most in a trial.
  # strict: {threshold: 10, marking_rate: 15, ccti_increase: 1, ccti_timer: 50}
  # How many windows between sweeps, in a row, call for each.
  firm_after: 2
  gentle_after: 4
  # The least time between changes, and after a rollback.
  min_interval: 15m
  hold: 1h
  # An older sweep changes nothing.
  max_age: 30m

retention:
  # How long the store keeps things: 3d to 3650d, or forever. Each is at least the one before it.
  # Samples, sweeps, and the counters of jobs with no finding. `replay` reaches back this far.
  detail: 7d
  # The verdicts and hosts of those jobs. `suspects` looks at 30 days of them.
  jobs: 35d
  # Decisions, errors, and the whole report of a job with a finding.
  findings: 365d
