# Each alert of deploy/alerts.yml is quiet while all is well, and fires on its fault.
rule_files: [../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="ssh2048", instance="one"}'
        values: 1x5 0x5
    alert_rule_test:
      - {alertname: Ssh2048Down, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048Down
        eval_time: 9m
        exp_alerts:
          - exp_labels: {instance: one, severity: page, job: ssh2048}
            exp_annotations:
              summary: one does not answer.
  - interval: 1m
    input_series:
      - series: 'ssh2048_save_lag_seconds{instance="one"}'
        values: 1x5 60+60x5
    alert_rule_test:
      - {alertname: Ssh2048CannotSave, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048CannotSave
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: one, severity: page}
            exp_annotations:
              summary: one cannot save. Mend the database, and do not restart.
  - interval: 1m
    input_series:
      - series: 'ssh2048_rows_set_aside_total{instance="one"}'
        values: 0x5 1x5
    alert_rule_test:
      - {alertname: Ssh2048LostMoves, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048LostMoves
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: one, severity: page}
            exp_annotations:
              summary: The database rejected rows from one. Run verify.
  - interval: 1m
    input_series:
      - series: 'ssh2048_refusals_total{instance="one", reason="connections"}'
        values: 0x5 1+1x15
    alert_rule_test:
      - {alertname: Ssh2048Full, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048Full
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning, reason: connections}
            exp_annotations:
              summary: one is turning players away. Raise limits.connections.
  - interval: 1m
    input_series:
      - series: 'ssh2048_overloaded{instance="one"}'
        values: 0x5 1x15
    alert_rule_test:
      - {alertname: Ssh2048Overloaded, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048Overloaded
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning}
            exp_annotations:
              summary: one has no time to animate. Add cores, or servers.
  - interval: 1m
    input_series:
      - series: 'ssh2048_frame_seconds_bucket{instance="one", le="0.01"}'
        values: 0+100x5 500x15
      - series: 'ssh2048_frame_seconds_bucket{instance="one", le="0.1"}'
        values: 0+100x21
      - series: 'ssh2048_frame_seconds_bucket{instance="one", le="+Inf"}'
        values: 0+100x21
    alert_rule_test:
      - {alertname: Ssh2048SlowFrames, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048SlowFrames
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning}
            exp_annotations:
              summary: One frame in a hundred takes over 30 ms on one.
  - interval: 1m
    input_series:
      - series: 'ssh2048_servers_unheard{instance="one"}'
        values: 0x5 1x10
    alert_rule_test:
      - {alertname: Ssh2048ServersUnheard, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048ServersUnheard
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning}
            exp_annotations:
              summary: one does not hear another server. Check the bus.
  - interval: 1m
    input_series:
      - series: 'ssh2048_refusals_total{instance="one", reason="link_guesses"}'
        values: 0x5 50+50x10
    alert_rule_test:
      - {alertname: Ssh2048CodesGuessed, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048CodesGuessed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning, reason: link_guesses}
            exp_annotations:
              summary: Someone is guessing codes on one. The log has the address.
  - interval: 1m
    input_series:
      - series: 'ssh2048_refusals_total{instance="one", reason="link_guesses"}'
        values: _x5 500x90
    alert_rule_test:
      - alertname: Ssh2048CodesGuessed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning, reason: link_guesses}
            exp_annotations:
              summary: Someone is guessing codes on one. The log has the address.
      - {alertname: Ssh2048CodesGuessed, eval_time: 80m, exp_alerts: []}
  - interval: 1m
    input_series:
      - series: 'ssh2048_reload_failed{instance="one"}'
        values: 0x5 1x5
    alert_rule_test:
      - {alertname: Ssh2048ReloadFailed, eval_time: 5m, exp_alerts: []}
      - alertname: Ssh2048ReloadFailed
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning}
            exp_annotations:
              summary: one has kept its old settings and members. admin status says why.
  - interval: 1m
    input_series:
      - series: 'ssh2048_backup_age_seconds{instance="one"}'
        values: 93000+60x90
    alert_rule_test:
      - {alertname: Ssh2048BackupOld, eval_time: 65m, exp_alerts: []}
      - alertname: Ssh2048BackupOld
        eval_time: 80m
        exp_alerts:
          - exp_labels: {instance: one, severity: warning}
            exp_annotations:
              summary: one has had no good backup for over a day. admin status says why.
