rule_files: [../../../../config/prometheus/bhealth-alerts.yaml]
tests:
  - name: a healthy cluster raises nothing, whatever its old totals and unused ports
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth",instance="leader"}', values: 1+0x90}
      - {series: 'up{job="bhealth",instance="standby"}', values: 0+0x90}
      - {series: bhealth_lsf_answer_timestamp_seconds, values: 0+60x90}
      - {series: bhealth_leading, values: 1+0x90}
      - {series: 'bhealth_leading{instance="standby"}', values: 0+0x90}
      - {series: bhealth_badmin_failing, values: 0+0x20 1+0x3 0+0x66}
      - {series: bhealth_sweep_interval_seconds, values: 600+0x90}
      - {series: bhealth_sweep_timestamp_seconds, values: -600+60x90}
      - {series: bhealth_sweep_failing, values: 0+0x30 1+0x5 0+0x54}
      - {series: 'bhealth_uncounted_ports{side="host"}', values: 1+0x10 0+0x80}
      - {series: 'bhealth_notification_wait_seconds{destination="slack"}', values: 0+0x55 0+60x5}
      - {series: 'bhealth_notifications_dropped_total{destination="slack"}', values: 4+0x90}
      - {series: 'bhealth_infiniband_pinned{counter="port_xmit_wait"}', values: 1+0x90}
      - {series: bhealth_held_hosts, values: 0+0x90}
      - {series: 'bhealth_findings{kind="adapter-fault",severity="fail"}', values: 0+0x90}
      - {series: 'bhealth_findings{kind="signal-degraded",severity="warn"}', values: 1+0x15 0+0x75}
      - {series: bhealth_rejected_records_total, values: 7+0x90}
      - {series: 'bhealth_infiniband_symbol_error_total{port="1"}', values: 60000+0x40 0+0x50}
      - {series: 'bhealth_infiniband_port_up{port="2"}', values: 0+0x90}
      - {series: 'bhealth_infiniband_port_expected{port="2"}', values: 0+0x90}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 60m, exp_samples: []}
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth"}', values: 0+0x90}
      - {series: bhealth_lsf_answer_timestamp_seconds, values: 0+0x90}
      - {series: bhealth_held_hosts, values: 3+0x90}
      - {series: 'bhealth_findings{kind="adapter-fault",severity="fail"}', values: 1+0x90}
      - {series: 'bhealth_findings{kind="adapter-warning",severity="warn"}', values: 1+0x90}
      - {series: 'bhealth_findings{kind="module-alarm",severity="warn"}', values: 2+0x90}
      - {series: 'bhealth_closed_host{host="n05"}', values: 1+0x90}
      - {series: bhealth_badmin_failing, values: 1+0x90}
      - {series: 'bhealth_notification_wait_seconds{destination="slack"}', values: 0+60x90}
      - {series: 'bhealth_notifications_dropped_total{destination="mail"}', values: 0+0x30 1+0x60}
      - {series: bhealth_silent_hosts, values: 1+0x90}
      - {series: bhealth_stopped_agents, values: 1+0x90}
      - {series: bhealth_spool_backlog_records, values: 50000+0x90}
      - {series: bhealth_rejected_records_total, values: 0+1x90}
      - {series: bhealth_sweep_partial, values: 1+0x90}
      - {series: 'bhealth_lsf_source_up{source="bjobs"}', values: 0+0x90}
      - {series: 'bhealth_infiniband_symbol_error_total{port="1"}', values: 0+3x90}
      - {series: 'bhealth_infiniband_port_rate_bytes_per_second{port="1"}', values: 25e9+0x90}
      - {series: 'bhealth_infiniband_port_expected_rate_bytes_per_second{port="1"}', values: 50e9+0x90}
      - {series: 'bhealth_infiniband_port_up{port="2"}', values: 0+0x90}
      - {series: 'bhealth_infiniband_port_expected{port="2"}', values: 1+0x90}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 60m
        exp_samples: [{value: 19}]
  - name: a poller that has never had an answer from LSF, or a sweep
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth"}', values: 1+0x90}
      - {series: bhealth_leading, values: 1+0x90}
      - {series: bhealth_sweep_interval_seconds, values: 600+0x90}
      - {series: bhealth_sweep_failing, values: 1+0x40 0+0x50}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BhealthLsfNeverAnswered"}', value: 1}
          - {labels: '{alertname="BhealthSweepsFailing"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="BhealthLsfNeverAnswered"}', value: 1}
          - {labels: '{alertname="BhealthSweepsOverdue"}', value: 1}
  - name: sweeps that have stopped, and pinned error counters
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth"}', values: 1+0x90}
      - {series: bhealth_sweep_interval_seconds, values: 600+0x90}
      - {series: bhealth_sweep_timestamp_seconds, values: 0+0x90}
      - {series: 'bhealth_uncounted_ports{side="switch"}', values: 2+0x90}
      - {series: 'bhealth_infiniband_pinned{counter="symbol_error"}', values: 1+0x90}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 40m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="BhealthSweepsOverdue"}', value: 1}
          - {labels: '{alertname="BhealthPortsUncounted"}', value: 1}
          - {labels: '{alertname="BhealthCounterPinned"}', value: 1}
  - name: alerts keep a site's labels, so two clusters' hosts of one name stay apart
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth"}', values: 1+0x90}
      - {series: 'bhealth_closed_host{cluster="a",instance="a1",host="n05"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{cluster="a",instance="a1",to="host",switch="leaf2",port="1",peer="n05"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{cluster="b",instance="b1",to="host",switch="leaf2",port="1",peer="n05"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{cluster="b",instance="b1",to="switch",switch="leaf1",port="7",peer="spine1",peer_port="1"}', values: 1+0x90}
      - {series: 'bhealth_findings{cluster="b",kind="adapter-hot",severity="warn"}', values: 1+0x90}
    promql_expr_test:
      - expr: count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="BhealthHostsClosed",cluster="a",instance="a1",host="n05"}', value: 1}
          - {labels: '{alertname="BhealthBadHostLink",cluster="b",switch="leaf2",port="1",peer="n05"}', value: 1}
          - {labels: '{alertname="BhealthBadLink",cluster="b",switch="leaf1",port="7",peer="spine1",peer_port="1"}', value: 1}
          - {labels: '{alertname="BhealthAdapterWarnings",cluster="b",kind="adapter-hot"}', value: 1}
  - name: each closed host and each bad link is named once, also as its fault changes
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth"}', values: 1+0x90}
      - {series: 'bhealth_closed_host{host="n05"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{to="host",switch="leaf2",port="1",peer="n05"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{to="host",switch="leaf2",port="2",peer="n06"}', values: 1+0x90}
      - {series: 'bhealth_bad_link{to="switch",switch="leaf1",port="7",peer="spine1",peer_port="1",health="warn"}', values: 1+0x58 stale}
      - {series: 'bhealth_bad_link{to="switch",switch="leaf1",port="7",peer="spine1",peer_port="1",health="fail"}', values: _x59 1+0x30}
    promql_expr_test:
      - expr: count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="BhealthHostsClosed",host="n05"}', value: 1}
          - {labels: '{alertname="BhealthBadHostLink",switch="leaf2",port="2",peer="n06"}', value: 1}
          - {labels: '{alertname="BhealthBadLink",switch="leaf1",port="7",peer="spine1",peer_port="1"}', value: 1}
