# Alert rules for Prometheus. They expect the poller's scrape job to be named "bhealth".
groups:
  - name: bhealth-poller
    rules:
      - alert: BhealthPollerDown
        expr: absent(up{job="bhealth"} == 1) or max(bhealth_leading) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No bhealth poller answers and leads, so bad hosts stay open.
          description: Jobs are not held up. Look at `systemctl status bhealth-poll` on the management host.
      - alert: BhealthLsfSilent
        expr: time() - bhealth_lsf_answer_timestamp_seconds > 600
        labels: {severity: critical}
        annotations:
          summary: LSF has not answered the poller for {{ $value | humanizeDuration }}.
          description: No host can be closed or opened meanwhile. Run `bhealth doctor` as the poller's account.
      - alert: BhealthLsfNeverAnswered
        expr: bhealth_leading == 1 unless bhealth_lsf_answer_timestamp_seconds
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: LSF has never answered the poller, so no host can be closed.
          description: Run `bhealth doctor` as the poller's account.
      - alert: BhealthBadminFailing
        expr: bhealth_badmin_failing == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: badmin fails to close or open a host.
          description: Run `bhealth doctor` as the poller's account.
      - alert: BhealthNotificationsStuck
        expr: bhealth_notification_wait_seconds > 600
        labels: {severity: critical}
        annotations:
          summary: A notification has waited {{ $value | humanizeDuration }} for notify.{{ $labels.destination }}.
          description: "`bhealth notify` gives the last failure, and `bhealth notify --test` tries again."
      - alert: BhealthNotificationsDropped
        expr: increase(bhealth_notifications_dropped_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: Notifications for notify.{{ $labels.destination }} were given up on in the last hour.
          description: "`bhealth actions` and `bhealth incidents` list what they were about."
      - alert: BhealthHostsHeld
        expr: bhealth_held_hosts > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} failing hosts stay open because the cap on closures is reached."
          description: So many failures at once often have one cause, such as a switch. See `bhealth actions --since 1h`.
      - alert: BhealthHostsClosed
        expr: bhealth_closed_host == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }} is closed by bhealth and waits for a repair."
          description: "`bhealth host {{ $labels.host }}` gives the evidence and the next step."
      - alert: BhealthHostsSilent
        expr: bhealth_silent_hosts > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} hosts have stopped sending records, so their links are unknown."
          description: Run `bhealth doctor` on one of them.
      - alert: BhealthAgentsStopped
        expr: bhealth_stopped_agents > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} hosts run jobs, and their agents have stopped reporting."
          description: "`bhealth hosts` shows them as silent. Run `bhealth doctor` on one of them."
      - alert: BhealthAdapterFault
        expr: sum without (kind, severity) (bhealth_findings{kind="adapter-fault"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} adapter ports have logged a fatal fault, and may be hung with their links up."
          description: "`bhealth hosts` lists them, and `bhealth host NAME` has the kernel's lines."
      - alert: BhealthAdapterWarnings
        expr: sum without (severity) (bhealth_findings{kind=~"adapter-warning|adapter-hot|pcie-errors"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Hosts have {{ $value }} findings of {{ $labels.kind }}."
          description: "`bhealth hosts` lists them, and `bhealth host NAME` says what to check."
      - alert: BhealthCablesWearing
        expr: sum without (severity) (bhealth_findings{kind=~"signal-degraded|module-alarm"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Hosts' cables have {{ $value }} findings of {{ $labels.kind }}."
          description: "They may not have lost a packet yet. `bhealth suspects` ranks them for the next maintenance."
      - alert: BhealthSpoolBacklog
        expr: bhealth_spool_backlog_records > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} records wait in the spool."
          description: The poller is behind, or cannot remove what it has read. See its log.
      - alert: BhealthRecordsRejected
        expr: increase(bhealth_rejected_records_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: The poller set spool files aside in the last hour.
          description: A host may have the wrong key. `bhealth doctor` gives the reasons.
      - alert: BhealthSweepPartial
        expr: bhealth_sweep_partial == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Sweeps miss part of the fabric.
          description: "`bhealth sweep show` names the nodes that did not answer."
      - alert: BhealthSweepsFailing
        expr: bhealth_sweep_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Every sweep fails, so the switches and their links are unknown.
          description: Run `bhealth sweep` as the poller's account to see why.
      - alert: BhealthSweepsOverdue
        expr: >-
          bhealth_sweep_interval_seconds
          unless time() - bhealth_sweep_timestamp_seconds <= 3 * bhealth_sweep_interval_seconds
          unless bhealth_sweep_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: No sweep has been stored for three intervals, though none is known to have failed.
          description: One may be hanging. See `bhealth sweep list` and the poller's log.
      - alert: BhealthBadLink
        expr: max without (instance, kind, health, to) (bhealth_bad_link{to="switch"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The link from {{ $labels.switch }} port {{ $labels.port }} to {{ $labels.peer }} port {{ $labels.peer_port }} is bad.
          description: "It closes no host. `bhealth fabric {{ $labels.switch_guid }}` gives the evidence."
      - alert: BhealthBadHostLink
        expr: >-
          max without (instance, kind, health, to) (bhealth_bad_link{to="host"})
          unless ignoring (instance, host, switch, switch_guid, port)
          label_replace(bhealth_closed_host, "peer", "$1", "host", "(.+)")
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The link from {{ $labels.switch }} port {{ $labels.port }} to {{ $labels.peer }} is bad, and bhealth has not closed that host.
          description: "`bhealth fabric {{ $labels.switch_guid }}` gives the evidence."
      - alert: BhealthPortsUncounted
        expr: bhealth_uncounted_ports > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.side }} ports have an error counter that is saturated or unreadable, so their errors cannot show."
          description: "`bhealth hosts` and `bhealth fabric` show them as unknown. A saturated counter counts again once it is cleared."
      - alert: BhealthLsfSourceDown
        expr: bhealth_lsf_source_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The LSF metrics of {{ $labels.source }} are missing.
          description: "`bhealth metrics lsf` prints the cause."

  # From the hosts' textfiles. These also work for hosts that are in no LSF queue.
  - name: bhealth-hosts
    rules:
      - alert: BhealthLinkDown
        expr: bhealth_infiniband_port_up == 0 and bhealth_infiniband_port_expected == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} is down."
          description: Run `bhealth check` on the host.
      - alert: BhealthLinkDegraded
        expr: bhealth_infiniband_port_rate_bytes_per_second < bhealth_infiniband_port_expected_rate_bytes_per_second
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} runs below its expected rate."
          description: One slow link sets the pace of a whole parallel job. Reseat or replace the cable.
      - alert: BhealthPhysicalErrors
        expr: >-
          increase(bhealth_infiniband_symbol_error_total[1h]) >= 120
          or increase(bhealth_infiniband_port_rcv_errors_total[1h]) >= 120
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} had {{ $value | printf \"%.0f\" }} physical errors in an hour."
          description: "`bhealth host NAME` gives the load at the time, and the jobs that were touched."
      - alert: BhealthCounterPinned
        expr: bhealth_infiniband_pinned{counter!~".*(_wait|_data|_packets)(_64)?"} == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} {{ $labels.device }}/{{ $labels.port }} has {{ $labels.counter }} stuck at its maximum, so no new errors can show."
          description: Run `bhealth doctor` on the host, to see whether bhealth may reset it.
