# PagerDuty. Add an "Events API v2" integration to the service, and put its integration key alone in
# pagerduty.key, beside bhealth.yaml. Let only the poller's account read the file.
# Copy these keys under `notify` in bhealth.yaml, then run `bhealth notify --test` as the poller's account.
notify:
  pagerduty_file: pagerduty.key
  # In the EU: https://events.eu.pagerduty.com/v2/enqueue
  pagerduty_url: https://events.pagerduty.com/v2/enqueue
