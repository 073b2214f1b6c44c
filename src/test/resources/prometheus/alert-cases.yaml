rule_files: [../../../../config/prometheus/bhealth-alerts.yaml]
tests:
  - name: a healthy cluster raises nothing, whatever its old totals and unused ports
    interval: 1m
    input_series:
      - {series: 'up{job="bhealth",instance="leader"}', values: 1+0x90}
      - {series: 'up{job="bhealth",instance="standby"}', values: 0+0x90}
      - {series: bhealth_lsf_answer_timestamp_seconds, values: 0+60x90}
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
      - {series: bhealth_closed_hosts, values: 20+0x90}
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
        exp_samples: [{value: 16}]
