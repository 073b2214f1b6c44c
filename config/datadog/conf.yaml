# For Datadog's agent, as /etc/datadog-agent/conf.d/bhealth.d/conf.yaml.
logs:
  - type: file
    path: /var/log/bhealth-logs/system
    source: ibm_spectrum_lsf
    service: ibm_spectrum_lsf
    tags: ["log_type:system"]
  - type: file
    path: /var/log/bhealth-logs/job
    source: ibm_spectrum_lsf
    service: ibm_spectrum_lsf
    tags: ["log_type:job"]
