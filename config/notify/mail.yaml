# Mail, through the sendmail command of Postfix, Exim or msmtp on the management host.
# Copy these keys under `notify` in bhealth.yaml, then run `bhealth notify --test` as the poller's account.
notify:
  mail: [hpc-oncall@example.org]
  mail_from: bhealth@example.org
  sendmail: /usr/sbin/sendmail
