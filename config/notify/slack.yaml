# Slack. Make an incoming webhook for the channel, and put its address alone in slack.url, beside
# bhealth.yaml. Whoever has the address can post, so let only the poller's account read the file.
# Copy these keys under `notify` in bhealth.yaml, then run `bhealth notify --test` as the poller's account.
notify:
  slack_file: slack.url
